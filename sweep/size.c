/* Race the driver's choice against the local shapes. Then check that the winner computes what the
 * first entry did, and count how many of its groups the device holds. */
#include "sweep/size.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "sweep/race.h"
#include "sweep/shapes.h"

extern const ProgramSource sweep_program;

/* Shapes at one size; and at all sizes together, which keeps a result under RESULT_MAX_BYTES. */
static const size_t MAX_SHAPES[] = {
    [EFFORT_QUICK] = 48, [EFFORT_DEFAULT] = 400, [EFFORT_THOROUGH] = 10000};
static const size_t MAX_ROWS = 200000;

typedef struct {
    Race race;
    Shape driver_local;
    const Entry *driver; /* the launch that leaves the choice to the driver; may be NULL */
    const Entry *twin;   /* the same shape, given explicitly; may be NULL, or `driver` itself */
    size_t refused;
    size_t skipped;
    Estimate overhead_us;
    const Entry *reference; /* the first that launches */
    uint64_t checksum;      /* of the buffers after it */
} Lineup;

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

static Entry *enter(Lineup *lineup, const UserKernel *user, Shape local, bool seeded)
{
    Entry *entry = &lineup->race.entries[lineup->race.count];
    *entry = (Entry){.seeded = seeded};
    if (!user_kernel_launch(user, local, &entry->launch))
        return NULL;

    lineup->race.count++;
    return entry;
}

static bool enter_driver(SweepBench *bench, Lineup *lineup, Error *error)
{
    const UserKernel *user = &bench->user;
    Launch open;
    bool resolved = user_kernel_launch(user, (Shape){user->global.dims, {1, 1, 1}}, &open);
    open.local = (Shape){0};

    bool chooses = user->lab->info->features.chooses_local_size;
    Error refusal;
    bool suggested =
        (resolved || !chooses) &&
        launch_suggested_local(user->lab->queue, &open, &lineup->driver_local, &refusal);
    if (!suggested && !ask_stand_in(bench, &lineup->driver_local, error))
        return false;

    /* Arguments that depend on the local size are safe only if the launch states it. */
    bool left_open = chooses && resolved && !argument_list_names_local(&user->job->arguments);
    if (left_open) {
        lineup->driver = &lineup->race.entries[lineup->race.count];
        lineup->race.entries[lineup->race.count++] = (Entry){open, .seeded = true};
    }

    lineup->twin = enter(lineup, user, lineup->driver_local, true);
    if (!left_open)
        lineup->driver = lineup->twin;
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

static bool line_up(SweepBench *bench, Lineup *lineup, Error *error)
{
    const size_t driver_entries = 2;

    const UserKernel *user = &bench->user;
    ShapeList shapes = choose_shapes(user, &lineup->skipped);
    lineup->race = (Race){
        .sampler = user->lab->sampler,
        .empty = work_launch(user->lab->work, &(WorkJob){WORK_CHAIN, 1, 1, 0}),
        .entries = alloc_array(shapes.count + driver_entries, sizeof(Entry)),
        .exhaustive = user->lab->options->effort == EFFORT_THOROUGH,
        .on_launch = bench->on_launch,
        .context = bench->context,
    };

    bool ok = sweep_driver_untimed(user) || enter_driver(bench, lineup, error);
    for (size_t i = 0; i < shapes.count; i++) {
        bool entered = lineup->twin && shape_equal(shapes.shapes[i], lineup->driver_local);
        if (!entered && !enter(lineup, user, shapes.shapes[i], user->job->locals.count > 0))
            lineup->refused++;
    }
    free(shapes.shapes);
    return ok;
}

static bool is_finalist(const Entry *entry)
{
    return entry && entry->state == ENTRY_FINALIST;
}

/* The fastest finalist that has a shape. */
static const Entry *find_best(const Race *race)
{
    const Entry *best = NULL;
    for (const Entry *entry = race->entries; entry < race->entries + race->count; entry++) {
        if (is_finalist(entry) && entry->launch.local.dims &&
            (!best || entry->time_us.value < best->time_us.value))
            best = entry;
    }
    return best;
}

/* The first entry that the driver accepts runs on the buffers as they were filled. */
static bool run_reference(const SweepBench *bench, Lineup *lineup, Error *error)
{
    error_set(error, "check its local memory, and any --local, against the device's limits");

    const Race *race = &lineup->race;
    for (Entry *entry = race->entries; entry < race->entries + race->count; entry++) {
        bench->on_launch(bench->context, &entry->launch, true);
        if (queue_launch(bench->user.lab->queue, &entry->launch, error)) {
            lineup->reference = entry;
            return user_kernel_checksum(&bench->user, &lineup->checksum, error);
        }
        entry->state = ENTRY_REFUSED;
    }
    return error_unsupported(error, "the kernel cannot be launched in any shape: %s",
                             error->message);
}

/* A kernel that assumes its shape can be fast in another by doing less. */
static bool compare_outputs(const SweepBench *bench, const Lineup *lineup, const Entry *best,
                            double *same, Error *error)
{
    *same = (double)NAN;
    if (best == lineup->reference)
        return true;

    uint64_t checksum = 0;
    bool ok = user_kernel_fill(&bench->user, error) &&
              queue_launch(bench->user.lab->queue, &best->launch, error) &&
              user_kernel_checksum(&bench->user, &checksum, error);
    *same = checksum == lineup->checksum;
    return ok;
}

static bool count_resident(const SweepBench *bench, const Launch *launch, double *groups,
                           Error *error)
{
    Demand demand = {shape_items(launch->local), round_up(launch_local_bytes(launch), 4), 1};
    Residents found = {0};
    bool ok = counter_residents(&bench->counter, demand, 0, &found, error);
    double alive = (double)found.census.most_alive;

    /* Other processes can keep a thread off its CPU in every launch, and so lower the count. */
    const Lab *lab = bench->user.lab;
    bool plausible = lab->info->type != DEVICE_CPU || alive == (double)lab->compute_units ||
                     alive == cpu_load_since(cpu_load_start()).allowed_cpus;
    *groups = ok && found.census.confirmed && plausible ? alive : (double)NAN;
    return ok || error->unsupported;
}

static void record_shapes(Lineup *lineup, size_t size_row, Series *shapes)
{
    const Race *race = &lineup->race;
    for (const Entry *entry = race->entries; entry < race->entries + race->count; entry++) {
        const uint64_t *local = entry->launch.local.size;
        lineup->refused += entry->state == ENTRY_REFUSED;
        lineup->skipped += entry->state == ENTRY_SKIPPED;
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
static bool driver_local_holds(const Lineup *lineup)
{
    const double apart = 1.25;

    if (!is_finalist(lineup->driver))
        return lineup->driver_local.dims > 0;
    if (!is_finalist(lineup->twin))
        return false;

    Estimate ratio = estimate_ratio(lineup->driver->time_us, lineup->twin->time_us);
    return ratio.low < apart && ratio.high > 1 / apart;
}

static bool conclude(const SweepBench *bench, Lineup *lineup, Series *sizes, Series *shapes,
                     Error *error)
{
    const Entry *best = find_best(&lineup->race);
    if (!best)
        return error_unsupported(error, "the driver refuses every explicit local size");

    double same = 0;
    double resident = 0;
    if (!compare_outputs(bench, lineup, best, &same, error) ||
        !count_resident(bench, &best->launch, &resident, error))
        return false;

    record_shapes(lineup, series_rows(sizes), shapes);

    Shape global = bench->user.global;
    const uint64_t *side = lineup->driver_local.size;
    double known = driver_local_holds(lineup) ? 1 : (double)NAN;
    Estimate time =
        is_finalist(lineup->driver) ? lineup->driver->time_us : estimate_exact((double)NAN);
    SERIES_ADD(sizes, global.dims, (double)global.size[0], (double)global.size[1],
               (double)global.size[2], known * (double)side[0], known * (double)side[1],
               known * (double)side[2], time.value, time.low, time.high, lineup->overhead_us.value,
               lineup->overhead_us.low, lineup->overhead_us.high, (double)lineup->refused,
               (double)lineup->skipped, resident, same);
    return true;
}

bool sweep_size(SweepBench *bench, Shape global, Series *sizes, Series *shapes, Error *error)
{
    Lineup lineup = {0};
    bool ok = user_kernel_resize(&bench->user, global, error) &&
              user_kernel_fill(&bench->user, error) && line_up(bench, &lineup, error) &&
              run_reference(bench, &lineup, error) &&
              race_run(&lineup.race, &lineup.overhead_us, error) &&
              conclude(bench, &lineup, sizes, shapes, error);
    free(lineup.race.entries);
    return ok;
}
