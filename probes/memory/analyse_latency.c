/* Main memory's latency, and the last-level cache before it. Interference only slows loads, so
 * levels and edges are read from the low ends of the intervals. */
#include "probes/memory/parts.h"

#include <math.h>

#include "core/text.h"
#include "harness/timing/variants.h"

/* A level of cache keeps its latency within this factor while the footprint doubles. The tail of a
 * cache that holds a falling share of the chain rises faster, for as long as it counts as help. */
static const double LEVEL = 1.15;

/* Below this share of the evicted latency, most loads hit a cache. */
static const double MOSTLY_CACHED = 0.7;

/* A cache's edge is where the latency has gone this share of the way to main memory's. */
static const double EDGE_SHARE = 0.25;

typedef struct {
    MemoryCurve lapped;
    MemoryCurve evicted;
    /* Footprints past CHEAP_TOUCH_BYTES were lapped in a launch of their own. */
    bool changes_method;
} Latencies;

bool memory_cache_helps(Estimate latency_ns, Estimate evicted_ns)
{
    const double helped_below = 0.85;
    return latency_ns.low < helped_below * evicted_ns.low;
}

static Latencies latencies_read(const ProbeResult *result)
{
    return (Latencies){memory_latencies(result, false), memory_latencies(result, true),
                       text_equal(json_text(result->parameters, "latency_clock"), "launch")};
}

/* The first point at or past `bytes`, or else the last; all NaN if there is none. */
static MemoryPoint point_from(MemoryCurve curve, double bytes)
{
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.points[i].x >= bytes || i + 1 == curve.count)
            return curve.points[i];
    }
    return (MemoryPoint){NAN, NO_ESTIMATE};
}

static bool is_cached(const Latencies *latencies, MemoryPoint point)
{
    return memory_cache_helps(point.y, point_from(latencies->evicted, point.x).y);
}

static bool is_mostly_cached(const Latencies *latencies, double bytes)
{
    MemoryPoint point = point_from(latencies->lapped, bytes);
    return point.y.low < MOSTLY_CACHED * point_from(latencies->evicted, point.x).y.low;
}

static bool outgrew_cache(const Latencies *latencies, Error *why_not)
{
    if (latencies->lapped.count == 0 || latencies->evicted.count == 0)
        return error_set(why_not, "no chain of loads was timed well above the launch overhead");
    if (is_mostly_cached(latencies, HUGE_VAL))
        return error_set(why_not, "a cache still holds much of the largest footprint, %.0f MiB",
                         point_from(latencies->lapped, HUGE_VAL).x / (1 << 20));
    return true;
}

bool memory_outgrew_cache(const ProbeResult *result, Error *why_not)
{
    /* Where the chain ended early, to keep its launches short, the buffer is far larger. */
    const double ample = 8;

    Latencies latencies = latencies_read(result);
    double largest = point_from(latencies.lapped, HUGE_VAL).x;
    return outgrew_cache(&latencies, why_not) ||
           (latencies.evicted.count > 0 &&
            probe_result_parameter(result, "buffer_bytes") >= ample * largest);
}

static bool are_level(double one_ns, double other_ns)
{
    return fmax(one_ns, other_ns) <= LEVEL * fmin(one_ns, other_ns);
}

static bool is_doubling(double value)
{
    int exponent = 0;
    return frexp(value, &exponent) == 0.5;
}

/* The last doubling of the footprint over which a cache keeps its latency. Returns the place of
 * its larger footprint, or 0. Footprints between the doublings only narrow down the edge. */
static size_t find_last_level(const Latencies *latencies, Estimate *latency_ns)
{
    MemoryCurve curve = latencies->lapped;
    size_t top = curve.count;
    while (top-- > 1) {
        MemoryPoint point = curve.points[top];
        MemoryPoint half = point_from(curve, point.x / 2);
        if (is_doubling(point.x) && half.x == point.x / 2 && is_cached(latencies, point) &&
            is_cached(latencies, half) && are_level(point.y.low, half.y.low)) {
            *latency_ns = half.y;
            break;
        }
    }
    return top;
}

static double crossing(MemoryPoint below, MemoryPoint above, double latency_ns)
{
    const double rounding_bytes = 1 << 10;

    double share = (latency_ns - below.y.low) / (above.y.low - below.y.low);
    double bytes = round((below.x + share * (above.x - below.x)) / rounding_bytes) * rounding_bytes;
    return fmin(fmax(bytes, below.x), above.x);
}

bool memory_last_cache(const ProbeResult *result, CacheLevel *cache, Error *why_not)
{
    /* An edge further than this from the level belongs to another cache. */
    const double farthest_edge = 3;

    Latencies latencies = latencies_read(result);
    if (!outgrew_cache(&latencies, why_not))
        return false;

    size_t top = find_last_level(&latencies, &cache->latency_ns);
    if (top == 0)
        return error_set(why_not, "the latency has no plateau before that of main memory");

    MemoryCurve curve = latencies.lapped;
    double memory_ns = point_from(latencies.evicted, curve.points[top].x).y.low;
    double edge_ns = cache->latency_ns.low + EDGE_SHARE * (memory_ns - cache->latency_ns.low);

    size_t last = curve.count - 1;
    while (last > 0 && curve.points[last].y.low > edge_ns)
        last--;
    if (last + 1 == curve.count || curve.points[last].y.low > edge_ns ||
        curve.points[last].x > farthest_edge * curve.points[top].x ||
        is_mostly_cached(&latencies, 2 * curve.points[last + 1].x))
        return error_set(why_not, "its latency shows no clear plateau");

    MemoryPoint below = curve.points[last];
    MemoryPoint above = curve.points[last + 1];
    if (latencies.changes_method && below.x == CHEAP_TOUCH_BYTES)
        return error_set(why_not,
                         "the caches do not keep their contents from one launch to the next");

    cache->bytes = (Estimate){crossing(below, above, edge_ns), below.x, above.x};
    return true;
}

/* Noise, or a CPU that predicts a short chain, makes latencies that rise and fall again. */
static bool rises_steadily(MemoryCurve curve, double up_to_bytes)
{
    double highest_ns = 0;
    for (size_t i = 0; i < curve.count && curve.points[i].x <= up_to_bytes; i++) {
        highest_ns = fmax(highest_ns, curve.points[i].y.low);
        if (!are_level(highest_ns, curve.points[i].y.low))
            return false;
    }
    return true;
}

bool memory_first_cache(const ProbeResult *result, CacheLevel *cache, Error *why_not)
{
    /* The next level is at least this much slower, where a TLB's edge adds less. */
    const double next_level = 1.5;
    const double steady_past_edge = 4;

    MemoryCurve curve = memory_latencies(result, false);
    if (curve.count == 0)
        return error_set(why_not, "no chain of loads was timed well above the launch overhead");

    MemoryPoint first = curve.points[0];
    double edge_ns = next_level * first.y.low;
    size_t last = 0;
    while (last + 1 < curve.count && curve.points[last + 1].y.low < edge_ns)
        last++;

    /* The plateau spans a doubling, and reaches at least half way to the edge. */
    MemoryPoint below = curve.points[last];
    MemoryPoint level = point_from(curve, fmax(below.x / 2, 2 * first.x));
    if (last + 1 == curve.count || level.x > below.x || !are_level(first.y.low, level.y.low) ||
        !rises_steadily(curve, steady_past_edge * curve.points[last + 1].x))
        return error_set(why_not, "the latency has no clear plateau at the smallest footprints");

    CacheLevel last_level;
    if (memory_last_cache(result, &last_level, why_not) && last_level.latency_ns.low < edge_ns)
        return error_unsupported(why_not, "the latency shows only one level of cache");

    MemoryPoint above = curve.points[last + 1];
    cache->latency_ns = point_from(curve, 2 * first.x).y;
    cache->bytes = (Estimate){crossing(below, above, edge_ns), below.x, above.x};
    return true;
}

/* Past its edge, a cache that replaces lines at random holds a falling share of the chain, and its
 * latency goes on rising. A far partition keeps it level. */
static bool find_far_cache(const ProbeResult *result, Estimate *latency_ns, Error *why_not)
{
    const double first_over_edge = 1.2;
    const double last_over_edge = 1.75;
    const double least_span = 1.25;
    const double most_rise = 0.08; /* of the way from the cache's latency to main memory's */

    CacheLevel cache;
    if (!memory_last_cache(result, &cache, why_not))
        return false;

    Latencies latencies = latencies_read(result);
    MemoryCurve far = {0};
    for (size_t i = 0; i < latencies.lapped.count; i++) {
        MemoryPoint *point = &latencies.lapped.points[i];
        if (point->x > first_over_edge * cache.bytes.value &&
            point->x < last_over_edge * cache.bytes.value && far.count++ == 0)
            far.points = point;
    }
    if (far.count < 3 || far.points[far.count - 1].x < least_span * far.points[0].x)
        return error_set(why_not, "the result holds no measurement of it");

    double lowest_ns = HUGE_VAL;
    double highest_ns = 0;
    for (size_t i = 0; i < far.count; i++) {
        lowest_ns = fmin(lowest_ns, far.points[i].y.low);
        highest_ns = fmax(highest_ns, far.points[i].y.low);
    }

    MemoryPoint middle = far.points[far.count / 2];
    double way_ns = point_from(latencies.evicted, middle.x).y.low - cache.latency_ns.low;
    *latency_ns = middle.y;
    return (is_cached(&latencies, middle) && highest_ns - lowest_ns <= most_rise * way_ns) ||
           error_unsupported(why_not, "the last-level cache shows no second plateau");
}

void memory_add_timed(ProbeResult *result, const char *finding, Estimate estimate)
{
    const double most_slowdown = 1.5;

    bool is_rate = probe_finding_spec(result->declared, finding)->kind == KIND_RATE;
    double slowdown = is_rate ? estimate.high / estimate.value : estimate.value / estimate.low;
    if (slowdown > most_slowdown)
        finding_add_unsettled(result, finding, "it is lost in noise");
    else
        finding_add_estimate(result, finding, estimate);
}

static void add_cache(ProbeResult *result, FindCache find, const char *bytes, const char *latency)
{
    Error why_not;
    CacheLevel cache;
    if (find(result, &cache, &why_not)) {
        finding_add_estimate(result, bytes, cache.bytes);
        memory_add_timed(result, latency, cache.latency_ns);
    } else {
        finding_add_missing(result, bytes, &why_not);
        finding_add_missing(result, latency, &why_not);
    }
}

void memory_analyse_latency(ProbeResult *result)
{
    Error why_not;
    Estimate memory_ns = point_from(memory_latencies(result, true), HUGE_VAL).y;
    if (!memory_outgrew_cache(result, &why_not))
        finding_add_missing(result, "latency", &why_not);
    else
        memory_add_timed(result, "latency", memory_ns);

    add_cache(result, memory_first_cache, "first_cache_bytes", "first_cache_latency");
    add_cache(result, memory_last_cache, "cache_bytes", "cache_latency");

    Estimate far_ns;
    if (variant_refusal(result, "far_cache"))
        variant_add_missing(result, "far_cache_latency", "far_cache");
    else if (find_far_cache(result, &far_ns, &why_not))
        memory_add_timed(result, "far_cache_latency", far_ns);
    else
        finding_add_missing(result, "far_cache_latency", &why_not);
}
