#include "report/fleet/boards.h"

#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"
#include "report/compare/identity.h"

bool device_is_partition(const DeviceRecord *device)
{
    return device->is_mig_instance || strstr(device->name, " MIG ");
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
