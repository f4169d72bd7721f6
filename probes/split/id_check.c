#include "probes/split/id_check.h"

#include "core/integers.h"
#include "harness/options.h"

enum {
    /* Together these bound the work queued at one time. */
    BATCH_LAUNCHES = 512,
    BATCH_ITEMS = 1 << 22,

    COUNTED_UP_TO = 1 << 20,
    SLOTS_PER_ITEM = 64,   /* in count_slots() */
    MAX_GRID_ROWS = 65535, /* CUDA's limit on groups along y and z */
};

/* In place of a launch's first slot, as in kernel.cl. */
static const uint32_t NO_SLOTS = UINT32_MAX;

typedef struct {
    uint32_t local[MAX_DIMS];
    uint32_t errors;
} Record;

typedef struct {
    SplitLaunch *launches[BATCH_LAUNCHES];
    uint64_t items[BATCH_LAUNCHES]; /* that are counted */
    size_t count;
    uint64_t total_items;
    uint64_t load;
} Batch;

bool id_checker_init(IdChecker *checker, Program *program, Queue *queue, uint64_t max_load,
                     Error *error)
{
    Device *device = program->base.device;
    *checker = (IdChecker){.queue = queue, .max_load = max_load, .counted_up_to = COUNTED_UP_TO};

    checker->count_slots = kernel_create(program, "count_slots", error);
    if (!checker->count_slots)
        return false;

    checker->records = buffer_create(device, BATCH_LAUNCHES * sizeof(Record), error);
    checker->totals = checker->records ? buffer_create(device, 2 * sizeof(uint32_t), error) : NULL;
    return checker->totals && buffer_clear(queue, checker->records, error);
}

static uint64_t max_slots(const IdChecker *checker)
{
    uint64_t bytes = device_info(checker->queue->base.device)->limits.max_buffer_bytes;
    return bytes ? min_u64(bytes / sizeof(uint32_t), MAX_CHECKED_ITEMS) : MAX_CHECKED_ITEMS;
}

static uint64_t slot_count(const IdChecker *checker)
{
    return checker->slots ? checker->slots->bytes / sizeof(uint32_t) : 0;
}

static bool reserve_slots(IdChecker *checker, uint64_t items, Error *error)
{
    if (items <= slot_count(checker))
        return true;
    if (checker->slots)
        resource_release(&checker->slots->base);

    uint64_t count = min_u64(round_up(items, BATCH_ITEMS), max_slots(checker));
    checker->slots = buffer_create(checker->queue->base.device, count * sizeof(uint32_t), error);
    return checker->slots && buffer_clear(checker->queue, checker->slots, error);
}

static uint32_t signature(Shape local)
{
    return (uint32_t)(local.size[0] + 31 * local.size[1] + 961 * local.size[2]) << 8;
}

/* Waits for the batch, reads what it recorded, and empties it. */
static bool finish_batch(IdChecker *checker, Batch *batch, Error *error)
{
    if (batch->count == 0)
        return true;

    Launch count = {
        .kernel = checker->count_slots,
        .global = shape_1d(round_up(batch->total_items / SLOTS_PER_ITEM + 1, 256)),
        .args = {arg_buffer(checker->slots), arg_buffer(checker->totals),
                 arg_uint((uint32_t)batch->total_items), arg_uint(SLOTS_PER_ITEM)},
    };
    Record records[BATCH_LAUNCHES];
    uint32_t totals[2];
    Queue *queue = checker->queue;
    if (!buffer_clear(queue, checker->totals, error) || !queue_launch(queue, &count, error) ||
        !buffer_read(queue, checker->totals, totals, sizeof totals, error) ||
        !buffer_read(queue, checker->records, records, sizeof records, error) ||
        !buffer_clear(queue, checker->records, error))
        return false;

    uint64_t inconsistent = 0;
    uint32_t signatures = 0;
    for (size_t i = 0; i < batch->count; i++) {
        SplitLaunch *launch = batch->launches[i];
        const uint32_t *size = records[i].local;
        Shape ran = {launch->global.dims, {size[0], size[1], size[2]}};

        bool changed = launch->local.dims && !shape_equal(launch->local, ran);
        inconsistent += changed ? max_u64(batch->items[i], 1) : records[i].errors;
        signatures += (uint32_t)batch->items[i] * signature(ran);
        launch->local = shape_items(ran) ? ran : (Shape){0};
    }

    /* An inconsistent item also leaves its slot unmarked, so these two overlap. */
    uint64_t not_once =
        max_u64(batch->total_items, totals[0]) - min_u64(batch->total_items, totals[0]);
    checker->id_errors += max_u64(max_u64(inconsistent, not_once), signatures != totals[1]);
    checker->items_checked += batch->total_items;

    batch->count = 0;
    batch->total_items = 0;
    batch->load = 0;
    return true;
}

static Launch make_launch(const IdChecker *checker, Kernel *kernel, const Batch *batch,
                          Shape global, Shape local, bool counted)
{
    return (Launch){
        .kernel = kernel,
        .global = global,
        .local = local,
        .args = {arg_buffer(checker->slots), arg_buffer(checker->records),
                 arg_uint(counted ? (uint32_t)batch->total_items : NO_SLOTS),
                 arg_uint((uint32_t)batch->count), arg_uint((uint32_t)global.size[0]),
                 arg_uint((uint32_t)global.size[1]), arg_uint((uint32_t)global.size[2]),
                 arg_uint(1)},
    };
}

/* The most groups that a driver is expected to make of a size: it puts at least a few items in a
 * group where the size divides. */
static uint64_t load_of(Shape global)
{
    const uint64_t least_group = 8;
    return shape_items(global) / common_divisor(global.size[0], least_group);
}

static bool add_to_batch(IdChecker *checker, Kernel *kernel, SplitLaunch *split, Batch *batch,
                         Error *error)
{
    bool pads = !device_info(checker->queue->base.device)->features.chooses_local_size;

    if (!split->local.dims) {
        Launch asked = make_launch(checker, kernel, batch, split->global, split->local, false);
        if (!launch_suggested_local(checker->queue, &asked, &split->suggested, error)) {
            split->suggested = (Shape){0};
            if (pads)
                return false;
        }
        if (pads)
            split->local = split->suggested;
    }

    Shape global = split->local.dims ? shape_padded(split->global, split->local) : split->global;
    bool counted = shape_items(split->global) <= checker->counted_up_to &&
                   shape_items(global) <= max_slots(checker);
    uint64_t items = counted ? shape_items(global) : 0;
    uint64_t load = load_of(global);
    if (load > checker->max_load ||
        (pads && max_u64(global.size[1], global.size[2]) > MAX_GRID_ROWS)) {
        split->local = (Shape){0};
        return true;
    }

    bool full = batch->count == BATCH_LAUNCHES || batch->load + load > checker->max_load ||
                batch->total_items + items > min_u64(BATCH_ITEMS, slot_count(checker));
    if ((full && !finish_batch(checker, batch, error)) || !reserve_slots(checker, items, error))
        return false;

    Launch launch = make_launch(checker, kernel, batch, global, split->local, counted);
    if (!queue_launch(checker->queue, &launch, error))
        return error_wrap(error, "global size %s", shape_text(global).text);

    batch->launches[batch->count] = split;
    batch->items[batch->count++] = items;
    batch->total_items += items;
    batch->load += load;
    return true;
}

bool id_checker_run(IdChecker *checker, Kernel *kernel, SplitLaunch *launches, size_t count,
                    Error *error)
{
    Batch batch = {0};
    bool ok = reserve_slots(checker, 1, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_to_batch(checker, kernel, &launches[i], &batch, error);
    return ok && finish_batch(checker, &batch, error);
}
