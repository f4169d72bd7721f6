#include "tests/drivers/mig_node.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/drivers/fault.h"

int node_card_count(void)
{
    const char *cards = getenv("FAULT_MIG");
    return cards ? (int)strlen(cards) : (int)fault_number("FAULT_CARDS", 1);
}

int node_instance_count(int card)
{
    const char *cards = getenv("FAULT_MIG");
    return cards && cards[card] != '-' ? cards[card] - '0' : NODE_WHOLE_CARD;
}

int node_uuid_byte(NodeDevice device)
{
    return 16 * device.instance + device.card + 1;
}

void node_uuid_text(NodeDevice device, char *text, unsigned bytes)
{
    char digits[] = "........-....-....-....-............";
    char pair[3];
    snprintf(pair, sizeof pair, "%02hhx", (unsigned char)node_uuid_byte(device));
    for (size_t i = 0, written = 0; digits[i]; i++) {
        if (digits[i] == '.')
            digits[i] = pair[written++ % 2];
    }
    snprintf(text, bytes, "%s-%s", device.instance ? "MIG" : "GPU", digits);
}

/* A mask holds either UUIDs, of at least 8 digits, or the numbers of cards. */
static bool is_allowed(NodeDevice device)
{
    const char *mask = getenv("CUDA_VISIBLE_DEVICES");
    if (!mask)
        return true;
    if (!strchr(mask, '-'))
        return strchr(mask, '0' + device.card) != NULL;

    char uuid[64];
    node_uuid_text(device, uuid, sizeof uuid);
    uuid[strlen("MIG-") + 8] = '\0';
    return strstr(mask, uuid) != NULL;
}

int node_visible_devices(NodeDevice visible[NODE_MAX_DEVICES])
{
    int count = 0;
    for (int card = 0; card < node_card_count(); card++) {
        for (int instance = 1; instance <= node_instance_count(card); instance++) {
            if (is_allowed((NodeDevice){card, instance})) {
                visible[0] = (NodeDevice){card, instance};
                return 1;
            }
        }
        if (node_instance_count(card) == NODE_WHOLE_CARD && is_allowed((NodeDevice){card, 0}))
            visible[count++] = (NodeDevice){card, 0};
    }
    return count;
}
