/* The memory probe's results, for other parts of the program. docs/probes/memory.md describes its
 * findings and series. */
#pragma once

#include "core/probe_result.h"

/* As the series' column "operation" holds them. A copy's rate counts bytes read and written. */
typedef enum {
    MEMORY_READ,
    MEMORY_WRITE,
    MEMORY_COPY,
    MEMORY_OPERATION_COUNT
} MemoryOperation;

/* "read", "write" and "copy"; and the findings of their peaks, "read_bandwidth" and so on. */
extern const char *const MEMORY_OPERATION_NAMES[MEMORY_OPERATION_COUNT];
extern const char *const MEMORY_PEAK_FINDINGS[MEMORY_OPERATION_COUNT];

/* Both give GB/s between the two nearest measurements. Below the first they fall in proportion, and
 * past the last they stay level. They give NaN if `result` is NULL, if the operation's peak is
 * unsettled, or if nothing was measured. */

/* A kernel with no loop, whose items each move one element of `element_bytes`, on a full device. It
 * was measured in groups of 256 and of the largest size; the nearer to `group_size` is taken. */
double memory_stream_rate(const ProbeResult *result, MemoryOperation operation,
                          double element_bytes, double group_size);

/* Groups that stay resident and loop, with one access of 16 bytes in flight for each item. */
double memory_resident_rate(const ProbeResult *result, MemoryOperation operation,
                            double items_per_unit);

/* present.c: "26.5 MiB", for a figure; to free(). */
char *memory_size_text(double bytes);
