#include "tune/sweep/check/inquiry.h"

#include <math.h>

#include "core/temp.h"
#include "tune/sweep/check/evidence.h"

bool member_is_open(const Member *member)
{
    return member->launch->verdict == VERDICT_PASSED && member->launch->match < MATCH_FAR;
}

/* Simple inputs are full of ties, which launches may rightly break in different ways. */
static bool note_difference(Inquiry *inquiry, Member *member, size_t buffer, Difference difference,
                            Error *error)
{
    const Buffers *buffers = inquiry->trials->buffers;
    member->is_inexact = member->is_inexact || difference.match > MATCH_EXACT;
    if (difference.match <= MATCH_NEAR ||
        (member->launch->on_simple_input && difference.match <= member->launch->match))
        return true;

    if (!inquiry->jumps) {
        inquiry->jumps = temp_array(buffers->count, sizeof *inquiry->jumps);
        if (!expected_find_jumps(inquiry->trials, inquiry->given->source, QUARTERS, inquiry->jumps,
                                 error))
            return false;
    }
    if (!inquiry->jumps[buffer]) {
        evidence_blame(member->launch, buffers, buffer, difference);
        member->launch->on_simple_input = true;
    }
    return true;
}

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
                                     evidence_tolerance(trials, tolerance_factor), &difference,
                                     error);
            difference.match = difference.match == MATCH_NEAR ? MATCH_EXACT : difference.match;
        } else if (is_compared && !(isnan(facts->negligible) && member->is_inexact)) {
            difference = difference_without_rounding(&expected->standards[i], expected->inputs[i],
                                                     &found[i], facts->negligible);
        }
        ok = ok && note_difference(inquiry, member, i, difference, error);
        output_free(&found[i]);
    }
    return ok;
}

static bool has_work(const Inquiry *inquiry)
{
    bool any = false;
    for (size_t i = 0; i < inquiry->given->count; i++)
        any = any || inquiry->facts[i].is_compared;
    return any && inquiry->count > 0;
}

bool inquiry_compare(Inquiry *inquiry, Expected *expected, double tolerance_factor, Error *error)
{
    bool any = expected->count > 0 && has_work(inquiry);
    for (size_t i = 0; any && i < inquiry->count; i++) {
        if (member_is_open(&inquiry->members[i]) &&
            !compare_member(inquiry, expected, &inquiry->members[i], tolerance_factor, error))
            return false;
    }
    return true;
}

bool inquiry_compare_on(Inquiry *inquiry, Input input, double tolerance_factor, Error *error)
{
    Expected expected = {0};
    bool ok = !has_work(inquiry) ||
              (expected_make(&expected, inquiry->trials, inquiry->given->source, input, error) &&
               inquiry_compare(inquiry, &expected, tolerance_factor, error));
    expected_release(&expected);
    return ok;
}

bool inquiry_has_floats(const Inquiry *inquiry, size_t buffer)
{
    return inquiry->given->standards[buffer].survey.coarsest != NULL;
}

double inquiry_share_for(const Inquiry *inquiry, double terms)
{
    /* A value that seems to draw on few items may yet be a product of rows. */
    double share = 1.0 / 8;
    for (size_t i = 0; i < inquiry->given->count; i++)
        share = fmin(share, inquiry->facts[i].is_compared ? terms / inquiry->facts[i].terms : 1);
    return share;
}

Inquiry inquiry_some_of(const Inquiry *inquiry, bool (*keep)(const Inquiry *, const Member *))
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
