#include "sweep/check.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "sweep/agreement.h"

/* Each kept output takes device memory, and a comparison for every launch that differs from it. */
enum {
    MAX_KEPT_OUTPUTS = 5
};

typedef struct {
    Output output;
    bool is_kept;
    size_t members;
} AgreeingSet;

typedef struct {
    Trials *trials;
    CheckOutcome *outcome;
    AgreeingSet *sets;
    size_t set_count;
    Octaves *octaves; /* for each tuning */
} Checker;

static bool run_reference(const Checker *checker, Error *error)
{
    Candidates *candidates = checker->trials->candidates;
    Candidate *reference = &candidates->reference;
    CheckOutcome *outcome = checker->outcome;
    if (!trial_run(checker->trials, reference, error))
        return false;

    if (reference->verdict == VERDICT_PAST_END || reference->verdict == VERDICT_BEFORE_START)
        error_unsupported(error, "it writes %s of argument %zu; check that buffer's size",
                          reference->verdict == VERDICT_PAST_END ? "past the end"
                                                                 : "before the start",
                          reference->argument + 1);
    else if (reference->verdict != VERDICT_PASSED)
        error_unsupported(error, "%s", candidates->why_unfit.message);
    else if (!output_keep(&candidates->buffers, &outcome->expected, error))
        return false;
    else if (!outcome->expected.has_numbers)
        error_unsupported(error,
                          "it writes nothing, or only NaN, so nothing can be checked against it");
    else
        outcome->has_expected = true;

    char *place = candidate_text(candidates, reference);
    if (!outcome->has_expected)
        error_prepend(error, "the reference %s", place);
    free(place);
    outcome->changed = outcome->expected.changed;
    return outcome->has_expected;
}

/* Where no launch is right, the fault may be the reference's: it may not even match itself. */
static bool confirm_reference(const Checker *checker, Error *error)
{
    const size_t tries = 4;

    Candidates *candidates = checker->trials->candidates;
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->all[i].verdict == VERDICT_PASSED)
            return true;
    }

    Candidate *reference = &candidates->reference;
    bool repeats = true;
    for (size_t i = 0; repeats && i < tries; i++) {
        if (!trial_run(checker->trials, reference, error) ||
            !trial_matches(checker->trials, reference, &checker->outcome->expected, &repeats,
                           error))
            return false;
    }
    return repeats ||
           error_unsupported(error,
                             "the reference leaves other values in argument %zu from one run to "
                             "the next: it has a race, or the order of its atomics shows. For mere "
                             "rounding, give a wider --tolerance; else sweep without a reference",
                             reference->argument + 1);
}

/* As many as the device has room for beside the buffers and their input, and at least two. */
static size_t outputs_to_keep(const Checker *checker)
{
    const Candidates *candidates = checker->trials->candidates;
    double bytes = 1;
    for (size_t i = 0; i < MAX_ARGS; i++)
        bytes += candidates->buffers.of[i].data ? (double)candidates->buffers.of[i].data->bytes : 0;

    double memory = (double)candidates->variants->lab->info->limits.global_memory_bytes;
    return (size_t)fmax(2, fmin(MAX_KEPT_OUTPUTS, memory / bytes - 3));
}

/* Lets go of the smallest set's output, and of equal ones the oldest. */
static void make_room(const Checker *checker)
{
    AgreeingSet *smallest = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < checker->set_count; i++) {
        AgreeingSet *set = &checker->sets[i];
        kept += set->is_kept;
        if (set->is_kept && (!smallest || set->members < smallest->members))
            smallest = set;
    }

    if (smallest && kept >= outputs_to_keep(checker)) {
        output_release(&smallest->output);
        smallest->is_kept = false;
    }
}

/* Puts the candidate, whose output is in the buffers, in the set that it agrees with or a new one.
 */
static bool join_set(Checker *checker, Candidate *candidate, Error *error)
{
    for (size_t i = 0; i < checker->set_count; i++) {
        AgreeingSet *set = &checker->sets[i];
        bool matches = false;
        if (set->is_kept &&
            !trial_matches(checker->trials, candidate, &set->output, &matches, error))
            return false;
        if (matches) {
            candidate->set = i;
            set->members++;
            return true;
        }
    }

    make_room(checker);
    candidate->set = checker->set_count;
    AgreeingSet *set = &APPEND(checker->sets, checker->set_count);
    *set = (AgreeingSet){.is_kept = true, .members = 1};
    bool ok = output_keep(&checker->trials->candidates->buffers, &set->output, error);
    checker->outcome->changed |= set->output.changed;
    return ok;
}

static bool examine(Checker *checker, Candidate *candidate, Error *error)
{
    const CheckOutcome *outcome = checker->outcome;
    bool ok =
        outcome->has_expected
            ? trial_check(checker->trials, candidate, &outcome->expected, error)
            : trial_run(checker->trials, candidate, error) &&
                  (candidate->verdict != VERDICT_PASSED || join_set(checker, candidate, error));
    if (ok && candidate->verdict == VERDICT_PASSED && candidate->local.dims)
        octaves_add(&checker->octaves[candidate->tuning], shape_items(candidate->local),
                    candidate->entry.first_us);
    return ok;
}

/* Where launches disagree, every power of two is needed for the count. */
static bool is_ruled_out(const Checker *checker, const Candidate *candidate)
{
    const Lab *lab = checker->trials->candidates->variants->lab;
    if (candidate->entry.always_timed || lab->options->effort == EFFORT_THOROUGH)
        return false;

    uint64_t items = shape_items(candidate->local);
    return (checker->set_count <= 1 || !is_power_of_two(items)) &&
           octaves_rule_out(&checker->octaves[candidate->tuning], items, lab->sampler);
}

static bool examine_all(Checker *checker, CheckOrder order, Error *error)
{
    const Candidates *candidates = checker->trials->candidates;
    if (order.first >= 0 && (size_t)order.first < candidates->count &&
        candidates->all[order.first].verdict == VERDICT_UNTRIED &&
        !examine(checker, &candidates->all[order.first], error))
        return false;

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < candidates->count && i < order.limit; i++) {
            Candidate *candidate = &candidates->all[i];
            if (candidate->verdict == VERDICT_UNTRIED && !is_ruled_out(checker, candidate) &&
                !examine(checker, candidate, error))
                return false;
        }
    }
    return true;
}

/* Where launches disagree, those that agree may have done so by the luck of a race. So a few of the
 * set are launched again. */
static bool repeats_itself(const Checker *checker, size_t set, bool *repeats, Error *error)
{
    const size_t enough = 8;

    const Candidates *candidates = checker->trials->candidates;
    *repeats = true;
    for (size_t i = 0, tried = 0; *repeats && tried < enough && i < candidates->count; i++) {
        Candidate *one = &candidates->all[i];
        if (one->verdict != VERDICT_PASSED || one->set != set)
            continue;

        tried++;
        if (!trial_run(checker->trials, one, error) ||
            (one->verdict == VERDICT_PASSED &&
             !trial_matches(checker->trials, one, &checker->sets[set].output, repeats, error)))
            return false;
    }
    return true;
}

static bool judge_sets(const Checker *checker, Error *error)
{
    const Candidates *candidates = checker->trials->candidates;
    CheckOutcome *outcome = checker->outcome;

    Voter *voters = alloc_array(candidates->count, sizeof *voters);
    size_t count = 0;
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        if (one->verdict == VERDICT_PASSED && one->local.dims && checker->sets)
            voters[count++] =
                (Voter){one->set, shape_items(one->local), shape_groups(one->grid, one->local) > 1,
                        checker->sets[one->set].output.has_numbers};
    }

    size_t winner = 0;
    outcome->checked = agreement_judge(voters, count, checker->set_count, &winner);
    free(voters);
    if (outcome->checked > UNCHECKED_OUTPUTS_DIFFER || !checker->sets)
        return true;

    /* With no winner, the latest set tells whether the shape or a race makes the difference. */
    bool has_winner = outcome->checked == CHECKED_BY_AGREEMENT && checker->sets[winner].is_kept;
    bool repeats = true;
    if ((!has_winner || 2 * checker->sets[winner].members <= count) &&
        !repeats_itself(checker, has_winner ? winner : checker->set_count - 1, &repeats, error))
        return false;
    if (!has_winner || !repeats) {
        outcome->checked = repeats ? UNCHECKED_OUTPUTS_DIFFER : UNCHECKED_OUTPUTS_VARY;
        return true;
    }

    outcome->has_expected = true;
    outcome->expected = checker->sets[winner].output;
    outcome->changed = outcome->expected.changed;
    checker->sets[winner].is_kept = false;

    /* Some of the others ran before the winner's output was there to compare with. */
    for (Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        if (one->verdict == VERDICT_PASSED && one->set != winner &&
            !trial_check(checker->trials, one, &outcome->expected, error))
            return false;
    }
    return true;
}

bool check_candidates(Trials *trials, CheckOrder order, CheckOutcome *outcome, Error *error)
{
    const Candidates *candidates = trials->candidates;
    size_t tunings = space_tunings(&candidates->variants->job->space);
    Checker checker = {trials, outcome, .octaves = alloc_array(tunings, sizeof(Octaves))};
    *outcome = (CheckOutcome){.checked = CHECKED_BY_REFERENCE};

    bool trusted = candidates->reference.grid.dims > 0;
    bool ok = (!trusted || run_reference(&checker, error)) && examine_all(&checker, order, error) &&
              (trusted ? confirm_reference(&checker, error) : judge_sets(&checker, error));

    for (size_t i = 0; outcome->has_expected && i < candidates->count; i++)
        candidates->all[i].needs_proof = false;
    for (size_t i = 0; i < checker.set_count; i++) {
        if (checker.sets[i].is_kept)
            output_release(&checker.sets[i].output);
    }
    free(checker.sets);
    free(checker.octaves);
    return ok;
}

/* Whether the kernel leaves the same output, whatever this buffer held where it writes. */
static bool is_only_written(const Trials *trials, Candidate *candidate, const Output *output,
                            size_t argument, bool *only_written, Error *error)
{
    const Buffers *buffers = &trials->candidates->buffers;
    double time_us = 0;
    Difference difference = {0};
    bool ok = buffers_reset(buffers, ALL_ARGUMENTS, error) &&
              output_vary_input(buffers, output, argument, error) &&
              trial_launch(trials, candidate, true, &time_us, error) &&
              output_compare(buffers, output, &difference, error);
    *only_written = !difference.found;
    return ok;
}

/* A kernel that iterates to a fixed point leaves the same output from any start, but sooner from
 * that output. */
static bool is_faster_on_output(const Trials *trials, Candidate *candidate, ArgumentSet inputs,
                                bool *faster, Error *error)
{
    const double cache_gain = 2.5;

    double time_us = HUGE_VAL;
    bool ok = buffers_reset(&trials->candidates->buffers, inputs, error) &&
              trial_launch(trials, candidate, true, &time_us, error);
    *faster = cache_gain * time_us < candidate->entry.first_us;
    return ok;
}

bool check_find_inputs(Trials *trials, Candidate *fastest, CheckOutcome *outcome,
                       ArgumentSet *inputs, Error *error)
{
    /* Other values in fewer words may be the same ones by chance. */
    const size_t enough_bytes = 256;

    const Buffers *buffers = &trials->candidates->buffers;
    Output output = {0};
    bool ok = trial_run(trials, fastest, error) && output_keep(buffers, &output, error);

    ArgumentSet changed = outcome->changed | output.changed;
    outcome->changed_words = output.changed_words;
    *inputs = changed;
    for (size_t i = 0; ok && i < MAX_ARGS; i++) {
        bool only_written = false;
        if (output.of[i] && buffers->of[i].is_random && output.of[i]->bytes >= enough_bytes)
            ok = is_only_written(trials, fastest, &output, i, &only_written, error);
        if (only_written)
            *inputs &= ~(UINT32_C(1) << i);
    }
    output_release(&output);

    bool faster = false;
    ok =
        ok && (*inputs == changed || is_faster_on_output(trials, fastest, *inputs, &faster, error));
    *inputs = faster ? changed : *inputs;
    return ok;
}
