/* A stand-in for libnvidia-ml.so.1, with the cards of mig_node.h and the faults of fault.h. */
#include <stdio.h>

#include "tests/drivers/fault.h"
#include "tests/drivers/mig_node.h"

/* wgprobe finds these functions by name, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum {
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
    MAX_INSTANCES = 7
};

static NodeDevice devices[NODE_MAX_DEVICES][MAX_INSTANCES + 1];

static int give_handle(int card, int instance, NodeDevice **handle)
{
    *handle = &devices[card][instance];
    **handle = (NodeDevice){card, instance};
    return 0;
}

int nvmlInit_v2(void)
{
    return fault_status(__func__);
}

int nvmlShutdown(void)
{
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = (unsigned)node_card_count();
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, NodeDevice **card)
{
    return give_handle((int)index, 0, card);
}

int nvmlDeviceGetUUID(const NodeDevice *device, char *text, unsigned bytes)
{
    node_uuid_text(*device, text, bytes);
    return 0;
}

int nvmlDeviceGetName(const NodeDevice *device, char *text, unsigned bytes)
{
    snprintf(text, bytes, "Stand-in%s", device->instance ? " MIG 1g.5gb" : "");
    return 0;
}

int nvmlDeviceGetMigMode(const NodeDevice *card, unsigned *current, unsigned *pending)
{
    *current = node_instance_count(card->card) != NODE_WHOLE_CARD;
    *pending = *current;
    return *current ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetMaxMigDeviceCount(const NodeDevice *card, unsigned *count)
{
    (void)card;
    *count = MAX_INSTANCES;
    return 0;
}

/* The instances have the last indices, as after the first ones were destroyed. */
int nvmlDeviceGetMigDeviceHandleByIndex(const NodeDevice *card, unsigned index, NodeDevice **found)
{
    int instance = (int)index + 1 - (MAX_INSTANCES - node_instance_count(card->card));
    return instance >= 1 ? give_handle(card->card, instance, found) : NOT_FOUND;
}
