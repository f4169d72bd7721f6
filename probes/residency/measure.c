/* Count the groups that are alive at once, as they ask for more items, more local memory and more
 * registers. Then see how many items one slow item holds up. Last, count at the points that decide
 * by which rules the chip allocates local memory and registers. */
#include "probes/residency/residency.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "probes/residency/deciding_point.h"
#include "probes/saturation/saturation.h"

enum {
    KIB = 1024,
    /* Small enough that local memory and registers run out before items do. */
    SWEEP_GROUP_SIZE = 64,
    /* Sizes up to FINE_SIZES go up by this much: the subgroup of most GPUs. */
    SIZE_STEP = 32,
    FINE_SIZES = 1024,
    /* Twice the widest subgroup of any GPU. */
    MAX_LOCKSTEP_SIZE = 256,
    LOCKSTEP_LAUNCHES = 3,
    /* Twice as many as any known rule needs. */
    MAX_DECIDING_POINTS = 48
};

/* A brief sweep takes these alone. One item past a round size shows how sizes are rounded up, and
 * only groups of 7 warps tell 48 slots for them from 49. */
static const uint64_t MAIN_SIZES[] = {1, 32, 64, 96, 128, 129, 224, 256, 512, 768, 1024};
static const uint64_t MAIN_LOCAL_KIB[] = {16, 32, 48, 100};
static const uint64_t MAIN_LIVE_VALUES[] = {1, 64};

static const uint64_t MORE_LOCAL_KIB[] = {1, 2, 4, 6, 8, 10, 12, 20, 24, 40, 64, 80, 128, 160};
static const uint64_t MORE_LIVE_VALUES[] = {32, 128};

#define IS_AMONG(value, array) is_among((value), (array), COUNT_OF(array))

typedef struct {
    const Counter *counter;
    Series *series;
    uint64_t expected; /* the latest count */
    double units;      /* that the occupancy API's answers are multiplied by */
} Sweep;

static bool is_among(uint64_t value, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] == value)
            return true;
    }
    return false;
}

/* A CPU needs long waits, and holds one group for each thread whatever the group asks for. */
static bool is_brief(const Lab *lab)
{
    Effort effort = lab->options->effort;
    return effort == EFFORT_QUICK || (effort == EFFORT_DEFAULT && lab->info->type == DEVICE_CPU);
}

/* The same sweep, into a new series. */
static Sweep sweep_into(Sweep sweep, ProbeResult *result, const char *name)
{
    sweep.series = probe_add_series(result, name);
    return sweep;
}

/* The occupancy API answers for one unit. A process may have fewer units than its driver reports,
 * so they are counted if the two do not multiply to what one kernel holds. */
static bool count_usable_units(const Counter *counter, double *units, Error *error)
{
    *units = count_or_nan(counter->lab->info->limits.compute_units);

    Residents found;
    Demand largest = {.group_size = counter->largest_group, .live_values = 1};
    if (!counter_residents(counter, largest, 0, &found, error))
        return error->unsupported;
    if (found.reported_per_unit * *units == (double)found.count.most_alive)
        return true;

    uint64_t timed = 0;
    if (!saturation_units(counter->lab, &timed, error))
        return false;
    if (timed)
        *units = (double)timed;
    return true;
}

/* What the driver refuses gets no row. */
static bool add_point(Sweep *sweep, Demand demand, Error *error)
{
    Residents found;
    if (!counter_residents(sweep->counter, demand, sweep->expected, &found, error))
        return error->unsupported;

    double most_alive = (double)found.count.most_alive;
    SERIES_ROW(sweep->series, {"group_size", (double)demand.group_size},
               {"local_bytes", (double)demand.local_bytes}, {"live_values", demand.live_values},
               {"registers", found.registers},
               {"groups", found.count.confirmed ? most_alive : (double)NAN},
               {"most_alive", most_alive}, {"launches", found.count.launches},
               {"reported_groups", found.reported_per_unit * sweep->units});
    sweep->expected = found.count.most_alive;
    return true;
}

static bool wants_size(const Counter *counter, uint64_t size)
{
    const Lab *lab = counter->lab;
    if (IS_AMONG(size, MAIN_SIZES) || size == counter->largest_group)
        return true;
    if (is_brief(lab))
        return false;

    bool one_past = lab->options->effort == EFFORT_THOROUGH && size % SIZE_STEP == 1;
    return is_power_of_two(size) || (size <= FINE_SIZES && (size % SIZE_STEP == 0 || one_past));
}

static bool sweep_sizes(Sweep sweep, Error *error)
{
    uint64_t largest = min_u64(sweep.counter->largest_group, MAX_SHAPE_ITEMS / COUNT_MAX_GROUPS);

    for (uint64_t size = 1; size <= largest; size++) {
        if (wants_size(sweep.counter, size) &&
            !add_point(&sweep, (Demand){.group_size = size, .live_values = 1}, error))
            return false;
    }
    return true;
}

/* The limit that a driver reports may not leave room for its own use, so the last point goes just
 * under it if need be. */
static bool sweep_local_memory(Sweep sweep, uint64_t group_size, Error *error)
{
    /* Far above any real limit, in case the reported one is absurd. */
    const uint64_t max_kib = 1 << 16;

    const Lab *lab = sweep.counter->lab;
    uint64_t top_kib = min_u64(lab->info->limits.local_memory_bytes / KIB, max_kib);
    for (uint64_t kib = 1; kib < top_kib; kib++) {
        bool wanted =
            IS_AMONG(kib, MAIN_LOCAL_KIB) || (!is_brief(lab) && IS_AMONG(kib, MORE_LOCAL_KIB));
        if (wanted && !add_point(&sweep, (Demand){group_size, kib * KIB, 1}, error))
            return false;
    }

    size_t rows = series_rows(sweep.series);
    for (uint64_t kib = top_kib; kib > 0 && kib + 1 >= top_kib && series_rows(sweep.series) == rows;
         kib--) {
        if (!add_point(&sweep, (Demand){group_size, kib * KIB, 1}, error))
            return false;
    }
    return true;
}

/* Each of these is one more kernel to compile. */
static bool sweep_registers(Sweep sweep, uint64_t group_size, Error *error)
{
    for (uint32_t values = 1; values <= MORE_LIVE_VALUES[COUNT_OF(MORE_LIVE_VALUES) - 1];
         values++) {
        bool wanted = IS_AMONG(values, MAIN_LIVE_VALUES) ||
                      (!is_brief(sweep.counter->lab) && IS_AMONG(values, MORE_LIVE_VALUES));
        if (wanted && !add_point(&sweep, (Demand){group_size, 0, values}, error))
            return false;
    }
    return true;
}

static bool measure_lockstep(const Counter *counter, ProbeResult *result, Error *error)
{
    Series *series = probe_add_series(result, "lockstep");
    uint64_t largest = min_u64(counter->largest_group, MAX_LOCKSTEP_SIZE);

    for (uint64_t size = 1; size <= largest; size *= 2) {
        uint64_t fewest = UINT64_MAX;
        uint64_t most = 0;
        for (int launch = 0; launch < LOCKSTEP_LAUNCHES; launch++) {
            uint64_t items = 0;
            if (!counter_lockstep_items(counter, size, &items, error))
                return error->unsupported;
            fewest = min_u64(fewest, items);
            most = max_u64(most, items);
        }
        SERIES_ROW(series, {"group_size", (double)size}, {"fewest", (double)fewest},
                   {"most", (double)most});
    }
    return true;
}

/* The model reads the findings, so the sweeps are analysed here for the time being. */
static bool measure_deciding_points(Sweep sweep, uint64_t group_size, ProbeResult *result,
                                    Error *error)
{
    residency_analyse(result);

    bool ok = true;
    for (size_t row = 0; ok && row == series_rows(sweep.series) && row < MAX_DECIDING_POINTS;
         row++) {
        Demand demand;
        OccupancyModel model = occupancy_model_alone(result);
        if (!deciding_point_next(&model, group_size, &demand))
            break;

        /* The count is the model's lowest or above it, so a lower one needs more launches. */
        sweep.expected =
            model.units * occupancy_of(&model, group_size, demand.local_bytes, 0).groups_per_unit;
        ok = add_point(&sweep, demand, error);
    }

    probe_result_clear_analysis(result);
    return ok;
}

static bool lowers_the_count(const ProbeResult *result, const char *sweep)
{
    const Series *series = probe_result_series(result, sweep);
    return series_value(series, series_rows(series) - 1, "groups") <
           series_largest(series, "groups");
}

/* For the amount that each unit has of a resource, which shows only if it ran out. */
static bool note_units(Lab *lab, ProbeResult *result, Error *error)
{
    uint64_t units = 0;
    bool needed =
        lowers_the_count(result, "by_local_memory") || lowers_the_count(result, "by_registers");
    if (needed && !saturation_units(lab, &units, error))
        return false;

    probe_result_set_parameter(result, "units", count_or_nan(units));
    return true;
}

bool residency_measure(Lab *lab, ProbeResult *result, Error *error)
{
    Counter counter;
    if (!counter_open(&counter, lab, error))
        return false;

    Sweep sweep = {.counter = &counter, .units = NAN};
    if (counter.has_occupancy_api && !count_usable_units(&counter, &sweep.units, error))
        return false;

    CpuLoadStart start = cpu_load_start();
    Sweep sizes = sweep_into(sweep, result, "by_group_size");
    if (!sweep_sizes(sizes, error))
        return false;

    /* The other sweeps start from a row of this one. */
    size_t row = 0;
    while (series_value(sizes.series, row + 1, "group_size") <= SWEEP_GROUP_SIZE)
        row++;
    uint64_t size = whole_or_zero(series_value(sizes.series, row, "group_size"));
    sweep.expected = whole_or_zero(series_value(sizes.series, row, "most_alive"));
    if (size == 0)
        return error_unsupported(error, "the driver refuses every group size");

    if (!sweep_local_memory(sweep_into(sweep, result, "by_local_memory"), size, error) ||
        !sweep_registers(sweep_into(sweep, result, "by_registers"), size, error))
        return false;
    if (lab->info->type == DEVICE_CPU)
        cpu_load_record(cpu_load_since(start), result);

    uint64_t reported = lab->info->limits.subgroup_size;
    probe_result_set_parameter(result, "reported_subgroup_size", count_or_nan(reported));
    return measure_lockstep(&counter, result, error) &&
           measure_deciding_points(sweep_into(sweep, result, "deciding_points"), size, result,
                                   error) &&
           note_units(lab, result, error);
}
