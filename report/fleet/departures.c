#include "report/fleet/departures.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/compare/identity.h"
#include "report/compare/wording.h"
#include "report/finding_text.h"
#include "report/fleet/minority.h"

static bool has_failed(const ProbeResult *probe)
{
    return probe && probe->status == STATUS_FAILED;
}

void depart_by_itself(Member *member, const Criteria *criteria)
{
    for (size_t p = 0; p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        if (has_failed(probe))
            member_depart(member,
                          criteria_ignore(criteria, probe, NULL) ? CONCERN_NOTE : CONCERN_ALARM,
                          NULL, probe->name, NULL, text_format("failed: %s", probe->reason));
        if (probe_warning(probe))
            member_depart(member, CONCERN_NOTE, NULL, probe->name, NULL,
                          text_format("warning: %s", probe_warning(probe)));
    }
}

void depart_from_requirement(Member *member, const Requirement *requirement)
{
    char *shortfall = requirement_shortfall(requirement, member->result);
    if (shortfall)
        member_depart(member, CONCERN_ALARM, "required", requirement->name, NULL, shortfall);
}

/* A card is not seen to be healthy without its peaks, and its main counts of hardware. */
static bool is_vital(Reading usual)
{
    const FindingSpec *spec = reading_spec(usual);
    return spec && spec->better == BETTER_HIGHER &&
           (spec->saturates_at || (spec->headline && finding_counts_hardware(usual.finding) &&
                                   !isnan(usual.finding->reported)));
}

/* Returns whether it was compared. */
static bool depart_from_finding(Member *member, const Group *group, const UsualProbe *probe,
                                const UsualFinding *usual, const Criteria *criteria)
{
    Reading reference = {probe->probe, &usual->finding};
    Reading own = usual_reading(probe, usual, member->result);
    Judgement judgement = judge_finding(reference, own, criteria);
    if (!group->one_host)
        judgement = judgement_across_hosts(judgement, reference);

    /* Among many cards, some will always leave a finding unsettled; --require insists on one. */
    bool unsettled = judgement.concern == CONCERN_ALARM &&
                     judgement.verdict == VERDICT_NOT_COMPARED && own.finding;
    bool vital = 2 * usual->settled > group->member_count && is_vital(reference) &&
                 !criteria_ignore(criteria, reference.probe, reference.finding);
    if (unsettled && !vital)
        judgement.concern = CONCERN_NOTE;

    /* A card that throttles by fits has a low peak with a wide interval. */
    if (vital && judgement.verdict == VERDICT_AMBIGUOUS &&
        judgement.change < -2 * judgement.threshold)
        judgement.concern = CONCERN_ALARM;

    /* Where cards mostly differ, as in the units that they have fused off, none stands out. */
    bool stands_out =
        judgement.concern == CONCERN_NOTE && 2 * usual->agreeing > group->member_count;
    if (judgement.concern == CONCERN_ALARM || stands_out || unsettled || judgement.host_paced) {
        char *lead = usual->of_better_minority ? text_format("%zu of %zu cards have",
                                                             usual->agreeing, group->member_count)
                                               : text_copy("usually");
        member_depart(member, judgement.concern, "usual", probe->probe->name, usual->finding.name,
                      finding_change_text(reference, own, judgement, lead));
        free(lead);
    }
    return judgement.verdict != VERDICT_NOT_COMPARED;
}

static void depart_from_method(Member *member, const char *against, const ProbeResult *reference,
                               const char *lead)
{
    const ProbeResult *own = result_probe(member->result, reference->name);
    if (!methods_differ(reference, own) || own->status == STATUS_UNSUPPORTED || has_failed(own))
        return;

    char *text = text_format("timings not compared: method_version %u (%s %u)", own->method_version,
                             lead, reference->method_version);
    member_depart(member, CONCERN_NOTE, against, own->name, NULL, text)->other_method = true;
}

/* Whether a card on which the probe is not ok stands out. Hosts rightly differ in what they
 * support, such as several devices, so there it takes half the group. */
static bool should_be_ok(const UsualProbe *usual, const ProbeResult *own, size_t group_size)
{
    return 2 * usual->ok >= group_size ||
           (own->status == STATUS_INCONCLUSIVE && is_quorum(usual->ok, group_size));
}

static void depart_from_status(Member *member, const Group *group, const UsualProbe *usual,
                               const Criteria *criteria)
{
    const char *name = usual->probe->name;
    const ProbeResult *own = result_probe(member->result, name);
    Concern concern = criteria_ignore(criteria, usual->probe, NULL) ? CONCERN_NOTE : CONCERN_ALARM;
    size_t size = group->member_count;

    if (!own && usual->measured > 0)
        member_depart(member, concern, "usual", name, NULL,
                      text_format("missing (measured on %zu of %zu cards)", usual->measured, size));
    if (!own || own->status == STATUS_OK || has_failed(own))
        return;

    if (should_be_ok(usual, own, size))
        member_depart(member, concern, "usual", name, NULL,
                      text_format("%s (ok on %zu of %zu cards): %s", probe_state(own), usual->ok,
                                  size, own->reason));
    else if (own->status == STATUS_INCONCLUSIVE)
        member_depart(member, CONCERN_NOTE, NULL, name, NULL,
                      text_format("inconclusive: %s", own->reason));
}

void depart_from_usual(Member *member, const Group *group, const Criteria *criteria)
{
    const char *driver = member->result->device.driver;
    if (!text_equal(driver, group->driver.text))
        member_depart(member, CONCERN_NOTE, "usual", "driver", NULL,
                      text_format("%s (usually %s)", driver, group->driver.text));

    size_t compared = 0;
    for (size_t p = 0; p < group->probe_count; p++) {
        const UsualProbe *usual = &group->probes[p];
        depart_from_status(member, group, usual, criteria);
        depart_from_method(member, "usual", usual->probe, "usually");
        for (size_t f = 0; f < usual->finding_count; f++)
            compared += depart_from_finding(member, group, usual, &usual->findings[f], criteria);
    }

    if (compared == 0)
        member_depart(
            member, CONCERN_ALARM, "usual", "result", NULL,
            text_copy(member->result->probe_count == 0
                          ? "no probe has measured it; `wgprobe run` does"
                          : "no finding has a value that can be set against a usual one"));
}

/* Returns how many findings were compared. */
static size_t depart_from_earlier(Member *member, const ProbeResult *before,
                                  const Criteria *criteria)
{
    const ProbeResult *now = result_probe(member->result, before->name);
    Judgement status = judge_status(before, now, criteria);
    if (status.concern == CONCERN_ALARM && !has_failed(now))
        member_depart(member, status.concern, "baseline", before->name, NULL,
                      status_change_text(before, now, "was"));
    depart_from_method(member, "baseline", before, "was");

    size_t compared = 0;
    for (size_t f = 0; f < before->finding_count; f++) {
        const char *name = before->findings[f]->name;
        Reading reference = {before, before->findings[f]};
        Reading own = {now, probe_result_stored_finding(now, name)};

        Judgement judgement = judge_finding(reference, own, criteria);
        if (!results_share_host(member->baseline, member->result))
            judgement = judgement_across_hosts(judgement, reference);
        compared += judgement.verdict != VERDICT_NOT_COMPARED;
        if (judgement.concern == CONCERN_ALARM || judgement.host_paced)
            member_depart(member, judgement.concern, "baseline", before->name, name,
                          finding_change_text(reference, own, judgement, "was"));
    }
    return compared;
}

void depart_from_baseline(Member *member, const Criteria *criteria)
{
    size_t compared = 0;
    for (size_t p = 0; p < member->baseline->probe_count; p++)
        compared += depart_from_earlier(member, member->baseline->probes[p], criteria);

    if (compared == 0)
        member_depart(member, CONCERN_ALARM, "baseline", "result", NULL,
                      text_copy("no finding can be compared with the baseline"));
}
