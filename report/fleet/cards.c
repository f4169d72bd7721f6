#include "report/fleet/cards.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/compare/identity.h"
#include "report/fleet/pairing.h"

const char *const OUTCOME_NAMES[] = {"pass", "fail", "missing", "not judged"};
const CardOutcome WORST_FIRST[] = {OUTCOME_FAIL, OUTCOME_MISSING, OUTCOME_NOT_JUDGED, OUTCOME_PASS};

static const double SECONDS_PER_DAY = 24 * 60 * 60;

/* The clocks of two healthy hosts differ by less than this. */
static const double CLOCK_SKEW_SECONDS = 10 * 60;

/* The latest date that a result can truly have. If all are later than this machine's clock, it is
 * that clock which is wrong. */
static double latest_credible_time(const ResultBatch *current)
{
    double now = (double)time(NULL) + CLOCK_SKEW_SECONDS;
    for (size_t i = 0; i < current->count; i++) {
        double started = result_time(current->results[i]);
        if (started > 0 && started <= now)
            return now;
    }
    return (double)INFINITY;
}

static Run run_of(const Result *result, double latest_credible)
{
    double started = result_time(result);
    return (Run){result, started > 0 && started <= latest_credible ? started : 0};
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

static bool any_has_newer(const CardList *cards)
{
    for (const Card *card = cards->cards; card < cards->cards + cards->count; card++) {
        for (size_t m = 0; m < card->member_count; m++) {
            if (member_has_newer(&card->members[m]))
                return true;
        }
    }
    return false;
}

CardList cards_gather(const ResultBatch *current, const ResultBatch *baseline, double max_age_days,
                      const Criteria *criteria)
{
    size_t sweeps = 0;
    for (size_t i = 0; i < current->count; i++)
        sweeps += result_is_user_launch(current->results[i]);
    Pairing pairing = {.with_user_launches = sweeps == current->count, .criteria = criteria};

    double latest_credible = latest_credible_time(current);
    Run newest = {0};
    History now = {0};
    History before = {0};
    for (size_t i = 0; i < current->count; i++) {
        Run run = run_of(current->results[i], latest_credible);
        TEMP_APPEND(now.runs, now.count) = run;
        if ((pairing.with_user_launches || !result_is_user_launch(run.result)) && run.time > 0 &&
            (!newest.result || run_order(&run, &newest) > 0))
            newest = run;
    }
    pairing.stale_before = newest.time - max_age_days * SECONDS_PER_DAY;
    for (size_t i = 0; i < baseline->count; i++) {
        if (pairing.with_user_launches || !result_is_user_launch(baseline->results[i]))
            TEMP_APPEND(before.runs, before.count) = run_of(baseline->results[i], latest_credible);
    }

    CardList cards = cards_match(&now, &before, pairing.with_user_launches);

    cards.newest = newest.result;
    cards.sweeps = pairing.with_user_launches ? 0 : sweeps;
    pairing.own_baseline = !any_has_newer(&cards);
    for (Card *card = cards.cards; card < cards.cards + cards.count; card++) {
        for (size_t m = 0; m < card->member_count; m++) {
            pairing.optional = card_has_whole_of(card, &card->members[m]);
            member_pair(&card->members[m], pairing);
            count_runs(&cards, &card->members[m]);
        }
    }
    return cards;
}

static CardOutcome outcome_of(Concern gravest)
{
    return gravest == CONCERN_ALARM        ? OUTCOME_FAIL
           : gravest == CONCERN_NOT_JUDGED ? OUTCOME_NOT_JUDGED
                                           : OUTCOME_PASS;
}

CardOutcome member_outcome(const Member *member)
{
    return outcome_of(member->gravest);
}

CardOutcome card_outcome(const Card *card)
{
    bool present = false;
    Concern gravest = CONCERN_NONE;
    for (const Member *member = card->members; member < card->members + card->member_count;
         member++) {
        present = present || member->result;
        gravest = member->gravest > gravest ? member->gravest : gravest;
    }
    return present ? outcome_of(gravest) : OUTCOME_MISSING;
}

const Departure *card_departures(const Card *card)
{
    Departure *all = NULL;
    size_t count = 0;
    for (size_t m = 0; m < card->member_count; m++) {
        for (size_t d = 0; d < card->members[m].departure_count; d++)
            TEMP_APPEND(all, count) = card->members[m].departures[d];
    }
    TEMP_APPEND(all, count) = (Departure){0};
    return all;
}

bool card_has_baseline(const Card *card)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (card->members[m].baseline)
            return true;
    }
    return false;
}

bool card_has_whole_of(const Card *card, const Member *member)
{
    for (size_t m = 0; member_identity(member)->device.part_units > 0 && m < card->member_count;
         m++) {
        if (member_identity(&card->members[m])->device.part_units == 0)
            return true;
    }
    return false;
}

bool device_is_partition(const DeviceRecord *device)
{
    return device->is_mig_instance || strstr(device->name, " MIG ");
}

bool results_share_board(const Result *one, const Result *other)
{
    const DeviceRecord *a = &one->device;
    const DeviceRecord *b = &other->device;
    if (one == other || !device_is_partition(a) || !device_is_partition(b))
        return one == other;
    if (a->mig_card_uuid && b->mig_card_uuid)
        return text_equal(a->mig_card_uuid, b->mig_card_uuid);
    return text_equal(result_host_key(one), result_host_key(other)) &&
           (!a->pci || !b->pci || text_equal(a->pci, b->pci));
}

typedef struct {
    const Result *result;
    const char *key; /* NULL equals no other */
} Board;

static int by_key(const void *left, const void *right)
{
    const Board *a = left;
    const Board *b = right;
    int sign = strcmp(a->key ? a->key : "", b->key ? b->key : "");
    return sign ? sign : strcmp(result_host_key(a->result), result_host_key(b->result));
}

/* Keeps one of the boards that have the same key, and returns how many are left. */
static size_t drop_repeats(Board *boards, size_t count, const char *(*key_of)(const Result *))
{
    for (size_t i = 0; i < count; i++)
        boards[i].key = key_of(boards[i].result);
    qsort(boards, count, sizeof *boards, by_key);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || !boards[i].key || !text_equal(boards[i].key, boards[kept - 1].key))
            boards[kept++] = boards[i];
    }
    return kept;
}

static const char *board_uuid_of(const Result *result)
{
    return result->device.mig_card_uuid;
}

/* The partitions of a host that give no address may all be of one board. */
static const char *address_of(const Result *result)
{
    const DeviceRecord *device = &result->device;
    if (!device->pci && (!device_is_partition(device) || device->mig_card_uuid))
        return NULL;
    return temp_format("%s %s", result_host_key(result), device->pci ? device->pci : "");
}

size_t cards_count_boards(const CardList *list)
{
    Board *boards = temp_array(list->count, sizeof *boards);
    size_t count = 0;
    for (size_t c = 0; c < list->count; c++) {
        const Result *result = member_identity(list->cards[c].members);
        if (!text_equal(result->device.type, "cpu"))
            boards[count++].result = result;
    }
    return drop_repeats(boards, drop_repeats(boards, count, board_uuid_of), address_of);
}
