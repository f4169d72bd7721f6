/* Whether a trace was taken on a device's model. */
#pragma once

#include "core/device_record.h"
#include "tune/audit/launch_list.h"

typedef enum {
    MATCH_NO,
    MATCH_UNCONFIRMED, /* the trace says too little to be sure, and nothing against it */
    MATCH_YES
} Match;

/* The worst match among the devices that ran the list's kernels. Sets *traced to that device's. */
Match model_match(const LaunchList *list, const DeviceRecord *device, const TracedModel **traced);

/* "NVIDIA A10G", or "an NVIDIA GPU of 40 compute units"; a temporary string. */
const char *model_text(const TracedModel *model);
