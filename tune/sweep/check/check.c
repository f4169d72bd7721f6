#include "tune/sweep/check/check.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "tune/sweep/check/evidence.h"
#include "tune/sweep/check/other_inputs.h"
#include "tune/sweep/check/recorded_output.h"
#include "tune/sweep/search/reference.h"

typedef struct {
    Trials *trials;
    CheckOutcome *outcome;
    Candidate **members; /* the launches that are still to be placed */
    size_t count;
} Checker;

/* Of the launches that differ, the first for which an option would help gives the hint. */
static void take_hint(CheckOutcome *outcome, const Candidate *launch)
{
    Hint hint = launch->match == MATCH_UNSURE ? HINT_TOLERANCE : (Hint)launch->would_agree_by;
    if (launch->match > MATCH_NEAR && hint != HINT_NONE &&
        (outcome->hint == HINT_NONE || hint < outcome->hint)) {
        outcome->hint = hint;
        outcome->argument = launch->argument;
    }
}

/* Whether the output of this launch can serve to check others: CHECKED_BY_AGREEMENT, or why not. */
static bool try_as_standard(const Checker *checker, Expected *expected, Checked *checked,
                            Error *error)
{
    const Buffers *buffers = checker->trials->buffers;
    CheckOutcome *outcome = checker->outcome;
    Candidate *source = expected->source;
    size_t argument = 0;
    *checked = expected_is_evidence(expected, buffers, &argument);
    outcome->changed_words =
        outcome->changed_words ? outcome->changed_words : expected->changed_words;

    source->match = MATCH_EXACT;
    if (!evidence_repeat(checker->trials, expected, source, 0, error))
        return false;
    if (source->match == MATCH_FAR) {
        *checked = UNCHECKED_OUTPUTS_VARY;
        argument = source->argument;
        take_hint(outcome, source);
    }
    if (*checked != CHECKED_BY_AGREEMENT && outcome->hint == HINT_NONE)
        outcome->argument = argument;
    return true;
}

/* A launch that differed from an earlier set is not run again for a later one that writes another
 * number of values, as partial sums do. */
static bool cannot_agree(const Candidate *launch, const Candidate *source)
{
    const double by_chance = 0.001;

    double gap = fabs((double)launch->changed_words - (double)source->changed_words);
    return source->set > 1 && gap > by_chance * (double)source->changed_words;
}

static bool is_gate_shut(const Candidates *candidates, const Candidate *launch)
{
    const Candidate *gate = launch->gate ? &candidates->all[launch->gate - 1] : NULL;
    return gate && (gate->verdict != VERDICT_PASSED || gate->match > MATCH_NEAR);
}

/* Sets the `match` of each member. One that has not run yet is left out if larger groups have shown
 * that it would be very slow. */
static bool compare_members(Checker *checker, Expected *expected, Error *error)
{
    const Candidates *candidates = checker->trials->candidates;
    size_t tunings = space_tunings(&candidates->job->space);
    TimesByGroupSize *times = temp_array(tunings, sizeof *times);

    size_t kept = 0;
    for (size_t i = 0; i < checker->count; i++) {
        Candidate *launch = checker->members[i];
        TimesByGroupSize *own = &times[launch->tuning % tunings];
        bool has_own_grid =
            candidates->job->is_recorded && !shape_equal(launch->grid, candidates->global);
        if (is_gate_shut(candidates, launch))
            continue;
        if (launch->verdict == VERDICT_UNTRIED && !launch->entry.always_timed && !has_own_grid &&
            candidates->effort != EFFORT_THOROUGH &&
            group_size_is_hopeless(own, shape_items(launch->local), checker->trials->sampler))
            continue;

        launch->on_simple_input = false;
        if (cannot_agree(launch, expected->source)) {
            launch->match = MATCH_FAR;
            checker->members[kept++] = launch;
            continue;
        }
        if (!evidence_on_given_input(checker->trials, expected, launch, error))
            return false;
        if (launch->verdict != VERDICT_PASSED)
            continue;

        checker->members[kept++] = launch;
        if (launch->match < MATCH_FAR && launch->local.dims && launch->tuning < tunings &&
            !has_own_grid)
            group_size_add_time(own, shape_items(launch->local), launch->entry.first_us);
    }

    checker->count = kept;
    return other_inputs_compare(checker->trials, expected, checker->members, kept, error);
}

static bool refuse_reference(const Candidates *candidates, const Candidate *reference, Error *error)
{
    if (reference->verdict == VERDICT_PAST_END || reference->verdict == VERDICT_BEFORE_START)
        error_unsupported(error, "it writes %s of argument %zu; check that buffer's size",
                          reference->verdict == VERDICT_PAST_END ? "past the end"
                                                                 : "before the start",
                          reference->argument + 1);
    else
        error_unsupported(error, "%s", candidates->why_unfit.message);
    return error_wrap(error, "the reference %s", candidate_name(candidates, reference));
}

/* A launch that would agree by its sum or in another order may well be right. */
static void reject_different(const Checker *checker, Candidate *launch)
{
    bool may_be_right = launch->match == MATCH_UNSURE || compare_reduces(launch->would_agree_by) ||
                        launch->would_agree_by == COMPARE_SORTED;
    take_hint(checker->outcome, launch);
    trial_reject(checker->trials, launch, may_be_right ? VERDICT_UNPROVEN : VERDICT_WRONG);
}

/* If the reference's output is no evidence, outcome->checked says why, and no launch is judged. */
static bool check_against(Checker *checker, Candidate *reference, Error *error)
{
    CheckOutcome *outcome = checker->outcome;
    Expected *expected = &outcome->expected;
    bool is_recorded = checker->trials->candidates->job->is_recorded;
    if (!expected_make(expected, checker->trials, reference, GIVEN_INPUT, error) ||
        (is_recorded && !recorded_output_check(expected, checker->trials, error)) ||
        (reference->verdict == VERDICT_PASSED &&
         !try_as_standard(checker, expected, &outcome->checked, error)))
        return false;
    if (reference->verdict != VERDICT_PASSED)
        return refuse_reference(checker->trials->candidates, reference, error);
    if (outcome->checked != CHECKED_BY_AGREEMENT && is_recorded)
        return recorded_output_refuse(
            outcome->checked,
            &checker->trials->candidates->job->arguments.arguments[outcome->argument], error);
    if (outcome->checked != CHECKED_BY_AGREEMENT) {
        expected_release(expected);
        return true;
    }

    outcome->checked = CHECKED_BY_REFERENCE;
    if (!compare_members(checker, expected, error))
        return false;
    for (size_t i = 0; i < checker->count; i++) {
        Candidate *launch = checker->members[i];
        if (launch->verdict == VERDICT_PASSED &&
            launch->match > (launch == reference ? MATCH_UNSURE : MATCH_NEAR))
            reject_different(checker, launch);
        if (launch->verdict == VERDICT_PASSED && launch->is_only_gate)
            launch->verdict = VERDICT_UNTRIED;
    }
    return reference->verdict == VERDICT_PASSED || reference->verdict == VERDICT_WRONG ||
           reference->verdict == VERDICT_UNPROVEN ||
           refuse_reference(checker->trials->candidates, reference, error);
}

/* Takes the members that agree with the first one out of the list, as the set of this number. */
static bool split_off_set(Checker *checker, size_t set, Checked *checked, Error *error)
{
    Candidate *first = checker->members[0];
    Expected *expected = &checker->outcome->expected;
    expected_release(expected);
    if (!expected_make(expected, checker->trials, first, GIVEN_INPUT, error) ||
        (first->verdict == VERDICT_PASSED && !try_as_standard(checker, expected, checked, error)))
        return false;
    if (first->verdict != VERDICT_PASSED) {
        checker->members++;
        checker->count--;
        return true;
    }
    first->set = set;
    if (!compare_members(checker, expected, error))
        return false;

    size_t left = 0;
    for (size_t i = 0; i < checker->count; i++) {
        Candidate *launch = checker->members[i];
        if (launch->verdict != VERDICT_PASSED)
            continue;
        if (launch == first && launch->match == MATCH_FAR)
            *checked = UNCHECKED_OUTPUTS_VARY;

        if (launch == first || launch->match <= MATCH_NEAR) {
            launch->set = set;
        } else {
            take_hint(checker->outcome, launch);
            checker->members[left++] = launch;
        }
    }
    checker->count = left;
    return true;
}

static size_t launches_in(const Candidates *candidates, size_t set, bool with_local_size)
{
    size_t count = 0;
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++)
        count += one->verdict == VERDICT_PASSED && one->set == set &&
                 (one->local.dims || !with_local_size);
    return count;
}

/* A reason that the reference gave for being no evidence stays. */
static bool check_by_agreement(Checker *checker, Error *error)
{
    const Candidates *candidates = checker->trials->candidates;
    CheckOutcome *outcome = checker->outcome;

    size_t sets = 0;
    Checked first = CHECKED_BY_AGREEMENT;
    bool varies = false;
    while (checker->count > 0 && sets < MAX_SETS) {
        Checked checked = CHECKED_BY_AGREEMENT;
        if (!split_off_set(checker, sets + 1, &checked, error))
            return false;
        if (launches_in(candidates, sets + 1, false) == 0)
            continue;

        first = sets++ == 0 ? checked : first;
        varies = varies || checked == UNCHECKED_OUTPUTS_VARY;
    }

    if (outcome->checked == CHECKED_BY_AGREEMENT)
        outcome->checked = varies                                 ? UNCHECKED_OUTPUTS_VARY
                           : sets > 1                             ? UNCHECKED_OUTPUTS_DIFFER
                           : first != CHECKED_BY_AGREEMENT        ? first
                           : launches_in(candidates, 1, true) < 2 ? UNCHECKED_ALONE
                                                                  : CHECKED_BY_AGREEMENT;
    if (!checked_is_verified(outcome->checked))
        expected_release(&outcome->expected);
    return true;
}

bool check_candidates(Trials *trials, const char *first, const cJSON *stop_after,
                      CheckOutcome *outcome, Error *error)
{
    Candidates *candidates = trials->candidates;
    *outcome = (CheckOutcome){.checked = CHECKED_BY_AGREEMENT};
    size_t limit = candidates->count;
    for (size_t i = 0; (first || stop_after) && i < candidates->count; i++) {
        Candidate *candidate = &candidates->all[i];
        const char *name = candidate_name(candidates, candidate);
        limit = json_get(stop_after, name) ? i + 1 : limit;
        if (text_equal(name, first) && candidate->verdict == VERDICT_UNTRIED &&
            !trial_run(trials, candidate, error))
            return false;
    }

    Checker checker = {trials, outcome, temp_array(candidates->count, sizeof(Candidate *)), 0};
    for (size_t i = 0; i < limit; i++) {
        if (candidates->all[i].verdict <= VERDICT_PASSED)
            checker.members[checker.count++] = &candidates->all[i];
    }

    Candidate *reference = reference_find(candidates);
    return (!reference || check_against(&checker, reference, error)) &&
           (outcome->checked == CHECKED_BY_REFERENCE || check_by_agreement(&checker, error));
}

bool check_again(Trials *trials, Candidate *candidate, CheckOutcome *outcome, Error *error)
{
    if (!checked_is_verified(outcome->checked))
        return true;
    if (!evidence_repeat(trials, &outcome->expected, candidate, GUARD_PATTERN_COUNT, error))
        return false;
    if (candidate->verdict != VERDICT_PASSED || candidate->match != MATCH_FAR)
        return true;

    if (outcome->checked == CHECKED_BY_REFERENCE && candidate != outcome->expected.source) {
        reject_different(&(Checker){trials, outcome, .count = 0}, candidate);
        return true;
    }

    outcome->checked = UNCHECKED_OUTPUTS_VARY;
    outcome->argument = candidate->argument;
    candidate->set = 0;
    take_hint(outcome, candidate);
    return true;
}
