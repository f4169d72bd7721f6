#include "report/fleet/matching.h"

#include <stdlib.h>
#include <string.h>

#include "core/sort.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/compare/identity.h"

/* How far back a card looks for its other backends. No real host has more devices, and a whole
 * fleet under one label must not take quadratic time. */
enum {
    MAX_NEIGHBOURS = 256
};

typedef struct {
    Run run;
    bool of_baseline;
    bool by_host; /* its UUID does not tell it from the cards of other hosts */
} Entry;

typedef const char *(*KeyOf)(const Result *result);

static const char *uuid_of(const Result *result)
{
    return result->device.uuid;
}

/* Compares pairs of texts until one differs, and then the sizes of the parts. */
static int order_by(const char *const (*keys)[2], size_t count, const Result *a, const Result *b)
{
    for (size_t i = 0; i < count; i++) {
        int sign = strverscmp(keys[i][0] ? keys[i][0] : "", keys[i][1] ? keys[i][1] : "");
        if (sign != 0)
            return sign;
    }
    return ORDER(a->device.part_units, b->device.part_units);
}

/* The address, or else the id, of a device that its UUID does not identify. */
static const char *slot_of(const Entry *entry)
{
    const DeviceRecord *device = &entry->run.result->device;
    return !entry->by_host ? NULL : device->pci || device->uuid ? device->pci : device->id;
}

/* Zero for two results of one card through one backend. */
static int by_device(const Entry *left, const Entry *right)
{
    const Result *a = left->run.result;
    const Result *b = right->run.result;
    const char *const keys[][2] = {
        {a->device.uuid, b->device.uuid},
        {left->by_host ? result_host_key(a) : NULL, right->by_host ? result_host_key(b) : NULL},
        {slot_of(left), slot_of(right)},
        {a->device.backend, b->device.backend},
        {a->device.platform, b->device.platform},
    };
    return order_by(keys, COUNT_OF(keys), a, b);
}

static int by_device_then_age(const void *left, const void *right)
{
    int sign = by_device(left, right);
    return sign ? sign : run_order(&((const Entry *)left)->run, &((const Entry *)right)->run);
}

static int by_place(const void *left, const void *right)
{
    const Result *a = member_identity(left);
    const Result *b = member_identity(right);
    const char *const keys[][2] = {
        {result_host_key(a), result_host_key(b)},
        {a->device.uuid, b->device.uuid},
        {a->device.pci, b->device.pci},
        {a->device.backend, b->device.backend},
        {a->device.id, b->device.id},
        {a->device.platform, b->device.platform},
    };
    return order_by(keys, COUNT_OF(keys), a, b);
}

static int cards_by_place(const void *left, const void *right)
{
    return by_place(((const Card *)left)->members, ((const Card *)right)->members);
}

/* Of the sorted entries, how many from the first on are of one device. */
static size_t count_alike(const Entry *entries, size_t count)
{
    size_t alike = 1;
    while (alike < count && by_device(entries, &entries[alike]) == 0)
        alike++;
    return alike;
}

/* No card is in two hosts at one time, whatever its UUID says. */
static void split_by_host_if_repeated(Entry *entries, size_t count)
{
    bool repeated = false;
    for (size_t i = 1; i < count; i++)
        repeated = repeated ||
                   (entries[i - 1].run.time == entries[i].run.time &&
                    !text_equal(entries[i - 1].run.result->label, entries[i].run.result->label));

    for (size_t i = 0; repeated && i < count; i++)
        entries[i].by_host = true;
}

static Card card_of(const Entry *entries, size_t count, bool with_user_launches)
{
    bool checked = false;
    for (size_t i = 0; i < count; i++)
        checked = checked || !result_is_user_launch(entries[i].run.result);

    Card card = {temp_array(1, sizeof(Member)), 1};
    for (size_t i = 0; i < count; i++) {
        History *history = entries[i].of_baseline ? &card.members->earlier : &card.members->current;
        if (with_user_launches || !checked || !result_is_user_launch(entries[i].run.result))
            history_add(history, entries[i].run);
    }
    return card;
}

/* Two results through one backend that sorting has kept apart are of two cards, unless one of them
 * lacks the UUID or the address. */
static bool are_one_card(const Card *first, const Card *second)
{
    for (size_t m = 0; m < first->member_count; m++) {
        for (size_t n = 0; n < second->member_count; n++) {
            const Result *a = member_identity(&first->members[m]);
            const Result *b = member_identity(&second->members[n]);
            bool identified = a->device.uuid && a->device.pci && b->device.uuid && b->device.pci;
            if ((identified && results_share_backend(a, b)) || !results_share_card(a, b))
                return false;
        }
    }
    return true;
}

static void add_member(Card *card, Member member)
{
    for (Member *known = card->members; known < card->members + card->member_count; known++) {
        if (!results_share_backend(member_identity(known), member_identity(&member)))
            continue;

        for (size_t i = 0; i < member.current.count; i++)
            history_add(&known->current, member.current.runs[i]);
        for (size_t i = 0; i < member.earlier.count; i++)
            history_add(&known->earlier, member.earlier.runs[i]);
        return;
    }
    TEMP_APPEND(card->members, card->member_count) = member;
}

/* A card with only a user's launches has one member, which gives way. */
static void absorb(Card *card, Card other, bool with_user_launches)
{
    if (!with_user_launches && result_is_user_launch(member_identity(card->members))) {
        Card unchecked = *card;
        *card = other;
        other = unchecked;
    }

    for (size_t m = 0; m < other.member_count; m++) {
        if (with_user_launches || !result_is_user_launch(member_identity(&other.members[m])))
            add_member(card, other.members[m]);
    }
    qsort(card->members, card->member_count, sizeof *card->members, by_place);
}

/* Joins each card to the nearest one before it that is the same. Those with one key must stand
 * together in the list. */
static void join_neighbours(CardList *list, KeyOf key_of, bool with_user_launches)
{
    size_t kept = 0;
    for (size_t c = 0; c < list->count; c++) {
        Card card = list->cards[c];
        const char *key = key_of(member_identity(card.members));

        Card *same = NULL;
        for (size_t back = 1; key && !same && back <= kept && back <= MAX_NEIGHBOURS; back++) {
            Card *neighbour = &list->cards[kept - back];
            if (!text_equal(key_of(member_identity(neighbour->members)), key))
                break;
            same = are_one_card(neighbour, &card) ? neighbour : NULL;
        }

        if (same)
            absorb(same, card, with_user_launches);
        else
            list->cards[kept++] = card;
    }
    list->count = kept;
}

CardList cards_match(const History *current, const History *baseline, bool with_user_launches)
{
    size_t count = current->count + baseline->count;
    Entry *entries = temp_array(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        bool of_baseline = i >= current->count;
        Run run = of_baseline ? baseline->runs[i - current->count] : current->runs[i];
        const DeviceRecord *device = &run.result->device;
        entries[i] = (Entry){run, of_baseline, !device->uuid || !uuid_is_unique(device)};
    }

    qsort(entries, count, sizeof *entries, by_device_then_age);
    for (size_t i = 0, alike = 0; i < count; i += alike) {
        alike = count_alike(entries + i, count - i);
        split_by_host_if_repeated(entries + i, alike);
    }
    qsort(entries, count, sizeof *entries, by_device_then_age);

    CardList list = {0};
    for (size_t i = 0, alike = 0; i < count; i += alike) {
        alike = count_alike(entries + i, count - i);
        TEMP_APPEND(list.cards, list.count) = card_of(entries + i, alike, with_user_launches);
    }

    join_neighbours(&list, uuid_of, with_user_launches);
    sort_array(list.cards, list.count, sizeof *list.cards, cards_by_place);
    join_neighbours(&list, result_host_key, with_user_launches);
    return list;
}
