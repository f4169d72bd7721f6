/* What the commands that use a device share: --device and --timeout. */
#pragma once

#include "cli/arguments.h"
#include "harness/workers/catalog.h"

#define DEVICE_HELP "an id from `list`, a backend, `all`, or part of a device or platform name"

/* Loading a driver takes seconds at most, whatever the probes are allowed. */
#define LISTING_TIMEOUT_S 30.0

typedef struct {
    Catalog *catalog;
    Selection selection;
    double timeout_s;
} Devices;

/* Lists the machine's devices, and selects those that --device names. `options` must outlive
 * them. They need devices_free() even after a failure. */
bool devices_select(const Arguments *arguments, const ProbeOptions *options, Devices *devices,
                    Error *error);

/* Keeps one device: the first of the default ones. A --device that matches several is an error.
 * With a `backend`, only its devices count. */
bool devices_select_one(const Arguments *arguments, const ProbeOptions *options,
                        const char *backend, Devices *devices, Error *error);

/* Lists the devices of one backend, and selects none. */
bool devices_list(const Arguments *arguments, const ProbeOptions *options, const char *backend,
                  Devices *devices, Error *error);

bool devices_timeout(const Arguments *arguments, double otherwise_s, double *timeout_s,
                     Error *error);
void devices_free(Devices *devices);

/* run --expect-gpus: a host that has lost a card must not look healthy. */
/* The physical GPUs among the selected devices. A card counts once, however many backends,
 * platforms and partitions show it. Where drivers give no UUID or address, it errs low. */
size_t selection_count_gpus(Selection selection);

/* False, with a message, if there are fewer than `expected`. */
bool selection_has_gpus(Selection selection, uint64_t expected, Error *error);
