#include "report/fleet/missing_backend.h"

#include "core/text.h"
#include "report/compare/identity.h"

static const Member *member_on_backend(const Card *card, const Result *like)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (results_share_backend(member_identity(&card->members[m]), like))
            return &card->members[m];
    }
    return NULL;
}

/* Drivers name one model differently. */
static TextList names_of_model(const CardList *cards, const Result *like)
{
    TextList names = {0};
    for (const Card *card = cards->cards; card < cards->cards + cards->count; card++) {
        const Member *member = member_on_backend(card, like);
        if (!member || !text_equal(member_identity(member)->device.name, like->device.name))
            continue;

        for (size_t m = 0; m < card->member_count; m++)
            text_list_add_once(&names, member_identity(&card->members[m])->device.name);
    }
    return names;
}

/* The member that is to carry the departure, or NULL if the card lacks nothing. One that had the
 * backend in the baseline has a departure for that already. */
static Member *member_to_blame(const Card *card, TextList model, const Result *like)
{
    for (size_t m = 0; m < card->member_count; m++) {
        Member *member = &card->members[m];
        if (member->result && text_list_has(model, member->result->device.name))
            return member_on_backend(card, like) ? NULL : member;
    }
    return NULL;
}

void depart_for_missing_backend(const CardList *cards, const Group *group)
{
    const Result *like = group->members[0]->result;
    if (like->device.part_units > 0)
        return;

    TextList model = names_of_model(cards, like);
    Member **lacking = NULL;
    size_t count = 0;
    for (size_t c = 0; c < cards->count; c++) {
        Member *member = member_to_blame(&cards->cards[c], model, like);
        if (member)
            TEMP_APPEND(lacking, count) = member;
    }

    size_t have = group->member_count;
    bool expected = have >= count || have > 1;
    for (size_t i = 0; i < count; i++) {
        /* A part does not vouch for the rest of its card. */
        bool part = lacking[i]->result->device.part_units > 0;
        const char *excuse = json_text(
            json_get(lacking[i]->result->device.json, "unusable_through"), like->device.backend);
        if (excuse && !part)
            member_depart(lacking[i], CONCERN_NOTE, "usual", "backend", NULL,
                          temp_format("no %s result: %s", like->device.backend, excuse));
        else if (expected || part)
            member_depart(
                lacking[i], CONCERN_NOT_JUDGED, "usual", "backend", NULL,
                temp_format("no %s result%s (%zu of %zu cards have one); run it there too",
                            like->device.backend, part ? " of the whole card" : "", have,
                            have + count));
    }
}
