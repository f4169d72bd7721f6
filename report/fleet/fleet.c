#include "report/fleet/fleet.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/compare/identity.h"
#include "report/compare/names.h"
#include "report/fleet/departures.h"
#include "report/fleet/missing_backend.h"
#include "report/fleet/notes.h"
#include "report/fleet/shift.h"

/* A result this much older than the fleet's newest may be all that a dead card left behind. */
static const double STALE_SECONDS = 24 * 60 * 60;

static void join_group(Fleet *fleet, Member *member)
{
    size_t g = 0;
    for (; g < fleet->group_count; g++) {
        const Result *known = fleet->groups[g].members[0]->result;
        if (text_equal(known->device.name, member->result->device.name) &&
            results_share_backend(known, member->result))
            break;
    }

    Group *group =
        g < fleet->group_count ? &fleet->groups[g] : &APPEND(fleet->groups, fleet->group_count);
    APPEND(group->members, group->member_count) = member;
}

static void form_groups(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->cards.count; c++) {
        for (size_t m = 0; m < fleet->cards.cards[c].member_count; m++) {
            Member *member = &fleet->cards.cards[c].members[m];
            bool part = member_identity(member)->device.part_units > 0;
            if (member->result)
                join_group(fleet, member);
            else
                member_depart(member, part && m > 0 ? CONCERN_NOTE : CONCERN_ALARM, "baseline",
                              "result", NULL,
                              text_format("none since %s", member->baseline->started));
        }
    }
}

static void judge_group(Group *group, const FleetParams *params, double newest_time)
{
    group_find_usual(group, params->criteria);
    group_find_shifts(group, params->criteria);

    for (size_t m = 0; m < group->member_count; m++) {
        Member *member = group->members[m];
        depart_by_itself(member, params->criteria);
        depart_from_usual(member, group, params->criteria);
        if (member->baseline)
            depart_from_baseline(member, params->criteria);

        const Run *oldest = member->sources.runs;
        if (oldest && oldest->time < newest_time - STALE_SECONDS)
            member_depart(member, CONCERN_NOTE, NULL, "result", NULL,
                          text_format("over a day older than the fleet's newest: %s",
                                      oldest->result->started));
    }
    depart_from_peers(group, params->criteria);
}

/* What is required of a card is not required of its parts, which come after it. */
static void require_of_card(const Card *card, const Requirement *requirement)
{
    bool whole = false;
    for (size_t m = 0; m < card->member_count; m++) {
        Member *member = &card->members[m];
        bool part = member_identity(member)->device.part_units > 0;
        if (member->result && !(part && whole))
            depart_from_requirement(member, requirement);
        whole = whole || !part;
    }
}

static void check_requirement(Fleet *fleet, const ResultBatch *current,
                              const Requirement *requirement)
{
    char *complaint = name_complaint(requirement->name, false,
                                     (const Result *const *)current->results, current->count);
    if (complaint) {
        fleet_add_note(fleet, text_format("--require: %s.", complaint));
        fleet->tally.unknown_requirements++;
    }
    for (size_t c = 0; !complaint && c < fleet->cards.count; c++)
        require_of_card(&fleet->cards.cards[c], requirement);
    free(complaint);
}

static size_t count_shifts(const Group *group)
{
    size_t count = 0;
    for (size_t p = 0; p < group->probe_count; p++) {
        for (size_t f = 0; f < group->probes[p].finding_count; f++)
            count += group->probes[p].findings[f].shift.judgement.concern == CONCERN_ALARM;
    }
    return count;
}

static void count_cards(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->cards.count; c++) {
        CardOutcome outcome = card_outcome(&fleet->cards.cards[c]);
        fleet->tally.pass += outcome == OUTCOME_PASS;
        fleet->tally.fail += outcome == OUTCOME_FAIL;
        fleet->tally.missing += outcome == OUTCOME_MISSING;
        fleet->tally.new_cards += fleet_card_is_new(fleet, &fleet->cards.cards[c]);
    }
}

/* A host whose GPU has died runs on its CPU, and that result must not fill the card's place. */
static void count_expected(Fleet *fleet, size_t expected)
{
    size_t cpus = 0;
    for (size_t c = 0; c < fleet->cards.count; c++)
        cpus += text_equal(member_identity(fleet->cards.cards[c].members)->device.type, "cpu");

    size_t known = fleet->cards.count;
    if (cpus > 0 && cpus == known) {
        fleet_add_note(fleet,
                       text_copy("No result is from a GPU, so CPU devices are counted as cards."));
    } else if (cpus > 0) {
        fleet_add_note(
            fleet, text_format("CPU devices, not counted towards the cards expected: %zu.", cpus));
        known -= cpus;
    }

    if (known != expected)
        fleet_add_note(fleet,
                       text_format("Cards expected: %zu; found%s: %zu.", expected,
                                   fleet->has_baseline ? " here or in the baseline" : "", known));
    fleet->tally.missing += known < expected ? expected - known : 0;
}

static void add_unreadable(Fleet *fleet, const ResultBatch *batch)
{
    for (size_t i = 0; i < batch->unreadable_count; i++)
        APPEND(fleet->unreadable, fleet->tally.unreadable) = batch->unreadable[i];
}

Fleet fleet_judge(const FleetParams *params)
{
    Fleet fleet = {.cards = cards_gather(params->current, params->baseline),
                   .has_baseline = params->baseline->count > 0};
    add_unreadable(&fleet, params->current);
    add_unreadable(&fleet, params->baseline);

    double newest_time = 0;
    for (size_t i = 0; i < params->current->count; i++)
        newest_time = fmax(newest_time, result_time(params->current->results[i]));

    if (fleet.has_baseline && !fleet.cards.any_newer)
        fleet_add_note(&fleet, text_copy("No card has a result that is newer than its baseline, so "
                                         "nothing was checked against it. Are the two swapped?"));

    form_groups(&fleet);
    for (size_t r = 0; r < params->requirement_count; r++)
        check_requirement(&fleet, params->current, &params->requirements[r]);
    for (size_t g = 0; g < fleet.group_count; g++) {
        judge_group(&fleet.groups[g], params, newest_time);
        depart_for_missing_backend(&fleet.cards, &fleet.groups[g]);
        fleet.tally.shifts += count_shifts(&fleet.groups[g]);
    }

    count_cards(&fleet);
    if (params->expected_cards > 0)
        count_expected(&fleet, params->expected_cards);
    fleet_note_limits(&fleet);
    return fleet;
}

void fleet_free(Fleet *fleet)
{
    for (size_t g = 0; g < fleet->group_count; g++)
        group_free(&fleet->groups[g]);
    for (size_t i = 0; i < fleet->note_count; i++)
        free(fleet->notes[i]);
    card_list_free(&fleet->cards);
    free(fleet->groups);
    free(fleet->notes);
    free(fleet->unreadable);
    *fleet = (Fleet){0};
}

bool fleet_passes(const Fleet *fleet)
{
    const FleetTally *tally = &fleet->tally;
    return tally->fail + tally->missing + tally->unreadable + tally->shifts +
               tally->unknown_requirements ==
           0;
}

bool fleet_card_is_new(const Fleet *fleet, const Card *card)
{
    return fleet->has_baseline && !card_has_baseline(card);
}

char *fleet_summary(const Fleet *fleet)
{
    const FleetTally *tally = &fleet->tally;
    char *text =
        text_format("%zu pass, %zu fail, %zu missing", tally->pass, tally->fail, tally->missing);
    if (tally->unreadable > 0)
        text_append(&text, ", %zu unreadable", tally->unreadable);
    if (tally->shifts > 0)
        text_append(&text, ", %zu finding%s worse fleet-wide", tally->shifts,
                    plural(tally->shifts));
    if (tally->unknown_requirements > 0)
        text_append(&text, ", %zu unknown --require", tally->unknown_requirements);
    if (tally->other_method > 0)
        text_append(&text, "; timings not compared on %zu", tally->other_method);
    return text;
}
