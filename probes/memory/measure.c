/* Time dependent loads over growing footprints. Then read, copy and write a buffer that outgrows
 * the cache, along these curves:
 * - by_groups: the largest groups loop with 64 bytes in flight for each item (256 on a CPU),
 *   from one group to two on each unit.
 * - by_items: groups of up to 256 loop with 16 bytes in flight, from 64 resident items on each
 *   unit to as many as fit.
 * - by_bytes: one element of 4 to 64 bytes for each item and no loop, as most kernels are
 *   written, in groups of 256 and of the largest size.
 * - by_rows and by_stride, on a GPU: the same for a copy of a 2D array in groups of 256, and for
 *   a read of eight words.
 *
 * Last, time the fastest of those launches again at length, for the peak. */
#include "probes/memory/streams.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/variants.h"
#include "probes/memory/peak.h"
#include "probes/saturation/saturation.h"

/* The least length of a launch. Filling and draining the device takes a microsecond or two of it.
 * One that writes must also fill the cache many times: its control must fill it too, and a kernel
 * that is barely faster than the memory gains up to one fill in spite of the control. */
typedef struct {
    double time_us;
    double cache_fills;
} Length;

static const Length CURVE_LENGTH = {100, 2 * CONTROL_SHARE};
static const Length PEAK_LENGTH = {1000, 128};

static const uint64_t ITEMS_PER_UNIT[] = {64, 128, 256, 512, 768, 1024, 1536, 2048, 3072, 4096};

/* Each overwrites more of the buffer than the one before. */
static const MemoryOperation ORDER[] = {MEMORY_READ, MEMORY_COPY, MEMORY_WRITE};

enum {
    MAX_STREAMS = 32, /* in one curve */
    PEAK_CANDIDATES = 2,
    LONGEST_STRIDE = 64 /* in words: twice the longest cache line */
};

typedef struct {
    Streamer streamer;
    ProbeResult *result;
    uint64_t units; /* measured; where that is inconclusive, as reported, to bound the curves */
    bool on_cpu;
    double cache_fill_us; /* see cache_fill_us(); 0 while reading, and on a CPU */

    /* The fastest streams so far of the operation that is being measured, in falling order. */
    Stream fastest[PEAK_CANDIDATES];
    double fastest_gbps[PEAK_CANDIDATES];
} Experiment;

typedef struct {
    Stream streams[MAX_STREAMS];
    size_t count;
} Plan;

static void plan_add(Plan *plan, Stream stream)
{
    if (plan->count < MAX_STREAMS)
        plan->streams[plan->count++] = stream;
}

static void keep_if_fastest(Experiment *experiment, Stream stream, double gbps)
{
    for (size_t i = PEAK_CANDIDATES; i-- > 0 && gbps > experiment->fastest_gbps[i];) {
        if (i + 1 < PEAK_CANDIDATES) {
            experiment->fastest[i + 1] = experiment->fastest[i];
            experiment->fastest_gbps[i + 1] = experiment->fastest_gbps[i];
        }
        experiment->fastest[i] = stream;
        experiment->fastest_gbps[i] = gbps;
    }
}

static bool run_plan(Experiment *experiment, Plan plan, Length length, Series *series, Error *error)
{
    const Sampler *sampler = experiment->streamer.lab->sampler;
    double filling_us =
        fmin(length.cache_fills * experiment->cache_fill_us, sampler_limit_us(sampler) / 2);
    double target_us = fmax(sampler_target_us(sampler), fmax(length.time_us, filling_us));

    StreamRate rates[MAX_STREAMS];
    if (!streamer_measure(&experiment->streamer, plan.streams, plan.count, target_us, rates, error))
        return false;

    for (size_t i = 0; i < plan.count; i++) {
        Stream stream = plan.streams[i];
        Estimate gbps = rates[i].gbps;
        SERIES_ROW(series, {"operation", stream.operation}, {"item_bytes", stream.item_bytes},
                   {"group_size", (double)stream.group_size}, {"groups", (double)rates[i].groups},
                   {"resident_groups", rates[i].resident_groups}, ESTIMATE_CELLS("gbps", gbps));
        keep_if_fastest(experiment, stream, gbps.value);
    }
    return true;
}

/* Each group is as large as possible, with the most bytes in flight, to use its unit in full. */
static Plan plan_by_groups(const Experiment *experiment, MemoryOperation operation)
{
    uint64_t units = experiment->units;
    uint64_t eighth = divide_up(units, 8);
    Stream stream = {operation, experiment->streamer.widest_item_bytes,
                     experiment->streamer.largest_group, .groups = 1};

    Plan plan = {0};
    for (; 2 * stream.groups <= eighth; stream.groups *= 4)
        plan_add(&plan, stream);
    for (stream.groups = eighth; stream.groups < units; stream.groups += eighth)
        plan_add(&plan, stream);
    for (stream.groups = units; stream.groups <= 2 * units; stream.groups *= 2)
        plan_add(&plan, stream);
    return plan;
}

/* Launches that ask for more than a unit holds show that in `resident_groups`. */
static Plan plan_by_items(const Experiment *experiment, MemoryOperation operation)
{
    const uint32_t one_vector_bytes = 16;

    Plan plan = {0};
    uint64_t usual = streamer_usual_group(&experiment->streamer);
    for (size_t i = 0; i < COUNT_OF(ITEMS_PER_UNIT); i++) {
        uint64_t size = min_u64(ITEMS_PER_UNIT[i], usual);
        uint64_t groups = ITEMS_PER_UNIT[i] / size * experiment->units;
        plan_add(&plan, (Stream){operation, one_vector_bytes, size, .groups = groups});
    }
    return plan;
}

static Plan plan_by_bytes(const Experiment *experiment, MemoryOperation operation)
{
    /* A CPU's driver takes long to compile each kernel. */
    uint32_t widest = experiment->streamer.widest_item_bytes;
    bool quick = experiment->streamer.lab->options->effort == EFFORT_QUICK;
    uint32_t first = experiment->on_cpu && quick ? widest : NARROWEST_ITEM_BYTES;
    uint32_t growth = experiment->on_cpu ? 4 : 2;
    uint64_t usual = streamer_usual_group(&experiment->streamer);
    uint64_t largest = experiment->streamer.largest_group;

    Plan plan = {0};
    for (uint32_t bytes = first; bytes <= widest; bytes *= growth) {
        plan_add(&plan, (Stream){operation, bytes, usual, .groups = 0});
        if (largest > usual)
            plan_add(&plan, (Stream){operation, bytes, largest, .groups = 0});
    }
    return plan;
}

/* The fastest streams are timed again, since the best of many noisy rates is too high. */
static Plan plan_peak(const Experiment *experiment)
{
    Plan plan = {0};
    for (size_t i = 0; i < PEAK_CANDIDATES && experiment->fastest_gbps[i] > 0; i++)
        plan_add(&plan, experiment->fastest[i]);
    return plan;
}

/* Source and destination each take an eighth to a quarter of the last-level cache. */
static bool measure_cache_rate(Experiment *experiment, Error *error)
{
    const uint64_t least_region_bytes = 64 << 10;

    Error why_not;
    CacheLevel cache;
    if (!memory_last_cache(experiment->result, &cache, &why_not))
        return true;

    Stream stream = {MEMORY_COPY, experiment->streamer.widest_item_bytes,
                     streamer_usual_group(&experiment->streamer),
                     .region_bytes = least_region_bytes};
    while (8 * (double)stream.region_bytes <= cache.bytes.low)
        stream.region_bytes *= 2;

    probe_result_set_parameter(experiment->result, "in_cache_bytes",
                               2 * (double)stream.region_bytes);
    return streamer_fill(&experiment->streamer, stream.region_bytes, error) &&
           run_plan(experiment, (Plan){{stream}, 1}, CURVE_LENGTH,
                    probe_add_series(experiment->result, "in_cache"), error);
}

/* The rate counts only the words that are asked for. */
static bool measure_strides(Experiment *experiment, Error *error)
{
    Streamer *streamer = &experiment->streamer;
    Plan plan = {0};
    for (uint32_t stride = 1; stride <= LONGEST_STRIDE; stride *= 2)
        plan_add(&plan, (Stream){MEMORY_READ, STRIDED_ITEM_BYTES, streamer_usual_group(streamer),
                                 .stride = stride});

    StreamRate rates[MAX_STREAMS];
    double target_us = fmax(sampler_target_us(streamer->lab->sampler), CURVE_LENGTH.time_us);
    if (!streamer_measure(streamer, plan.streams, plan.count, target_us, rates, error))
        return false;

    Series *series = probe_add_series(experiment->result, "by_stride");
    for (size_t i = 0; i < plan.count; i++)
        SERIES_ROW(series, {"stride_bytes", (double)plan.streams[i].stride * sizeof(uint32_t)},
                   ESTIMATE_CELLS("gbps", rates[i].gbps));
    return true;
}

/* How long the memory takes to fill the last-level cache. One whose size is not settled is taken to
 * be as large as any card has beside such a buffer. */
static double cache_fill_us(const Experiment *experiment, double read_gbps)
{
    const double buffer_over_cache = 16;
    const double bytes_per_us_in_gbps = 1e3;

    Error why_not;
    CacheLevel cache;
    double bytes = memory_last_cache(experiment->result, &cache, &why_not)
                       ? cache.bytes.high
                       : (double)experiment->streamer.data->bytes / buffer_over_cache;
    return bytes / (read_gbps * bytes_per_us_in_gbps);
}

static bool measure_rates(Experiment *experiment, bool units_known, Error *error)
{
    ProbeResult *result = experiment->result;
    Series *by_groups = probe_add_series(result, "by_groups");
    Series *by_items =
        units_known && !experiment->on_cpu ? probe_add_series(result, "by_items") : NULL;
    Series *by_bytes = probe_add_series(result, "by_bytes");
    Series *peak = probe_add_series(result, "peak");

    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        for (size_t rank = 0; rank < PEAK_CANDIDATES; rank++)
            experiment->fastest_gbps[rank] = 0;

        if (!run_plan(experiment, plan_by_groups(experiment, ORDER[i]), CURVE_LENGTH, by_groups,
                      error) ||
            (by_items && !run_plan(experiment, plan_by_items(experiment, ORDER[i]), CURVE_LENGTH,
                                   by_items, error)) ||
            !run_plan(experiment, plan_by_bytes(experiment, ORDER[i]), CURVE_LENGTH, by_bytes,
                      error) ||
            !run_plan(experiment, plan_peak(experiment), PEAK_LENGTH, peak, error))
            return false;

        if (ORDER[i] == MEMORY_READ && !experiment->on_cpu && experiment->fastest_gbps[0] > 0)
            experiment->cache_fill_us = cache_fill_us(experiment, experiment->fastest_gbps[0]);
    }
    return true;
}

bool memory_measure(Lab *lab, ProbeResult *result, Error *error)
{
    uint64_t units = 0;
    if (!saturation_units(lab, &units, error))
        return false;

    Experiment experiment = {
        .result = result,
        .units = lab_units_to_fill(lab),
        .on_cpu = lab->info->type == DEVICE_CPU,
    };
    Streamer *streamer = &experiment.streamer;
    if (!streamer_open(streamer, lab, error))
        return false;

    probe_result_set_parameter(result, "units", count_or_nan(units));
    probe_result_set_parameter(result, "buffer_bytes", (double)streamer->data->bytes);
    probe_result_set_parameter(result, "reported_cache_bytes",
                               count_or_nan(lab->info->limits.cache_bytes));
    if (experiment.on_cpu) {
        variant_skip(result, "by_items",
                     &(Error){"a CPU runs the work-items of a work-group one after another",
                              .unsupported = true});
        variant_skip(result, "far_cache",
                     &(Error){"it is looked for only on a GPU", .unsupported = true});
        variant_skip(
            result, "by_stride",
            &(Error){"a CPU's prefetchers load more than a kernel asks for", .unsupported = true});
    }

    return memory_measure_latency(streamer, result, error) &&
           measure_cache_rate(&experiment, error) &&
           streamer_fill(streamer, streamer->data->bytes, error) &&
           (experiment.on_cpu || measure_strides(&experiment, error)) &&
           measure_rates(&experiment, units > 0, error) &&
           (experiment.on_cpu ||
            memory_measure_rows(streamer, experiment.fastest_gbps[0], result, error));
}

bool memory_peak_bandwidth(Lab *lab, double *gbps, Error *error)
{
    uint64_t mark = device_mark(lab->device);
    double target_us = fmax(sampler_target_us(lab->sampler), PEAK_LENGTH.time_us);
    *gbps = 0;

    Streamer streamer;
    bool ok = streamer_open(&streamer, lab, error);
    for (size_t i = 0; ok && i < COUNT_OF(ORDER); i++) {
        StreamRate rate;
        Stream stream = {ORDER[i], streamer.widest_item_bytes, streamer_usual_group(&streamer),
                         .groups = 0};
        ok = streamer_measure(&streamer, &stream, 1, target_us, &rate, error);
        *gbps = ok ? fmax(*gbps, rate.gbps.value) : 0;
    }

    device_release_since(lab->device, mark);
    return ok;
}
