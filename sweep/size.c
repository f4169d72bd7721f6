/* Check every candidate, time those that are right, and check the finalists again. Then measure
 * what bounds the fastest. */
#include "sweep/size.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "sweep/driver_choice.h"
#include "sweep/restore.h"

typedef struct {
    Trials trials;
    CheckOutcome check;
    SizeFindings found;
    bool lost_one; /* a launch that had passed failed while it was timed */
} Experiment;

static bool time_entry(void *context, Entry *entry, double *time_us, Error *error)
{
    Experiment *experiment = context;
    Candidate *candidate = (Candidate *)entry;
    if (!buffers_reset(&experiment->trials.candidates->buffers, false, error) ||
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
    const Lab *lab = candidates->variants->lab;
    Rounds rounds = {
        .sampler = lab->sampler,
        .entries = alloc_array(candidates->count, sizeof(Entry *)),
        .exhaustive = lab->options->effort == EFFORT_THOROUGH,
        .steady = lab->info->type == DEVICE_GPU && sampler_stopwatch(lab->sampler)->timed_queue,
        .time = time_entry,
        .context = experiment,
    };
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->all[i].verdict == VERDICT_PASSED)
            rounds.entries[rounds.count++] = &candidates->all[i].entry;
    }

    bool ok = rounds_run(&rounds, error) || experiment->lost_one;
    driver_choice_share_time(candidates);
    experiment->found.overhead_us = stopwatch_overhead(sampler_stopwatch(lab->sampler)).median_us;
    free(rounds.entries);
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

        if (!check_again(trials, one, &experiment->check, error))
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
        bench->variants.progress, PHASE_OWN, NO_CANDIDATE,
        text_format("counting resident groups at %s", shape_text(candidates->global).text));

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

static bool run_experiment(SweepBench *bench, Experiment *experiment, Resumption resumption,
                           Error *error)
{
    const Candidates *candidates = experiment->trials.candidates;
    trials_recall(&experiment->trials, resumption.verdicts);
    if (!check_candidates(&experiment->trials, resumption.order, &experiment->check, error) ||
        !find_best(experiment, error))
        return false;

    if (!experiment->found.best && all_refused(candidates))
        return error_unsupported(error, "at %s, the kernel cannot be launched in any shape: %s",
                                 shape_text(candidates->global).text,
                                 candidates->why_unfit.message);
    if (experiment->found.best && !measure_bounds(bench, experiment, error))
        return false;

    experiment->found.check = &experiment->check;
    sweep_record_size(bench, candidates, &experiment->found);
    return true;
}

SizeOutcome sweep_size(SweepBench *bench, Shape global, Resumption resumption, Error *error)
{
    TempMark mark = temp_mark();
    Candidates candidates;
    Experiment experiment = {
        .trials = {&candidates, bench->result->parameters,
                   .given_input_only = resumption.given_input_only},
        .found.bounds = {(double)NAN, false, (double)NAN, (double)NAN},
    };

    bool ok = candidates_prepare(&candidates, &bench->variants, &bench->kernels, global, error) &&
              run_experiment(bench, &experiment, resumption, error);
    SizeOutcome outcome = experiment.trials.needs_restart ? SIZE_RESTART
                          : !ok                           ? SIZE_FAILED
                          : experiment.found.best         ? SIZE_DONE
                                                          : SIZE_NONE_RIGHT;
    expected_release(&experiment.check.expected);
    candidates_free(&candidates);
    temp_release(mark);
    return outcome;
}
