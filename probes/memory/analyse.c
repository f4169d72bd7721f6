/* The peak rates, and how much work it takes to reach that of reading. */
#include "probes/memory/parts.h"

#include <math.h>

#include "harness/timing/variants.h"

/* All NaN if the series has no sound row of the operation. */
static Estimate best_rate(const Series *series, MemoryOperation operation)
{
    Estimate best = NO_ESTIMATE;
    for (size_t row = 0; row < series_rows(series); row++) {
        Estimate gbps = variant_estimate(series, row, "gbps");
        if (series_value(series, row, "operation") == (double)operation &&
            gbps.value > fmax(best.value, 0))
            best = gbps;
    }
    return best;
}

/* Whether the same kernels were clearly faster in the series "by_groups" than at their peak. */
static bool is_beaten(const ProbeResult *result, MemoryOperation operation, Estimate peak)
{
    const double margin = 1.25;

    return best_rate(probe_result_series(result, "by_groups"), operation).low > margin * peak.high;
}

static void add_peak(ProbeResult *result, MemoryOperation operation)
{
    const char *name = MEMORY_PEAK_FINDINGS[operation];
    Estimate gbps = best_rate(probe_result_series(result, "peak"), operation);

    Error why_not;
    if (isnan(gbps.value))
        finding_add_unsettled(result, name, "no launch was timed well above the launch overhead");
    else if (!memory_outgrew_cache(result, &why_not))
        finding_add_missing(result, name, &why_not);
    else if (is_beaten(result, operation, gbps))
        finding_add_unsettled(result, name, "the same kernel was much faster in other launches");
    else
        memory_add_timed(result, name, gbps);
}

static void add_cache_rate(ProbeResult *result)
{
    Estimate gbps = best_rate(probe_result_series(result, "in_cache"), MEMORY_COPY);
    double cache_bytes = probe_result_value(result, "cache_bytes");
    if (!(probe_result_parameter(result, "in_cache_bytes") <= cache_bytes))
        finding_add_unsettled(result, "cache_bandwidth", "the cache's size is not settled");
    else if (isnan(gbps.value))
        variant_add_missing(result, "cache_bandwidth", "in_cache");
    else
        memory_add_timed(result, "cache_bandwidth", gbps);
}

/* Where the curve, which starts from zero, first reaches the rate; NaN if it never does. It bends
 * down, so between two points it lies under the line from zero through the first, which gives the
 * low end, and over the chord. */
static Estimate first_reaching(MemoryCurve curve, Estimate gbps)
{
    MemoryPoint before = {0};
    for (size_t i = 0; i < curve.count; before = curve.points[i++]) {
        MemoryPoint after = curve.points[i];
        if (after.y.value < gbps.value)
            continue;

        double x_per_gbps = (after.x - before.x) / (after.y.value - before.y.value);
        double x = before.x + (gbps.value - before.y.value) * x_per_gbps;
        double low = i > 0 ? before.x * gbps.low / before.y.high : x;
        double high = x + (gbps.high - gbps.value + after.y.value - after.y.low) * x_per_gbps;
        return (Estimate){ceil(x), ceil(fmin(low, x)), ceil(high)};
    }
    return NO_ESTIMATE;
}

static Estimate read_peak(const ProbeResult *result)
{
    return probe_result_finding(result, MEMORY_PEAK_FINDINGS[MEMORY_READ])->estimate;
}

static Estimate saturation_point(const ProbeResult *result, MemoryCurve curve)
{
    return first_reaching(curve, estimate_scaled(read_peak(result), SATURATED_SHARE));
}

/* `most` says what the curve's last point is. */
static void add_saturation_point(ProbeResult *result, const char *name, MemoryCurve curve,
                                 const char *most)
{
    Estimate point = saturation_point(result, curve);
    if (isnan(point.value))
        finding_add_unsettled(result, name, "%s reaches only %.0f%% of the peak read rate", most,
                              100 * curve.points[curve.count - 1].y.value /
                                  read_peak(result).value);
    else
        finding_add_estimate(result, name, point);
}

/* A part of a card, or a CPU with few cores, cannot draw all that its memory gives. */
static bool levels_off(const ProbeResult *result, MemoryCurve by_groups)
{
    const double spare_share = 0.8;

    double units = probe_result_parameter(result, "units");
    return saturation_point(result, by_groups).value <= spare_share * units;
}

static bool can_tell_saturation(const ProbeResult *result, MemoryCurve curve, Error *why_not)
{
    if (isnan(read_peak(result).value))
        return error_set(why_not, "the peak read rate is not settled");
    if (!(probe_result_parameter(result, "units") >= 1))
        return error_set(why_not, "the number of compute units is not settled");
    return curve.count > 0 || error_set(why_not, "the result holds no measurement of it");
}

static void add_units_to_saturate(ProbeResult *result)
{
    const char *name = "units_to_saturate";

    /* Past one group on each unit, groups are no longer units. */
    MemoryCurve curve = memory_by_groups(result, MEMORY_READ);
    while (curve.count > 0 &&
           curve.points[curve.count - 1].x > probe_result_parameter(result, "units"))
        curve.count--;

    Error why_not;
    if (!can_tell_saturation(result, curve, &why_not))
        finding_add_missing(result, name, &why_not);
    else if (!levels_off(result, curve))
        finding_add_unsettled(result, name,
                              "the read rate still rises with the last compute units, which may "
                              "be too few to saturate the memory");
    else
        add_saturation_point(result, name, curve, "one work-group on each compute unit");
}

static void add_items_to_saturate(ProbeResult *result)
{
    const char *name = "items_to_saturate";

    Error why_not;
    MemoryCurve curve = memory_by_items(result, MEMORY_READ);
    if (variant_refusal(result, "by_items"))
        variant_add_missing(result, name, "by_items");
    else if (!can_tell_saturation(result, curve, &why_not))
        finding_add_missing(result, name, &why_not);
    else
        add_saturation_point(result, name, curve,
                             "with one load in flight for each work-item, a full compute unit");
}

/* How fast the kernel passes through the buffer at this stride, over the peak read rate. NaN unless
 * it was timed steadily. */
static double passing_share(const ProbeResult *result, double stride_bytes)
{
    const double widest = 1.25;

    const Series *series = probe_result_series(result, "by_stride");
    Estimate gbps =
        variant_estimate(series, series_find(series, "stride_bytes", stride_bytes), "gbps");
    return gbps.high <= widest * gbps.value
               ? gbps.value * stride_bytes / sizeof(uint32_t) / read_peak(result).value
               : (double)NAN;
}

/* While the stride is within a transaction, the memory delivers every byte that the kernel passes,
 * at about its peak rate. The kernel gets further only once it skips whole transactions. */
static bool is_sector_size(const ProbeResult *result, double bytes)
{
    const double least_share = 0.7;
    const double most_share = 1.15;
    const double skipping = 1.4;

    double share = passing_share(result, bytes);
    return share >= least_share && share <= most_share &&
           passing_share(result, bytes / 2) <= most_share &&
           passing_share(result, 2 * bytes) > fmax(skipping * share, most_share);
}

static void add_sector_size(ProbeResult *result)
{
    const Series *series = probe_result_series(result, "by_stride");
    size_t row = 0;
    while (row < series_rows(series) &&
           !is_sector_size(result, series_value(series, row, "stride_bytes")))
        row++;

    if (series_rows(series) == 0)
        variant_add_missing(result, "sector_bytes", "by_stride");
    else if (isnan(probe_result_value(result, "units_to_saturate")))
        finding_add_unsettled(result, "sector_bytes",
                              "the compute units are not seen to saturate the memory, so they may "
                              "set the rate by stride");
    else if (row == series_rows(series))
        finding_add_unsettled(result, "sector_bytes",
                              "the read rate levels off at no clear stride");
    else
        finding_add_count(result, "sector_bytes", series_value(series, row, "stride_bytes"));
}

void memory_analyse(ProbeResult *result)
{
    for (MemoryOperation operation = 0; operation < MEMORY_OPERATION_COUNT; operation++)
        add_peak(result, operation);
    add_units_to_saturate(result);
    add_items_to_saturate(result);
    memory_analyse_latency(result);
    add_cache_rate(result);
    add_sector_size(result);

    variant_require(result, MEMORY_PEAK_FINDINGS[MEMORY_READ]);
    variant_require(result, "latency");
}
