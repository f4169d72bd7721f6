#include "sweep/series.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "probes/split/series.h"

/* Shapes this close are tied, however tight their intervals. */
static const double TIE = 1.02;

/* The least factor that is called slow. */
static const double SLOW = 1.15;

/* What is left of a time below this share of the launch overhead is mostly the overhead's jitter.
 */
static const double LEAST_SHARE = 0.1;

const char SWEEP_TOO_SHORT[] = "the kernel's time is lost in the launch overhead";
const char SWEEP_OUTPUT_DIFFERS[] =
    "the best shape leaves other values in the buffers than another does, so check that it "
    "computes what you want. Sums by group differ harmlessly; a kernel that assumes its shape, or "
    "a power of two, needs --local, and one that is padded needs a guard";

static const Estimate UNKNOWN = {NAN, NAN, NAN};

static Estimate read_time(const Series *series, size_t row, const char *value, const char *low,
                          const char *high)
{
    Estimate time = series_estimate(series, row, value, low, high);
    return time.low > 0 && time.low <= time.value && time.value <= time.high ? time : UNKNOWN;
}

static int best_first(const void *left, const void *right)
{
    const SweptShape *a = left;
    const SweptShape *b = right;
    if (a->finalist != b->finalist)
        return a->finalist ? -1 : 1;
    if (a->time_us.value != b->time_us.value)
        return a->time_us.value < b->time_us.value ? -1 : 1;

    for (size_t d = 0; d < MAX_DIMS; d++) {
        if (a->local.size[d] != b->local.size[d])
            return a->local.size[d] > b->local.size[d] ? -1 : 1;
    }
    return 0;
}

static void read_shapes(const Series *shapes, size_t index, SweptSize *size)
{
    static const char *const LOCAL[] = {"local_x", "local_y", "local_z"};

    for (size_t row = 0; row < series_rows(shapes); row++) {
        if (series_value(shapes, row, "size") != (double)index)
            continue;

        SweptShape shape = {
            .time_us = read_time(shapes, row, "time_us", "low_us", "high_us"),
            .finalist = series_value(shapes, row, "finalist") == 1,
            .reported_per_unit = series_value(shapes, row, "reported_per_unit"),
        };
        if (series_shape(shapes, row, LOCAL, size->global.dims, &shape.local) &&
            !isnan(shape.time_us.value))
            APPEND(size->shapes, size->shape_count) = shape;
    }
}

/* Every interval is wider by that of the overhead, which is the same for all and so breaks no tie.
 */
static void rank_shapes(SweptSize *size, double shared_us)
{
    qsort(size->shapes, size->shape_count, sizeof *size->shapes, best_first);

    Estimate best = size->shapes[0].time_us;
    size->shapes[0].tied = true;
    for (SweptShape *shape = size->shapes + 1; shape < size->shapes + size->shape_count; shape++) {
        shape->tied = shape->finalist && (shape->time_us.value <= TIE * best.value ||
                                          shape->time_us.low + shared_us <= best.high);
        size->tie_count += shape->tied;
    }
}

static void read_waves(SweptSize *size, uint64_t units, uint64_t resident)
{
    Shape local = size->shapes[0].local;
    uint64_t groups = shape_groups(size->global, local);
    size->unit_waves = waves_of(groups, units);
    size->resident_waves = waves_of(groups, resident >= units ? resident : 0);

    /* A kernel that waits for memory needs every resident group to keep a unit busy. */
    Waves waves = size->resident_waves.size ? size->resident_waves : size->unit_waves;
    double room = (double)waves.count * (double)waves.size * (double)shape_items(local);
    size->fill = waves.size ? (double)shape_items(size->global) / room : (double)NAN;
}

static bool read_size(const ProbeResult *probe, size_t row, SweptSize *size)
{
    static const char *const GLOBAL[] = {"global_x", "global_y", "global_z"};
    static const char *const DRIVER[] = {"driver_x", "driver_y", "driver_z"};

    const Series *sizes = probe_result_series(probe, "sizes");
    uint64_t dims = whole_or_zero(series_value(sizes, row, "dims"));
    *size = (SweptSize){
        .refused = whole_or_zero(series_value(sizes, row, "refused")),
        .skipped = whole_or_zero(series_value(sizes, row, "skipped")),
        .output_differs = series_value(sizes, row, "same_output") == 0,
        .driver_us = read_time(sizes, row, "driver_us", "driver_low_us", "driver_high_us"),
        .over_cheapest = UNKNOWN,
    };
    if (!series_shape(sizes, row, GLOBAL, dims, &size->global))
        return false;
    if (!series_shape(sizes, row, DRIVER, dims, &size->driver_local))
        size->driver_local = (Shape){0};

    read_shapes(probe_result_series(probe, "shapes"), row, size);
    if (size->shape_count == 0)
        return false;

    Estimate overhead = read_time(sizes, row, "overhead_us", "overhead_low_us", "overhead_high_us");
    rank_shapes(size, fmax(overhead.high - overhead.low, 0));
    read_waves(size, whole_or_zero(probe_result_parameter(probe, "compute_units")),
               whole_or_zero(series_value(sizes, row, "resident")));

    Estimate best = size->shapes[0].time_us;
    double least_us = LEAST_SHARE * overhead.value;
    size->too_short = best.low < least_us;
    size->driver_too_short = size->driver_us.low < least_us;
    size->gain = size->too_short ? UNKNOWN : estimate_ratio(size->driver_us, best);
    size->least_gain = size->driver_us.low / fmax(best.high, least_us);
    size->split_is_slow = (size->too_short ? size->least_gain : size->gain.value) >= SLOW;
    return true;
}

Estimate sweep_item_ns(const SweptSize *size, Estimate time_us)
{
    const double ns_per_us = 1e3;
    return estimate_scaled(time_us, ns_per_us / (double)shape_items(size->global));
}

static Estimate best_item_ns(const SweptSize *size)
{
    return sweep_item_ns(size, size->shapes[0].time_us);
}

static void judge(SweptSize *size, const SweptSize *cheapest)
{
    Estimate over = size == cheapest ? estimate_exact(1)
                                     : estimate_ratio(best_item_ns(size), best_item_ns(cheapest));
    size->over_cheapest = over;
    size->noisy =
        (size->split_is_slow && size->gain.low <= 1) || (over.value >= SLOW && over.low <= 1);

    if (over.value < SLOW)
        size->remainder = REMAINDER_NONE;
    else if (isnan(size->fill))
        size->remainder = REMAINDER_UNSURE;
    else if (over.value * size->fill < fmin(SLOW, sqrt(over.value))) /* and it is the larger part */
        size->remainder = REMAINDER_TAIL;
    else
        size->remainder = size->fill * SLOW <= 1 ? REMAINDER_PART_TAIL : REMAINDER_OTHER;
}

Sweep sweep_read(const ProbeResult *probe)
{
    Sweep sweep = {0};
    size_t rows = min_u64(series_rows(probe_result_series(probe, "sizes")), SWEEP_MAX_SIZES);
    for (size_t row = 0; row < rows; row++) {
        SweptSize size;
        if (read_size(probe, row, &size))
            APPEND(sweep.sizes, sweep.count) = size;
    }

    /* By the top of its interval, so that noise cannot set the standard. */
    for (size_t i = 0; i < sweep.count; i++) {
        const SweptSize *size = &sweep.sizes[i];
        if (!size->too_short &&
            (!sweep.cheapest || best_item_ns(size).high < best_item_ns(sweep.cheapest).high))
            sweep.cheapest = size;
    }

    for (size_t i = 0; sweep.cheapest && i < sweep.count; i++) {
        if (!sweep.sizes[i].too_short)
            judge(&sweep.sizes[i], sweep.cheapest);
    }
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    for (size_t i = 0; i < sweep->count; i++)
        free(sweep->sizes[i].shapes);
    free(sweep->sizes);
    *sweep = (Sweep){0};
}

const char *sweep_cause(const SweptSize *size, Error *why_not)
{
    static const char *const CAUSES[][2] = {
        [REMAINDER_NONE] = {"not slow", "the split"},
        [REMAINDER_TAIL] = {"the tail", "the split and the tail"},
        [REMAINDER_PART_TAIL] = {"the tail, in part", "both, in part"},
        [REMAINDER_OTHER] = {"neither", "the split, in part"},
    };

    if (size->too_short && !size->split_is_slow)
        error_set(why_not, "%s", SWEEP_TOO_SHORT);
    else if (size->noisy)
        error_set(why_not, "the times are too noisy; try --thorough, or an idle device");
    else if (size->remainder == REMAINDER_UNSURE)
        error_set(why_not, "the groups in a wave could not be counted, so the tail is unknown");
    else
        return CAUSES[size->remainder][size->split_is_slow];
    return NULL;
}

const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size)
{
    const char *never = json_text(probe->parameters, "driver_untimed");
    if (never)
        return never;

    Shape local = size->driver_local;
    bool needs_padding =
        local.dims && !shape_equal(shape_padded(size->global, local), size->global);
    return needs_padding && !cJSON_IsTrue(json_get(probe->parameters, "pad"))
               ? "it does not divide the global size, and so needs --pad"
               : "the kernel cannot be launched with it";
}
