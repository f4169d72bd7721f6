/* How fast the device computes: against the global size, and at its best. */
#include "probes/saturation/saturation.h"

#include <math.h>

#include "core/integers.h"

enum {
    MAX_SIZES = 48,
    FULL_WAVES = 8
};

static const Sampling CAREFUL = {.budget_ms = 10};
static const Sampling STEADY = {.budget_ms = 30, .outlasts_outliers = true};

static const struct {
    WorkKind kind;
    uint32_t width;
} WIDTHS[] = {{WORK_FMA, 1},  {WORK_FMA2, 2},   {WORK_FMA4, 4},
              {WORK_FMA8, 8}, {WORK_FMA16, 16}, {WORK_FMAC, 1}};

static Estimate gflops(const WorkJob *job, uint32_t width, Estimate time_us)
{
    const double flops_per_fma = 2;
    const double ns_per_us = 1e3;

    double fmas = (double)job->items * width * job->rounds * WORK_FMAS_PER_ROUND;
    return estimate_ratio(estimate_exact(flops_per_fma * fmas / ns_per_us), time_us);
}

/* Whole waves where the units are known, and otherwise so many that the last matters little.
 * Batches end unevenly, so they get more. */
static uint64_t groups_to_fill(const UnitCount *count)
{
    uint64_t waves =
        count->batch > 1 ? round_up((uint64_t)4 * FULL_WAVES, count->batch) : FULL_WAVES;
    uint64_t wave = max_u64(count->units, count->period);
    return count->units ? waves * wave : count->most_groups;
}

/* Sizes double, and pass through a step that is no power of two. */
static uint64_t next_size(uint64_t size, uint64_t step_items)
{
    return size < step_items && 2 * size > step_items ? step_items : 2 * size;
}

/* Each size is spread as well as it can be: a group on each unit, and then more groups. */
static bool measure_throughput(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    WorkJob jobs[MAX_SIZES] = {0};
    Timing timings[MAX_SIZES];
    size_t sizes = 0;

    /* If the time steps before every unit has a group, only that many units can be reached. */
    uint64_t spread =
        max_u64(count->period ? min_u64(count->period, count->units) : count->units, 1);
    uint64_t most_items =
        max_u64(groups_to_fill(count), 4 * count->batch * spread) * count->group_size;
    uint32_t rounds = (uint32_t)divide_up(count->rounds, max_u64(count->batch, 1));
    for (uint64_t size = 1; size * spread <= most_items && sizes < MAX_SIZES;) {
        jobs[sizes++] =
            (WorkJob){count->kind, size * spread, min_u64(size, count->group_size), rounds};
        size = next_size(size, count->step_items);
    }
    if (!work_measure(lab->work, jobs, sizes, CAREFUL, timings, error))
        return false;

    Series *series = probe_add_series(result, "throughput");
    for (size_t i = 0; i < sizes; i++) {
        Estimate rate = gflops(&jobs[i], 1, timings[i].median_us);
        SERIES_ROW(series, {"global", (double)jobs[i].items}, {"local", (double)jobs[i].group_size},
                   ESTIMATE_CELLS("gflops", rate),
                   {"best", gflops(&jobs[i], 1, estimate_exact(timings[i].fastest_us)).value});
    }
    return true;
}

static bool measure_peak(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    double long_us =
        fmin(16 * sampler_target_us(lab->sampler), sampler_limit_us(lab->sampler) / 16);

    WorkJob jobs[COUNT_OF(WIDTHS)];
    Timing timings[COUNT_OF(WIDTHS)];
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
        uint64_t size = 0;
        if (!work_largest_group(lab->work, WIDTHS[i].kind, &size, error))
            return false;

        size = min_u64(size, round_up(FIXED_GROUP_SIZE, count->group_size));
        jobs[i] = (WorkJob){WIDTHS[i].kind, groups_to_fill(count) * size, size, 0};
        if (!work_calibrate(lab->work, &jobs[i], long_us, error))
            return false;
    }
    if (!work_measure(lab->work, jobs, COUNT_OF(jobs), STEADY, timings, error))
        return false;

    Series *by_width = probe_add_series(result, "peak");
    Series *accumulating = probe_add_series(result, "peak_accumulating");
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
        Estimate rate = gflops(&jobs[i], WIDTHS[i].width, timings[i].median_us);
        SERIES_ROW(WIDTHS[i].kind == WORK_FMAC ? accumulating : by_width,
                   {"width", WIDTHS[i].width}, ESTIMATE_CELLS("gflops", rate));
    }
    return true;
}

bool saturation_rates(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    return measure_throughput(lab, count, result, error) && measure_peak(lab, count, result, error);
}
