#include "tune/sweep/check/evidence.h"

#include <math.h>

#include "core/integers.h"
#include "tune/sweep/check/likely_comparison.h"

double evidence_most_terms(const Trials *trials)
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

Tolerance evidence_tolerance(const Trials *trials, double factor)
{
    return (Tolerance){trials->candidates->job->tolerance, factor,
                       trials->given_input_only ? 0 : evidence_most_terms(trials)};
}

void evidence_blame(Candidate *launch, const Buffers *buffers, size_t buffer, Difference difference)
{
    launch->match = difference.match;
    launch->argument = buffers->all[buffer].index;
    launch->example = difference.example;
    launch->example.by = buffers->all[buffer].compare_by;
}

/* It takes a pass over the whole output, so it is given up after a few launches for which it found
 * nothing. */
static CompareBy likely_comparison(Trials *trials, const Expected *given, size_t buffer,
                                   const Output *found)
{
    const size_t patience = 8;

    if (found->by != COMPARE_IN_PLACE || trials->fruitless_hints >= patience ||
        trials->candidates->job->times_only)
        return COMPARE_IN_PLACE;

    CompareBy by = output_likely_comparison(found, &given->standards[buffer].output,
                                            given->inputs[buffer], evidence_most_terms(trials));
    trials->fruitless_hints = by == COMPARE_IN_PLACE ? trials->fruitless_hints + 1 : 0;
    return by;
}

/* What launches leave in scratch space has nothing in common, where a mistake is often near. */
static bool may_be_scratch(Example example)
{
    return !(fabs(example.found - example.expected) < 0.1 * fabs(example.expected));
}

/* Where no verdict is shown, a launch that changes far more or fewer values than the standard is
 * dropped without the slow search for a value that proves it wrong. */
static bool does_other_work(const Trials *trials, const Expected *given, const Candidate *launch)
{
    const double by_rounding = 0.1;

    double gap = fabs((double)launch->changed_words - (double)given->changed_words);
    return trials->candidates->job->times_only && launch != given->source &&
           gap > by_rounding * (double)given->changed_words + 1;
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

    if (changed && does_other_work(trials, given, launch)) {
        launch->match = MATCH_FAR;
        trial_note_stray(trials);
        return true;
    }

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
        ok = ok && (!found[i].values ||
                    expected_difference(given, trials, i, &found[i], evidence_tolerance(trials, 1),
                                        &difference, error));
        if (ok && difference.match > launch->match) {
            evidence_blame(launch, buffers, i, difference);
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
    else if (launch->match == MATCH_FAR && differing == 1 && agreeing > 0 &&
             may_be_scratch(launch->example))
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
