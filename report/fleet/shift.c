#include "report/fleet/usual.h"

#include <math.h>

#include "report/compare/identity.h"
#include "report/compare/wording.h"
#include "report/fleet/wording.h"

/* From this many cards on, the median change has an interval of its own, and is steady enough for
 * half the default threshold. */
enum {
    ENOUGH_PAIRS = 8
};

/* Judges the median of the changes as if it were one card's, from a value of exactly 1. */
static Judgement judge_median(double *changes, size_t count, const ProbeResult *probe,
                              const Finding *usual, const Criteria *criteria)
{
    double threshold = criteria_threshold(criteria, probe, usual);
    bool enough = count >= ENOUGH_PAIRS;
    if (enough && isnan(criteria_given_threshold(criteria, probe, usual)))
        threshold /= 2;

    Estimate change = stats_estimate(changes, count);
    Finding before = *usual;
    Finding after = *usual;
    before.estimate = estimate_exact(1);
    after.estimate = (Estimate){1 + change.value, 1 + change.low, 1 + change.high};

    /* Fewer cards tell nothing that their own verdicts do not. */
    Judgement judgement = judge_estimates(&before, &after, threshold);
    if (judgement.concern == CONCERN_NOT_JUDGED ||
        (judgement.concern == CONCERN_ALARM &&
         (!enough || criteria_ignore(criteria, probe, usual))))
        judgement.concern = CONCERN_NOTE;
    return judgement;
}

static Shift find_shift(const Group *group, const UsualFinding *usual, const Criteria *criteria)
{
    Shift shift = {.judgement = {.change = (double)NAN, .threshold = (double)NAN}};
    double *changes = temp_array(group->member_count, sizeof *changes);
    size_t count = 0;

    for (size_t m = 0; m < group->member_count; m++) {
        const Member *member = group->members[m];
        Reading before = usual_reading(usual, member->baseline);
        Reading now = usual_reading(usual, member->result);
        Judgement judgement = judge_finding(before, now, criteria);

        /* Across methods only gross losses have a verdict, and they would skew the median. */
        if (judgement.verdict == VERDICT_NOT_COMPARED || probe_was_held_back(now.probe) ||
            (methods_differ(before.probe, now.probe) && !finding_counts_hardware(now.finding)) ||
            (reading_is_host_paced(before) &&
             !results_share_host(member->baseline, member->result)))
            continue;

        shift.pairs++;
        shift.changed +=
            judgement.concern != CONCERN_NONE && judgement.verdict != VERDICT_AMBIGUOUS;
        if (!isnan(judgement.change))
            changes[count++] = judgement.change;
    }

    if (count > 0)
        shift.judgement = judge_median(changes, count, usual->probe, &usual->finding, criteria);
    return shift;
}

void group_find_shifts(Group *group, const Criteria *criteria, TextList *alarms)
{
    for (size_t f = 0; f < group->finding_count; f++) {
        UsualFinding *usual = group->findings[f];
        usual->shift = find_shift(group, usual, criteria);
        if (usual->shift.judgement.concern == CONCERN_ALARM)
            text_list_format(alarms, "%s %s: %s since the baseline, as the median of %zu cards.",
                             group_name(group), usual_name(usual),
                             judgement_text(usual->shift.judgement), usual->shift.pairs);
    }
}
