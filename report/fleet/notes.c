#include "report/fleet/notes.h"

#include <stdlib.h>

#include "core/text.h"

void fleet_add_note(Fleet *fleet, char *text)
{
    APPEND(fleet->notes, fleet->note_count) = text;
}

/* Each name once, in the order in which they came. The names are not copies. */
typedef struct {
    const char **names;
    size_t count;
} ProbeNames;

static void add_name(ProbeNames *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->names[i], name))
            return;
    }
    APPEND(list->names, list->count) = name;
}

/* Adds no note for an empty list. Takes the list over. */
static void note_names(Fleet *fleet, const char *lead, ProbeNames list, const char *ending)
{
    char *text = NULL;
    for (size_t i = 0; i < list.count; i++)
        text_append(&text, "%s%s", i ? ", " : lead, list.names[i]);
    if (text) {
        text_append(&text, "%s", ending);
        fleet_add_note(fleet, text);
    }
    free(list.names);
}

/* Returns whether the card has any, and adds their probes to the list. */
static bool list_other_methods(const Card *card, ProbeNames *probes)
{
    bool any = false;
    for (size_t m = 0; m < card->member_count; m++) {
        for (size_t d = 0; d < card->members[m].departure_count; d++) {
            const Departure *departure = &card->members[m].departures[d];
            if (departure->other_method)
                add_name(probes, departure->subject);
            any = any || departure->other_method;
        }
    }
    return any;
}

static void note_other_methods(Fleet *fleet)
{
    ProbeNames probes = {0};
    for (size_t c = 0; c < fleet->cards.count; c++)
        fleet->tally.other_method += list_other_methods(&fleet->cards.cards[c], &probes);

    note_names(fleet, "The method_version differs in ", probes,
               ": across methods, only counts and gross losses of a rate are judged.");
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

static void list_probes_without_past(const Member *member, ProbeNames *probes)
{
    for (size_t p = 0; member->result && member->baseline && p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        if (probe->status == STATUS_OK && !result_probe(member->baseline, probe->name))
            add_name(probes, probe->name);
    }
}

static void note_probes_without_past(Fleet *fleet)
{
    ProbeNames probes = {0};
    for (size_t g = 0; g < fleet->group_count; g++) {
        for (size_t m = 0; m < fleet->groups[g].member_count; m++)
            list_probes_without_past(fleet->groups[g].members[m], &probes);
    }

    note_names(fleet, "Not compared with the past where the baseline lacks them: ", probes, ".");
}

void fleet_note_limits(Fleet *fleet)
{
    note_other_methods(fleet);
    note_probes_without_past(fleet);
    note_left_out(fleet);
}
