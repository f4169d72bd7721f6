#include "tune/sweep/check/other_inputs.h"

#include <math.h>

#include "core/temp.h"
#include "tune/sweep/check/evidence.h"
#include "tune/sweep/check/inexact_buffers.h"
#include "tune/sweep/check/inquiry.h"
#include "tune/sweep/check/marks.h"

/* Squares of this many quarters add up with bits to spare in a float. */
static const double EXACT_TERMS = 1 << 14;

/* A sum of this many ordinary floats rounds by far less than their tolerance, in any order. */
static const double SAFE_TERMS = 1 << 16;

/* The smallest product of two quarters. */
static const double QUARTER_SQUARED = 1.0 / 16;

/* Marks the buffers that are exact for the first time on this input as the ones to compare. */
static void take_exact_buffers(const Inquiry *inquiry, const Expected *expected)
{
    for (size_t i = 0; i < expected->count; i++) {
        OutputSurvey survey = expected->standards[i].survey;
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared =
            inquiry_has_floats(inquiry, i) && !facts->is_exact && survey_is_exact(survey);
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
        any = any || (inquiry_has_floats(inquiry, i) && !inquiry->facts[i].is_exact);
    return any;
}

/* Long sums are exact only if most items are zero. Once that has shown a buffer to be such a sum,
 * the input with no zeros counts for it too, as long as its total fits the type's digits. */
static bool compare_on_sparse_quarters(Inquiry *inquiry, Expected *dense, Error *error)
{
    double terms = evidence_most_terms(inquiry->trials);
    Input input = {FLOATS_AS_QUARTERS, EXACT_TERMS / terms,
                   .kept_at_ends = (size_t)EXACT_TERMS / 4};
    Expected sparse;
    bool ok = expected_make(&sparse, inquiry->trials, dense->source, input, error);
    take_exact_buffers(inquiry, &sparse);
    ok = ok && inquiry_compare(inquiry, &sparse, 0, error);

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
                                  inquiry_compare(inquiry, dense, 0, error)));
    expected_release(&sparse);
    return ok;
}

static bool compare_on_quarters(Inquiry *inquiry, Error *error)
{
    Expected dense;
    bool ok = expected_make(&dense, inquiry->trials, inquiry->given->source, QUARTERS, error);
    take_exact_buffers(inquiry, &dense);
    for (size_t i = 0; i < dense.count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        facts->selects =
            facts->is_exact && facts->terms >= MANY_TERMS && dense.standards[i].survey.largest < 1;
    }

    ok = ok && inquiry_compare(inquiry, &dense, 0, error) &&
         (!dense.count || !has_inexact_buffer(inquiry) ||
          evidence_most_terms(inquiry->trials) <= EXACT_TERMS ||
          compare_on_sparse_quarters(inquiry, &dense, error));
    expected_release(&dense);
    return ok;
}

/* A maximum over too few items is nearly right, or right by luck. Among a few items it is not, so
 * they are drawn many times: among zeros for a maximum, and among large values for a minimum. */
static bool compare_selections(Inquiry *inquiry, Error *error)
{
    const double terms = 4;
    const double enough_values = 32;

    double fewest_values = enough_values;
    for (size_t i = 0; i < inquiry->given->count; i++) {
        inquiry->facts[i].is_compared = inquiry->facts[i].selects;
        if (inquiry->facts[i].selects)
            fewest_values =
                fmin(fewest_values, (double)inquiry->given->standards[i].survey.changed);
    }

    size_t draws = 2 * (size_t)fmin(enough_values / fmax(fewest_values, 1), 12);
    for (size_t draw = 0; draw < draws; draw++) {
        Input input = {FLOATS_AS_GIVEN, inquiry_share_for(inquiry, terms), .choice_seed = draw,
                       .fill = draw % 2 ? FILL_HIGH : FILL_ZERO};
        if (!inquiry_compare_on(inquiry, input, 1, error))
            return false;
    }
    return true;
}

/* The index of a maximum is right by luck unless the maximum is among the dropped items, which are
 * most often the last. These inputs have no more ties than the given one, so any difference counts.
 */
static bool compare_indices(const Inquiry *inquiry, Error *error)
{
    const Buffers *buffers = inquiry->trials->buffers;
    bool reads_floats = false;
    for (size_t i = 0; i < buffers->count; i++)
        reads_floats = reads_floats || argument_coarsest_float(buffers->all[i].argument);

    bool any = false;
    for (size_t i = 0; i < inquiry->given->count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared = inquiry->given->copies[i] && facts->terms >= MANY_TERMS &&
                             !argument_coarsest_float(buffers->all[i].argument);
        any = any || facts->is_compared;
    }

    Inquiry strict = *inquiry;
    strict.jumps = temp_array(buffers->count, sizeof *strict.jumps);
    return !any || !reads_floats ||
           (inquiry_compare_on(&strict, (Input){FLOATS_LARGEST_LAST, .kept_share = 1}, 1, error) &&
            inquiry_compare_on(&strict, (Input){FLOATS_SMALLEST_LAST, .kept_share = 1}, 1, error) &&
            buffers_load(inquiry->trials->buffers, GIVEN_INPUT, error));
}

static size_t buffer_of(const Buffers *buffers, size_t argument)
{
    size_t buffer = 0;
    while (buffers->all[buffer].index != argument)
        buffer++;
    return buffer;
}

static const BufferFacts *blamed_facts(const Inquiry *inquiry, const Member *member)
{
    return &inquiry->facts[buffer_of(inquiry->trials->buffers, member->launch->argument)];
}

static bool is_unsure_on_given_only(const Member *member)
{
    return member->launch->match == MATCH_UNSURE && !member->launch->on_simple_input;
}

static bool was_exact_elsewhere(const Inquiry *inquiry, const Member *member)
{
    return is_unsure_on_given_only(member) && blamed_facts(inquiry, member)->unit > 0 &&
           !member->is_inexact;
}

/* A launch that was unsure on the given input is right if it drops no item, which exact arithmetic
 * has shown, and if it gets each term right, which shorter sums of the given values show. */
static bool settle_unsure(Inquiry *inquiry, Error *error)
{
    for (Member *member = inquiry->members; member < inquiry->members + inquiry->count; member++) {
        if (is_unsure_on_given_only(member) &&
            member->launch->terms > blamed_facts(inquiry, member)->terms)
            member->launch->match = MATCH_FAR;
    }

    Inquiry unsure = inquiry_some_of(inquiry, was_exact_elsewhere);
    bool all_exact = !has_inexact_buffer(inquiry);
    for (size_t i = 0; i < inquiry->given->count; i++)
        inquiry->facts[i].is_compared = inquiry->facts[i].unit > 0;

    Input shorter = {FLOATS_AS_GIVEN, inquiry_share_for(inquiry, SAFE_TERMS),
                     .kept_at_ends = (size_t)EXACT_TERMS};
    if (!inquiry_compare_on(&unsure, shorter, 1, error))
        return false;

    for (Member *member = unsure.members; member < unsure.members + unsure.count; member++) {
        if (!member->is_inexact && (all_exact || member->launch->unsure_buffers == 1))
            member->launch->match = MATCH_NEAR;
    }
    return true;
}

/* A recording's verdict is for its own input, where equal bits in many values settle it. */
static bool is_settled_by_recording(const Inquiry *inquiry)
{
    bool is_settled = inquiry->trials->candidates->job->is_recorded;
    for (size_t i = 0; i < inquiry->given->count; i++)
        is_settled =
            is_settled && (!inquiry_has_floats(inquiry, i) || inquiry->facts[i].terms < MANY_TERMS);
    for (const Member *at = inquiry->members; at < inquiry->members + inquiry->count; at++)
        is_settled = is_settled && (at->is_identical || !member_is_open(at));
    return is_settled;
}

bool other_inputs_compare(Trials *trials, Expected *given, Candidate **launches, size_t count,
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
        inquiry.members[i] =
            (Member){launches[i], .is_identical = launches[i]->match == MATCH_EXACT};
    for (size_t i = 0; i < buffers->count; i++)
        inquiry.facts[i].terms =
            evidence_most_terms(trials) / fmax(1, (double)given->standards[i].survey.changed);

    /* A tolerance from the user says all that there is to say about rounding. */
    bool makes_inputs = !trials->given_input_only && isnan(trials->candidates->job->tolerance);
    if (makes_inputs && has_inexact_buffer(&inquiry) && !is_settled_by_recording(&inquiry) &&
        !(compare_on_quarters(&inquiry, error) &&
          (!has_inexact_buffer(&inquiry) || inexact_buffers_compare(&inquiry, error)) &&
          compare_selections(&inquiry, error) && settle_unsure(&inquiry, error) &&
          buffers_load(buffers, GIVEN_INPUT, error)))
        return false;
    if (makes_inputs && !compare_indices(&inquiry, error))
        return false;
    if (trials->candidates->job->is_recorded && !marks_compare(&inquiry, error))
        return false;

    /* A padded launch is the likeliest to stray, so it meets every pattern in the guard zones. */
    for (size_t i = 0; i < count; i++) {
        Candidate *launch = launches[i];
        size_t runs = shape_equal(launch->padded, launch->grid) ? 2 : GUARD_PATTERN_COUNT;
        if (member_is_open(&inquiry.members[i]) && launch->runs < runs &&
            !evidence_repeat(trials, given, launch, runs, error))
            return false;
    }
    return true;
}
