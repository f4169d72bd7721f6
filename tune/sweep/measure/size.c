/* Check every candidate, time those that are right, and check the finalists again. Then measure
 * what bounds the fastest. */
#include "tune/sweep/measure/size.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/temp.h"
#include "tune/sweep/check/memory.h"
#include "tune/sweep/check/restore.h"
#include "tune/sweep/measure/driver_choice.h"
#include "tune/sweep/measure/rows.h"
#include "tune/sweep/search/enumerate.h"
#include "tune/sweep/search/recorded_launches.h"
#include "tune/sweep/search/reference.h"

typedef struct {
    Trials trials;
    SizeFindings found;
    bool lost_one; /* a launch that had passed failed while it was timed */
} Experiment;

static bool time_entry(void *context, Entry *entry, double *time_us, Error *error)
{
    Experiment *experiment = context;
    Candidate *candidate = (Candidate *)entry;
    if (!buffers_reset(experiment->trials.buffers, false, error) ||
        !trial_launch(&experiment->trials, candidate, false, time_us, error))
        return false;

    experiment->lost_one = candidate->verdict != VERDICT_PASSED;
    return !experiment->lost_one;
}

/* Of those that passed in a stated shape: by its first launch, or else by its final time. */
static Candidate *find_fastest(const Candidates *candidates, bool by_first_launch)
{
    Candidate *best = NULL;
    double best_us = HUGE_VAL;
    for (Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        double time_us = by_first_launch ? one->entry.first_us : one->entry.time_us.value;
        if (one->verdict == VERDICT_PASSED && one->local.dims && time_us < best_us) {
            best = one;
            best_us = time_us;
        }
    }
    return best;
}

static bool time_those_that_passed(Experiment *experiment, Error *error)
{
    const Candidates *candidates = experiment->trials.candidates;
    Sampler *sampler = experiment->trials.sampler;
    Rounds rounds = {
        .sampler = sampler,
        .entries = temp_array(candidates->count, sizeof(Entry *)),
        .exhaustive = candidates->effort == EFFORT_THOROUGH,
        .steady = candidates->device->type == DEVICE_GPU && sampler_stopwatch(sampler)->timed_queue,
        .time = time_entry,
        .context = experiment,
    };
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->all[i].verdict == VERDICT_PASSED)
            rounds.entries[rounds.count++] = &candidates->all[i].entry;
    }

    bool ok = rounds_run(&rounds, error) || experiment->lost_one;
    driver_choice_share_time(candidates);
    experiment->found.overhead_us = stopwatch_overhead(sampler_stopwatch(sampler)).median_us;
    return ok;
}

/* A launch with a race may be right one time and wrong the next. */
static bool check_finalists(Experiment *experiment, Error *error)
{
    const double may_tie = 1.1;

    Trials *trials = &experiment->trials;
    const Candidate *best = find_fastest(trials->candidates, false);
    for (size_t i = 0; best && i < trials->candidates->count; i++) {
        Candidate *one = &trials->candidates->all[i];
        if (one->verdict != VERDICT_PASSED || (!one->entry.finalist && one != best) ||
            one->entry.time_us.low > may_tie * best->entry.time_us.high)
            continue;

        if (!check_again(trials, one, &experiment->found.check, error))
            return false;
        experiment->lost_one = experiment->lost_one || one->verdict != VERDICT_PASSED;
    }
    return true;
}

static bool find_best(Experiment *experiment, Error *error)
{
    const Candidates *candidates = experiment->trials.candidates;
    Candidate *fastest = find_fastest(candidates, true);
    if (fastest && !restore_choose(&experiment->trials, fastest, error))
        return false;

    do {
        experiment->lost_one = false;
        if (!time_those_that_passed(experiment, error) ||
            (!experiment->lost_one && !check_finalists(experiment, error)))
            return false;
    } while (experiment->lost_one);

    Candidate *best = find_fastest(candidates, false);
    if (best)
        best->entry.finalist = true;
    experiment->found.best = best;
    return true;
}

static bool measure_bounds(SweepBench *bench, Experiment *experiment, Error *error)
{
    const Candidates *candidates = experiment->trials.candidates;
    progress_tell(
        bench->progress, PHASE_OWN, false,
        temp_format("counting resident groups at %s", shape_text(candidates->global).text));

    variant_find_registers(&bench->variants, bench->variants.all[experiment->found.best->variant]);

    LaunchWithValues made;
    uint64_t units = whole_or_zero(probe_result_parameter(bench->result, "compute_units"));
    return candidate_launch(candidates, experiment->found.best, &made, error) &&
           bounds_measure(&bench->counter, &bench->kernels, &made.launch, units,
                          &experiment->found.bounds, error);
}

static bool all_refused(const Candidates *candidates)
{
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        if (one->verdict > VERDICT_REFUSED && one->verdict != VERDICT_BUILD_FAILED)
            return false;
    }
    return true;
}

static bool run_experiment(SweepBench *bench, Experiment *experiment, const cJSON *resumption,
                           Error *error)
{
    const Candidates *candidates = experiment->trials.candidates;
    trials_recall(&experiment->trials, json_get(resumption, "verdicts"));
    if (!check_candidates(&experiment->trials, json_text(resumption, "first"),
                          json_get(resumption, "stop_after"), &experiment->found.check, error) ||
        !find_best(experiment, error))
        return false;

    if (!experiment->found.best && all_refused(candidates))
        return error_unsupported(error, "at %s, the kernel cannot be launched in any shape: %s",
                                 shape_text(candidates->global).text,
                                 candidates->why_unfit.message);
    if (experiment->found.best && !candidates->job->times_only &&
        !measure_bounds(bench, experiment, error))
        return false;

    rows_add_size(bench->result, candidates, experiment->trials.buffers, &experiment->found);
    return true;
}

static Candidates no_candidates(SweepBench *bench, Shape global)
{
    const Lab *lab = bench->lab;
    return (Candidates){bench->variants.job,  lab->info,
                        lab->options->effort, lab->calibration.kernel->limits.preferred_multiple,
                        &bench->variants,     .global = global};
}

bool sweep_size_check_limits(SweepBench *bench, Shape global, Error *error)
{
    return bench->variants.job->is_recorded ||
           candidates_check_limits(no_candidates(bench, global), error);
}

static bool prepare(const SweepBench *bench, Candidates *candidates, Buffers *buffers, Error *error)
{
    ShapeText global = shape_text(candidates->global);
    bool is_recorded = candidates->job->is_recorded;
    if (is_recorded ? !recorded_launches_enumerate(candidates, error)
                    : !candidates_enumerate(candidates, error) || !reference_add(candidates, error))
        return false;

    progress_tell(bench->progress, PHASE_OWN, false,
                  temp_format("filling the buffers at %s", global.text));
    if (!memory_create(candidates, buffers, error) ||
        !driver_choice_add(candidates, &bench->kernels, error) ||
        (is_recorded && !recorded_launches_mark_driver(candidates, error)))
        return error->unsupported && error_wrap(error, "at %s", global.text);

    for (size_t i = 0; i < candidates->count; i++)
        candidates->all[i].padded = candidate_padded(candidates, &candidates->all[i]);
    return true;
}

SizeOutcome sweep_size(SweepBench *bench, Shape global, const cJSON *resumption, Error *error)
{
    TempMark mark = temp_mark();
    Candidates candidates = no_candidates(bench, global);
    Buffers buffers = {&bench->kernels, .job = candidates.job};
    Experiment experiment = {
        .trials = {&candidates, &buffers, bench->lab->sampler, bench->progress,
                   bench->result->parameters,
                   .given_input_only = cJSON_IsTrue(json_get(resumption, "given_input_only"))},
        .found.bounds = {(double)NAN, false, (double)NAN, (double)NAN},
    };

    bench->progress->any_ran = false;
    bool ok = prepare(bench, &candidates, &buffers, error) &&
              run_experiment(bench, &experiment, resumption, error);
    SizeOutcome outcome = experiment.trials.needs_restart ? SIZE_RESTART
                          : !ok                           ? SIZE_FAILED
                          : experiment.found.best         ? SIZE_DONE
                                                          : SIZE_NONE_RIGHT;
    expected_release(&experiment.found.check.expected);
    buffers_release(&buffers);
    free(candidates.all);
    temp_release(mark);
    return outcome;
}
