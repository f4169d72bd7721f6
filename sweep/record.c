/* Writes one size into the result: its rows, and the parameters that they refer to. */
#include "sweep/size.h"

#include <math.h>

#include "core/integers.h"
#include "sweep/driver_choice.h"

/* The three columns of a shape, which are NaN if it has none. */
#define SIDES(shape) \
    shape_side_or_nan(shape, 0), shape_side_or_nan(shape, 1), shape_side_or_nan(shape, 2)

static void describe_kernel(const Candidates *candidates, const Kernel *kernel, cJSON *parameters)
{
    const KernelLimits *limits = &kernel->limits;
    cJSON *json = json_set(parameters, "kernel_limits", cJSON_CreateObject());
    json_set_number(json, "max_group_size", count_or_nan(limits->max_group_size));
    json_set_number(json, "preferred_multiple", count_or_nan(limits->preferred_multiple));
    json_set_number(json, "local_memory_bytes", (double)limits->local_memory_bytes);
    json_set_number(json, "private_memory_bytes", (double)limits->private_memory_bytes);
    json_set_number(json, "registers", count_or_nan(limits->registers));
    json_set_text(parameters, "driver_untimed", candidates->driver_untimed);
}

static void describe_variants(const Variants *variants, cJSON *parameters)
{
    cJSON *macros = json_set(parameters, "macros", cJSON_CreateArray());
    for (size_t i = 0; i < variants->count; i++)
        json_append_text(macros, variants->all[i]->macros);

    cJSON *names = json_set(parameters, "argument_names", cJSON_CreateArray());
    for (size_t i = 0; i < variants->signature.count && i < MAX_ARGS; i++)
        json_append_text(names, variants->signature.parameters[i].name);
}

static void record_timed(const SweepBench *bench, const Candidates *candidates,
                         const Candidate *candidate)
{
    LaunchWithValues made;
    Error unreached;
    if (!candidate_launch(candidates, candidate, &made, &unreached))
        return;

    const Entry *entry = &candidate->entry;
    SERIES_ADD(bench->shapes, (double)series_rows(bench->sizes), SIDES(candidate->local),
               entry->time_us.value, entry->time_us.low, entry->time_us.high, entry->finalist,
               bounds_groups_per_unit(&made.launch), SIDES(candidate->grid),
               (double)candidate->variant, count_or_nan(made.launch.kernel->limits.registers),
               (double)launch_passed_local_bytes(&made.launch));
}

static void record_rejected(const SweepBench *bench, const Candidate *candidate)
{
    LaunchVerdict verdict = candidate->verdict;
    Example example = verdict == VERDICT_WRONG ? candidate->example
                                               : (Example){(double)NAN, (double)NAN, (double)NAN};
    SERIES_ADD(bench->rejected, (double)series_rows(bench->sizes), SIDES(candidate->local),
               SIDES(candidate->grid), (double)candidate->variant, verdict,
               verdict <= VERDICT_BEFORE_START ? (double)candidate->argument + 1 : (double)NAN,
               example.element, example.found, example.expected);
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

void sweep_record_size(const SweepBench *bench, const Candidates *candidates,
                       const SizeFindings *found)
{
    size_t refused = candidates->unfit;
    size_t skipped = candidates->left_out;
    bool drivers_shape_rejected = false;
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        refused += one->verdict == VERDICT_REFUSED;
        skipped += one->verdict == VERDICT_UNTRIED;

        /* The driver's choice counts once, though it ran both stated and open. */
        if (one->verdict > VERDICT_REFUSED && (one->local.dims || !drivers_shape_rejected))
            record_rejected(bench, one);
        else if (one->verdict == VERDICT_PASSED && one->local.dims && !one->needs_proof)
            record_timed(bench, candidates, one);
        drivers_shape_rejected |= one->is_drivers_shape && one->verdict > VERDICT_REFUSED;
    }

    const SweepJob *job = bench->variants.job;
    const Candidate *best = found->best;
    describe_variants(&bench->variants, bench->result->parameters);
    if (best)
        describe_kernel(candidates, bench->variants.all[best->variant]->kernel,
                        bench->result->parameters);

    const Candidate *driver = driver_choice_find(candidates);
    Shape driver_local =
        driver_choice_shape_holds(candidates) ? candidates->driver_local : (Shape){0};
    Estimate time =
        driver && driver->verdict == VERDICT_PASSED ? driver->entry.time_us : NO_ESTIMATE;
    bool differs = checked_outputs_differ(found->checked);
    double same_output = checked_is_verified(found->checked) ? 1 : differs ? 0 : (double)NAN;
    const Estimate *overhead = &found->overhead_us;
    const LaunchBounds *bounds = &found->bounds;
    SERIES_ADD(bench->sizes, candidates->global.dims, SIDES(candidates->global),
               SIDES(driver_local), time.value, time.low, time.high, overhead->value, overhead->low,
               overhead->high, (double)refused, (double)skipped, bounds->groups, same_output,
               sweep_job_dims(job), found->checked, driver ? (double)driver->verdict : (double)NAN,
               found->inputs, found->changed_words, bounds->with_registers, bounds->most_items,
               bounds->dispatch_us, amount_of(candidates, best, job->bytes),
               amount_of(candidates, best, job->flops));
}
