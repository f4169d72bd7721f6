/* The probe's one large buffer, and the kernels that read, write and copy it. */
#pragma once

#include "probes/memory/parts.h"

enum {
    NARROWEST_ITEM_BYTES = 4,
    WIDEST_GPU_ITEM_BYTES = 64,
    WIDEST_CPU_ITEM_BYTES = 256,
    ITEM_WIDTHS = 7, /* in doublings between those */
    STRIDED_ITEM_BYTES = 32,
    USUAL_GROUP_SIZE = 256,
    CONTROL_SHARE = 4 /* a stream's control launch does this many times less work */
};

typedef struct {
    MemoryOperation operation;
    uint32_t item_bytes;   /* in flight for each item */
    uint64_t group_size;   /* a power of two */
    uint64_t groups;       /* that loop; or 0 for as many as it takes with one element an item */
    uint64_t region_bytes; /* a power of two at which to wrap around; 0 for the whole buffer */

    /* The words between those of neighbouring items, for a read of STRIDED_ITEM_BYTES with no loop.
     * It is 0 for any other stream. */
    uint32_t stride;
} Stream;

typedef struct {
    Estimate gbps;
    uint64_t groups;
    double resident_groups; /* alive at once; NaN unless they loop */
} StreamRate;

/* All that it makes belongs to the device. */
typedef struct {
    Lab *lab;
    Program *program;
    bool has_ptx;
    uint32_t widest_item_bytes;
    Kernel *kernels[MEMORY_OPERATION_COUNT][ITEM_WIDTHS]; /* each made on first use */
    Kernel *strided_kernel;
    uint64_t largest_group; /* a power of two */
    Buffer *data;           /* its size is a power of two */
    Buffer *tally;

    uint64_t cursor_bytes; /* where the next launch starts: the longest unused part of `data` */
    uint32_t last_key;
    uint32_t expected_turns;
} Streamer;

/* Allocates and fills the buffer. It is `unsupported` if too little memory is free to outgrow the
 * caches. */
bool streamer_open(Streamer *streamer, Lab *lab, Error *error);

/* USUAL_GROUP_SIZE, or the largest group if that is smaller. */
uint64_t streamer_usual_group(const Streamer *streamer);

/* Reads and the sources of copies expect what this leaves, in the first `bytes`. Writes overwrite
 * all of the buffer, and copies its upper half. */
bool streamer_fill(Streamer *streamer, uint64_t bytes, Error *error);

/* Drives the lower half of the buffer out of the caches, by reading the upper half. */
bool streamer_evict(Streamer *streamer, Error *error);

/* Sizes each stream to take about `target_us`, checks its work, and times them against each other.
 * They must be of one operation, so that none pays for the dirty cache lines of another. On a GPU,
 * the rate of a write or a copy is that of the work that it does beyond a control launch, which
 * should be long enough to fill the cache. */
bool streamer_measure(Streamer *streamer, const Stream *streams, size_t count, double target_us,
                      StreamRate *rates, Error *error);

/* A timing of launches less their overhead; all NaN if it does not stand above that overhead. */
Estimate streamer_net_us(const Streamer *streamer, Timing timing);

/* chase.c: adds the series "latency". It overwrites the lower half of the buffer. */
bool memory_measure_latency(Streamer *streamer, ProbeResult *result, Error *error);

/* rows.c: adds the series "by_rows", unless the device is too slow to copy an array within its
 * watchdog. It overwrites the buffer. */
bool memory_measure_rows(Streamer *streamer, double peak_gbps, ProbeResult *result, Error *error);
