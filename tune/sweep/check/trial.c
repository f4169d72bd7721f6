#include "tune/sweep/check/trial.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "tune/sweep/check/guards.h"
#include "tune/sweep/search/reference.h"

static void keep_first(const Trials *trials, const char *key, const char *text)
{
    if (text && !json_text(trials->parameters, key))
        json_set_text(trials->parameters, key, text);
}

void trials_recall(const Trials *trials, const cJSON *verdicts)
{
    for (size_t i = 0; verdicts && i < trials->candidates->count; i++) {
        Candidate *candidate = &trials->candidates->all[i];
        const cJSON *told = json_get(verdicts, candidate_name(trials->candidates, candidate));
        if (!told)
            continue;

        candidate->verdict = (LaunchVerdict)whole_or_zero(json_number(told, "verdict"));
        candidate->argument = whole_or_zero(json_number(told, "argument"));
        candidate->example = (Example){json_number(told, "element"), json_number(told, "found"),
                                       json_number(told, "expected"),
                                       (CompareBy)whole_or_zero(json_number(told, "compared_by"))};
        candidate->on_simple_input = cJSON_IsTrue(json_get(told, "on_simple_input"));
        keep_first(trials, "launch_error", json_text(told, "launch_error"));
        keep_first(trials, "crash", json_text(told, "crash"));
    }
}

void trial_reject(const Trials *trials, Candidate *candidate, LaunchVerdict verdict)
{
    candidate->verdict = verdict;

    /* A later worker finds an unproven one again, and with it its hint. */
    if (verdict == VERDICT_UNPROVEN || candidate->is_copy || candidate->is_reference_kernel)
        return;

    cJSON *message = cJSON_CreateObject();
    json_set_number(message, "verdict", verdict);
    json_set_text(message, "candidate", candidate_name(trials->candidates, candidate));
    json_set_number(message, "argument", (double)candidate->argument);
    json_set_number(message, "element", candidate->example.element);
    json_set_number(message, "found", candidate->example.found);
    json_set_number(message, "expected", candidate->example.expected);
    json_set_number(message, "compared_by", candidate->example.by);
    json_set(message, "on_simple_input", cJSON_CreateBool(candidate->on_simple_input));
    json_set_text(message, "launch_error", json_text(trials->parameters, "launch_error"));
    channel_send(trials->progress->channel, message);
}

static void tell_launch(const Trials *trials, const Candidate *candidate)
{
    Candidates *candidates = trials->candidates;
    SweepPhase phase = candidate == reference_find(candidates) ? PHASE_REFERENCE
                       : candidate->is_copy                    ? PHASE_OTHER_INPUT
                                                               : PHASE_KERNEL;
    progress_tell(trials->progress, phase, !candidate->is_copy && !candidate->is_reference_kernel,
                  candidate_name(candidates, candidate));
}

void trial_note_stray(const Trials *trials)
{
    if (trials->candidates->device->type == DEVICE_CPU)
        trials->progress->tainted = true;
}

bool trial_launch(const Trials *trials, Candidate *candidate, bool is_named, double *time_us,
                  Error *error)
{
    Candidates *candidates = trials->candidates;
    Sampler *sampler = trials->sampler;
    Progress *progress = trials->progress;

    LaunchWithValues made;
    if (!candidate_launch(candidates, candidate, &made, &candidates->why_unfit)) {
        candidate->verdict = VERDICT_REFUSED;
        return true;
    }

    if (is_named || progress->names_every_launch)
        tell_launch(trials, candidate);
    else if (progress_is_due(progress))
        progress_tell(progress, PHASE_KERNEL, false,
                      temp_format("at %s", shape_text(candidates->global).text));
    if (sampler_time_launch(sampler, &made.launch, time_us, error))
        return true;

    /* A kernel's fault takes the device down with it. Any other error is the driver's. */
    Error lost;
    double empty_us = 0;
    tell_launch(trials, candidate);
    if (error->out_of_memory ||
        !sampler_time_launch(sampler, &sampler_stopwatch(sampler)->empty, &empty_us, &lost)) {
        error->unsupported = false;
        return false;
    }

    candidates->why_unfit = *error;
    if (!error->unsupported)
        keep_first(trials, "launch_error", error->message);
    trial_reject(trials, candidate, error->unsupported ? VERDICT_REFUSED : VERDICT_LAUNCH_ERROR);
    return true;
}

bool trial_run(Trials *trials, Candidate *candidate, Error *error)
{
    const Buffers *buffers = trials->buffers;
    LaunchWithValues made;
    if (!candidate_launch(trials->candidates, candidate, &made, &trials->candidates->why_unfit)) {
        candidate->verdict = VERDICT_REFUSED;
        return true;
    }

    if (!candidate->is_copy) {
        candidate->runs++;
        candidate->local_seed = ++trials->launches;
    }

    GuardPattern pattern = (GuardPattern)((candidate->runs - 1) % GUARD_PATTERN_COUNT);
    double time_us = 0;
    candidate->verdict = VERDICT_PASSED;
    if (!word_kernels_fill_local(buffers->kernels, launch_local_bytes(&made.launch),
                                 candidate->local_seed, error) ||
        !guards_fill(buffers, pattern, error) || !buffers_reset(buffers, true, error) ||
        !trial_launch(trials, candidate, true, &time_us, error))
        return false;
    if (candidate->verdict != VERDICT_PASSED)
        return true;

    Entry *entry = &candidate->entry;
    trials->progress->any_ran |= !candidate->is_reference_kernel;
    if (input_is_given(buffers->input))
        entry->first_us = entry->first_us > 0 ? fmin(entry->first_us, time_us) : time_us;

    Overrun overrun;
    if (!buffers_mirror(buffers, error) || !guards_check(buffers, pattern, &overrun, error))
        return false;
    if (!overrun.found)
        return true;

    trial_note_stray(trials);
    candidate->argument = overrun.argument;
    trial_reject(trials, candidate, overrun.before_start ? VERDICT_BEFORE_START : VERDICT_PAST_END);
    trials->needs_restart = overrun.went_far && candidate != reference_find(trials->candidates);
    return !trials->needs_restart ||
           error_set(error, "it wrote far outside argument %zu", overrun.argument + 1);
}
