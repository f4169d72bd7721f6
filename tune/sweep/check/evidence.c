#include "tune/sweep/check/evidence.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"

/* Squares of this many quarters add up with bits to spare in a float. */
static const double EXACT_TERMS = 1 << 14;

/* A sum of this many ordinary floats rounds by far less than their tolerance, in any order. */
static const double SAFE_TERMS = 1 << 16;

/* The smallest product of two quarters. */
static const double QUARTER_SQUARED = 1.0 / 16;

static const Input QUARTERS = {FLOATS_AS_QUARTERS, .kept_share = 1};

/* What the source's output in one buffer has shown. */
typedef struct {
    double terms;     /* that go into each value, as far as that is known */
    bool is_exact;    /* on some input of quarters */
    double unit;      /* of that exact output; 0 if that is all zero */
    bool is_compared; /* on the input in hand */
    double negligible;
} BufferFacts;

/* What one launch has shown on the other inputs. */
typedef struct {
    Candidate *launch;
    Match worst;
    bool is_inexact; /* it differed, however slightly, where the source was exact */
} Member;

typedef struct {
    Trials *trials;
    Expected *given;
    Member *members;
    size_t count;
    BufferFacts *facts;
    bool *jumps; /* NULL until a difference makes it worth finding out */
} Inquiry;

/* No sum has more terms than the largest buffer has items, or the problem has. */
static double most_terms(const Trials *trials)
{
    const Candidates *candidates = trials->candidates;
    uint64_t most = shape_items(candidates->global);
    for (size_t i = 0; i < trials->buffers->count; i++) {
        const GuardedBuffer *buffer = &trials->buffers->all[i];
        most = max_u64(most, buffer->data->bytes / buffer->argument->item_bytes *
                                 buffer->argument->field_count);
    }
    return (double)most;
}

static Tolerance tolerance_of(const Trials *trials, double factor)
{
    return (Tolerance){trials->candidates->job->tolerance, factor,
                       trials->given_input_only ? 0 : most_terms(trials)};
}

static void blame(Candidate *launch, const Buffers *buffers, size_t buffer, Difference difference)
{
    launch->match = difference.match;
    launch->argument = buffers->all[buffer].index;
    launch->example = difference.example;
}

/* It takes a pass over the whole output, so it is given up after a few launches for which it found
 * nothing. */
static CompareBy likely_comparison(Trials *trials, const Expected *given, size_t buffer,
                                   const Output *found)
{
    const size_t patience = 8;

    if (found->by != COMPARE_IN_PLACE || trials->fruitless_hints >= patience)
        return COMPARE_IN_PLACE;

    CompareBy by =
        output_likely_comparison(found, &given->standards[buffer].output, given->inputs[buffer]);
    trials->fruitless_hints = by == COMPARE_IN_PLACE ? trials->fruitless_hints + 1 : 0;
    return by;
}

bool evidence_on_given_input(Trials *trials, Expected *given, Candidate *launch, Error *error)
{
    const Buffers *buffers = trials->buffers;
    if (!trial_run(trials, launch, error))
        return false;
    if (launch->verdict != VERDICT_PASSED)
        return true;

    const uint32_t *changed = buffers_count_different(buffers, NULL, error);
    launch->changed_words = 0;
    for (size_t i = 0; changed && i < buffers->count; i++)
        launch->changed_words += buffers->all[i].compare_by == COMPARE_IN_PLACE ? changed[i] : 0;

    Output *found = changed ? expected_read_different(given, buffers, error) : NULL;
    size_t agreeing = 0;
    size_t differing = 0;
    bool ok = found != NULL;
    launch->match = MATCH_EXACT;
    launch->terms = 0;
    launch->unsure_buffers = 0;
    launch->would_agree_by = COMPARE_IN_PLACE;

    for (size_t i = 0; found && i < buffers->count; i++) {
        Difference difference = {MATCH_EXACT, .terms = 0};
        ok = ok &&
             (!found[i].values || expected_difference(given, trials, i, &found[i],
                                                      tolerance_of(trials, 1), &difference, error));
        if (ok && difference.match > launch->match) {
            blame(launch, buffers, i, difference);
            launch->terms = difference.terms;
            launch->would_agree_by = difference.match > MATCH_NEAR
                                         ? likely_comparison(trials, given, i, &found[i])
                                         : COMPARE_IN_PLACE;
        }
        agreeing += given->copies[i] && difference.match <= MATCH_NEAR;
        differing += difference.match > MATCH_NEAR;
        launch->unsure_buffers += difference.match == MATCH_UNSURE;
        output_free(&found[i]);
    }

    if (launch->would_agree_by != COMPARE_IN_PLACE)
        launch->match = MATCH_FAR;
    else if (launch->match == MATCH_FAR && differing == 1 && agreeing > 0)
        launch->would_agree_by = COMPARE_IGNORE;
    if (launch->match == MATCH_FAR)
        trial_note_stray(trials);
    return ok;
}

bool evidence_repeat(Trials *trials, Expected *given, Candidate *launch, size_t runs, Error *error)
{
    Match before = launch->match;
    do {
        if (!evidence_on_given_input(trials, given, launch, error))
            return false;
    } while (launch->verdict == VERDICT_PASSED && launch->match < MATCH_FAR && launch->runs < runs);

    launch->match = launch->match == MATCH_FAR ? MATCH_FAR : before;
    return true;
}

static bool is_open(const Member *member)
{
    return member->launch->verdict == VERDICT_PASSED && member->launch->match < MATCH_FAR;
}

/* Simple inputs are full of ties, which launches may rightly break in different ways. */
static bool note_difference(Inquiry *inquiry, Member *member, size_t buffer, Difference difference,
                            Error *error)
{
    const Buffers *buffers = inquiry->trials->buffers;
    member->is_inexact = member->is_inexact || difference.match > MATCH_EXACT;
    if (difference.match <= MATCH_NEAR || difference.match <= member->worst)
        return true;

    if (!inquiry->jumps) {
        inquiry->jumps = temp_array(buffers->count, sizeof *inquiry->jumps);
        if (!expected_find_jumps(inquiry->trials, inquiry->given->source, QUARTERS, inquiry->jumps,
                                 error))
            return false;
    }
    if (!inquiry->jumps[buffer]) {
        member->worst = difference.match;
        blame(member->launch, buffers, buffer, difference);
        member->launch->on_simple_input = true;
    }
    return true;
}

/* Runs one launch on the loaded input, and compares the buffers that are `is_compared`. An input of
 * ordinary values needs a `tolerance_factor`, and a simple one 0. */
static bool compare_member(Inquiry *inquiry, Expected *expected, Member *member,
                           double tolerance_factor, Error *error)
{
    Trials *trials = inquiry->trials;
    if (!trial_run(trials, member->launch, error))
        return false;
    if (member->launch->verdict != VERDICT_PASSED)
        return true;

    Output *found = expected_read_different(expected, trials->buffers, error);
    bool ok = found != NULL;
    for (size_t i = 0; found && i < expected->count; i++) {
        const BufferFacts *facts = &inquiry->facts[i];
        Difference difference = {MATCH_EXACT, .terms = 0};
        bool is_compared = ok && found[i].values && facts->is_compared;
        if (is_compared && tolerance_factor > 0) {
            ok = expected_difference(expected, trials, i, &found[i],
                                     tolerance_of(trials, tolerance_factor), &difference, error);
            difference.match = difference.match > MATCH_NEAR ? MATCH_UNSURE : MATCH_EXACT;
        } else if (is_compared && !(isnan(facts->negligible) && member->is_inexact)) {
            difference = difference_without_rounding(&expected->standards[i], expected->inputs[i],
                                                     &found[i], facts->negligible);
        }
        ok = ok && note_difference(inquiry, member, i, difference, error);
        output_free(&found[i]);
    }
    return ok;
}

static bool compare_members(Inquiry *inquiry, Expected *expected, double tolerance_factor,
                            Error *error)
{
    bool any = false;
    for (size_t i = 0; i < expected->count; i++)
        any = any || inquiry->facts[i].is_compared;

    for (size_t i = 0; any && i < inquiry->count; i++) {
        if (is_open(&inquiry->members[i]) &&
            !compare_member(inquiry, expected, &inquiry->members[i], tolerance_factor, error))
            return false;
    }
    return true;
}

static bool has_floats(const Inquiry *inquiry, size_t buffer)
{
    return inquiry->given->standards[buffer].survey.coarsest != NULL;
}

/* Marks the buffers that are exact for the first time on this input as the ones to compare. */
static void take_exact_buffers(const Inquiry *inquiry, const Expected *expected)
{
    for (size_t i = 0; i < expected->count; i++) {
        OutputSurvey survey = expected->standards[i].survey;
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared = has_floats(inquiry, i) && !facts->is_exact && survey_is_exact(survey);
        if (facts->is_compared) {
            facts->is_exact = true;
            facts->unit = survey.largest > 0 ? fmin(survey.unit, QUARTER_SQUARED) : 0;
            facts->negligible = facts->unit / 4;
        }
    }
}

static bool has_inexact_buffer(const Inquiry *inquiry)
{
    bool any = false;
    for (size_t i = 0; i < inquiry->given->count; i++)
        any = any || (has_floats(inquiry, i) && !inquiry->facts[i].is_exact);
    return any;
}

/* Long sums are exact only if most items are zero. Once that has shown a buffer to be such a sum,
 * the input with no zeros counts for it too, as long as its total fits the type's digits. */
static bool compare_on_sparse_quarters(Inquiry *inquiry, Expected *dense, Error *error)
{
    double terms = most_terms(inquiry->trials);
    Input input = {FLOATS_AS_QUARTERS, EXACT_TERMS / terms,
                   .kept_at_ends = (size_t)EXACT_TERMS / 4};
    Expected sparse;
    bool ok = expected_make(&sparse, inquiry->trials, dense->source, input, error);
    take_exact_buffers(inquiry, &sparse);
    ok = ok && compare_members(inquiry, &sparse, 0, error);

    for (size_t i = 0; i < sparse.count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        OutputSurvey all = dense->standards[i].survey;
        if (facts->is_compared && all.largest >= 2 * sparse.standards[i].survey.largest)
            facts->terms = terms;
        facts->is_compared = facts->is_compared && all.coarsest &&
                             all.largest * element_epsilon(all.coarsest) < 2 * facts->unit;
        facts->negligible = (double)NAN;
    }

    ok = ok && (!sparse.count || (buffers_load(inquiry->trials->buffers, dense->input, error) &&
                                  compare_members(inquiry, dense, 0, error)));
    expected_release(&sparse);
    return ok;
}

static bool compare_on_quarters(Inquiry *inquiry, Error *error)
{
    Expected dense;
    bool ok = expected_make(&dense, inquiry->trials, inquiry->given->source, QUARTERS, error);
    take_exact_buffers(inquiry, &dense);
    ok = ok && compare_members(inquiry, &dense, 0, error) &&
         (!dense.count || !has_inexact_buffer(inquiry) ||
          most_terms(inquiry->trials) <= EXACT_TERMS ||
          compare_on_sparse_quarters(inquiry, &dense, error));
    expected_release(&dense);
    return ok;
}

/* Compares the marked buffers on the given values, with so many set to zero that each output has
 * about `terms` terms. */
static bool compare_on_thinned(Inquiry *inquiry, double terms, double tolerance_factor,
                               Error *error)
{
    /* Where each output draws on few items, as far as we can tell, it may yet be a product of rows.
     */
    const double most_kept = 1.0 / 8;

    Input input = {FLOATS_AS_GIVEN, most_kept, .kept_at_ends = (size_t)fmin(terms, EXACT_TERMS)};
    bool any = false;
    for (const BufferFacts *facts = inquiry->facts; facts < inquiry->facts + inquiry->given->count;
         facts++) {
        any = any || facts->is_compared;
        input.kept_share = fmin(input.kept_share, facts->is_compared ? terms / facts->terms : 1);
    }

    Expected thinned = {0};
    bool ok =
        !any || (expected_make(&thinned, inquiry->trials, inquiry->given->source, input, error) &&
                 compare_members(inquiry, &thinned, tolerance_factor, error));
    expected_release(&thinned);
    return ok;
}

/* For kernels that quarters do not make exact. On zeros, exp() and its like are exact, so a softmax
 * counts its items. If zeros add nothing, a thinned input makes each remaining item count for more.
 */
static bool compare_inexact_buffers(Inquiry *inquiry, Error *error)
{
    /* Equal terms round the same way each time, and a thinned input may have many. */
    const double thinned_tolerance_factor = 4;
    const double item_over_tolerance = 40;
    const double long_sum = 1000;

    Expected zeros;
    bool ok = expected_make(&zeros, inquiry->trials, inquiry->given->source,
                            (Input){FLOATS_AS_GIVEN, .kept_share = 0}, error);
    for (size_t i = 0; i < zeros.count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        double terms = facts->terms >= long_sum ? facts->terms : most_terms(inquiry->trials);
        facts->negligible = zeros.standards[i].survey.largest / (2 * terms);
        facts->is_compared = has_floats(inquiry, i) && !facts->is_exact && facts->negligible > 0;
    }
    ok = ok && compare_members(inquiry, &zeros, 0, error);

    double tolerance = 0;
    for (size_t i = 0; i < inquiry->given->count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared = zeros.count && has_floats(inquiry, i) && !facts->is_exact &&
                             !facts->is_compared && zeros.standards[i].survey.not_finite == 0;
        if (facts->is_compared)
            tolerance = fmax(tolerance, inquiry->given->standards[i].survey.coarsest->tolerance);
    }
    expected_release(&zeros);

    double terms = fmax(4, 1 / (item_over_tolerance * tolerance));
    return ok && compare_on_thinned(inquiry, terms, thinned_tolerance_factor, error);
}

static size_t buffer_of(const Buffers *buffers, size_t argument)
{
    size_t buffer = 0;
    while (buffers->all[buffer].index != argument)
        buffer++;
    return buffer;
}

/* A launch that was unsure on the given input is right if it drops no item, which exact arithmetic
 * has shown, and if it gets each term right, which shorter sums of the given values show. */
static bool settle_unsure(Inquiry *inquiry, Error *error)
{
    const Buffers *buffers = inquiry->trials->buffers;
    for (size_t i = 0; i < buffers->count; i++)
        inquiry->facts[i].is_compared = false;

    Inquiry unsure = *inquiry;
    unsure.members = temp_array(inquiry->count, sizeof *unsure.members);
    unsure.count = 0;
    for (Member *member = inquiry->members; member < inquiry->members + inquiry->count; member++) {
        Candidate *launch = member->launch;
        if (!is_open(member) || launch->match != MATCH_UNSURE || launch->on_simple_input)
            continue;

        BufferFacts *facts = &inquiry->facts[buffer_of(buffers, launch->argument)];
        if (launch->terms > facts->terms)
            launch->match = MATCH_FAR;
        else if (facts->unit > 0 && !member->is_inexact)
            unsure.members[unsure.count++] = *member;
    }

    bool all_exact = !has_inexact_buffer(inquiry);
    for (size_t i = 0; i < buffers->count; i++)
        inquiry->facts[i].is_compared = unsure.count > 0 && inquiry->facts[i].unit > 0;
    if (!compare_on_thinned(&unsure, SAFE_TERMS, 1, error))
        return false;

    for (Member *member = unsure.members; member < unsure.members + unsure.count; member++) {
        if (!member->is_inexact && (all_exact || member->launch->unsure_buffers == 1))
            member->launch->match = MATCH_NEAR;
    }
    return true;
}

bool evidence_on_other_inputs(Trials *trials, Expected *given, Candidate **launches, size_t count,
                              Error *error)
{
    Buffers *buffers = trials->buffers;
    Inquiry inquiry = {trials,
                       given,
                       temp_array(count, sizeof(Member)),
                       count,
                       temp_array(buffers->count, sizeof(BufferFacts)),
                       NULL};
    for (size_t i = 0; i < count; i++)
        inquiry.members[i].launch = launches[i];
    for (size_t i = 0; i < buffers->count; i++)
        inquiry.facts[i].terms =
            most_terms(trials) / fmax(1, (double)given->standards[i].survey.changed);

    /* A tolerance from the user says all that there is to say about rounding. */
    bool rounding_matters = has_inexact_buffer(&inquiry) && !trials->given_input_only &&
                            isnan(trials->candidates->job->tolerance);
    if (rounding_matters &&
        !(compare_on_quarters(&inquiry, error) &&
          (!has_inexact_buffer(&inquiry) || compare_inexact_buffers(&inquiry, error)) &&
          settle_unsure(&inquiry, error) && buffers_load(buffers, GIVEN_INPUT, error)))
        return false;

    /* A padded launch is the likeliest to stray, so it meets every pattern in the guard zones. */
    for (size_t i = 0; i < count; i++) {
        Candidate *launch = launches[i];
        size_t runs = shape_equal(launch->padded, launch->grid) ? 2 : GUARD_PATTERN_COUNT;
        if (is_open(&inquiry.members[i]) && launch->runs < runs &&
            !evidence_repeat(trials, given, launch, runs, error))
            return false;
    }
    return true;
}
