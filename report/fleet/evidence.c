#include "report/fleet/evidence.h"

#include "core/text.h"

typedef enum {
    EVIDENCE_NOT_NEEDED, /* the probe has no finding that could fail a card */
    EVIDENCE_LACKING,
    EVIDENCE_FOUND
} Evidence;

/* Every vital finding needs a witness, and so does one of the timings: counts say nothing of speed.
 */
static Evidence evidence_for(const Member *member, const ProbeResult *probe,
                             const Criteria *criteria)
{
    bool timed = probe_has_timings(probe, criteria);
    bool needed = false;
    bool found = false;
    for (size_t f = 0; f < probe->finding_count; f++) {
        const Finding *finding = probe->findings[f];
        if (!finding_is_judged(finding) || !finding_is_settled(finding) ||
            (timed && finding_counts_hardware(finding)) ||
            criteria_ignore(criteria, probe, finding))
            continue;

        bool witnessed = member_has_witness(member, finding);
        if (!witnessed && reading_is_vital((Reading){probe, finding}))
            return EVIDENCE_LACKING;
        needed = true;
        found = found || witnessed;
    }
    return found ? EVIDENCE_FOUND : needed ? EVIDENCE_LACKING : EVIDENCE_NOT_NEEDED;
}

/* Rates and counts of hardware are the card's own, and so are alike through every backend. */
static bool keeps_up_with(const ProbeResult *own, const ProbeResult *other,
                          const Criteria *criteria)
{
    for (size_t f = 0; f < own->finding_count; f++) {
        const Finding *finding = own->findings[f];
        Reading reference = {other, probe_result_stored_finding(other, finding->name)};
        if ((finding->kind == KIND_RATE || reading_is_vital((Reading){own, finding})) &&
            judge_finding(reference, (Reading){own, finding}, criteria).concern > CONCERN_NOTE)
            return false;
    }
    return !methods_differ(own, other);
}

static bool other_backend_vouches(const Card *card, const ProbeResult *own,
                                  const Criteria *criteria)
{
    for (const Member *member = card->members; member < card->members + card->member_count;
         member++) {
        const ProbeResult *probe = member->result ? result_probe(member->result, own->name) : NULL;
        if (probe && !card_has_whole_of(card, member) &&
            evidence_for(member, probe, criteria) == EVIDENCE_FOUND &&
            keeps_up_with(own, probe, criteria))
            return true;
    }
    return false;
}

static bool card_has_witness(const Card *card)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (card->members[m].witnessed_count > 0 && !card_has_whole_of(card, &card->members[m]))
            return true;
    }
    return false;
}

static void depart_member(const Card *card, Member *member, const Criteria *criteria)
{
    const Result *result = member->result;
    if (result->probe_count == 0) {
        member_depart(member, CONCERN_NOT_JUDGED, "usual", "result", NULL,
                      "no probe has measured it; `wgprobe run` does");
        return;
    }

    /* For a card that has no other to go by, the user's requirements are the whole standard. */
    bool alone = !member->has_peers;
    if (alone && member->speed_required)
        return;

    const char *names = NULL;
    for (size_t p = 0; p < result->probe_count; p++) {
        const ProbeResult *probe = result->probes[p];
        if (evidence_for(member, probe, criteria) == EVIDENCE_LACKING &&
            !other_backend_vouches(card, probe, criteria))
            names = temp_join(names, ", ", probe->name);
    }

    const char *text = NULL;
    if (names && alone)
        text = "no other card has this model and backend; give a --baseline with the same "
               "probes, or --require a rate of it";
    else if (names)
        text = temp_format("no other card or baseline has timings of %s by the same "
                           "method_version; measure all cards with one release and the same probes",
                           names);
    else if (!card_has_witness(card))
        text = "no finding has a value that can be set against another; run it again";

    if (text)
        member_depart(member, CONCERN_NOT_JUDGED, "usual", "result", NULL, text);
}

void depart_for_lack_of_evidence(const Card *card, const Criteria *criteria)
{
    for (size_t m = 0; m < card->member_count && card_outcome(card) == OUTCOME_PASS; m++) {
        if (card->members[m].result && !card_has_whole_of(card, &card->members[m]))
            depart_member(card, &card->members[m], criteria);
    }
}
