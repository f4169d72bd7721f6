/* The stored series as curves, and rates between their points. */
#include "probes/memory/parts.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"

const char *const MEMORY_OPERATION_NAMES[MEMORY_OPERATION_COUNT] = {"read", "write", "copy"};
const char *const MEMORY_PEAK_FINDINGS[MEMORY_OPERATION_COUNT] = {
    "read_bandwidth", "write_bandwidth", "copy_bandwidth"};

enum {
    MAX_CURVE_POINTS = 256 /* many times what a run measures */
};

/* Adds the point in its place, unless it is absurd or its x is taken. */
static void curve_add(MemoryCurve *curve, double x, Estimate y)
{
    if (!(x > 0 && y.low > 0 && y.low <= y.value && y.value <= y.high && isfinite(x + y.high)))
        return;

    size_t place = 0;
    while (place < curve->count && curve->points[place].x < x)
        place++;
    if (curve->count == MAX_CURVE_POINTS || (place < curve->count && curve->points[place].x == x))
        return;

    curve->points = temp_one_more(curve->points, curve->count, sizeof *curve->points);
    memmove(curve->points + place + 1, curve->points + place,
            (curve->count++ - place) * sizeof *curve->points);
    curve->points[place] = (MemoryPoint){x, y};
}

static Estimate rate_at(const Series *series, size_t row, MemoryOperation operation)
{
    return series_value(series, row, "operation") == (double)operation
               ? series_estimate(series, row, "gbps", "low", "high")
               : NO_ESTIMATE;
}

MemoryCurve memory_by_groups(const ProbeResult *result, MemoryOperation operation)
{
    MemoryCurve curve = {0};
    const Series *series = probe_result_series(result, "by_groups");
    for (size_t row = 0; row < series_rows(series); row++)
        curve_add(&curve, series_value(series, row, "groups"), rate_at(series, row, operation));
    return curve;
}

MemoryCurve memory_by_items(const ProbeResult *result, MemoryOperation operation)
{
    MemoryCurve curve = {0};
    const Series *series = probe_result_series(result, "by_items");
    for (size_t row = 0; row < series_rows(series); row++) {
        double groups = series_value(series, row, "groups");
        double items = groups * series_value(series, row, "group_size");
        if (series_value(series, row, "resident_groups") == groups)
            curve_add(&curve, items / probe_result_parameter(result, "units"),
                      rate_at(series, row, operation));
    }
    return curve;
}

MemoryCurve memory_by_bytes(const ProbeResult *result, MemoryOperation operation, double group_size)
{
    const Series *series = probe_result_series(result, "by_bytes");
    double nearest = HUGE_VAL;
    for (size_t row = 0; row < series_rows(series); row++) {
        double size = series_value(series, row, "group_size");
        if (fabs(size - group_size) < fabs(nearest - group_size))
            nearest = size;
    }

    MemoryCurve curve = {0};
    for (size_t row = 0; row < series_rows(series); row++) {
        if (series_value(series, row, "group_size") == nearest)
            curve_add(&curve, series_value(series, row, "item_bytes"),
                      rate_at(series, row, operation));
    }
    return curve;
}

MemoryCurve memory_by_rows(const ProbeResult *result, bool aligned)
{
    MemoryCurve curve = {0};
    const Series *series = probe_result_series(result, "by_rows");
    for (size_t row = 0; row < series_rows(series); row++) {
        if (fmod(series_value(series, row, "width"), 2) == (aligned ? 0 : 1))
            curve_add(&curve, series_value(series, row, "row_items"),
                      series_estimate(series, row, "gbps", "low", "high"));
    }
    return curve;
}

MemoryCurve memory_latencies(const ProbeResult *result, bool evicted)
{
    MemoryCurve curve = {0};
    const Series *series = probe_result_series(result, "latency");
    for (size_t row = 0; row < series_rows(series); row++)
        curve_add(&curve, series_value(series, row, "bytes"),
                  evicted
                      ? series_estimate(series, row, "evicted_ns", "evicted_low", "evicted_high")
                      : series_estimate(series, row, "latency_ns", "low", "high"));
    return curve;
}

double memory_stream_rate(const ProbeResult *result, MemoryOperation operation,
                          double element_bytes, double group_size)
{
    MemoryCurve curve = memory_by_bytes(result, operation, group_size);
    double gbps = NAN;
    MemoryPoint before = {0};
    for (size_t i = 0; i < curve.count && before.x < element_bytes; before = curve.points[i++]) {
        MemoryPoint after = curve.points[i];
        double share = fmin((element_bytes - before.x) / (after.x - before.x), 1);
        gbps = before.y.value + share * (after.y.value - before.y.value);
    }

    return probe_result_value(result, MEMORY_PEAK_FINDINGS[operation]) > 0 ? gbps : (double)NAN;
}
