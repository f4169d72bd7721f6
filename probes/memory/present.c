#include "probes/memory/parts.h"

#include <math.h>

#include "report/plots/charts.h"

const char *memory_size_text(double bytes)
{
    const double kib = 1 << 10;
    const double mib = 1 << 20;
    return bytes < mib ? temp_format("%s KiB", phrase_number(bytes / kib))
                       : temp_format("%s MiB", phrase_number(bytes / mib));
}

const char *memory_reported_cache(const ProbeResult *result)
{
    double bytes = probe_result_parameter(result, "reported_cache_bytes");
    return bytes > 0 ? memory_size_text(bytes) : NULL;
}

/* ---- Rates against groups, resident items and bytes per item ---- */

typedef MemoryCurve (*ReadCurve)(const ProbeResult *result, MemoryOperation operation);

static Series *add_curve(Layer *layer, const char *name, MemoryCurve curve)
{
    Series *table = layer_table(layer, name, "x,y,low,high");
    for (size_t i = 0; i < curve.count; i++) {
        MemoryPoint point = curve.points[i];
        SERIES_ROW(table, {"x", point.x}, ESTIMATE_CELLS("y", point.y));
    }
    return table;
}

/* `saturation` is an x to mark, or NaN. */
static bool fill_rates(Layer *layer, const ProbeResult *probe, ReadCurve read_curve,
                       const char *x_words, double saturation, Error *why_not)
{
    static const char *const TABLES[MEMORY_OPERATION_COUNT] = {"reads", "writes", "copies"};

    double highest = NAN;
    double last = NAN;
    for (MemoryOperation operation = 0; operation < MEMORY_OPERATION_COUNT; operation++) {
        const Series *table = add_curve(layer, TABLES[operation], read_curve(probe, operation));
        if (table->row_count > 0)
            layer_panel(layer, operation + 1U);
        highest = fmax(highest, series_largest(table, "y"));
        last = fmax(last, series_largest(table, "x"));
    }

    layer_text(layer, "x_words", x_words);
    layer_number(layer, "highest", highest);
    layer_number(layer, "last", last);
    layer_number(layer, "saturation", saturation);
    layer_number(layer, "doublings", 0);
    return highest > 0 || error_set(why_not, "no such rates were measured");
}

/* Past one group on each unit, the curve only repeats its last value. */
static MemoryCurve read_up_to_units(const ProbeResult *result, MemoryOperation operation)
{
    MemoryCurve curve = memory_by_groups(result, operation);
    double units = probe_result_parameter(result, "units");
    while (curve.count > 2 && curve.points[curve.count - 1].x > units)
        curve.count--;
    return curve;
}

static bool fill_groups(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double gbps = probe_result_value(probe, "read_bandwidth");
    double needed = probe_result_value(probe, "units_to_saturate");
    double units = probe_result_parameter(probe, "units");
    if (needed > 0 && units > 0 && gbps > 0)
        layer_title(layer, "%s of the %s compute units draw 90%% of the memory's %s GB/s",
                    phrase_number(needed), phrase_number(units), phrase_number(gbps));
    else if (gbps > 0)
        layer_title(layer, "Kernels read memory at up to %s GB/s", phrase_number(gbps));
    else
        layer_title(layer, "The memory's read bandwidth is not settled");
    if (gbps > 0)
        layer_brief(layer, "%s GB/s", phrase_number(gbps));

    const Series *series = probe_result_series(probe, "by_groups");
    double size = series_largest(series, "group_size");
    double bytes = series_largest(series, "item_bytes");
    if (size > 0 && bytes > 0)
        layer_setup(layer, "work-groups of %s, %s bytes in flight for each work-item",
                    phrase_number(size), phrase_number(bytes));
    return fill_rates(layer, probe, read_up_to_units,
                      units > 1 ? TERMS("Work-groups, one on each compute unit")
                                : TERMS("Work-groups"),
                      needed, why_not);
}

static bool fill_items(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double needed = probe_result_value(probe, "items_to_saturate");
    if (needed > 0) {
        layer_title(layer, "%s work-items per compute unit reach 90%% of the read peak",
                    phrase_number(needed));
        layer_brief(layer, "%s", phrase_number(needed));
    }
    layer_setup(layer, "16 bytes in flight for each work-item");
    return fill_rates(layer, probe, memory_by_items, TERMS("Resident work-items per compute unit"),
                      needed, why_not);
}

static MemoryCurve read_by_bytes(const ProbeResult *result, MemoryOperation operation)
{
    return memory_by_bytes(result, operation, 0);
}

static bool fill_bytes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    MemoryCurve copies = read_by_bytes(probe, MEMORY_COPY);
    double peak = probe_result_value(probe, "copy_bandwidth");
    if (copies.count < 2) {
        layer_leave_out(layer, "only one size of element was measured");
    } else if (peak > 0) {
        const char *bytes = phrase_number(copies.points[0].x);
        double percent = 100 * fmin(copies.points[0].y.value / peak, 1);
        layer_title(layer, "A copy of %s bytes per work-item reaches %.0f%% of the peak copy rate",
                    bytes, percent);
        layer_brief(layer, "%.0f%% with %s bytes", percent, bytes);
    }

    layer_setup(layer, "one element for each work-item, with no loop");
    bool drawn = fill_rates(layer, probe, read_by_bytes, "Bytes in an element", NAN, why_not);
    layer_number(layer, "doublings", 1);
    return drawn;
}

/* ---- Latency ---- */

static bool fill_latency(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *table = add_curve(layer, "lapped", memory_latencies(probe, false));
    const Series *control = add_curve(layer, "evicted", memory_latencies(probe, true));
    double memory_ns = probe_result_value(probe, "latency");
    double cache_ns = probe_result_value(probe, "cache_latency");
    double cache_bytes = probe_result_value(probe, "cache_bytes");

    const char *edge =
        cache_bytes > 0 ? temp_format("Last-level cache: %s", memory_size_text(cache_bytes)) : NULL;
    double first_ns = probe_result_value(probe, "first_cache_latency");
    double far_ns = probe_result_value(probe, "far_cache_latency");
    if (memory_ns > 0 && cache_ns > 0 && first_ns > 0)
        layer_title(layer,
                    "A load takes %s ns from the first cache, %s%s from the last, %s from memory",
                    phrase_number(first_ns), phrase_number(cache_ns),
                    far_ns > 0 ? temp_format(" to %s", phrase_number(far_ns)) : "",
                    phrase_number(memory_ns));
    else if (memory_ns > 0 && cache_ns > 0)
        layer_title(layer, "A load takes %s ns from cache, and %s ns from main memory",
                    phrase_number(cache_ns), phrase_number(memory_ns));
    else if (memory_ns > 0)
        layer_title(layer, "A load from main memory takes %s ns", phrase_number(memory_ns));
    if (memory_ns > 0)
        layer_brief(layer, "%s ns", phrase_number(memory_ns));

    layer_setup(layer, "one work-item, dependent loads");
    layer_text(layer, "edge_words", edge);
    layer_number(layer, "edge", cache_bytes);
    layer_number(layer, "level", cache_ns);
    layer_number(layer, "last", series_largest(table, "x"));
    layer_number(layer, "highest", fmax(series_largest(table, "y"), series_largest(control, "y")));
    return table->row_count > 1 || error_set(why_not, "no latencies were measured");
}

/* ---- Strides ---- */

static bool fill_strides(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double bytes = probe_result_value(probe, "sector_bytes");
    if (bytes > 0) {
        layer_title(layer, "A load of one word fetches %s bytes from main memory",
                    phrase_number(bytes));
        layer_brief(layer, "%s bytes", phrase_number(bytes));
    }
    layer_setup(layer, "4-byte loads on a full device");

    CurveAxes axes = {TERMS("Stride between neighbouring work-items (bytes)"), "Useful GB/s",
                      "stride_bytes", .y_column = "gbps"};
    Curve curve = {"Read", probe_result_series(probe, "by_stride")};
    return chart_curves(layer, &axes, &curve, 1) > 1 ||
           error_set(why_not, "the rate by stride was not measured");
}

/* ---- Roofline ---- */

static bool fill_roofline(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double gflops = probe_result_value(layer_probe(layer, "saturation"), "peak_gflops");
    double gbps = probe_result_value(probe, "read_bandwidth");
    if (!(gbps > 0))
        return error_set(why_not, "the read bandwidth is not settled");
    if (!(gflops > 0))
        return error_set(why_not, "it needs the saturation probe's peak_gflops");

    const char *ridge = phrase_number(gflops / gbps);
    layer_title(layer, "Below %s FLOP per byte, memory bounds a kernel; above, arithmetic does",
                ridge);
    layer_brief(layer, "%s", ridge);
    layer_setup(layer, "measured FP32 and read peaks");

    layer_text(layer, "slope_words", temp_format("Memory: %s GB/s", phrase_number(gbps)));
    layer_text(layer, "roof_words", temp_format("Arithmetic: %s GFLOP/s", phrase_number(gflops)));
    layer_text(layer, "ridge_words", ridge);
    layer_number(layer, "gflops", gflops);
    layer_number(layer, "gbps", gbps);
    return true;
}

const Figure memory_figures[] = {
    {
        .name = "memory-groups",
        .subject = "Memory bandwidth against the number of work-groups",
        .reading =
            "At first each work-group adds all that its compute unit can draw. Where a curve "
            "levels off, the memory is the limit, and further compute units only wait. A "
            "copy counts the bytes that it reads and those that it writes.",
        .overlay_title = "Peak read bandwidth",
        .fill = fill_groups,
    },
    {
        .name = "memory-roofline",
        .subject = "The roofline: the most GFLOP/s that a kernel can reach, by its FLOP per byte",
        .reading = "Divide a kernel's floating-point operations by the bytes that it moves to and "
                   "from main memory, and read its ceiling above that number. Under the slope, "
                   "only moving fewer bytes helps; under the flat part, only less arithmetic.",
        .overlay_title = "FLOP per byte from which arithmetic bounds a kernel",
        .fill = fill_roofline,
    },
    {
        .name = "memory-latency",
        .subject = "The latency of a load against the memory footprint",
        .reading =
            "Each level stretch is a cache, and the last is main memory. The control follows "
            "the same chain after it was evicted: where the two meet, no cache helps.",
        .overlay_title = "A load from main memory",
        .fill = fill_latency,
    },
    {
        .name = "memory-items",
        .subject = "Memory bandwidth against the work-items resident on each compute unit",
        .reading = "Bandwidth is the bytes in flight over the latency, so it grows with occupancy "
                   "until the memory is the limit. A kernel with fewer resident work-items needs "
                   "more loads in flight for each.",
        .script = "memory-groups",
        .overlay_title = "Work-items per compute unit that reach 90% of the read peak",
        .fill = fill_items,
    },
    {
        .name = "memory-bytes",
        .subject = "Memory bandwidth against the bytes that each work-item moves",
        .reading =
            "These are plain element-wise kernels on a full device. With small elements, too "
            "few bytes are in flight, or work-groups cannot be started fast enough. Vector "
            "types cure both.",
        .script = "memory-groups",
        .overlay_title = "Share of the peak that a copy reaches",
        .fill = fill_bytes,
    },
    {
        .name = "memory-strides",
        .subject = "The useful read rate against the stride between work-items",
        .reading = "Memory delivers whole transactions, so the rate halves as the stride doubles, "
                   "until each load has a transaction to itself. One field of an array of "
                   "structures, or a column of a matrix, is read at these rates.",
        .script = CURVES_SCRIPT,
        .overlay_title = "The size of a memory transaction",
        .fill = fill_strides,
    },
    {0},
};
