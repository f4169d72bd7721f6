#include "report/fleet/fleet.h"

#include "core/text.h"
#include "report/compare/criteria.h"
#include "report/compare/identity.h"
#include "report/fleet/cards.h"
#include "report/fleet/departures.h"
#include "report/fleet/usual.h"

static void join_group(Fleet *fleet, Member *member)
{
    size_t g = 0;
    for (; g < fleet->group_count; g++) {
        const Result *known = fleet->groups[g].members[0]->result;
        if (text_equal(known->device.name, member->result->device.name) &&
            device_is_partition(&known->device) == device_is_partition(&member->result->device) &&
            results_share_backend(known, member->result))
            break;
    }

    Group *group = g < fleet->group_count ? &fleet->groups[g]
                                          : &TEMP_APPEND(fleet->groups, fleet->group_count);
    TEMP_APPEND(group->members, group->member_count) = member;
}

static void form_groups(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->cards.count; c++) {
        for (size_t m = 0; m < fleet->cards.cards[c].member_count; m++) {
            Member *member = &fleet->cards.cards[c].members[m];
            if (member->result)
                join_group(fleet, member);
        }
    }
}

static void judge_group(Group *group, const Criteria *criteria)
{
    group_find_usual(group, criteria);

    bool has_peers = false;
    for (size_t m = 0; m < group->member_count && !has_peers; m++)
        has_peers = !results_share_board(group->members[0]->result, group->members[m]->result);

    for (size_t m = 0; m < group->member_count; m++) {
        group->members[m]->has_peers = has_peers;
        depart_by_itself(group->members[m], criteria);
        depart_from_usual_setup(group->members[m], group, criteria);
    }
    depart_from_peers(group, criteria);
    for (size_t m = 0; m < group->member_count; m++) {
        if (group->members[m]->baseline)
            depart_from_baseline(group->members[m], criteria);
    }
}

/* What is required of a card is not required of its parts. */
static void require_of_card(const Card *card, const Requirement *requirement)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (card->members[m].result && !card_has_whole_of(card, &card->members[m]))
            depart_from_requirement(&card->members[m], requirement);
    }
}

static void check_requirement(Fleet *fleet, const ResultBatch *current,
                              const Requirement *requirement)
{
    const char *complaint = name_complaint(requirement->name, false,
                                           (const Result *const *)current->results, current->count);
    if (complaint) {
        text_list_format(&fleet->notes, "--require: %s.", complaint);
        fleet->tally.unknown_requirements++;
    }
    for (size_t c = 0; !complaint && c < fleet->cards.count; c++)
        require_of_card(&fleet->cards.cards[c], requirement);
}

static void count_cards(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->cards.count; c++) {
        fleet->tally.cards[card_outcome(&fleet->cards.cards[c])]++;
        fleet->tally.new_cards += fleet_card_is_new(fleet, &fleet->cards.cards[c]);
    }
}

/* A host whose GPU has died runs on its CPU, and that result must not fill the card's place. */
static void count_expected(Fleet *fleet, size_t expected)
{
    size_t cpus = 0;
    for (size_t c = 0; c < fleet->cards.count; c++)
        cpus += text_equal(member_identity(fleet->cards.cards[c].members)->device.type, "cpu");

    size_t known = cards_count_boards(&fleet->cards);
    size_t partitions = fleet->cards.count - cpus - known;
    if (cpus > 0 && known == 0) {
        text_list_add(&fleet->notes,
                      "No result is from a GPU, so CPU devices are counted as cards.");
        known = cpus;
    } else if (cpus > 0) {
        text_list_format(&fleet->notes, "CPU devices, not counted towards the cards expected: %zu.",
                         cpus);
    }
    if (partitions > 0)
        text_list_format(&fleet->notes,
                         "Devices that are not counted because they share a board "
                         "with another, as MIG instances do: %zu. If hosts share a "
                         "name, give each its own with `run --label`.",
                         partitions);

    if (known != expected)
        text_list_format(&fleet->notes, "Cards expected: %zu; found%s: %zu.", expected,
                         fleet->has_baseline ? " here or in the baseline" : "", known);
    fleet->tally.cards[OUTCOME_MISSING] += known < expected ? expected - known : 0;
}

/* Returns whether the card has any, and adds their probes to the list. */
static bool list_other_methods(const Card *card, TextList *probes)
{
    bool any = false;
    for (const Departure *departure = card_departures(card); departure->subject; departure++) {
        if (departure->other_method)
            text_list_add_once(probes, departure->subject);
        any = any || departure->other_method;
    }
    return any;
}

static void note_other_methods(Fleet *fleet)
{
    TextList probes = {0};
    for (size_t c = 0; c < fleet->cards.count; c++)
        fleet->tally.other_method += list_other_methods(&fleet->cards.cards[c], &probes);

    if (probes.count > 0)
        text_list_format(&fleet->notes,
                         "The method_version differs in %s: across methods, only counts and gross "
                         "losses of a rate are judged.",
                         text_list_joined(probes));
}

static void note_left_out(Fleet *fleet)
{
    const CardList *cards = &fleet->cards;
    if (cards->superseded > 0)
        text_list_format(&fleet->notes, "Results left out because their card has a newer one: %zu.",
                         cards->superseded);
    if (cards->relabelled > 0)
        text_list_format(&fleet->notes,
                         "Of the older results, %zu had the same UUID under another host "
                         "label. If no card moved, UUIDs repeat: check with --expect-cards.",
                         cards->relabelled);
    if (cards->sweeps > 0)
        text_list_format(&fleet->notes, "Sweeps of a kernel, which are not judged: %zu.",
                         cards->sweeps);
}

static void list_probes_without_past(const Member *member, TextList *probes)
{
    for (size_t p = 0; member->result && member->baseline && p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        if (probe->status == STATUS_OK && !result_probe(member->baseline, probe->name))
            text_list_add_once(probes, probe->name);
    }
}

static void note_probes_without_past(Fleet *fleet)
{
    TextList probes = {0};
    for (size_t g = 0; g < fleet->group_count; g++) {
        for (size_t m = 0; m < fleet->groups[g].member_count; m++)
            list_probes_without_past(fleet->groups[g].members[m], &probes);
    }

    if (probes.count > 0)
        text_list_format(&fleet->notes,
                         "Not compared with the past where the baseline lacks them: %s.",
                         text_list_joined(probes));
}

/* Says what was left out or could not be compared, once the cards have been judged. */
static void note_limits(Fleet *fleet)
{
    note_other_methods(fleet);
    note_probes_without_past(fleet);
    note_left_out(fleet);
}

Fleet fleet_judge(const FleetParams *params)
{
    Fleet fleet = {.cards = cards_gather(&params->current, &params->baseline, params->max_age_days,
                                         &params->criteria),
                   .has_baseline = params->baseline.count > 0};
    text_list_add_all(&fleet.unreadable, params->current.unreadable);
    text_list_add_all(&fleet.unreadable, params->baseline.unreadable);

    if (fleet.has_baseline && !fleet.cards.any_newer)
        text_list_add(&fleet.notes, "No card has a result that is newer than its baseline, so "
                                    "nothing was checked against it. Are the two swapped?");

    form_groups(&fleet);
    for (size_t g = 0; g < fleet.group_count; g++) {
        judge_group(&fleet.groups[g], &params->criteria);
        depart_for_missing_backend(&fleet.cards, &fleet.groups[g]);
        group_find_shifts(&fleet.groups[g], &params->criteria, &fleet.shifts);
    }
    for (size_t r = 0; r < params->requirement_count; r++)
        check_requirement(&fleet, &params->current, &params->requirements[r]);
    for (size_t c = 0; c < fleet.cards.count; c++)
        depart_for_lack_of_evidence(&fleet.cards.cards[c], &params->criteria);

    count_cards(&fleet);
    if (params->expected_cards > 0)
        count_expected(&fleet, params->expected_cards);
    note_limits(&fleet);
    return fleet;
}

bool fleet_fails_as_a_whole(const Fleet *fleet)
{
    const FleetTally *tally = &fleet->tally;
    size_t counted = 0;
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        counted += tally->cards[outcome];
    return counted > fleet->cards.count ||
           fleet->unreadable.count + fleet->shifts.count + tally->unknown_requirements > 0;
}

bool fleet_passes(const Fleet *fleet)
{
    return fleet->tally.cards[OUTCOME_PASS] == fleet->cards.count && !fleet_fails_as_a_whole(fleet);
}

bool fleet_card_is_new(const Fleet *fleet, const Card *card)
{
    return fleet->has_baseline && !card_has_baseline(card);
}

const char *fleet_summary(const Fleet *fleet)
{
    const FleetTally *tally = &fleet->tally;
    const char *text = temp_format("%zu pass, %zu fail, %zu missing", tally->cards[OUTCOME_PASS],
                                   tally->cards[OUTCOME_FAIL], tally->cards[OUTCOME_MISSING]);
    if (tally->cards[OUTCOME_NOT_JUDGED] > 0)
        temp_append(&text, ", %zu not judged", tally->cards[OUTCOME_NOT_JUDGED]);
    if (fleet->unreadable.count > 0)
        temp_append(&text, ", %zu unreadable", fleet->unreadable.count);
    if (fleet->shifts.count > 0)
        temp_append(&text, ", %zu finding%s worse fleet-wide", fleet->shifts.count,
                    plural(fleet->shifts.count));
    if (tally->unknown_requirements > 0)
        temp_append(&text, ", %zu unknown --require", tally->unknown_requirements);
    if (tally->other_method > 0)
        temp_append(&text, "; timings not compared on %zu", tally->other_method);
    return text;
}
