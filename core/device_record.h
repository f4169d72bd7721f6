/* A device as `list` and result files describe it: a view into that JSON object, which must
 * outlive it. Everything here is reported by the driver, not measured. */
#pragma once

#include <stdint.h>

#include "core/json.h"

typedef struct {
    const cJSON *json;

    /* These five are never NULL, but may be empty. */
    const char *backend;
    const char *name;
    const char *id;   /* "cuda:0", valid on the machine and in the environment of the listing */
    const char *type; /* "gpu", "cpu" or "other" */
    const char *driver;

    /* These five are NULL where they are unknown. */
    const char *platform;
    const char *uuid;      /* 8-4-4-4-12 lower-case digits */
    const char *pci;       /* "0000:3b:00.0" */
    const char *unusable;  /* why wgprobe cannot run on it; NULL if it can */
    const cJSON *reported; /* limits by name */

    /* A MIG instance has its own `uuid`, and its card's `pci`. */
    bool is_mig_instance;
    const char *mig_card_uuid; /* NULL where unknown, and for a whole card */
    bool under_mps;            /* CUDA's Multi-Process Service is known to share the device */

    /* For a part of a card (`run --units`): its compute units and the whole card's. Else 0. */
    uint64_t part_units;
    uint64_t whole_units;
} DeviceRecord;

bool device_record_read(const cJSON *json, DeviceRecord *record, Error *error);

/* Whether two devices of one host are one card: by UUID and PCI address, never by name. */
bool device_record_same_card(const DeviceRecord *a, const DeviceRecord *b);

/* Its UUID, or else its PCI address or its id. */
const char *device_place(const DeviceRecord *device);

/* "sm_90", temporary; NULL unless the driver is NVIDIA's. */
const char *device_architecture(const DeviceRecord *device);

bool devices_share_platform(const DeviceRecord *a, const DeviceRecord *b);
bool device_is_gpu(const DeviceRecord *device);
