#include "report/fleet/notes.h"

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

void fleet_note_limits(Fleet *fleet)
{
    note_other_methods(fleet);
    note_probes_without_past(fleet);
    note_left_out(fleet);
}
