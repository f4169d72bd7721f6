/* How fast the device computes: against the global size, at its best, and per cycle. */
#include "probes/saturation/saturation.h"

#include <math.h>

#include "core/integers.h"

extern const ProgramSource saturation_program;

enum {
    MAX_SIZES = 48,
    FULL_WAVES = 8,
    CYCLE_SAMPLES = 5
};

static const Sampling CAREFUL = {.budget_ms = 40};

static const struct {
    WorkKind kind;
    uint32_t width;
} WIDTHS[] = {{WORK_FMA, 1}, {WORK_FMA2, 2}, {WORK_FMA4, 4}, {WORK_FMA8, 8}, {WORK_FMA16, 16}};

static Estimate gflops(const WorkJob *job, uint32_t width, Estimate time_us)
{
    const double flops_per_fma = 2;
    const double ns_per_us = 1e3;

    double fmas = (double)job->items * width * job->rounds * WORK_FMAS_PER_ROUND;
    return estimate_ratio(estimate_exact(flops_per_fma * fmas / ns_per_us), time_us);
}

/* Whole waves where the units are known, and otherwise so many that the last matters little. */
static uint64_t groups_to_fill(const UnitCount *count)
{
    return count->units ? FULL_WAVES * count->units : count->most_groups;
}

/* Each size is spread as well as it can be: a group on each unit, and then more groups. */
static bool measure_throughput(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    WorkJob jobs[MAX_SIZES];
    Timing timings[MAX_SIZES];
    size_t sizes = 0;

    uint64_t spread = max_u64(count->units, 1);
    for (uint64_t items = spread;
         items <= groups_to_fill(count) * count->group_size && sizes < MAX_SIZES; items *= 2)
        jobs[sizes++] = (WorkJob){count->kind, items, min_u64(items / spread, count->group_size),
                                  count->rounds};
    if (!work_measure(lab->work, jobs, sizes, CAREFUL, timings, error))
        return false;

    Series *series = probe_add_series(result, "throughput");
    for (size_t i = 0; i < sizes; i++) {
        Estimate rate = gflops(&jobs[i], 1, timings[i].median_us);
        SERIES_ADD(series, (double)jobs[i].items, (double)jobs[i].group_size, rate.value, rate.low,
                   rate.high, gflops(&jobs[i], 1, estimate_exact(timings[i].fastest_us)).value);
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

        size = min_u64(size, max_u64(count->group_size, FIXED_GROUP_SIZE));
        jobs[i] = (WorkJob){WIDTHS[i].kind, groups_to_fill(count) * size, size, 0};
        if (!work_calibrate(lab->work, &jobs[i], long_us, error))
            return false;
    }
    if (!work_measure(lab->work, jobs, COUNT_OF(jobs), CAREFUL, timings, error))
        return false;

    Series *series = probe_add_series(result, "peak");
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
        Estimate rate = gflops(&jobs[i], WIDTHS[i].width, timings[i].median_us);
        SERIES_ADD(series, WIDTHS[i].width, rate.value, rate.low, rate.high);
    }
    return true;
}

typedef struct {
    uint32_t cycles;
    uint32_t right_items;
} CycleCount;

static bool fewest_cycles(Lab *lab, const Launch *launch, Buffer *out, double *cycles, Error *error)
{
    *cycles = HUGE_VAL;
    for (int sample = 0; sample < CYCLE_SAMPLES; sample++) {
        CycleCount count;
        if (!buffer_clear(lab->queue, out, error) || !queue_launch(lab->queue, launch, error) ||
            !buffer_read(lab->queue, out, &count, sizeof count, error))
            return false;
        if (count.right_items != launch->global.size[0])
            return error_set(error, "the cycle-counting kernel gave a wrong result");
        *cycles = fmin(*cycles, count.cycles);
    }
    return true;
}

static bool measure_cycles(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    Program *program = lab_build_ptx(lab, &saturation_program);
    if (!program)
        return true;

    Kernel *kernel = kernel_create(program, "count_cycles", error);
    Buffer *out = kernel ? buffer_create(lab->device, sizeof(CycleCount), error) : NULL;
    if (!out)
        return false;

    Series *series = probe_add_series(result, "cycles");
    for (uint64_t size = count->group_size; size <= count->largest_group; size *= 2) {
        Launch launch = {kernel, shape_1d(size), shape_1d(size),
                         .args = {arg_buffer(out), arg_uint(count->rounds), arg_float(1)}};
        double cycles = 0;
        if (!fewest_cycles(lab, &launch, out, &cycles, error))
            return error->unsupported;
        SERIES_ADD(series, (double)size, (double)size * count->rounds * WORK_FMAS_PER_ROUND,
                   cycles);
    }
    return true;
}

bool saturation_rates(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    return measure_throughput(lab, count, result, error) &&
           measure_peak(lab, count, result, error) && measure_cycles(lab, count, result, error);
}
