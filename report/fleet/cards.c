#include "report/fleet/cards.h"

#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "report/compare/identity.h"

const char *const OUTCOME_NAMES[] = {"pass", "fail", "missing"};
const CardOutcome WORST_FIRST[] = {OUTCOME_FAIL, OUTCOME_MISSING, OUTCOME_PASS};

typedef struct {
    Member *members;
    size_t count;
} MemberList;

/* Of several members with one UUID, the one on the result's own host. NULL if there is none. */
static Member *find(const MemberList *list, const Result *result)
{
    Member *found = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const Result *known = member_identity(&list->members[i]);
        if (results_share_backend(known, result) && results_share_card(known, result) &&
            (!found || text_equal(known->label, result->label)))
            found = &list->members[i];
    }
    return found;
}

/* No card is in two hosts at one time, whatever its UUID says. */
static bool was_elsewhere(const History *history, const Result *result)
{
    for (size_t i = 0; i < history->count; i++) {
        if (!text_equal(history->runs[i].result->label, result->label) &&
            history->runs[i].time == result_time(result))
            return true;
    }
    return false;
}

static void add_result(MemberList *list, const Result *result, bool of_baseline)
{
    Member *member = find(list, result);
    if (!member || was_elsewhere(of_baseline ? &member->earlier : &member->current, result))
        member = &APPEND(list->members, list->count);
    history_add(of_baseline ? &member->earlier : &member->current, result);
}

static bool has_card(const MemberList *list, const Result *result)
{
    for (size_t i = 0; i < list->count; i++) {
        if (results_share_card(member_identity(&list->members[i]), result))
            return true;
    }
    return false;
}

static size_t count_user_launches(const ResultBatch *batch)
{
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++)
        count += result_is_user_launch(batch->results[i]);
    return count;
}

static MemberList gather_members(const ResultBatch *current, const ResultBatch *baseline,
                                 bool with_user_launches)
{
    MemberList list = {0};
    for (size_t i = 0; i < current->count; i++) {
        if (with_user_launches || !result_is_user_launch(current->results[i]))
            add_result(&list, current->results[i], false);
    }
    for (size_t i = 0; i < baseline->count; i++) {
        if (with_user_launches || !result_is_user_launch(baseline->results[i]))
            add_result(&list, baseline->results[i], true);
    }

    /* A card with only a user's launches is present, but has not been checked. */
    for (size_t i = 0; !with_user_launches && i < current->count; i++) {
        if (result_is_user_launch(current->results[i]) && !has_card(&list, current->results[i]))
            add_result(&list, current->results[i], false);
    }
    return list;
}

static void count_runs(CardList *cards, const Member *member)
{
    if (!member->result)
        return;

    cards->any_newer = cards->any_newer || member->baseline;
    cards->superseded += member->current.count - max_u64(member->sources.count, 1);
    for (size_t i = 0; i < member->current.count; i++)
        cards->relabelled +=
            !text_equal(member->current.runs[i].result->label, member->result->label);
}

/* What tells the hosts of results apart. */
static const char *host_of(const Result *result)
{
    return *result->label ? result->label : result->run_id;
}

static int by_place(const void *left, const void *right)
{
    const Result *a = member_identity(left);
    const Result *b = member_identity(right);
    const char *const keys[][2] = {
        {host_of(a), host_of(b)},       {a->device.uuid, b->device.uuid},
        {a->device.pci, b->device.pci}, {a->device.backend, b->device.backend},
        {a->device.id, b->device.id},
    };

    int sign = 0;
    for (size_t i = 0; sign == 0 && i < COUNT_OF(keys); i++)
        sign = strverscmp(keys[i][0] ? keys[i][0] : "", keys[i][1] ? keys[i][1] : "");
    if (sign == 0 && a->device.part_units != b->device.part_units)
        return a->device.part_units < b->device.part_units ? -1 : 1;
    return sign ? sign : strcmp(a->path, b->path);
}

static bool belongs_to(const Card *card, const Result *result)
{
    for (size_t m = 0; m < card->member_count; m++) {
        const Result *known = member_identity(&card->members[m]);
        if (results_share_backend(known, result) || !results_share_card(known, result))
            return false;
    }
    return true;
}

static void add_to_card(CardList *list, Member member)
{
    size_t c = 0;
    while (c < list->count && !belongs_to(&list->cards[c], member_identity(&member)))
        c++;

    Card *card = c < list->count ? &list->cards[c] : &APPEND(list->cards, list->count);
    APPEND(card->members, card->member_count) = member;
}

CardList cards_gather(const ResultBatch *current, const ResultBatch *baseline)
{
    size_t sweeps = count_user_launches(current);
    Pairing pairing = {.own_baseline = true, .with_user_launches = sweeps == current->count};
    MemberList list = gather_members(current, baseline, pairing.with_user_launches);
    for (size_t i = 0; i < list.count; i++)
        pairing.own_baseline = pairing.own_baseline && !member_has_newer(&list.members[i]);

    CardList cards = {.sweeps = pairing.with_user_launches ? 0 : sweeps};
    for (size_t i = 0; i < list.count; i++) {
        member_pair(&list.members[i], pairing);
        count_runs(&cards, &list.members[i]);
    }

    if (list.count > 1)
        qsort(list.members, list.count, sizeof *list.members, by_place);
    for (size_t i = 0; i < list.count; i++)
        add_to_card(&cards, list.members[i]);
    free(list.members);
    return cards;
}

void card_list_free(CardList *list)
{
    for (size_t c = 0; c < list->count; c++) {
        for (size_t m = 0; m < list->cards[c].member_count; m++)
            member_free(&list->cards[c].members[m]);
        free(list->cards[c].members);
    }
    free(list->cards);
    *list = (CardList){0};
}

CardOutcome card_outcome(const Card *card)
{
    bool present = false;
    bool alarm = false;
    for (size_t m = 0; m < card->member_count; m++) {
        present = present || card->members[m].result;
        alarm = alarm || member_fails(&card->members[m]);
    }
    return !present ? OUTCOME_MISSING : alarm ? OUTCOME_FAIL : OUTCOME_PASS;
}

bool card_has_baseline(const Card *card)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (card->members[m].baseline)
            return true;
    }
    return false;
}
