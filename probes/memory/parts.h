/* Declarations shared by the memory probe's files. */
#pragma once

#include "harness/timing/probe_run.h"
#include "probes/memory/memory.h"

#define STREAM_COLUMNS "operation,item_bytes,group_size,groups,resident_groups,gbps,low,high"

/* Past this footprint, a CPU laps the chain in one launch and times it in another. */
#define CHEAP_TOUCH_BYTES (256 << 10)

/* The share of the peak read rate at which the memory counts as saturated. */
#define SATURATED_SHARE 0.9

bool memory_measure(Lab *lab, ProbeResult *result, Error *error);
void memory_analyse(ProbeResult *result);

/* ---- rates.c ---- */

typedef struct {
    double x;
    Estimate y;
} MemoryPoint;

/* Its points are temporary. They are sorted by x, and all their numbers are positive. */
typedef struct {
    MemoryPoint *points;
    size_t count;
} MemoryCurve;

/* GB/s against groups, against resident items per unit, and against bytes per item. */
MemoryCurve memory_by_groups(const ProbeResult *result, MemoryOperation operation);
MemoryCurve memory_by_items(const ProbeResult *result, MemoryOperation operation);
MemoryCurve memory_by_bytes(const ProbeResult *result, MemoryOperation operation,
                            double group_size);

/* GB/s against the items in a row of a work-group, for an array of even or odd width. */
MemoryCurve memory_by_rows(const ProbeResult *result, bool aligned);

/* Nanoseconds against the footprint: after a lap of the chain, or with the chain evicted. */
MemoryCurve memory_latencies(const ProbeResult *result, bool evicted);

/* ---- analyse_latency.c ---- */

typedef struct {
    Estimate latency_ns;
    Estimate bytes; /* `low` and `high` are the footprints on either side of its edge */
} CacheLevel;

/* Whether a lap of the chain makes its loads faster than they are after eviction. */
bool memory_cache_helps(Estimate latency_ns, Estimate evicted_ns);

typedef bool (*FindCache)(const ProbeResult *result, CacheLevel *cache, Error *why_not);
bool memory_first_cache(const ProbeResult *result, CacheLevel *cache, Error *why_not);
bool memory_last_cache(const ProbeResult *result, CacheLevel *cache, Error *why_not);

/* False if the latencies show a cache that holds much of the buffer. */
bool memory_outgrew_cache(const ProbeResult *result, Error *why_not);

/* Adds a time or a rate, unless most of its samples were far slower than the fastest. */
void memory_add_timed(ProbeResult *result, const char *finding, Estimate estimate);

void memory_analyse_latency(ProbeResult *result);
