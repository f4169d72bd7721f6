/* Main memory's latency, and the last-level cache before it. Interference only slows loads, so
 * levels and edges are read from the low ends of the intervals. */
#include "probes/memory/parts.h"

#include <math.h>

#include "core/text.h"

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

void memory_analyse_latency(ProbeResult *result)
{
    Error why_not;
    Estimate memory_ns = point_from(memory_latencies(result, true), HUGE_VAL).y;
    if (!memory_outgrew_cache(result, &why_not))
        finding_add_missing(result, "latency", &why_not);
    else
        memory_add_timed(result, "latency", memory_ns);

    CacheLevel cache;
    if (memory_last_cache(result, &cache, &why_not)) {
        finding_add_estimate(result, "cache_bytes", cache.bytes);
        memory_add_timed(result, "cache_latency", cache.latency_ns);
    } else {
        finding_add_missing(result, "cache_bytes", &why_not);
        finding_add_missing(result, "cache_latency", &why_not);
    }
}
