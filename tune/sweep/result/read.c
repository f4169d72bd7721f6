#include "tune/sweep/result/swept.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/sort.h"
#include "core/temp.h"
#include "probes/split/series.h"

/* Shapes this close are tied, however tight their intervals. */
static const double TIE = 1.02;

/* What is left of a time below this share of the launch overhead is mostly the overhead's jitter.
 */
static const double LEAST_SHARE = 0.1;

const char SWEEP_TOO_SHORT[] = "the kernel's time is lost in the launch overhead";
const char SWEEP_NO_WINNER[] = "no launch is known to be right";

typedef struct {
    const ProbeResult *probe;
    const char **macros; /* the parameter of that name, by index */
    size_t macro_count;
    size_t row; /* of the size in hand */
    uint64_t grid_dims;
    bool driver_chooses;
} Reader;

static Estimate read_time(const Series *series, size_t row, const char *value, const char *low,
                          const char *high)
{
    Estimate time = series_estimate(series, row, value, low, high);
    return time.low > 0 && time.low <= time.value && time.value <= time.high ? time : NO_ESTIMATE;
}

static uint64_t read_whole(const Series *series, size_t row, const char *column)
{
    return whole_or_zero(series_value(series, row, column));
}

/* From the columns NAME_x, NAME_y and NAME_z, if they hold a shape. */
static Shape read_shape(const Series *series, size_t row, const char *name, uint64_t dims,
                        Shape otherwise)
{
    TempMark mark = temp_mark();
    const char *const columns[] = {temp_format("%s_x", name), temp_format("%s_y", name),
                                   temp_format("%s_z", name)};
    Shape shape;
    bool is_there = series_shape(series, row, columns, dims, &shape);
    temp_release(mark);
    return is_there ? shape : otherwise;
}

static int best_first(const void *left, const void *right)
{
    const SweptShape *a = left;
    const SweptShape *b = right;
    int sign = ORDER(b->finalist, a->finalist);
    sign = sign ? sign : ORDER(a->time_us.value, b->time_us.value);
    for (size_t d = 0; sign == 0 && d < MAX_DIMS; d++)
        sign = ORDER(b->launch.local.size[d], a->launch.local.size[d]);
    return sign ? sign : strcmp(a->launch.macros, b->launch.macros);
}

static SweptLaunch read_launch(const Reader *reader, const Series *series, size_t row, Shape global)
{
    uint64_t index = read_whole(series, row, "macros");
    SweptLaunch launch = {.macros = index < reader->macro_count ? reader->macros[index] : "",
                          .is_reference = series_value(series, row, "is_reference") == 1};
    launch.grid = read_shape(series, row, "grid", reader->grid_dims, global);
    launch.local = read_shape(series, row, "local", launch.grid.dims, (Shape){0});
    launch.has_own_grid =
        json_get(reader->probe->parameters, "recorded") && !shape_equal(launch.grid, global);
    launch.padded =
        read_shape(series, row, "padded", launch.grid.dims,
                   launch.local.dims ? shape_padded(launch.grid, launch.local) : launch.grid);
    return launch;
}

static void read_shapes(const Reader *reader, SweptSize *size)
{
    const Series *shapes = probe_result_series(reader->probe, "shapes");
    for (size_t row = 0; row < series_rows(shapes); row++) {
        if (series_value(shapes, row, "size") != (double)reader->row)
            continue;

        SweptShape shape = {
            .launch = read_launch(reader, shapes, row, size->global),
            .time_us = read_time(shapes, row, "time_us", "low_us", "high_us"),
            .finalist = series_value(shapes, row, "finalist") == 1,
            .set = read_whole(shapes, row, "set"),
            .registers = count_or_nan(read_whole(shapes, row, "registers")),
            .local_bytes = read_whole(shapes, row, "local_bytes"),
        };
        if (shape.launch.local.dims && !isnan(shape.time_us.value))
            TEMP_APPEND(size->shapes, size->shape_count) = shape;
    }
}

static void read_rejected(const Reader *reader, SweptSize *size)
{
    const Series *series = probe_result_series(reader->probe, "rejected");
    for (size_t row = 0; row < series_rows(series); row++) {
        uint64_t verdict = read_whole(series, row, "verdict");
        if (series_value(series, row, "size") != (double)reader->row || verdict < VERDICT_WRONG ||
            verdict >= VERDICT_COUNT)
            continue;

        uint64_t by = read_whole(series, row, "compared_by");
        size->wrong_count += verdict <= VERDICT_BEFORE_START;
        size->failed_count += verdict > VERDICT_BEFORE_START && verdict != VERDICT_UNPROVEN;
        TEMP_APPEND(size->rejected, size->rejected_count) = (RejectedLaunch){
            read_launch(reader, series, row, size->global),
            (LaunchVerdict)verdict,
            read_whole(series, row, "argument"),
            {series_value(series, row, "element"), series_value(series, row, "found"),
             series_value(series, row, "expected"),
             by < COMPARE_COUNT ? (CompareBy)by : COMPARE_IN_PLACE},
            series_value(series, row, "on_simple_input") == 1,
        };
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
        shape->tied = size->has_winner && shape->finalist &&
                      (shape->time_us.value <= TIE * best.value ||
                       shape->time_us.low + shared_us <= best.high);
        size->tie_count += shape->tied;
    }
}

static void read_waves(const Reader *reader, const Series *sizes, SweptSize *size)
{
    uint64_t units = whole_or_zero(probe_result_parameter(reader->probe, "compute_units"));
    uint64_t resident = read_whole(sizes, reader->row, "resident");
    SweptLaunch best = size->shapes[0].launch;
    uint64_t groups = shape_groups(best.padded, best.local);
    double group_size = (double)shape_items(best.local);

    size->unit_waves = waves_of(groups, units);
    size->resident_waves = waves_of(groups, resident >= units ? resident : 0);
    size->resident_has_registers = series_value(sizes, reader->row, "with_registers") == 1;

    double share = count_or_nan(size->resident_waves.size) * group_size /
                   count_or_nan(read_whole(sizes, reader->row, "most_items"));
    size->occupancy = share > 1 ? 1 : share;

    /* A kernel that waits for memory needs every resident group to keep a unit busy. */
    Waves waves = size->resident_waves.size ? size->resident_waves : size->unit_waves;
    double room = (double)waves.count * (double)waves.size * group_size;
    size->fill = waves.size ? (double)shape_items(best.grid) / room : (double)NAN;
}

/* The rate in GB/s or GFLOP/s. */
static Estimate rate_of(const SweptSize *size, double amount)
{
    const double ns_per_us = 1e3;
    return amount > 0 && !size->too_short && size->has_winner
               ? estimate_ratio(estimate_exact(amount / ns_per_us), size->shapes[0].time_us)
               : NO_ESTIMATE;
}

static void find_baseline(const Reader *reader, SweptSize *size)
{
    bool is_timed = !json_text(reader->probe->parameters, "driver_untimed");
    size->baseline = reader->driver_chooses && is_timed ? BASELINE_DRIVER : BASELINE_NONE;
    size->baseline_verdict = size->baseline ? size->driver_verdict : VERDICT_UNTRIED;
    size->baseline_us = size->baseline ? size->driver_us : NO_ESTIMATE;

    for (size_t i = 0; i < size->shape_count + size->rejected_count; i++) {
        const SweptShape *timed = i < size->shape_count ? &size->shapes[i] : NULL;
        const RejectedLaunch *rejected = timed ? NULL : &size->rejected[i - size->shape_count];
        if (timed ? timed->launch.is_reference : rejected->launch.is_reference) {
            size->baseline = BASELINE_REFERENCE;
            size->baseline_verdict = timed ? VERDICT_PASSED : rejected->verdict;
            size->baseline_us = timed ? timed->time_us : NO_ESTIMATE;
        }
    }
}

static void read_best(const Reader *reader, const Series *sizes, SweptSize *size)
{
    size_t row = reader->row;
    Estimate overhead = read_time(sizes, row, "overhead_us", "overhead_low_us", "overhead_high_us");
    double least_us = LEAST_SHARE * overhead.value;
    for (size_t i = 0; i < size->shape_count; i++)
        size->shapes[i].too_short = size->shapes[i].time_us.low < least_us;
    rank_shapes(size, fmax(overhead.high - overhead.low, 0));
    read_waves(reader, sizes, size);
    find_baseline(reader, size);

    Estimate best = size->shapes[0].time_us;
    size->too_short = size->shapes[0].too_short;
    size->driver_too_short = size->driver_us.low < least_us;
    size->driver_is_best = reader->driver_chooses && !size->driver_local.dims &&
                           !size->driver_too_short && size->driver_us.value < best.value;
    best = size->driver_is_best ? size->driver_us : best;
    size->gain = size->too_short || !size->has_winner ? NO_ESTIMATE
                 : size->shapes[0].launch.is_reference && !size->driver_is_best
                     ? estimate_exact(1)
                     : estimate_ratio(size->baseline_us, best);
    size->least_gain =
        size->has_winner ? size->baseline_us.low / fmax(best.high, least_us) : (double)NAN;

    size->dispatch_us = series_value(sizes, row, "dispatch_us");
    size->gb_per_s = rate_of(size, series_value(sizes, row, "bytes"));
    size->gflops = rate_of(size, series_value(sizes, row, "flops"));
    size->share_of_bandwidth =
        size->gb_per_s.value / probe_result_parameter(reader->probe, "peak_gb_per_s");
    size->share_of_flops =
        size->gflops.value / probe_result_parameter(reader->probe, "peak_gflops");

    size->cluster = read_shape(sizes, row, "cluster", reader->grid_dims, (Shape){0});
    size->is_cluster_declared = series_value(sizes, row, "cluster_declared") == 1;
    size->is_cooperative = series_value(sizes, row, "cooperative") == 1;
    size->own_local_bytes = read_whole(sizes, row, "own_local_bytes");
}

static Checked read_checked(const Series *sizes, size_t row)
{
    double checked = series_value(sizes, row, "checked");
    if (checked >= 0 && checked < CHECKED_COUNT && checked == floor(checked))
        return (Checked)checked;
    return series_value(sizes, row, "same_output") == 0 ? UNCHECKED_OUTPUTS_DIFFER
                                                        : UNCHECKED_UNRECORDED;
}

static bool read_size(Reader *reader, SweptSize *size)
{
    const Series *sizes = probe_result_series(reader->probe, "sizes");
    size_t row = reader->row;
    uint64_t dims = read_whole(sizes, row, "dims");
    uint64_t grid_dims = read_whole(sizes, row, "grid_dims");
    reader->grid_dims = grid_dims ? grid_dims : dims;
    *size = (SweptSize){
        .global = read_shape(sizes, row, "global", dims, (Shape){0}),
        .driver_local = read_shape(sizes, row, "driver", reader->grid_dims, (Shape){0}),
        .row = row,
        .hint = (Hint)(read_whole(sizes, row, "hint") % HINT_COUNT),
        .hint_argument = read_whole(sizes, row, "hint_argument"),
        .driver_set = read_whole(sizes, row, "driver_set"),
        .refused = read_whole(sizes, row, "refused"),
        .skipped = read_whole(sizes, row, "skipped"),
        .checked = read_checked(sizes, row),
        .restored = read_whole(sizes, row, "restored"),
        .changed_words = series_value(sizes, row, "changed_words"),
        .driver_verdict = (LaunchVerdict)(read_whole(sizes, row, "driver_verdict") % VERDICT_COUNT),
        .driver_us = read_time(sizes, row, "driver_us", "driver_low_us", "driver_high_us"),
        .over_cheapest = NO_ESTIMATE,
    };
    if (!size->global.dims)
        return false;

    read_shapes(reader, size);
    read_rejected(reader, size);

    /* Version 0.2 took the largest set of launches that agree for right, which is no evidence. */
    for (size_t i = 0; size->checked == CHECKED_BY_AGREEMENT && i < size->rejected_count; i++)
        size->checked =
            size->rejected[i].verdict == VERDICT_WRONG ? UNCHECKED_OUTPUTS_DIFFER : size->checked;
    size->has_winner = checked_is_verified(size->checked) || size->checked == UNCHECKED_UNRECORDED;
    if (size->shape_count > 0)
        read_best(reader, sizes, size);
    return size->shape_count > 0 || size->rejected_count > 0;
}

Sweep sweep_read(const ProbeResult *probe)
{
    Reader reader = {.probe = probe};
    const cJSON *macros = NULL;
    cJSON_ArrayForEach(macros, json_get(probe->parameters, "macros"))
        TEMP_APPEND(reader.macros, reader.macro_count) =
            cJSON_IsString(macros) ? macros->valuestring : "";

    reader.driver_chooses = !split_is_suggested(probe);
    Sweep sweep = {.driver_chooses = reader.driver_chooses};
    size_t rows = min_u64(series_rows(probe_result_series(probe, "sizes")), SWEEP_MAX_SIZES);
    for (; reader.row < rows; reader.row++) {
        SweptSize size;
        if (!read_size(&reader, &size))
            continue;

        if (size.shape_count > 0) {
            TEMP_APPEND(sweep.sizes, sweep.count) = size;
            sweep.without_winner += !size.has_winner;
        } else {
            sweep.unsolved = size;
        }
    }

    sweep_judge(&sweep, probe);
    return sweep;
}

Estimate sweep_item_ns(const SweptSize *size, Estimate time_us)
{
    const double ns_per_us = 1e3;
    return estimate_scaled(time_us, ns_per_us / (double)shape_items(size->global));
}

bool swept_is_padded(SweptLaunch launch)
{
    return !shape_equal(launch.padded, launch.grid);
}
