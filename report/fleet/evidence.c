#include "report/fleet/departures.h"

/* Rates and counts of hardware are the card's own, and so are alike through every backend. */
static bool keeps_up_with(const ProbeResult *own, const ProbeResult *other,
                          const Criteria *criteria)
{
    for (size_t f = 0; f < own->finding_count; f++) {
        Reading reading = {own, own->findings[f]};
        Reading reference = {other, probe_result_stored_finding(other, reading.finding->name)};
        bool rate = reading.finding->kind == KIND_RATE;
        bool vital = reading_is_vital(reading);
        if ((rate || vital) && judge_finding(reference, reading, criteria).concern > CONCERN_NOTE)
            return false;
        if (rate && vital && finding_is_settled(reading.finding) &&
            !finding_is_settled(reference.finding))
            return false;
    }
    return !methods_differ(own, other);
}

static bool has_judged_value(const ProbeResult *probe)
{
    for (size_t f = 0; f < probe->finding_count; f++) {
        if (finding_is_judged(probe->findings[f]) && finding_is_settled(probe->findings[f]))
            return true;
    }
    return false;
}

static bool other_backend_vouches(const Card *card, const ProbeResult *own,
                                  const Criteria *criteria)
{
    for (const Member *member = card->members; member < card->members + card->member_count;
         member++) {
        const ProbeResult *probe = member->result ? result_probe(member->result, own->name) : NULL;
        if (!card_has_whole_of(card, member) && probe && has_judged_value(probe) &&
            !first_unwitnessed(probe, member->witnessed, criteria) &&
            keeps_up_with(own, probe, criteria))
            return true;
    }
    return false;
}

static bool card_has_witness(const Card *card)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (card->members[m].witnessed.count > 0 && !card_has_whole_of(card, &card->members[m]))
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
        if (first_unwitnessed(probe, member->witnessed, criteria) &&
            !other_backend_vouches(card, probe, criteria))
            names = temp_join(names, ", ", probe->name);
    }

    const char *text = NULL;
    if (names && alone && !member->baseline)
        text = "no other card has this model and backend; give a --baseline with the same "
               "probes, or --require a rate of it";
    else if (names)
        text = temp_format("no other card or baseline has %s to set it against; measure all "
                           "with one release and the same probes, and without MPS",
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
