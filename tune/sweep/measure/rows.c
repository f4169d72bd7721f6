#include "tune/sweep/measure/rows.h"

#include <math.h>

#include "core/integers.h"
#include "core/text.h"
#include "tune/sweep/compile/ptx.h"
#include "tune/sweep/measure/driver_choice.h"

/* The cells NAME_x, NAME_y and NAME_z of a shape, which are NaN if it has none. */
// clang-format off
#define SHAPE_CELLS(name, shape) \
    {name "_x", shape_side_or_nan(shape, 0)}, {name "_y", shape_side_or_nan(shape, 1)}, \
    {name "_z", shape_side_or_nan(shape, 2)}

#define LAUNCH_CELLS(size_row, candidate) \
    {"size", (double)(size_row)}, SHAPE_CELLS("local", (candidate)->local), \
    SHAPE_CELLS("grid", (candidate)->grid), SHAPE_CELLS("padded", (candidate)->padded), \
    {"macros", (double)(candidate)->variant}, {"is_reference", (candidate)->is_reference_launch}
// clang-format on

static Series *series_named(ProbeResult *result, const char *name)
{
    for (size_t i = 0; i < result->series_count; i++) {
        if (text_equal(result->series[i]->name, name))
            return result->series[i];
    }
    return probe_add_series(result, name);
}

static void describe_kernel(const Candidates *candidates, const Variant *variant, cJSON *parameters)
{
    const KernelLimits *limits = &variant->kernel->limits;
    cJSON *json = json_set(parameters, "kernel_limits", cJSON_CreateObject());
    json_set_number(json, "max_group_size", count_or_nan(limits->max_group_size));
    json_set_number(json, "preferred_multiple", count_or_nan(limits->preferred_multiple));
    json_set_number(json, "local_memory_bytes", (double)limits->local_memory_bytes);
    json_set_number(json, "private_memory_bytes", (double)limits->private_memory_bytes);
    json_set_number(json, "registers", count_or_nan(limits->registers));
    if (!json_get(parameters, "best_instances"))
        json_set(parameters, "best_instances", cJSON_CreateObject());
    json_set_text(json_get(parameters, "best_instances"), shape_text(candidates->global).text,
                  variant->full_name);
    json_set_text(parameters, "driver_untimed", candidates->driver_untimed);
    json_set_text(parameters, "architecture",
                  variant->ptx && *variant->ptx ? ptx_target(variant->ptx) : NULL);
}

static void describe_variants(const Variants *variants, cJSON *parameters)
{
    cJSON *macros = json_set(parameters, "macros", cJSON_CreateArray());
    for (size_t i = 0; i < variants->count; i++)
        json_append_text(macros, variants->all[i]->macros);

    cJSON *names = json_set(parameters, "argument_names", cJSON_CreateArray());
    for (size_t i = 0; i < variants->signature.count; i++)
        json_append_text(names, variants->signature.parameters[i].name);
}

static void record_timed(ProbeResult *result, const Candidates *candidates,
                         const Candidate *candidate, bool is_best)
{
    LaunchWithValues made;
    Error unreached;
    if (!candidate_launch(candidates, candidate, &made, &unreached))
        return;

    size_t size_row = series_rows(probe_result_series(result, "sizes"));
    SERIES_ROW(series_named(result, "shapes"), LAUNCH_CELLS(size_row, candidate),
               TIME_CELLS(candidate->entry.time_us), {"finalist", candidate->entry.finalist},
               {"set", count_or_nan(candidate->set)},
               {"reported_per_unit", bounds_groups_per_unit(&made.launch)},
               {"registers", count_or_nan(made.launch.kernel->limits.registers)},
               {"local_bytes", (double)launch_passed_local_bytes(&made.launch)});

    for (size_t i = 0; is_best && !candidates->job->is_recorded && made.args[i].kind != ARG_END;
         i++) {
        if (made.args[i].kind == ARG_LOCAL)
            SERIES_ROW(series_named(result, "local_arguments"), {"size", (double)size_row},
                       {"argument", (double)i + 1}, {"bytes", (double)made.args[i].bytes});
    }
}

static void record_rejected(ProbeResult *result, const Candidate *candidate)
{
    LaunchVerdict verdict = candidate->verdict;
    bool differs = verdict == VERDICT_WRONG || verdict == VERDICT_UNPROVEN;
    Example example = differs ? candidate->example
                              : (Example){(double)NAN, (double)NAN, (double)NAN, COMPARE_IN_PLACE};
    SERIES_ROW(
        series_named(result, "rejected"),
        LAUNCH_CELLS(series_rows(probe_result_series(result, "sizes")), candidate),
        {"verdict", verdict},
        {"argument", differs || verdict <= VERDICT_BEFORE_START ? (double)candidate->argument + 1
                                                                : (double)NAN},
        {"element", example.element}, {"found", example.found}, {"expected", example.expected},
        {"on_simple_input", differs && candidate->on_simple_input}, {"compared_by", example.by});
}

static double amount_of(const Candidates *candidates, const Candidate *best, const char *expression)
{
    Variables variables;
    Error unknown;
    double amount = 0;
    return best && candidate_variables(candidates, best, &variables, &unknown) &&
                   sweep_job_amount(expression, &variables, &amount, &unknown)
               ? amount
               : (double)NAN;
}

static double restored_bits(const Buffers *buffers)
{
    /* A stored number keeps this many bits. */
    const size_t most_bits = 48;

    double bits = 0;
    for (size_t i = 0; i < buffers->count && buffers->all[i].index < most_bits; i++)
        bits += buffers->all[i].is_restored ? ldexp(1, (int)buffers->all[i].index) : 0;
    return bits;
}

static void record_launches(ProbeResult *result, const Candidates *candidates,
                            const Candidate *best, size_t *refused, size_t *skipped)
{
    bool drivers_shape_rejected = false;
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        *refused += one->verdict == VERDICT_REFUSED;
        *skipped += one->verdict == VERDICT_UNTRIED;

        /* The driver's choice runs with its local size given and with none, but counts once. */
        if (one->verdict > VERDICT_REFUSED && (one->local.dims || !drivers_shape_rejected))
            record_rejected(result, one);
        else if (one->verdict == VERDICT_PASSED && one->local.dims)
            record_timed(result, candidates, one, one == best);
        drivers_shape_rejected |= one->is_drivers_shape && one->verdict > VERDICT_REFUSED;
    }
}

void rows_add_size(ProbeResult *result, const Candidates *candidates, const Buffers *buffers,
                   const SizeFindings *found)
{
    const SweepJob *job = candidates->job;
    const Candidate *best = found->best;
    const Variant *variant = best ? candidates->variants->all[best->variant] : NULL;
    size_t refused = candidates->unfit;
    size_t skipped = candidates->left_out;
    record_launches(result, candidates, best, &refused, &skipped);
    describe_variants(candidates->variants, result->parameters);
    if (variant)
        describe_kernel(candidates, variant, result->parameters);

    const Candidate *driver = driver_choice_find(candidates);
    Shape driver_local =
        driver_choice_shape_holds(candidates) ? candidates->driver_local : (Shape){0};
    Estimate time =
        driver && driver->verdict == VERDICT_PASSED ? driver->entry.time_us : NO_ESTIMATE;
    Checked checked = found->check.checked;
    double same_output = checked_is_verified(checked)      ? 1
                         : checked_outputs_differ(checked) ? 0
                                                           : (double)NAN;
    LaunchNeeds needs = variant ? variant->needs[0] : (LaunchNeeds){0};
    const LaunchBounds *bounds = &found->bounds;

    // clang-format off
    SERIES_ROW(series_named(result, "sizes"),
               {"dims", candidates->global.dims}, SHAPE_CELLS("global", candidates->global),
               {"grid_dims", sweep_job_dims(job)},
               {"refused", (double)refused}, {"skipped", (double)skipped},
               {"overhead_us", found->overhead_us.value},
               {"overhead_low_us", found->overhead_us.low},
               {"overhead_high_us", found->overhead_us.high},

               SHAPE_CELLS("driver", driver_local), {"driver_us", time.value},
               {"driver_low_us", time.low}, {"driver_high_us", time.high},
               {"driver_verdict", driver ? (double)driver->verdict : (double)NAN},
               {"driver_set", count_or_nan(driver ? driver->set : 0)},

               {"checked", checked}, {"same_output", same_output}, {"hint", found->check.hint},
               {"hint_argument", (double)found->check.argument + 1},
               {"changed_words", (double)found->check.changed_words},
               {"restored", restored_bits(buffers)},

               {"resident", bounds->groups}, {"with_registers", bounds->with_registers},
               {"most_items", bounds->most_items}, {"dispatch_us", bounds->dispatch_us},
               {"bytes", amount_of(candidates, best, job->bytes)},
               {"flops", amount_of(candidates, best, job->flops)},
               SHAPE_CELLS("cluster", needs.cluster), {"cluster_declared", needs.is_cluster_declared},
               {"cooperative", needs.cooperative},
               {"own_local_bytes", variant ? (double)variant->kernel->limits.local_memory_bytes : 0});
    // clang-format on
}
