/* Copy a two-dimensional array in work-groups of the same size and ever shorter rows: once with
 * each row of the array starting on a cache line, and once with a width that is odd. */
#include "probes/memory/streams.h"

#include "core/integers.h"

enum {
    ALIGNED_WIDTH = 4096,
    SHORTEST_ROW = 4,
    MAX_LAUNCHES = 16,
    MOST_BYTES = 128 << 20, /* read, and as many written: several times any cache */

    /* A margin for the shortest rows, which may be this many times slower than the peak. */
    WORST_SLOWDOWN = 16
};

/* As in kernel.cl. */
typedef struct {
    uint32_t last_items;
    uint32_t wrong_items;
} Tally;

typedef struct {
    Streamer *streamer;
    Launch launches[MAX_LAUNCHES];
    uint64_t widths[MAX_LAUNCHES];
    size_t count;
    uint32_t launched;
} Copies;

static void add_launch(Copies *copies, Kernel *kernel, uint64_t width, uint64_t height, Shape local)
{
    const Streamer *streamer = copies->streamer;
    uint64_t upper_half = streamer->data->bytes / 2 / sizeof(uint32_t);

    copies->widths[copies->count] = width;
    copies->launches[copies->count++] =
        (Launch){kernel, shape_2d(ALIGNED_WIDTH, height), local,
                 .args = {arg_buffer(streamer->data), arg_buffer(streamer->tally),
                          arg_uint((uint32_t)upper_half), arg_uint((uint32_t)width),
                          arg_uint((uint32_t)(width * height - 1))}};
}

static bool time_copy(void *context, size_t index, double *time_us, Error *error)
{
    Copies *copies = context;
    copies->launched++;
    return sampler_time_launch(copies->streamer->lab->sampler, &copies->launches[index], time_us,
                               error);
}

static bool time_copies(Copies *copies, Timing *timings, Error *error)
{
    const Streamer *streamer = copies->streamer;
    Lab *lab = streamer->lab;

    Tally tally = {0};
    double first_us = 0;
    if (!time_copy(copies, 0, &first_us, error) ||
        !sampler_measure(lab->sampler, time_copy, copies, copies->count,
                         (Sampling){.budget_ms = 20, .outlasts_outliers = true}, timings, error) ||
        !buffer_read(lab->queue, streamer->tally, &tally, sizeof tally, error))
        return false;

    if (tally.last_items != copies->launched || tally.wrong_items > 0)
        return error_set(error, "the copies in two dimensions did not do their work");
    return buffer_clear(lab->queue, streamer->tally, error);
}

bool memory_measure_rows(Streamer *streamer, double peak_gbps, ProbeResult *result, Error *error)
{
    const double bytes_per_us_per_gbps = 1e3;

    uint64_t group_size = streamer_usual_group(streamer);
    double safe_bytes = peak_gbps * bytes_per_us_per_gbps *
                        sampler_limit_us(streamer->lab->sampler) / (2 * WORST_SLOWDOWN);
    uint64_t bytes = min_u64(min_u64(streamer->data->bytes / 2, MOST_BYTES), (uint64_t)safe_bytes);
    uint64_t height = bytes / (ALIGNED_WIDTH * sizeof(uint32_t)) / group_size * group_size;
    if (height == 0 || group_size < SHORTEST_ROW)
        return true;

    Kernel *kernel = kernel_create(streamer->program, "move_rows", error);
    if (!kernel || !streamer_fill(streamer, bytes, error) ||
        !buffer_clear(streamer->lab->queue, streamer->tally, error))
        return false;

    Copies copies = {.streamer = streamer};
    for (uint64_t width = ALIGNED_WIDTH; width >= ALIGNED_WIDTH - 1; width--) {
        for (uint64_t row = SHORTEST_ROW; row <= group_size; row *= 2)
            add_launch(&copies, kernel, width, height, shape_2d(row, group_size / row));
    }

    Timing timings[MAX_LAUNCHES];
    if (!time_copies(&copies, timings, error))
        return false;

    Series *series = probe_add_series(result, "by_rows");
    for (size_t i = 0; i < copies.count; i++) {
        double moved_bytes = 2.0 * sizeof(uint32_t) * (double)(copies.widths[i] * height);
        Estimate gbps = estimate_ratio(estimate_exact(moved_bytes / bytes_per_us_per_gbps),
                                       streamer_net_us(streamer, timings[i]));
        SERIES_ROW(series, {"width", (double)copies.widths[i]}, {"group_size", (double)group_size},
                   {"row_items", (double)copies.launches[i].local.size[0]},
                   ESTIMATE_CELLS("gbps", gbps));
    }
    return true;
}
