#include "core/text.h"
#include "report/compare/identity.h"
#include "report/compare/wording.h"
#include "report/fleet/departures.h"

/* Adds the alarms in one of the peers' usual findings. */
static void depart_within(const Group *peers, const UsualProbe *probe, const UsualFinding *usual,
                          const char *lead, const Criteria *criteria)
{
    Reading reference = {probe->probe, &usual->finding};
    for (size_t m = 0; m < peers->member_count; m++) {
        Reading own = usual_reading(probe, usual, peers->members[m]->result);
        Judgement judgement = judge_finding(reference, own, criteria);
        if (!peers->one_host)
            judgement = judgement_across_hosts(judgement, reference);
        if (judgement.concern == CONCERN_ALARM && judgement.verdict != VERDICT_NOT_COMPARED)
            member_depart(peers->members[m], CONCERN_ALARM, "usual", probe->probe->name,
                          usual->finding.name,
                          finding_change_text(reference, own, judgement, lead));
    }
}

/* Takes the peers over. */
static void depart_within_host(Group peers, const Criteria *criteria)
{
    if (peers.member_count > 1)
        group_find_usual(&peers, criteria);

    for (size_t p = 0; p < peers.probe_count; p++) {
        const UsualProbe *probe = &peers.probes[p];
        for (size_t f = 0; f < probe->finding_count; f++) {
            if (reading_is_host_paced((Reading){probe->probe, &probe->findings[f].finding}))
                depart_within(&peers, probe, &probe->findings[f], "on this host usually", criteria);
        }
    }
    group_free(&peers);
}

/* Judges the cards that share a method with the member at `first`, unless one comes before it. */
static void depart_within_method(const Group *group, size_t first, const ProbeResult *like,
                                 const Criteria *criteria)
{
    Group peers = {0};
    for (size_t m = 0; m < group->member_count; m++) {
        const ProbeResult *own = result_probe(group->members[m]->result, like->name);
        if (!own || methods_differ(own, like))
            continue;
        if (m < first)
            return;
        APPEND(peers.members, peers.member_count) = group->members[m];
    }

    group_find_usual(&peers, criteria);
    for (size_t p = 0; p < peers.probe_count; p++) {
        const UsualProbe *probe = &peers.probes[p];
        for (size_t f = 0; text_equal(probe->probe->name, like->name) && f < probe->finding_count;
             f++) {
            if (!finding_counts_hardware(&probe->findings[f].finding))
                depart_within(&peers, probe, &probe->findings[f], "by this method usually",
                              criteria);
        }
    }
    group_free(&peers);
}

void depart_from_peers(const Group *group, const Criteria *criteria)
{
    /* The members of one host are neighbours. */
    for (size_t m = 0; !group->one_host && m < group->member_count;) {
        const Result *first = group->members[m]->result;
        Group peers = {0};
        do
            APPEND(peers.members, peers.member_count) = group->members[m++];
        while (m < group->member_count && results_share_host(first, group->members[m]->result));
        depart_within_host(peers, criteria);
    }

    for (size_t p = 0; p < group->probe_count; p++) {
        const ProbeResult *usual = group->probes[p].probe;
        for (size_t m = 0; m < group->member_count; m++) {
            const ProbeResult *own = result_probe(group->members[m]->result, usual->name);
            if (methods_differ(own, usual))
                depart_within_method(group, m, own, criteria);
        }
    }
}
