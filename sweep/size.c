/* Time the driver's choice against the local shapes. Then check that the fastest computes what the
 * first entry did, and count how many of its groups the device holds. */
#include "sweep/size.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "sweep/rounds.h"
#include "sweep/shapes.h"

extern const ProgramSource sweep_program;

/* Shapes at one size; and at all sizes together, which keeps a result under RESULT_MAX_BYTES. */
static const size_t MAX_SHAPES[] = {
    [EFFORT_QUICK] = 48, [EFFORT_DEFAULT] = 400, [EFFORT_THOROUGH] = 10000};
static const size_t MAX_ROWS = 200000;

typedef struct {
    Rounds rounds;
    Shape driver_local;
    const Entry *driver; /* the launch that leaves the choice to the driver; may be NULL */
    const Entry
        *explicit_driver; /* the same shape, given explicitly; may be NULL, or `driver` itself */
    size_t refused;
    size_t skipped;
    const Entry *reference; /* the first that launches */
    uint64_t checksum;      /* of the buffers after it */
} Candidates;

const char *sweep_driver_untimed(const UserKernel *user)
{
    if (user->required_local.dims)
        return "the kernel requires its local size";
    return user->job->skip_driver ? "--skip-driver left it out" : NULL;
}

static bool ask_stand_in(SweepBench *bench, Shape *local, Error *error)
{
    Lab *lab = bench->user.lab;
    if (!bench->sides) {
        Program *program =
            program_build(lab->device, &(ProgramParams){.source = &sweep_program}, error);
        bench->stand_in = program ? kernel_create(program, "tell_local_size", error) : NULL;
        bench->sides =
            bench->stand_in ? buffer_create(lab->device, MAX_DIMS * sizeof(uint32_t), error) : NULL;
        if (!bench->sides)
            return false;
    }

    uint32_t sides[MAX_DIMS] = {0};
    Launch launch = {bench->stand_in, bench->user.global, .args = {arg_buffer(bench->sides)}};
    if (!buffer_clear(lab->queue, bench->sides, error) ||
        !queue_launch(lab->queue, &launch, error) ||
        !buffer_read(lab->queue, bench->sides, sides, sizeof sides, error))
        return false;

    *local = (Shape){launch.global.dims, {sides[0], sides[1], sides[2]}};
    return shape_items(*local) > 0 || error_set(error, "the driver ran no work-item");
}

static Entry *enter(Candidates *candidates, const UserKernel *user, Shape local, bool always_timed)
{
    Entry *entry = &candidates->rounds.entries[candidates->rounds.count];
    *entry = (Entry){.always_timed = always_timed};
    if (!user_kernel_launch(user, local, &entry->launch))
        return NULL;

    candidates->rounds.count++;
    return entry;
}

static bool enter_driver(SweepBench *bench, Candidates *candidates, Error *error)
{
    const UserKernel *user = &bench->user;
    Launch open;
    bool resolved = user_kernel_launch(user, (Shape){user->global.dims, {1, 1, 1}}, &open);
    open.local = (Shape){0};

    bool chooses = user->lab->info->features.chooses_local_size;
    Error refusal;
    bool suggested =
        (resolved || !chooses) &&
        launch_suggested_local(user->lab->queue, &open, &candidates->driver_local, &refusal);
    if (!suggested && !ask_stand_in(bench, &candidates->driver_local, error))
        return false;

    /* Arguments that depend on the local size are safe only if the launch states it. */
    bool left_open = chooses && resolved && !argument_list_names_local(&user->job->arguments);
    if (left_open) {
        candidates->driver = &candidates->rounds.entries[candidates->rounds.count];
        candidates->rounds.entries[candidates->rounds.count++] =
            (Entry){open, .always_timed = true};
    }

    candidates->explicit_driver = enter(candidates, user, candidates->driver_local, true);
    if (!left_open)
        candidates->driver = candidates->explicit_driver;
    return true;
}

static ShapeList choose_shapes(const UserKernel *user, size_t *left_out)
{
    const SweepJob *job = user->job;
    ShapeList list = {0};
    if (user->required_local.dims) {
        APPEND(list.shapes, list.count) = user->required_local;
        return list;
    }

    for (size_t i = 0; i < job->locals.count; i++)
        APPEND(list.shapes, list.count) = job->locals.shapes[i];
    if (list.count > 0)
        return list;

    Effort effort = user->lab->options->effort;
    ShapeSearch search = {
        .global = user->global,
        .limits = &user->lab->info->limits,
        .multiple = user->kernel->limits.preferred_multiple,
        .pad = job->pad,
        .every_side = effort == EFFORT_THOROUGH,
        .max_count = min_u64(MAX_SHAPES[effort], MAX_ROWS / job->globals.count),
    };
    return shapes_to_try(&search, left_out);
}

static bool list_candidates(SweepBench *bench, Candidates *candidates, Error *error)
{
    const size_t driver_entries = 2;

    const UserKernel *user = &bench->user;
    ShapeList shapes = choose_shapes(user, &candidates->skipped);
    candidates->rounds = (Rounds){
        .sampler = user->lab->sampler,
        .entries = alloc_array(shapes.count + driver_entries, sizeof(Entry)),
        .exhaustive = user->lab->options->effort == EFFORT_THOROUGH,
        .on_launch = bench->on_launch,
        .context = bench->context,
    };

    bool ok = sweep_driver_untimed(user) || enter_driver(bench, candidates, error);
    for (size_t i = 0; i < shapes.count; i++) {
        bool entered =
            candidates->explicit_driver && shape_equal(shapes.shapes[i], candidates->driver_local);
        if (!entered && !enter(candidates, user, shapes.shapes[i], user->job->locals.count > 0))
            candidates->refused++;
    }
    free(shapes.shapes);
    return ok;
}

static bool is_finalist(const Entry *entry)
{
    return entry && entry->state == ENTRY_FINALIST;
}

/* The fastest finalist that has a shape. */
static const Entry *find_best(const Rounds *rounds)
{
    const Entry *best = NULL;
    for (const Entry *entry = rounds->entries; entry < rounds->entries + rounds->count; entry++) {
        if (is_finalist(entry) && entry->launch.local.dims &&
            (!best || entry->time_us.value < best->time_us.value))
            best = entry;
    }
    return best;
}

/* The first entry that the driver accepts runs on the buffers as they were filled. */
static bool run_reference(const SweepBench *bench, Candidates *candidates, Error *error)
{
    error_set(error, "check its local memory, and any --local, against the device's limits");

    const Rounds *rounds = &candidates->rounds;
    for (Entry *entry = rounds->entries; entry < rounds->entries + rounds->count; entry++) {
        bench->on_launch(bench->context, &entry->launch, true);
        if (queue_launch(bench->user.lab->queue, &entry->launch, error)) {
            candidates->reference = entry;
            return user_kernel_checksum(&bench->user, &candidates->checksum, error);
        }
        entry->state = ENTRY_REFUSED;
    }
    return error_unsupported(error, "the kernel cannot be launched in any shape: %s",
                             error->message);
}

/* A kernel that assumes its shape can be fast in another by doing less. */
static bool compare_outputs(const SweepBench *bench, const Candidates *candidates,
                            const Entry *best, double *same, Error *error)
{
    *same = (double)NAN;
    if (best == candidates->reference)
        return true;

    uint64_t checksum = 0;
    bool ok = user_kernel_fill(&bench->user, error) &&
              queue_launch(bench->user.lab->queue, &best->launch, error) &&
              user_kernel_checksum(&bench->user, &checksum, error);
    *same = checksum == candidates->checksum;
    return ok;
}

static bool count_resident(const SweepBench *bench, const Launch *launch, double *groups,
                           Error *error)
{
    Demand demand = {shape_items(launch->local), round_up(launch_local_bytes(launch), 4), 1};
    Residents found = {0};
    bool ok = counter_residents(&bench->counter, demand, 0, &found, error);
    double alive = (double)found.count.most_alive;

    /* Other processes can keep a thread off its CPU in every launch, and so lower the count. */
    const Lab *lab = bench->user.lab;
    bool plausible = lab->info->type != DEVICE_CPU || alive == (double)lab->compute_units ||
                     alive == cpu_load_since(cpu_load_start()).allowed_cpus;
    *groups = ok && found.count.confirmed && plausible ? alive : (double)NAN;
    return ok || error->unsupported;
}

static void record_shapes(Candidates *candidates, size_t size_row, Series *shapes)
{
    const Rounds *rounds = &candidates->rounds;
    for (const Entry *entry = rounds->entries; entry < rounds->entries + rounds->count; entry++) {
        const uint64_t *local = entry->launch.local.size;
        candidates->refused += entry->state == ENTRY_REFUSED;
        candidates->skipped += entry->state == ENTRY_SKIPPED;
        if (entry->state < ENTRY_TIMED || !entry->launch.local.dims)
            continue;

        Error none;
        uint32_t per_unit = 0;
        bool told = launch_occupancy(&entry->launch, &per_unit, &none);
        SERIES_ADD(shapes, (double)size_row, (double)local[0], (double)local[1], (double)local[2],
                   entry->time_us.value, entry->time_us.low, entry->time_us.high,
                   is_finalist(entry), told ? per_unit : (double)NAN);
    }
}

/* A driver may split the user's kernel otherwise than the stand-in. The times then tell. */
static bool driver_local_holds(const Candidates *candidates)
{
    const double apart = 1.25;

    if (!is_finalist(candidates->driver))
        return candidates->driver_local.dims > 0;
    if (!is_finalist(candidates->explicit_driver))
        return false;

    Estimate ratio =
        estimate_ratio(candidates->driver->time_us, candidates->explicit_driver->time_us);
    return ratio.low < apart && ratio.high > 1 / apart;
}

static bool conclude(const SweepBench *bench, Candidates *candidates, Series *sizes, Series *shapes,
                     Error *error)
{
    const Entry *best = find_best(&candidates->rounds);
    if (!best)
        return error_unsupported(error, "the driver refuses every explicit local size");

    double same = 0;
    double resident = 0;
    if (!compare_outputs(bench, candidates, best, &same, error) ||
        !count_resident(bench, &best->launch, &resident, error))
        return false;

    record_shapes(candidates, series_rows(sizes), shapes);

    Shape global = bench->user.global;
    Estimate overhead_us =
        stopwatch_overhead(sampler_stopwatch(candidates->rounds.sampler)).median_us;
    const uint64_t *side = candidates->driver_local.size;
    double known = driver_local_holds(candidates) ? 1 : (double)NAN;
    Estimate time =
        is_finalist(candidates->driver) ? candidates->driver->time_us : estimate_exact((double)NAN);
    SERIES_ADD(sizes, global.dims, (double)global.size[0], (double)global.size[1],
               (double)global.size[2], known * (double)side[0], known * (double)side[1],
               known * (double)side[2], time.value, time.low, time.high, overhead_us.value,
               overhead_us.low, overhead_us.high, (double)candidates->refused,
               (double)candidates->skipped, resident, same);
    return true;
}

bool sweep_size(SweepBench *bench, Shape global, Series *sizes, Series *shapes, Error *error)
{
    Candidates candidates = {0};
    bool ok = user_kernel_resize(&bench->user, global, error) &&
              user_kernel_fill(&bench->user, error) && list_candidates(bench, &candidates, error) &&
              run_reference(bench, &candidates, error) && rounds_run(&candidates.rounds, error) &&
              conclude(bench, &candidates, sizes, shapes, error);
    free(candidates.rounds.entries);
    return ok;
}
