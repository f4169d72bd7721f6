/* The memory probe's results, for other parts of the program. probe.c declares its findings and
 * series. */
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

/* The GB/s of a kernel with no loop, whose items each move one element of `element_bytes`, on a
 * full device. It was measured in groups of 256 and of the largest size; the nearer to `group_size`
 * is taken. It is linear between measurements, falls in proportion below the first, and stays level
 * past the last. NaN if `result` is NULL, if the operation's peak is unsettled, or if nothing was
 * measured. */
double memory_stream_rate(const ProbeResult *result, MemoryOperation operation,
                          double element_bytes, double group_size);

/* How many times longer a copy of a 2D array takes in work-groups with rows of this many items than
 * in the best ones. `aligned` says that the array's rows start on cache lines. It is linear between
 * measurements and level past the last. NaN for rows shorter than any measured, and if `result` is
 * NULL or lacks the series. */
double memory_row_slowdown(const ProbeResult *result, double row_items, bool aligned);

/* present.c: "26.5 MiB", for a figure. */
const char *memory_size_text(double bytes);

/* present.c: the size of the cache that the driver reports, in those words; or NULL. */
const char *memory_reported_cache(const ProbeResult *result);

/* The share of the peak rate, from 0 to 1, that a kernel which reads or copies reaches on this many
 * compute units, with this many bytes in flight on the whole device. NaN if `result` is NULL or
 * lacks the curves. */
double memory_saturation(const ProbeResult *result, double units, double bytes_in_flight);
