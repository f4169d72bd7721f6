#include "tune/sweep/check/inexact_buffers.h"

#include <math.h>

#include "tune/sweep/check/evidence.h"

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
static bool compare_on_thinned(const Inquiry *inquiry, InputFill fill, double tolerance,
                               Error *error)
{
    const double item_over_tolerance = 40;
    const double thinning = 16;

    /* Equal terms round the same way each time, and the zeros may make many. */
    const double tolerance_factor = 4;

    Inquiry some = inquiry_some_of(inquiry, may_hide_a_difference);
    double terms = fmin(fmax(4, 1 / (item_over_tolerance * tolerance)), 256);
    Input input = {FLOATS_AS_GIVEN, inquiry_share_for(inquiry, terms),
                   .kept_at_ends = (size_t)terms, .fill = fill};
    for (bool is_last = false; !is_last;) {
        if (!inquiry_compare_on(&some, input, tolerance_factor, error))
            return false;
        is_last = input.kept_share * evidence_most_terms(inquiry->trials) <= terms;
        input.kept_share /= thinning;
    }
    return inquiry_compare_on(&some, (Input){FLOATS_AS_QUARTERS, .kept_at_ends = 3, .fill = fill},
                              tolerance_factor, error);
}

/* On zeros, exp() and its like are exact, so a softmax counts its items. A difference is negligible
 * there if it is well below what one item does, which an input with two items shows. */
static bool compare_on_zeros(Inquiry *inquiry, Expected *zeros, Error *error)
{
    /* Where no item shows an effect, this allows for one that a logarithm has shrunk. */
    const double least_share_of_a_term = 1.0 / 32;

    Expected two;
    bool ok = expected_make(
        &two, inquiry->trials, zeros->source,
        (Input){FLOATS_AS_QUARTERS, .kept_at_ends = 1, .fill = zeros->input.fill}, error);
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

static bool is_next_to_nothing(const Inquiry *inquiry, const Expected *zeros, size_t buffer)
{
    return zeros->standards[buffer].survey.largest <=
           0.01 * inquiry->given->standards[buffer].survey.largest;
}

static bool compare_with_fill(Inquiry *inquiry, InputFill fill, bool *stays_finite, Error *error)
{
    Expected zeros;
    bool ok = expected_make(&zeros, inquiry->trials, inquiry->given->source,
                            (Input){FLOATS_AS_GIVEN, .kept_share = 0, .fill = fill}, error);
    bool any = false;
    for (size_t i = 0; i < zeros.count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        facts->is_compared = inquiry_has_floats(inquiry, i) && !facts->is_exact &&
                             zeros.standards[i].survey.largest > 0 &&
                             (fill == FILL_ZERO || !is_next_to_nothing(inquiry, &zeros, i));
        any = any || facts->is_compared;
        if (zeros.standards[i].survey.not_finite > inquiry->given->standards[i].survey.not_finite)
            *stays_finite = false;
    }
    ok = ok && (!any || compare_on_zeros(inquiry, &zeros, error));

    /* Thinning helps only where zeros add next to nothing. */
    double tolerance = 0;
    for (size_t i = 0; i < inquiry->given->count; i++) {
        BufferFacts *facts = &inquiry->facts[i];
        OutputSurvey given = inquiry->given->standards[i].survey;
        facts->is_compared = zeros.count && given.coarsest && !facts->is_exact &&
                             is_next_to_nothing(inquiry, &zeros, i);
        tolerance = fmax(tolerance, facts->is_compared ? given.coarsest->tolerance : 0);
    }
    expected_release(&zeros);
    return ok && compare_on_thinned(inquiry, fill, tolerance, error);
}

/* Where zeros give infinities or NaN, as under a logarithm, tiny values stand in for them too. */
bool inexact_buffers_compare(Inquiry *inquiry, Error *error)
{
    bool stays_finite = true;
    return compare_with_fill(inquiry, FILL_ZERO, &stays_finite, error) &&
           (stays_finite || compare_with_fill(inquiry, FILL_TINY, &stays_finite, error));
}
