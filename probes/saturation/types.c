/* The peak rates of FP64, FP16 and INT32. */
#include "probes/saturation/saturation.h"

#include <inttypes.h>

#include "core/temp.h"
#include "harness/timing/builtins.h"
#include "harness/timing/conditions.h"
#include "harness/timing/loop.h"
#include "harness/timing/variants.h"

extern const ProgramSource saturation_types_program;

enum {
    MADS_PER_ROUND = 33 * 8, /* as in types.cl, for each item and vector lane */
    MAX_ROUNDS = 1900,       /* a half holds every whole number up to 2,048 */
    MAX_WIDTHS = 2
};

/* A CPU's registers hold vectors of 32 or 64 bytes, so it gets both. */
typedef struct {
    const char *name; /* of its series, and in the names of its kernels */
    const char *words;
    const char *finding;
    uint32_t gpu_widths[MAX_WIDTHS];
    uint32_t cpu_widths[MAX_WIDTHS];
} NumberType;

static const NumberType TYPES[] = {
    {"fp64", "double precision", "peak_gflops_fp64", {1}, {4, 8}},
    {"fp16", "half precision", "peak_gflops_fp16", {2}, {16}},
    {"int32", "32-bit integers", "peak_giops", {1}, {8, 16}},
};

static bool measure_type(LoopTimer *timer, Program *program, const NumberType *type,
                         ProbeResult *result, Error *error)
{
    const double operations_per_mad = 2;
    const double ns_per_us = 1e3;

    const uint32_t *widths =
        timer->lab->info->type == DEVICE_CPU ? type->cpu_widths : type->gpu_widths;
    Series *series = probe_add_series(result, type->name);

    for (size_t i = 0; i < MAX_WIDTHS && widths[i]; i++) {
        Kernel *kernel =
            kernel_create(program, temp_format("mad_%s_%" PRIu32, type->name, widths[i]), error);
        if (!kernel)
            return !error->out_of_memory &&
                   error_unsupported(error, "the device's compiler has no %s", type->words);

        Estimate round_us;
        Launch launch = loop_filling_launch(timer->lab, kernel);
        launch.args[LOOP_FIRST_ARG] = launch.args[LOOP_FIRST_ARG + 1] = arg_uint(1);
        if (!loop_time(timer, launch, LOOP_PEAK, &round_us, error))
            return error_wrap(error, "%s", type->words);

        double mads = (double)shape_items(launch.global) * widths[i] * MADS_PER_ROUND;
        Estimate rate =
            estimate_ratio(estimate_exact(operations_per_mad * mads / ns_per_us), round_us);
        SERIES_ROW(series, {"width", widths[i]}, ESTIMATE_CELLS("rate", rate));
    }
    return true;
}

bool saturation_types(Lab *lab, ProbeResult *result, Error *error)
{
    LoopTimer timer;
    if (!loop_timer_open(&timer, lab, error))
        return false;
    timer.max_rounds = MAX_ROUNDS;

    bool has_ptx = false;
    Program *program = builtins_build_ptx_or_cpu(lab, &saturation_types_program, &has_ptx, error);

    /* A compiler that refuses the program costs only these findings. */
    if (!program)
        error->unsupported = !error->out_of_memory;

    for (const NumberType *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++) {
        if (!(program && measure_type(&timer, program, type, result, error)) &&
            !variant_skip(result, type->name, error))
            return false;
    }
    return true;
}

void saturation_analyse_types(ProbeResult *result)
{
    for (const NumberType *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++) {
        /* A result from before the types were measured has neither a series nor a refusal. */
        const Series *series = probe_result_series(result, type->name);
        if (series_rows(series) > 0 && conditions_disturbed_times(result))
            finding_add_unsettled(result, type->finding, DISTURBED_TIMES);
        else if (series || variant_refusal(result, type->name))
            variant_add_estimate(result, type->finding, type->name, variant_best(series, "rate"));
    }
}
