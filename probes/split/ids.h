/* One launch's ids, item by item. */
#pragma once

#include <stdio.h>

#include "backends/backend.h"
#include "core/probe_result.h"
#include "harness/options.h"
#include "harness/workers/worker.h"

/* The ids take 24 bytes an item, on the device and again on the host. */
enum {
    IDS_MAX_ITEMS = 1 << 24,
    IDS_MAX_SAVED_GROUPS = 1 << 15
};

typedef struct {
    Shape global;
    Shape local;  /* with no dimensions, the driver's choice */
    Shape offset; /* with no dimensions, none */
    bool pad;     /* round `global` up to whole groups of `local` */
} IdsLaunch;

/* The global size with its padding. */
static inline Shape ids_launched(const IdsLaunch *launch)
{
    return launch->pad ? shape_padded(launch->global, launch->local) : launch->global;
}

typedef struct {
    uint32_t local[MAX_DIMS];
    uint32_t group[MAX_DIMS];
} ItemIds;

/* The ids of every item of ids_launched(), x running fastest, as a temporary array. `program` is
 * built from split_program. */
ItemIds *ids_record(Program *program, Queue *queue, const IdsLaunch *asked, Error *error);

/* In the main process: has a device's worker run the launch, and prints its ids as CSV. A launch
 * that the driver refuses fails as unsupported.
 *
 * If `out` is NULL, it sets *result to one of ids_probe instead, which `plot` draws. Where the
 * device cannot choose a local size, that launch is padded to the suggested one. */
bool ids_ask(Worker *worker, size_t device_index, const IdsLaunch *launch, double timeout_s,
             FILE *out, ProbeResult **result, Error *error);

/* Not among the probes that `run` runs. */
extern const Probe ids_probe;

/* `chosen_by` is "user", "driver" or "occupancy_api". Too many groups fail as unsupported. */
ProbeResult *ids_result(const IdsLaunch *launch, const char *chosen_by, const ItemIds *ids,
                        Error *error);

/* The worker's side. It answers with {"text": ...} messages, and then one without text. */
void ids_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
               const cJSON *request);
