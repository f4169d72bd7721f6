#include "probes/group/group.h"

#include <math.h>

#include "harness/timing/variants.h"

/* `column` of the row whose `key` holds this value. */
static Estimate estimate_at(const Series *series, const char *key, double value, const char *column)
{
    return variant_estimate(series, series_find(series, key, value), column);
}

static void add_row(ProbeResult *result, const char *finding, const char *name, const char *key,
                    double value, const char *column)
{
    variant_add_estimate(result, finding, name,
                         estimate_at(probe_result_series(result, name), key, value, column));
}

static void add_bandwidth(ProbeResult *result)
{
    Estimate vectors = variant_best(probe_result_series(result, "local_vectors"), "gbps");
    Estimate words = estimate_at(probe_result_series(result, "local_words"), "stride", 1, "gbps");
    variant_add_estimate(result, "local_bandwidth", "local_vectors",
                         words.value > vectors.value ? words : vectors);
}

/* At a stride of as many words as there are banks, all items meet in one: the rate has halved for
 * the last time, and one word more makes it whole again. */
static bool is_bank_count(const Series *series, double stride)
{
    const double halved = 0.65;
    const double level = 0.8;

    double whole = estimate_at(series, "stride", 1, "gbps").value;
    double rate = estimate_at(series, "stride", stride, "gbps").value;
    double doubled = estimate_at(series, "stride", 2 * stride, "gbps").value;
    return rate <= halved * estimate_at(series, "stride", stride / 2, "gbps").value &&
           doubled >= level * rate && rate >= level * doubled &&
           estimate_at(series, "stride", stride + 1, "gbps").value >= level * whole;
}

static void add_banks(ProbeResult *result)
{
    const Series *series = probe_result_series(result, "local_words");
    double banks = NAN;
    size_t fitting = 0;
    for (size_t row = 0; row < series_rows(series); row++) {
        double stride = series_value(series, row, "stride");
        if (is_bank_count(series, stride) && fitting++ == 0)
            banks = stride;
    }

    if (series_rows(series) == 0)
        variant_add_missing(result, "local_banks", "local_words");
    else if (fitting == 1)
        finding_add_count(result, "local_banks", banks);
    else
        finding_add_unsettled(result, "local_banks",
                              "the rate by stride does not follow any number of banks");
}

void group_analyse(ProbeResult *result)
{
    add_bandwidth(result);
    add_row(result, "local_latency", "local_chase", "items", 1, "time_ns");
    add_banks(result);
    add_row(result, "barrier_time", "group_barriers", "group_size", USUAL_BARRIER_ITEMS, "time_ns");
    add_row(result, "local_atomics_per_us", "local_atomics", "spread", 0, "per_us");
    add_row(result, "spread_local_atomics_per_us", "local_atomics", "spread", 1, "per_us");
    add_row(result, "global_atomics_per_us", "global_atomics", "spread", 0, "per_us");
    add_row(result, "spread_global_atomics_per_us", "global_atomics", "spread", 1, "per_us");
    add_row(result, "cluster_barrier_time", "cluster_barriers", "cluster_size",
            USUAL_CLUSTER_GROUPS, "time_ns");
    add_row(result, "remote_local_latency", "remote_chase", "cluster_size", USUAL_CLUSTER_GROUPS,
            "time_ns");

    variant_require(result, "local_bandwidth");
}
