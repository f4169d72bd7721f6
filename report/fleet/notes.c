#include "report/fleet/notes.h"

#include <stdlib.h>

#include "core/text.h"
#include "report/fleet/wording.h"

void fleet_add_note(Fleet *fleet, char *text)
{
    APPEND(fleet->notes, fleet->note_count) = text;
}

/* Returns whether the card has any, and adds their probes to the list. */
static bool list_other_methods(const Card *card, const char ***probes, size_t *count)
{
    bool any = false;
    for (size_t m = 0; m < card->member_count; m++) {
        for (size_t d = 0; d < card->members[m].departure_count; d++) {
            const Departure *departure = &card->members[m].departures[d];
            bool listed = !departure->other_method;
            for (size_t p = 0; !listed && p < *count; p++)
                listed = text_equal((*probes)[p], departure->subject);
            if (!listed)
                APPEND(*probes, *count) = departure->subject;
            any = any || departure->other_method;
        }
    }
    return any;
}

static void note_other_methods(Fleet *fleet)
{
    const char **probes = NULL;
    size_t count = 0;
    for (size_t c = 0; c < fleet->cards.count; c++)
        fleet->tally.other_method += list_other_methods(&fleet->cards.cards[c], &probes, &count);

    char *text = NULL;
    for (size_t p = 0; p < count; p++)
        text_append(&text, "%s%s", p ? ", " : "The method_version differs in ", probes[p]);
    if (text) {
        text_append(&text, ": counts were compared across methods, and timings were not.");
        fleet_add_note(fleet, text);
    }
    free(probes);
}

static void note_left_out(Fleet *fleet)
{
    const CardList *cards = &fleet->cards;
    if (cards->superseded > 0)
        fleet_add_note(fleet,
                       text_format("Results left out because their card has a newer one: %zu.",
                                   cards->superseded));
    if (cards->relabelled > 0)
        fleet_add_note(
            fleet, text_format("Of the older results, %zu had the same UUID under another host "
                               "label. If no card moved, UUIDs repeat: check with --expect-cards.",
                               cards->relabelled));
    if (cards->sweeps > 0)
        fleet_add_note(
            fleet, text_format("Sweeps of a kernel, which are not judged: %zu.", cards->sweeps));
}

static void note_lone_cards(Fleet *fleet)
{
    for (size_t g = 0; g < fleet->group_count; g++) {
        const Group *group = &fleet->groups[g];
        if (group->member_count > 1 || group->members[0]->baseline)
            continue;

        char *name = group_name(group);
        fleet_add_note(fleet,
                       text_format("%s has one card and no baseline to compare it with.", name));
        free(name);
    }
}

static void list_probes_without_past(const Member *member, const char ***probes, size_t *count)
{
    for (size_t p = 0; member->result && member->baseline && p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        bool listed = probe->status != STATUS_OK || result_probe(member->baseline, probe->name);
        for (size_t i = 0; !listed && i < *count; i++)
            listed = text_equal((*probes)[i], probe->name);
        if (!listed)
            APPEND(*probes, *count) = probe->name;
    }
}

static void note_probes_without_past(Fleet *fleet)
{
    const char **probes = NULL;
    size_t count = 0;
    for (size_t g = 0; g < fleet->group_count; g++) {
        for (size_t m = 0; m < fleet->groups[g].member_count; m++)
            list_probes_without_past(fleet->groups[g].members[m], &probes, &count);
    }

    char *text = NULL;
    for (size_t p = 0; p < count; p++)
        text_append(
            &text, "%s%s",
            p ? ", " : "Not compared with the past where the baseline lacks them: ", probes[p]);
    if (text) {
        text_append(&text, ".");
        fleet_add_note(fleet, text);
    }
    free(probes);
}

void fleet_note_limits(Fleet *fleet)
{
    note_other_methods(fleet);
    note_probes_without_past(fleet);
    note_left_out(fleet);
    note_lone_cards(fleet);
}
