#include "backends/mig.h"

#include <stdlib.h>
#include <string.h>

#include "backends/nvml.h"
#include "core/temp.h"
#include "core/text.h"

static const char MASK[] = "CUDA_VISIBLE_DEVICES";

/* The "GPU-" or "MIG-" before a UUID's digits. */
enum {
    PREFIX_LENGTH = 4
};

bool mig_isolate(const char *name)
{
    bool is_uuid =
        strncmp(name, "MIG-", PREFIX_LENGTH) == 0 || strncmp(name, "GPU-", PREFIX_LENGTH) == 0;
    return is_uuid && setenv(MASK, name, 1) == 0;
}

/* As in "NVIDIA A100-SXM4-40GB MIG 1g.5gb". */
static bool is_instance(const DeviceInfo *info)
{
    return strstr(info->name, " MIG ") != NULL;
}

bool mig_is_listed(const DeviceList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (is_instance(&list->devices[i]))
            return true;
    }
    return false;
}

static bool has_uuid(const DeviceInfo *info, const NvmlName *name)
{
    return text_equal(info->uuid, name->uuid + PREFIX_LENGTH);
}

/* A driver may give an instance its own UUID or its card's. */
static bool is_on_card(const DeviceInfo *info, const NvmlCard *card)
{
    bool found = card->mig_enabled && has_uuid(info, &card->card);
    for (size_t i = 0; i < card->instance_count; i++)
        found = found || has_uuid(info, &card->instances[i]);
    return found;
}

static void describe_instance(DeviceInfo *info, NvmlCards known)
{
    info->mig.is_instance = is_instance(info);
    for (size_t c = 0; c < known.count; c++) {
        const NvmlCard *card = &known.cards[c];
        if (is_on_card(info, card)) {
            info->mig = (MigInstance){
                .is_instance = true,
                .card_uuid = temp_copy(card->card.uuid + PREFIX_LENGTH),
                .card_name = temp_copy(card->card.name),
                .card_instances = card->instance_count,
            };
            return;
        }
    }
}

/* The mask may give only the start of a UUID. */
static bool mask_names(const char *mask, const char *uuid)
{
    bool named = false;
    for (char *rest = temp_copy(mask); rest && !named;) {
        const char *entry = text_trim(strsep(&rest, ","));
        named = strlen(entry) > PREFIX_LENGTH && strncasecmp(entry, uuid, strlen(entry)) == 0;
    }
    return named;
}

/* Adds a device that the list lacks to list->hidden, or to those that are left out. */
static void account_for(DeviceList *list, const NvmlName *device, TextList *left_out)
{
    for (size_t i = 0; i < list->count; i++) {
        if (has_uuid(&list->devices[i], device))
            return;
    }

    /* A mask that names instances was meant to leave out the others. One of numbers cannot tell a
     * card's instances apart. */
    const char *mask = getenv(MASK);
    if (!mask || mask_names(mask, device->uuid))
        text_list_add(&list->hidden, device->uuid);
    else if (!strstr(mask, "MIG-"))
        text_list_add(left_out, device->uuid);
}

static void find_missing(DeviceList *list, NvmlCards known)
{
    TextList left_out = {0};
    for (size_t c = 0; c < known.count; c++) {
        const NvmlCard *card = &known.cards[c];
        if (!card->mig_enabled)
            account_for(list, &card->card, &left_out);
        else if (card->instance_count == 0)
            temp_append(&list->left_out, "%s is in MIG mode and has no instance to run on. ",
                        card->card.uuid);

        for (size_t i = 0; i < card->instance_count; i++)
            account_for(list, &card->instances[i], &left_out);
    }

    if (left_out.count > 0)
        temp_append(&list->left_out,
                    "MIG is on, and these are left out: %s. To probe them, name them in %s.",
                    text_list_joined(left_out), MASK);
}

void mig_complete(DeviceList *list)
{
    NvmlCards known = nvml_cards();
    for (size_t i = 0; i < list->count; i++)
        describe_instance(&list->devices[i], known);

    bool any_split = false;
    for (size_t i = 0; i < known.count; i++)
        any_split = any_split || known.cards[i].mig_enabled;

    if (any_split)
        find_missing(list, known);
    else if (mig_is_listed(list))
        temp_append(&list->left_out,
                    "MIG is on, and libnvidia-ml.so.1 did not tell which other instances there "
                    "are. To probe one that `nvidia-smi -L` shows, name it alone in %s.",
                    MASK);
}
