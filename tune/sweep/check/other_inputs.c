#include "tune/sweep/check/other_inputs.h"

#include <math.h>

#include "core/temp.h"
#include "tune/sweep/check/evidence.h"
#include "tune/sweep/check/inquiry.h"

/* Squares of this many quarters add up with bits to spare in a float. */
static const double EXACT_TERMS = 1 << 14;

/* A sum of this many ordinary floats rounds by far less than their tolerance, in any order. */
static const double SAFE_TERMS = 1 << 16;

/* The smallest product of two quarters. */
static const double QUARTER_SQUARED = 1.0 / 16;

/* With fewer items for each value, the given input shows well enough which were read. */
static const double MANY_TERMS = 16;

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

/* The share of the items to keep, so that each value of the marked buffers has about `terms` terms.
 */
static double share_for(const Inquiry *inquiry, double terms)
{
    /* A value that seems to draw on few items may yet be a product of rows. */
    double share = 1.0 / 8;
    for (size_t i = 0; i < inquiry->given->count; i++)
        share = fmin(share, inquiry->facts[i].is_compared ? terms / inquiry->facts[i].terms : 1);
    return share;
}

/* The members for which `keep` holds. What they show reaches their launches, but not `inquiry`. */
static Inquiry some_of(const Inquiry *inquiry, bool (*keep)(const Inquiry *, const Member *))
{
    Inquiry some = *inquiry;
    some.members = temp_array(inquiry->count, sizeof *some.members);
    some.count = 0;
    for (size_t i = 0; i < inquiry->count; i++) {
        if (member_is_open(&inquiry->members[i]) && keep(inquiry, &inquiry->members[i]))
            some.members[some.count++] = inquiry->members[i];
    }
    return some;
}

/* Equal bits in a few values that each sum up many items may be luck. */
static bool may_hide_a_difference(const Inquiry *inquiry, const Member *member)
{
    bool reduces = false;
    for (size_t i = 0; i < inquiry->given->count; i++)
        reduces =
            reduces || (inquiry->facts[i].is_compared && inquiry->facts[i].terms >= MANY_TERMS);
    return reduces || !member->is_identical;
}

/* Keeps ever fewer of the given values, since it is not known how many go into each output. At some
 * share, one dropped item is far beyond the tolerance, unless it is small by chance. So the last
 * input has only a few quarters at each end. */
static bool compare_on_thinned(const Inquiry *inquiry, double tolerance, Error *error)
{
    const double item_over_tolerance = 40;
    const double thinning = 16;

    /* Equal terms round the same way each time, and the zeros may make many. */
    const double tolerance_factor = 4;

    Inquiry some = some_of(inquiry, may_hide_a_difference);
    double terms = fmin(fmax(4, 1 / (item_over_tolerance * tolerance)), 256);
    Input input = {FLOATS_AS_GIVEN, share_for(inquiry, terms), .kept_at_ends = (size_t)terms};
    for (bool is_last = false; !is_last; input.kept_share /= thinning) {
        if (!inquiry_compare_on(&some, input, tolerance_factor, error))
            return false;
        is_last = input.kept_share * evidence_most_terms(inquiry->trials) <= terms;
    }
    return inquiry_compare_on(&some, (Input){FLOATS_AS_QUARTERS, .kept_at_ends = 3},
                              tolerance_factor, error);
}

/* On zeros, exp() and its like are exact, so a softmax counts its items. A difference is negligible
 * there if it is well below what one item does, which an input with two items shows. */
static bool compare_on_zeros(Inquiry *inquiry, Expected *zeros, Error *error)
{
    /* Where no item shows an effect, this allows for one that a logarithm has shrunk. */
    const double least_share_of_a_term = 1.0 / 32;

    Expected two;
    bool ok = expected_make(&two, inquiry->trials, zeros->source,
                            (Input){FLOATS_AS_QUARTERS, .kept_at_ends = 1}, error);
    for (size_t i = 0; i < zeros->count; i++) {
        const Standard *standard = &zeros->standards[i];
        double effect = two.count && two.copies[i] && zeros->copies[i]
                            ? output_least_change(&standard->output, &two.standards[i].output)
                            : 0;

        /* A long sum of equal terms rounds the same way at each step, so it needs more room. */
        double terms = inquiry->facts[i].terms;
        double share = terms >= MANY_TERMS ? fmin(effect, 1 / terms) / 2 : effect / 8;
        inquiry->facts[i].negligible =
            standard->survey.largest *
            fmax(share, least_share_of_a_term / evidence_most_terms(inquiry->trials));
    }
    expected_release(&two);
    return ok && buffers_load(inquiry->trials->buffers, zeros->input, error) &&
           inquiry_compare(inquiry, zeros, 0, error);
}

/* For the buffers that quarters do not make exact. */
static bool compare_inexact_buffers(Inquiry *inquiry, Error *error)
{
    const double next_to_nothing = 0.01;

    Expected zeros;
    bool ok = expected_make(&zeros, inquiry->trials, inquiry->given->source,
                            (Input){FLOATS_AS_GIVEN, .kept_share = 0}, error);
    bool any = false;
    for (size_t i = 0; i < zeros.count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared =
            has_floats(inquiry, i) && !facts->is_exact && zeros.standards[i].survey.largest > 0;
        any = any || facts->is_compared;
    }
    ok = ok && (!any || compare_on_zeros(inquiry, &zeros, error));

    /* Thinning helps only where zeros add next to nothing. */
    double tolerance = 0;
    for (size_t i = 0; i < inquiry->given->count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        OutputSurvey given = inquiry->given->standards[i].survey;
        facts->is_compared = zeros.count && given.coarsest && !facts->is_exact &&
                             zeros.standards[i].survey.largest <= next_to_nothing * given.largest;
        tolerance = fmax(tolerance, facts->is_compared ? given.coarsest->tolerance : 0);
    }
    expected_release(&zeros);
    return ok && compare_on_thinned(inquiry, tolerance, error);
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
        Input input = {FLOATS_AS_GIVEN, share_for(inquiry, terms), .choice_seed = draw,
                       .fills_high = draw % 2};
        if (!inquiry_compare_on(inquiry, input, 1, error))
            return false;
    }
    return true;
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

    Inquiry unsure = some_of(inquiry, was_exact_elsewhere);
    bool all_exact = !has_inexact_buffer(inquiry);
    for (size_t i = 0; i < inquiry->given->count; i++)
        inquiry->facts[i].is_compared = inquiry->facts[i].unit > 0;

    Input shorter = {FLOATS_AS_GIVEN, share_for(inquiry, SAFE_TERMS),
                     .kept_at_ends = (size_t)EXACT_TERMS};
    if (!inquiry_compare_on(&unsure, shorter, 1, error))
        return false;

    for (Member *member = unsure.members; member < unsure.members + unsure.count; member++) {
        if (!member->is_inexact && (all_exact || member->launch->unsure_buffers == 1))
            member->launch->match = MATCH_NEAR;
    }
    return true;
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
    bool rounding_matters = has_inexact_buffer(&inquiry) && !trials->given_input_only &&
                            isnan(trials->candidates->job->tolerance);
    if (rounding_matters &&
        !(compare_on_quarters(&inquiry, error) &&
          (!has_inexact_buffer(&inquiry) || compare_inexact_buffers(&inquiry, error)) &&
          compare_selections(&inquiry, error) && settle_unsure(&inquiry, error) &&
          buffers_load(buffers, GIVEN_INPUT, error)))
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
