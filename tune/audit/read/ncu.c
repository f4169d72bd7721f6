/* Nsight Compute's CSV. Its details page has a row for each metric of each launch. Its raw page has
 * a row of units, and then one for each launch, with a column for each metric. */
#include "tune/audit/read/formats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

enum {
    NAME,
    ID,
    PROCESS,
    LOCAL,
    GROUPS,
    DEVICE,
    MODEL,
    METRIC_NAME,
    METRIC_UNIT,
    METRIC_VALUE,

    /* The metrics. */
    DURATION,
    REGISTERS,
    STATIC_BYTES,
    DYNAMIC_BYTES,
    CLUSTER,
    UNITS,
    GROUP_SIZE,
    GROUP_COUNT,
    COMPUTE_PERCENT,
    MEMORY_PERCENT,
    CLOCK,
    COLUMN_COUNT
};

/* A metric goes by its name on the raw page, and by that or its label on the details page. */
static const char *const HEADINGS[] = {
    "Kernel Name",
    "ID",
    "Process ID",
    "Block Size",
    "Grid Size",
    "Device",
    "device__attribute_display_name",
    "Metric Name",
    "Metric Unit",
    "Metric Value",
    "gpu__time_duration.sum|Duration",
    "launch__registers_per_thread|Registers Per Thread",
    "launch__shared_mem_per_block_static|Static Shared Memory Per Block",
    "launch__shared_mem_per_block_dynamic|Dynamic Shared Memory Per Block",
    "launch__cluster_size|Cluster Size",
    "launch__sm_count|device__attribute_multiprocessor_count|# SMs",
    "launch__block_size|Block Size",
    "launch__grid_size|Grid Size",
    "sm__throughput.avg.pct_of_peak_sustained_elapsed|Compute (SM) Throughput|SM [%]",
    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed|Memory Throughput|Memory [%]",
    "gpc__cycles_elapsed.avg.per_second|SM Frequency",
    NULL};

enum {
    MAX_ID_BYTES = 64
};

typedef struct {
    char units[COLUMN_COUNT][MAX_UNIT_BYTES]; /* of the raw page */

    /* The launch whose rows are being read. */
    bool open;
    char id[MAX_ID_BYTES];
    TracedLaunch launch;
    double metrics[COLUMN_COUNT]; /* NaN until they are read */
    double rounding_bytes;
} Reading;

/* What a value in this unit is multiplied by; NaN if the unit does not suit the metric. */
static double unit_size(size_t metric, const char *unit)
{
    switch (metric) {
    case DURATION:
        return unit_in_us(unit);
    case STATIC_BYTES:
    case DYNAMIC_BYTES:
        return unit_in_bytes(unit);
    case COMPUTE_PERCENT:
    case MEMORY_PERCENT:
        return text_equal(unit, "%") ? 0.01 : (double)NAN;
    case CLOCK:
        return unit_in_mhz(unit);
    default:
        return 1;
    }
}

static bool read_metric(Reading *reading, CsvRow *row, size_t metric, size_t column,
                        const char *unit, Error *error)
{
    /* Kilobytes are given to two decimals. */
    const double rounding_share = 0.005;

    double size = unit_size(metric, unit);
    if (metric == DURATION && isnan(size))
        return error_set(error, "the duration's unit is '%s', which is no unit of time", unit);
    if (isnan(size) || csv_is_blank(row->cells[column]))
        return true;

    Number number;
    bool whole = metric == DURATION ? size < 1 : metric != CLOCK && size == 1;
    if (!csv_number(row, column, whole, &number, error))
        return false;

    reading->metrics[metric] = (double)number.value * size;
    if (metric == STATIC_BYTES || metric == DYNAMIC_BYTES)
        reading->rounding_bytes += floor(rounding_share * size);
    return true;
}

static uint32_t count_or(double value, uint32_t otherwise)
{
    return value >= 0 && value < UINT32_MAX - 1 ? (uint32_t)lround(value) : otherwise;
}

/* "(256, 1, 1)". Older versions have no such column, and give only the product as a metric. */
static bool read_sides(const CsvRow *row, size_t column, uint32_t sides[MAX_DIMS], Error *error)
{
    if (!row->has[column])
        return true;

    const char *at = row->cells[column];
    for (size_t d = 0; d < MAX_DIMS; d++) {
        char *end = NULL;
        sides[d] = count_or((double)strtoll(at + strspn(at, "(,; "), &end, 10), 0);
        at = end;
    }
    return (sides[0] && sides[1] && sides[2] && at[strspn(at, ") ")] == '\0') ||
           error_set(error, "%s: '%.40s' is not three sizes, such as (256, 1, 1)", HEADINGS[column],
                     row->cells[column]);
}

static void complete_shape(const Reading *reading, LaunchShape *shape)
{
    const double *metrics = reading->metrics;
    uint32_t size = count_or(metrics[GROUP_SIZE], 0);
    uint32_t groups = count_or(metrics[GROUP_COUNT], 0);
    if (!shape->local[0] || !shape->groups[0])
        *shape = size && groups ? (LaunchShape){{size, 1, 1}, .groups = {groups, 1, 1}}
                                : (LaunchShape){0};

    double local_bytes = metrics[STATIC_BYTES] + metrics[DYNAMIC_BYTES];
    shape->least_local_bytes = count_or(local_bytes - reading->rounding_bytes, 0);
    shape->most_local_bytes = count_or(local_bytes + reading->rounding_bytes, LOCAL_BYTES_UNKNOWN);
    shape->registers = count_or(metrics[REGISTERS], 0);

    /* Without clusters, the size is 0, or missing from a report that is otherwise complete. */
    bool is_complete = !isnan(local_bytes + metrics[COMPUTE_PERCENT]);
    shape->cluster = count_or(metrics[CLUSTER], 0);
    if (!shape->cluster && (metrics[CLUSTER] == 0 || is_complete))
        shape->cluster = 1;
}

static bool close_launch(void *state, const CsvTarget *target, Error *error)
{
    Reading *reading = state;
    if (!reading->open)
        return true;
    reading->open = false;

    const double *metrics = reading->metrics;
    if (isnan(metrics[DURATION]))
        return error_set(error,
                         "launch %.*s has no duration: the file is cut short or sorted by another "
                         "column than ID, or ncu ran without gpu__time_duration.sum",
                         (int)strcspn(reading->id, " "), reading->id);

    TracedLaunch launch = reading->launch;
    complete_shape(reading, &launch.shape);
    launch.start_us = (double)NAN;
    launch.time_us = metrics[DURATION];
    launch.counters =
        &(Counters){metrics[COMPUTE_PERCENT], metrics[MEMORY_PERCENT], metrics[CLOCK]};

    TracedModel *model = &target->list->devices[launch.device].model;
    model->units = model->units ? model->units : count_or(metrics[UNITS], 0);
    return launch_list_add(target->list, &launch, error);
}

static bool open_launch(Reading *reading, const CsvRow *row, LaunchList *list, Error *error)
{
    TracedLaunch *launch = &reading->launch;
    *launch = (TracedLaunch){0};
    reading->open = true;
    reading->rounding_bytes = 0;
    for (size_t metric = DURATION; metric < COLUMN_COUNT; metric++)
        reading->metrics[metric] = (double)NAN;

    if (!launch_list_name(list, row->cells[NAME], &launch->name, error) ||
        !launch_list_device(list, row->cells[DEVICE], &launch->device, error))
        return false;

    TracedModel *model = &list->devices[launch->device].model;
    model->vendor = VENDOR_NVIDIA;
    if (!model->name && *row->cells[MODEL])
        model->name = temp_copy(row->cells[MODEL]);
    return read_sides(row, LOCAL, launch->shape.local, error) &&
           read_sides(row, GROUPS, launch->shape.groups, error);
}

static bool read_details(Reading *reading, CsvRow *row, Error *error)
{
    const char *name = row->cells[METRIC_NAME];
    size_t length = strlen(name);
    for (size_t metric = DURATION; metric < COLUMN_COUNT; metric++) {
        if (csv_heading_matches(HEADINGS[metric], name, length))
            return read_metric(reading, row, metric, METRIC_VALUE, row->cells[METRIC_UNIT], error);
    }
    return true;
}

static bool read_raw(Reading *reading, CsvRow *row, Error *error)
{
    for (size_t metric = DURATION; metric < COLUMN_COUNT; metric++) {
        if (row->has[metric] &&
            !read_metric(reading, row, metric, metric, reading->units[metric], error))
            return false;
    }
    return true;
}

static bool add_row(void *state, CsvRow *row, const CsvTarget *target, Error *error)
{
    Reading *reading = state;
    if (!*row->cells[NAME]) {
        bool holds_units = !isnan(unit_in_us(row->cells[DURATION]));
        for (size_t metric = DURATION; holds_units && metric < COLUMN_COUNT; metric++)
            snprintf(reading->units[metric], MAX_UNIT_BYTES, "%s", row->cells[metric]);
        return true;
    }

    char id[MAX_ID_BYTES];
    snprintf(id, sizeof id, "%.30s %.30s", row->cells[ID], row->cells[PROCESS]);
    bool is_details = row->has[METRIC_NAME];
    if (!is_details || !reading->open || strcmp(id, reading->id) != 0) {
        if (!close_launch(reading, target, error) ||
            !open_launch(reading, row, target->list, error))
            return false;
        memcpy(reading->id, id, sizeof id);
    }
    return is_details ? read_details(reading, row, error) : read_raw(reading, row, error);
}

const CsvFormat ncu_format = {HEADINGS, LOCAL, sizeof(Reading), add_row, close_launch};
