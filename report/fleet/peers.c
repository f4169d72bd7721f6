#include "report/fleet/departures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/sort.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/compare/identity.h"
#include "report/compare/wording.h"
#include "report/fleet/wording.h"

/* One finding, among cards that can be compared in it. */
typedef struct {
    const Group *peers;
    const UsualFinding *usual;
    const Criteria *criteria;
} Contest;

static Reading reading_of(const Contest *contest, const Member *member)
{
    return usual_reading(contest->usual, member->result);
}

/* Adds nothing if the member already has a departure as grave in this finding. */
static void depart(Member *member, const Contest *contest, Reading reference, Judgement judgement,
                   const char *lead)
{
    const char *probe = contest->usual->probe->name;
    const char *name = contest->usual->finding.name;
    if (member_concern(member, probe, name) < judgement.concern)
        member_depart(member, judgement.concern, "usual", probe, name,
                      finding_change_text(reference, reading_of(contest, member), judgement, lead));
}

static Judgement judge_member(const Member *member, const Contest *contest, Reading reference)
{
    Reading own = reading_of(contest, member);
    return judgement_excused(judge_finding(reference, own, contest->criteria), reference, own,
                             contest->peers->one_host, member_device(member, own.probe));
}

/* Whether two boards have a value. The instances of one would share its fault. */
static bool has_two_boards(const Contest *contest, bool without_mps)
{
    const Result *first = NULL;
    for (size_t m = 0; m < contest->peers->member_count; m++) {
        const Member *member = contest->peers->members[m];
        Reading own = reading_of(contest, member);
        if (!usual_is_comparable(contest->usual->probe, own) ||
            (without_mps && member_device(member, own.probe)->under_mps))
            continue;

        first = first ? first : member->result;
        if (!results_share_board(first, member->result))
            return true;
    }
    return false;
}

static void depart_from_usual(const Contest *contest, const char *lead)
{
    const UsualFinding *usual = contest->usual;
    const Group *peers = contest->peers;
    Reading reference = {contest->usual->probe, &usual->finding};
    if (usual->of_better_minority)
        lead = temp_format("%zu of %zu cards have", usual->agreeing, peers->member_count);

    bool has_witness = has_two_boards(contest, false);
    bool has_witness_without_mps = has_witness && has_two_boards(contest, true);
    bool lesser = !usual_is_main(usual) && usual->finding.kind != KIND_RATE;
    for (size_t m = 0; m < peers->member_count; m++) {
        Member *member = peers->members[m];
        Reading own = reading_of(contest, member);
        Judgement judgement = judge_member(member, contest, reference);

        /* device_can_witness() says why MPS matters. */
        bool under_mps = member_device(member, own.probe)->under_mps;
        if (judgement.verdict != VERDICT_NOT_COMPARED &&
            (under_mps ? has_witness : has_witness_without_mps))
            witnessed_add(&member->witnessed, own.finding);

        /* Among many cards, some will always leave a lesser finding unsettled. */
        bool unsettled = own.finding && !finding_is_settled(own.finding);
        if (unsettled && judgement.concern == CONCERN_NOT_JUDGED && lesser) {
            judgement.concern = CONCERN_NOTE;
            judgement.advice = NULL;
        }

        /* Where cards mostly differ, as in the units that they have fused off, none stands out. */
        bool stands_out = 2 * usual->agreeing > peers->member_count;
        if (judgement.concern > CONCERN_NOTE || stands_out || judgement.host_paced)
            depart(member, contest, reference, judgement, lead);
    }
}

/* The value that a finding is sure to reach, so that noise makes no card the best. */
static double sure_value(const Finding *finding)
{
    return finding->better == BETTER_HIGHER ? finding->estimate.low : finding->estimate.high;
}

/* NULL if no card has a value. */
static const Member *best_member(const Contest *contest, bool by_any_method)
{
    const Finding *usual = &contest->usual->finding;
    const Member *best = NULL;
    double best_value = 0;
    for (size_t m = 0; m < contest->peers->member_count; m++) {
        Reading own = reading_of(contest, contest->peers->members[m]);
        const ProbeResult *like = by_any_method ? own.probe : contest->usual->probe;
        if (!usual_is_comparable(like, own) || own.finding->kind != usual->kind ||
            !text_equal(own.finding->unit, usual->unit))
            continue;

        if (!best || is_worse_by(best_value, sure_value(own.finding), usual->better, 0)) {
            best = contest->peers->members[m];
            best_value = sure_value(own.finding);
        }
    }
    return best;
}

/* No card is lucky by a gross margin, under any method. A smaller gap between two methods may be
 * their own, or may be a fault that all cards of the slower one share. */
static void depart_from_best_rate(const Contest *contest)
{
    const Member *best = best_member(contest, true);
    if (!best)
        return;

    Reading reference = reading_of(contest, best);
    double threshold = criteria_threshold(contest->criteria, reference.probe, reference.finding);
    const char *lead = temp_format("%s has", result_host(best->result));
    for (size_t m = 0; m < contest->peers->member_count; m++) {
        Member *member = contest->peers->members[m];
        Reading own = reading_of(contest, member);
        if (!finding_is_settled(own.finding))
            continue;

        double value = own.finding->estimate.value;
        if (is_gross_loss(reference.finding, own.finding, threshold)) {
            depart(member, contest, reference, judge_member(member, contest, reference), lead);
        } else if (methods_differ(own.probe, reference.probe) &&
                   is_worse_by(value, sure_value(reference.finding), reference.finding->better,
                               2 * threshold)) {
            Judgement doubt = {.change = (double)NAN,
                               .threshold = (double)NAN,
                               .why = "by another method_version",
                               .advice = ADVICE_ONE_METHOD};
            doubt.concern = concern_unless_ignored(CONCERN_NOT_JUDGED, own, contest->criteria);
            depart(member, contest, reference, doubt, lead);
        }
    }
}

/* The lead that is more than luck. Single times scatter more than rates, so theirs must be gross.
 */
static double lead_margin(Reading best, const Criteria *criteria)
{
    double margin = 2 * criteria_threshold(criteria, best.probe, best.finding);
    if (best.finding->kind == KIND_TIME)
        return fmax(margin, GROSS_LOSS / (1 - GROSS_LOSS));
    return best.finding->kind == KIND_COUNT ? 0 : margin;
}

/* When too few cards to set the standard have a clear lead, either they are special or
 * the others are sick. Nothing in the results tells which. */
static void depart_from_leader(const Contest *contest)
{
    const Finding *usual = &contest->usual->finding;
    const Member *best = best_member(contest, false);
    if (!best)
        return;

    Reading reference = reading_of(contest, best);
    double sure = sure_value(reference.finding);
    double margin = lead_margin(reference, contest->criteria);
    if (!is_worse_by(usual->estimate.value, sure, usual->better, margin))
        return;

    const char *lead = temp_format("%s has", result_host(best->result));
    for (size_t m = 0; m < contest->peers->member_count; m++) {
        Member *member = contest->peers->members[m];
        Judgement judgement = judge_member(member, contest, reference);
        if (judgement.concern <= CONCERN_NOTE || judgement.verdict == VERDICT_NOT_COMPARED ||
            !is_worse_by(reading_of(contest, member).finding->estimate.value, sure, usual->better,
                         margin))
            continue;

        judgement.concern = CONCERN_NOT_JUDGED;
        judgement.advice = "if so few cards are rightly better, check them apart";
        depart(member, contest, reference, judgement, lead);
    }
}

typedef enum {
    AMONG_ALL,
    WITHIN_METHOD,
    WITHIN_HOST
} Scope;

static void depart_in_probe(const Group *peers, const UsualProbe *probe, Scope scope,
                            const Criteria *criteria)
{
    static const char *const LEADS[] = {"usually", "by this method usually",
                                        "on this host usually"};

    for (size_t f = 0; f < probe->finding_count; f++) {
        Contest contest = {peers, &probe->findings[f], criteria};
        const Finding *usual = &contest.usual->finding;
        bool host_paced = reading_is_host_paced((Reading){probe->probe, usual});
        if ((scope == WITHIN_METHOD && finding_counts_hardware(usual)) ||
            (scope == WITHIN_HOST && !host_paced))
            continue;

        depart_from_usual(&contest, LEADS[scope]);
        if (scope == AMONG_ALL && usual->kind == KIND_RATE)
            depart_from_best_rate(&contest);

        bool physical =
            usual->kind == KIND_RATE || usual->kind == KIND_TIME || finding_counts_hardware(usual);
        if (physical && finding_is_judged(usual) && !host_paced)
            depart_from_leader(&contest);
    }
}

/* Judges one probe within some members of a group, all of which have it. */
static void depart_within(Member **members, size_t count, const char *name, Scope scope,
                          const Criteria *criteria)
{
    if (count < 2)
        return;

    Group peers = {.members = members, .member_count = count};
    peers.one_host = scope == WITHIN_HOST || group_has_one_host(&peers);
    UsualProbe probe = group_usual_probe(&peers, name, criteria);
    depart_in_probe(&peers, &probe, scope, criteria);
    free(probe.findings);
}

static int by_run(const void *left, const void *right)
{
    return strcmp((*(Member *const *)left)->result->run_id,
                  (*(Member *const *)right)->result->run_id);
}

/* Where one label stands for several hosts, only the cards of one run are known to share theirs. */
static void depart_within_label(Member **members, size_t count, const char *name,
                                const Criteria *criteria)
{
    if (count < 2 || group_has_one_host(&(Group){.members = members, .member_count = count})) {
        depart_within(members, count, name, WITHIN_HOST, criteria);
        return;
    }

    sort_array(members, count, sizeof(Member *), by_run);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_run(&members[first], &members[end]) == 0)
            end++;
        depart_within(members + first, end - first, name, WITHIN_HOST, criteria);
    }
}

/* Moves the members that have the probe by this method to the front, and counts them. The order of
 * the others may change. */
static size_t take_method(Member **members, size_t count, const ProbeResult *like)
{
    size_t taken = 0;
    for (size_t m = 0; m < count; m++) {
        Member *member = members[m];
        if (!methods_differ(result_probe(member->result, like->name), like)) {
            members[m] = members[taken];
            members[taken++] = member;
        }
    }
    return taken;
}

static void depart_in_subsets(const Group *group, const ProbeResult *usual,
                              const Criteria *criteria)
{
    Member **members = temp_array(group->member_count, sizeof(Member *));
    size_t count = 0;
    for (size_t m = 0; m < group->member_count; m++) {
        if (result_probe(group->members[m]->result, usual->name))
            members[count++] = group->members[m];
    }

    /* The members of one host are neighbours. */
    for (size_t first = 0, end = 0; !group->one_host && first < count; first = end) {
        end = first + 1;
        while (end < count && results_share_host(members[first]->result, members[end]->result))
            end++;
        depart_within_label(members + first, end - first, usual->name, criteria);
    }

    for (size_t first = take_method(members, count, usual), taken = 0; first < count;
         first += taken) {
        const ProbeResult *like = result_probe(members[first]->result, usual->name);
        taken = take_method(members + first, count - first, like);
        depart_within(members + first, taken, usual->name, WITHIN_METHOD, criteria);
    }
}

void depart_from_peers(const Group *group, const Criteria *criteria)
{
    for (size_t p = 0; p < group->probe_count; p++) {
        depart_in_probe(group, &group->probes[p], AMONG_ALL, criteria);
        depart_in_subsets(group, group->probes[p].probe, criteria);
    }
}
