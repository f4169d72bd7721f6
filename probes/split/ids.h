/* One launch's ids, item by item. */
#pragma once

#include <stdio.h>

#include "backends/backend.h"
#include "harness/options.h"
#include "harness/workers/worker.h"

/* The ids take 24 bytes an item, on the device and again on the host. */
enum {
    IDS_MAX_ITEMS = 1 << 24
};

typedef struct {
    Shape global;
    Shape local;  /* with no dimensions, the driver's choice */
    Shape offset; /* with no dimensions, none */
} IdsLaunch;

typedef struct {
    uint32_t local[MAX_DIMS];
    uint32_t group[MAX_DIMS];
} ItemIds;

/* The ids of every item of `global`, x running fastest; to free(). `program` is built from
 * split_program. */
ItemIds *ids_record(Program *program, Queue *queue, const IdsLaunch *asked, Error *error);

/* In the main process: has a device's worker run the launch, and prints its ids as CSV. A launch
 * that the driver refuses fails as unsupported. */
bool ids_print(Worker *worker, size_t device_index, const IdsLaunch *launch, double timeout_s,
               FILE *out, Error *error);

/* The worker's side of that. It answers with {"text": ...} messages, and then one without text. */
void ids_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
               const cJSON *request);
