#include "backends/nvml.h"

#include <dlfcn.h>
#include <string.h>

#include "core/temp.h"

/* As in nvml.h, which not every toolkit has. Every function returns 0 for success. */
typedef struct NvmlDevice *Handle;

typedef struct {
    int (*init)(void);
    int (*shutdown)(void);
    int (*card_count)(unsigned *count);
    int (*card)(unsigned index, Handle *card);
    int (*uuid)(Handle device, char *text, unsigned bytes);
    int (*name)(Handle device, char *text, unsigned bytes);
    int (*mig_mode)(Handle card, unsigned *current, unsigned *pending);
    int (*max_instances)(Handle card, unsigned *count);
    int (*instance)(Handle card, unsigned index, Handle *instance);
} Nvml;

static bool bind_function(void *library, const char *symbol, void *member)
{
    void *address = dlsym(library, symbol);
    memcpy(member, &address, sizeof address);
    return address != NULL;
}

static bool load(Nvml *nvml)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    return library && bind_function(library, "nvmlInit_v2", &nvml->init) &&
           bind_function(library, "nvmlShutdown", &nvml->shutdown) &&
           bind_function(library, "nvmlDeviceGetCount_v2", &nvml->card_count) &&
           bind_function(library, "nvmlDeviceGetHandleByIndex_v2", &nvml->card) &&
           bind_function(library, "nvmlDeviceGetUUID", &nvml->uuid) &&
           bind_function(library, "nvmlDeviceGetName", &nvml->name) &&
           bind_function(library, "nvmlDeviceGetMigMode", &nvml->mig_mode) &&
           bind_function(library, "nvmlDeviceGetMaxMigDeviceCount", &nvml->max_instances) &&
           bind_function(library, "nvmlDeviceGetMigDeviceHandleByIndex", &nvml->instance);
}

static bool read_name(const Nvml *nvml, Handle device, NvmlName *name)
{
    *name = (NvmlName){0};
    nvml->name(device, name->name, NVML_TEXT_BYTES);
    return nvml->uuid(device, name->uuid, NVML_TEXT_BYTES) == 0;
}

static void read_instances(const Nvml *nvml, Handle handle, NvmlCard *card)
{
    unsigned mode = 0;
    unsigned pending_mode = 0;
    unsigned places = 0;
    card->mig_enabled = nvml->mig_mode(handle, &mode, &pending_mode) == 0 && mode != 0;
    if (!card->mig_enabled || nvml->max_instances(handle, &places) != 0)
        return;

    /* An index that holds no instance may come before one that does. */
    for (unsigned i = 0; i < places; i++) {
        Handle instance = NULL;
        NvmlName name;
        if (nvml->instance(handle, i, &instance) == 0 && read_name(nvml, instance, &name))
            TEMP_APPEND(card->instances, card->instance_count) = name;
    }
}

NvmlCards nvml_cards(void)
{
    NvmlCards found = {0};
    Nvml nvml;
    if (!load(&nvml) || nvml.init() != 0)
        return found;

    unsigned count = 0;
    nvml.card_count(&count);
    for (unsigned i = 0; i < count; i++) {
        Handle handle = NULL;
        NvmlCard card = {0};
        if (nvml.card(i, &handle) == 0 && read_name(&nvml, handle, &card.card)) {
            read_instances(&nvml, handle, &card);
            TEMP_APPEND(found.cards, found.count) = card;
        }
    }
    nvml.shutdown();
    return found;
}
