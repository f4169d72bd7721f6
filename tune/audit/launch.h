/* One launch of the user's program, as a trace or a recording tells of it. */
#pragma once

#include <stdint.h>

#include "core/shape.h"

typedef enum {
    VENDOR_UNKNOWN,
    VENDOR_NVIDIA,
    VENDOR_AMD
} Vendor;

/* What the source says of a device. Texts are NULL, and numbers 0, where it says nothing. */
typedef struct {
    Vendor vendor;
    const char *name;
    const char *architecture; /* AMD's, such as "gfx942" */
    uint64_t units;
    const char *platform; /* OpenCL's, in a recording */
} TracedModel;

/* Launches of one kernel that agree in all of this are judged together. */
typedef struct {
    uint32_t local[MAX_DIMS];  /* all 0 if the source does not hold the shape */
    uint32_t groups[MAX_DIMS]; /* likewise */
    uint32_t registers;        /* for each work-item; 0 if unknown */
    uint32_t cluster;          /* work-groups in a cluster: 1 for no clusters, 0 if unknown */

    /* The local memory of a work-group lies between these two, since some sources round it. */
    uint32_t least_local_bytes;
    uint32_t most_local_bytes; /* LOCAL_BYTES_UNKNOWN if the source does not hold it */

    uint32_t recorded; /* 1 plus its kernel's index in the list's recording; 0 for a trace */
} LaunchShape;

#define LOCAL_BYTES_UNKNOWN UINT32_MAX

/* What a profiler that reads hardware counters saw. Each is NaN where it was not read. */
typedef struct {
    double compute_share; /* of the device's peak, from 0 to 1 */
    double memory_share;  /* likewise */
    double clock_mhz;
} Counters;

typedef struct {
    uint32_t name;   /* from launch_list_name() */
    uint32_t device; /* from launch_list_device() */
    LaunchShape shape;
    double start_us; /* on any clock; NaN if the profiler ran each kernel alone */
    double time_us;
    const Counters *counters; /* may be NULL */
} TracedLaunch;
