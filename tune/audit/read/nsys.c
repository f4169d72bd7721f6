/* Nsight Systems' report cuda_gpu_trace: a row for each kernel, copy and fill. */
#include "tune/audit/read/formats.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

enum {
    NAME,
    START,
    DURATION,
    GROUPS_X,
    LOCAL_X = GROUPS_X + MAX_DIMS,
    REGISTERS = LOCAL_X + MAX_DIMS,
    STATIC_BYTES,
    DYNAMIC_BYTES,
    DEVICE
};

static const char *const HEADINGS[] = {"Name",    "Start",   "Duration", "GrdX", "GrdY",
                                       "GrdZ",    "BlkX",    "BlkY",     "BlkZ", "Reg/Trd",
                                       "StcSMem", "DymSMem", "Device",   NULL};

/* The size of each column's unit; NaN for local memory that the file does not hold. */
typedef struct {
    bool known;
    double sizes[DEVICE];
} Units;

static bool read_units(const CsvRow *row, Units *units, Error *error)
{
    for (size_t column = START; column <= DURATION; column++) {
        units->sizes[column] = unit_in_us(*row->units[column] ? row->units[column] : "ns");
        if (isnan(units->sizes[column]))
            return error_set(error, "%s: '%s' is no unit of time", HEADINGS[column],
                             row->units[column]);
    }

    for (size_t column = STATIC_BYTES; column <= DYNAMIC_BYTES; column++)
        units->sizes[column] = unit_in_bytes(row->units[column]);
    units->known = true;
    return true;
}

static bool read_time(CsvRow *row, const Units *units, size_t column, double *time_us, Error *error)
{
    /* Starts that a spreadsheet has rounded further would invent overlaps and gaps. */
    const double coarsest_start_us = 1;

    Number number;
    double unit_us = units->sizes[column];
    if (!csv_number(row, column, unit_us < 1, &number, error))
        return false;

    *time_us = (double)number.value * unit_us;
    return column != START || !number.has_exponent ||
           number.last_digit * unit_us <= coarsest_start_us ||
           error_set(error,
                     "Start: '%s' has lost digits; use the profiler's own file, or save the "
                     "column as whole numbers",
                     row->cells[column]);
}

/* The two parts are given to a thousandth of a megabyte. */
static bool read_local_memory(CsvRow *row, const Units *units, LaunchShape *shape, Error *error)
{
    const double rounding_share = 0.0005;

    double least = 0;
    double most = 0;
    shape->most_local_bytes = LOCAL_BYTES_UNKNOWN;
    for (size_t column = STATIC_BYTES; column <= DYNAMIC_BYTES; column++) {
        double unit = units->sizes[column];
        Number number;
        if (isnan(unit) || csv_is_blank(row->cells[column]))
            return true;
        if (!csv_number(row, column, unit == 1, &number, error))
            return false;

        double slack = floor(rounding_share * unit);
        least += fmax((double)number.value * unit - slack, 0);
        most += fmax((double)number.value * unit + slack, 0);
    }

    if (most < LOCAL_BYTES_UNKNOWN - 1) {
        shape->least_local_bytes = (uint32_t)lround(least);
        shape->most_local_bytes = (uint32_t)lround(most);
    }
    return true;
}

static bool read_shape(CsvRow *row, const Units *units, LaunchShape *shape, Error *error)
{
    for (size_t d = 0; d < MAX_DIMS; d++) {
        if (!csv_count(row, GROUPS_X + d, 1, &shape->groups[d], error) ||
            !csv_count(row, LOCAL_X + d, 1, &shape->local[d], error))
            return false;
    }
    return (csv_is_blank(row->cells[REGISTERS]) ||
            csv_count(row, REGISTERS, 0, &shape->registers, error)) &&
           read_local_memory(row, units, shape, error);
}

/* The cell is the model's name and a number, as in "NVIDIA A10G (0)", or the number alone. */
static bool read_device(const char *cell, LaunchList *list, uint32_t *device, Error *error)
{
    if (!launch_list_device(list, cell, device, error))
        return false;

    TracedModel *model = &list->devices[*device].model;
    if (model->vendor == VENDOR_UNKNOWN) {
        const char *number = strrchr(cell, '(');
        model->vendor = VENDOR_NVIDIA;
        if (number && number > cell)
            model->name = text_trim(temp_copy(temp_format("%.*s", (int)(number - cell), cell)));
    }
    return true;
}

static bool add_row(void *state, CsvRow *row, const CsvTarget *target, Error *error)
{
    Units *units = state;
    bool is_kernel = !csv_is_blank(row->cells[GROUPS_X]) || !csv_is_blank(row->cells[LOCAL_X]);
    if (!is_kernel && !*row->cells[NAME])
        return true;
    if (!*row->cells[NAME])
        return error_set(error, "the kernel has no name; the file may be cut short");

    TracedLaunch launch = {0};
    if ((!units->known && !read_units(row, units, error)) ||
        !read_time(row, units, START, &launch.start_us, error) ||
        !read_time(row, units, DURATION, &launch.time_us, error) ||
        !read_device(row->cells[DEVICE], target->list, &launch.device, error))
        return false;

    if (!is_kernel)
        return launch_list_add_copy(target->list, launch.device, launch.start_us, launch.time_us,
                                    error);
    return read_shape(row, units, &launch.shape, error) &&
           launch_list_name(target->list, row->cells[NAME], &launch.name, error) &&
           launch_list_add(target->list, &launch, error);
}

const CsvFormat nsys_format = {HEADINGS, REGISTERS, sizeof(Units), .add_row = add_row};
