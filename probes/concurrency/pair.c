/* Times the sum and the difference of two arrays, from tiny to large, in each of four ways. */
#include "probes/concurrency/concurrency.h"

#include "core/integers.h"
#include "harness/timing/variants.h"

/* Sizes grow fourfold. The four largest arrays take 256 MiB on a GPU, which is past any cache, and
 * 64 MiB where they are the host's own memory. */
enum {
    SMALLEST_ITEMS = 256,
    GROWTH = 4,
    GPU_ITEMS = 1 << 24,
    HOST_ITEMS = 1 << 22,
    WANTED_GROUP_SIZE = 256,
    DIGEST_SPAN = 64
};

static const Sampling EACH_SIZE = {.budget_ms = 4, .min_rounds = 9};

typedef enum {
    FILL,
    SUM,
    DIFFERENCE,
    BRANCHING,
    FUSED,
    DIGEST,
    KERNEL_COUNT
} PairKernel;

static const char *const KERNEL_NAMES[KERNEL_COUNT] = {
    "pair_fill", "pair_sum", "pair_difference", "pair_branching", "pair_fused", "pair_digest"};

typedef struct {
    Device *device;
    Kernel *kernels[KERNEL_COUNT];
    uint64_t group_size;
    Queue *queues[2];
    Buffer *digest;

    /* For the size being measured. */
    uint32_t items;
    Buffer *a;
    Buffer *b;
    Buffer *sum;
    Buffer *difference;
} Pair;

static bool prepare(Pair *pair, Program *program, Error *error)
{
    uint64_t allowed = WANTED_GROUP_SIZE;
    for (PairKernel i = 0; i < KERNEL_COUNT; i++) {
        pair->kernels[i] = kernel_create(program, KERNEL_NAMES[i], error);
        if (!pair->kernels[i])
            return false;
        allowed = min_u64(allowed, pair->kernels[i]->limits.max_group_size);
    }
    pair->group_size = largest_divisor(SMALLEST_ITEMS, allowed);

    pair->queues[1] = queue_create(pair->device, (QueueParams){0}, error);
    pair->digest = pair->queues[1] ? buffer_create(pair->device, sizeof(uint32_t), error) : NULL;
    return pair->digest != NULL;
}

/* A kernel that has one output is given that one alone, so that a driver sees no conflict. */
static bool launch_on(const Pair *pair, size_t queue, PairKernel kernel, Error *error)
{
    Launch launch = {
        .kernel = pair->kernels[kernel],
        .global = shape_1d((uint64_t)pair->items * (kernel == BRANCHING ? 2 : 1)),
        .local = shape_1d(pair->group_size),
        .args = {arg_buffer(pair->a), arg_buffer(pair->b),
                 arg_buffer(kernel == DIFFERENCE ? pair->difference : pair->sum)},
    };
    if (kernel != SUM && kernel != DIFFERENCE)
        launch.args[3] = arg_buffer(pair->difference);
    return queue_launch(pair->queues[queue], &launch, error);
}

static bool launch_way(const Pair *pair, PairWay way, Error *error)
{
    if (way == PAIR_SEQUENTIAL)
        return launch_on(pair, 0, SUM, error) && launch_on(pair, 0, DIFFERENCE, error);
    if (way == PAIR_TWO_QUEUES)
        return launch_on(pair, 0, SUM, error) && queue_flush(pair->queues[0], error) &&
               launch_on(pair, 1, DIFFERENCE, error) && queue_finish(pair->queues[1], error);
    return launch_on(pair, 0, way == PAIR_BRANCHING ? BRANCHING : FUSED, error);
}

static bool try_way(void *context, size_t way, double *time_us, Error *error)
{
    const Pair *pair = context;
    double started_us = device_host_clock_us(pair->device);
    bool ok = launch_way(pair, (PairWay)way, error) && queue_finish(pair->queues[0], error);
    *time_us = device_host_clock_us(pair->device) - started_us;
    return ok;
}

static uint32_t expected_digest(uint32_t items)
{
    uint32_t digest = 0;
    for (uint32_t i = 0; i < items; i++) {
        uint32_t a = i * i;
        uint32_t b = 3 * i + 1;
        digest += (2 * i + 1) * ((a + b) + 3 * (a - b));
    }
    return digest;
}

/* Reading the arrays themselves back would take longer than all the timing. */
static bool check_way(Pair *pair, PairWay way, uint32_t expected, Error *error)
{
    uint64_t readers = pair->items / DIGEST_SPAN;
    Launch launch = {
        .kernel = pair->kernels[DIGEST],
        .global = shape_1d(readers),
        .local = shape_1d(min_u64(readers, pair->group_size)),
        .args = {arg_buffer(pair->sum), arg_buffer(pair->difference), arg_buffer(pair->digest),
                 arg_uint(DIGEST_SPAN)},
    };

    Queue *queue = pair->queues[0];
    double time_us = 0;
    uint32_t digest = 0;
    if (!try_way(pair, way, &time_us, error) || !buffer_clear(queue, pair->digest, error) ||
        !queue_launch(queue, &launch, error) ||
        !buffer_read(queue, pair->digest, &digest, sizeof digest, error))
        return false;

    return digest == expected ||
           error_set(error, "the sum and difference of %u items (%s) came out wrong", pair->items,
                     PAIR_WAY_NAMES[way]);
}

static bool measure_size(Lab *lab, Pair *pair, Timing *timings, Error *error)
{
    Buffer **arrays[] = {&pair->a, &pair->b, &pair->sum, &pair->difference};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i] = buffer_create(pair->device, pair->items * sizeof(uint32_t), error);
        if (!*arrays[i])
            return false;
    }
    if (!launch_on(pair, 0, FILL, error) || !queue_finish(pair->queues[0], error))
        return false;

    uint32_t expected = expected_digest(pair->items);
    for (PairWay way = 0; way < PAIR_WAY_COUNT; way++) {
        if (!check_way(pair, way, expected, error))
            return false;
    }
    return sampler_measure(lab->sampler, try_way, pair, PAIR_WAY_COUNT, EACH_SIZE, timings, error);
}

/* The arrays together take at most a quarter of the device's memory. */
static uint64_t largest_items(const Lab *lab)
{
    const uint64_t bytes_per_item = sizeof(uint32_t) * 4 * 4;

    uint64_t items = lab->info->type == DEVICE_GPU ? GPU_ITEMS : HOST_ITEMS;
    if (lab->options->effort == EFFORT_QUICK)
        items /= GROWTH;

    uint64_t memory_bytes = lab->info->limits.global_memory_bytes;
    return memory_bytes ? min_u64(items, memory_bytes / bytes_per_item) : items;
}

bool concurrency_time_pair(Lab *lab, Program *program, ProbeResult *result, Error *error)
{
    Pair pair = {.device = lab->device, .queues = {lab->queue}};
    if (!prepare(&pair, program, error))
        return false;

    Series *series[PAIR_WAY_COUNT];
    for (PairWay way = 0; way < PAIR_WAY_COUNT; way++)
        series[way] = concurrency_add_series(result, "pair", PAIR_WAY_NAMES[way]);

    for (pair.items = SMALLEST_ITEMS; pair.items <= largest_items(lab); pair.items *= GROWTH) {
        uint64_t mark = device_mark(lab->device);
        Timing timings[PAIR_WAY_COUNT];
        if (!measure_size(lab, &pair, timings, error))
            return error->unsupported;
        device_release_since(lab->device, mark);

        for (PairWay way = 0; way < PAIR_WAY_COUNT; way++)
            variant_add_row(series[way], pair.items, timings[way]);
        if (GROWTH * timings[PAIR_SEQUENTIAL].fastest_us > sampler_limit_us(lab->sampler))
            break;
    }
    return true;
}
