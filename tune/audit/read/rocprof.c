/* rocprofv3's PID_kernel_trace.csv, and the PID_agent_info.csv beside it that names the devices. */
#include "tune/audit/read/formats.h"

#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

/* "Agent 2" in later versions, and "2" in earlier ones. */
static const char *agent_key(const char *cell)
{
    const char *space = strrchr(cell, ' ');
    return space ? space + 1 : cell;
}

/* ---- The devices ---- */

enum {
    AGENT_ARCHITECTURE,
    AGENT_NODE,
    AGENT_TYPE,
    AGENT_UNITS,
    AGENT_LOGICAL_NODE,
    AGENT_PRODUCT
};

static const char *const AGENT_HEADINGS[] = {
    "Name", "Node_Id", "Agent_Type", "Cu_Count", "Logical_Node_Id", "Product_Name", NULL};

static bool add_agent(void *state, CsvRow *row, const CsvTarget *target, Error *error)
{
    (void)state;
    if (!text_equal(row->cells[AGENT_TYPE], "GPU"))
        return true;

    uint32_t device = 0;
    uint32_t units = 0;
    const char *key = row->cells[row->has[AGENT_LOGICAL_NODE] ? AGENT_LOGICAL_NODE : AGENT_NODE];
    if (!csv_count(row, AGENT_UNITS, 0, &units, error) ||
        !launch_list_device(target->list, key, &device, error))
        return false;

    TracedModel *model = &target->list->devices[device].model;
    if (!model->architecture)
        *model = (TracedModel){
            VENDOR_AMD, *row->cells[AGENT_PRODUCT] ? temp_copy(row->cells[AGENT_PRODUCT]) : NULL,
            temp_copy(row->cells[AGENT_ARCHITECTURE]), units, NULL};
    return true;
}

/* Without that file, the devices stay unnamed. */
static bool read_agents(void *state, const CsvTarget *target, Error *error)
{
    static const CsvFormat AGENTS = {AGENT_HEADINGS, AGENT_LOGICAL_NODE, .add_row = add_agent};
    (void)state;

    const char *ending = strstr(basename(target->path), "kernel_trace.csv");
    if (!ending)
        return true;

    const char *path =
        temp_format("%.*sagent_info.csv", (int)(ending - target->path), target->path);
    Source *source = source_open(path, error);
    bool ok = !source ||
              csv_table_read(source, (const CsvFormat *const[]){&AGENTS, NULL}, target, error) ||
              error_wrap(error, "%s", path);
    source_close(source);
    return ok;
}

/* ---- The launches ---- */

enum {
    NAME,
    START,
    END,
    ITEMS_X,
    LOCAL_X = ITEMS_X + MAX_DIMS,
    AGENT = LOCAL_X + MAX_DIMS,
    LOCAL_BYTES,
    REGISTERS,
    MATRIX_REGISTERS,
    KIND
};

static const char *const HEADINGS[] = {"Kernel_Name",
                                       "Start_Timestamp",
                                       "End_Timestamp",
                                       "Grid_Size_X",
                                       "Grid_Size_Y",
                                       "Grid_Size_Z",
                                       "Workgroup_Size_X",
                                       "Workgroup_Size_Y",
                                       "Workgroup_Size_Z",
                                       "Agent_Id",
                                       "LDS_Block_Size|Group_Segment_Size",
                                       "VGPR_Count",
                                       "Accum_VGPR_Count",
                                       "Kind",
                                       NULL};

/* Timestamps count from the machine's start, so they are taken from the first one. */
typedef struct {
    bool started;
    long double origin_ns;
} Clock;

static bool read_timestamp(CsvRow *row, size_t column, long double *time_ns, Error *error)
{
    const double coarsest_ns = 100;

    Number number;
    if (!csv_number(row, column, true, &number, error))
        return false;
    *time_ns = number.value;

    /* A spreadsheet drops the zeros at the end of a mantissa, so a long one may end early. */
    const size_t long_mantissa = 12;
    return number.last_digit <= coarsest_ns || strcspn(row->cells[column], "eE") >= long_mantissa ||
           error_set(error,
                     "%s: '%s' has lost digits; use the profiler's own file, or save the column "
                     "as whole numbers",
                     HEADINGS[column], row->cells[column]);
}

static bool read_optional(CsvRow *row, size_t column, uint32_t *count, Error *error)
{
    return csv_is_blank(row->cells[column]) || csv_count(row, column, 0, count, error);
}

/* The grid counts work-items, and its last work-group may be short. */
static bool read_shape(CsvRow *row, LaunchShape *shape, Error *error)
{
    *shape = (LaunchShape){.cluster = 1, .most_local_bytes = LOCAL_BYTES_UNKNOWN};
    for (size_t d = 0; d < MAX_DIMS; d++) {
        uint32_t items = 0;
        if (!csv_count(row, ITEMS_X + d, 1, &items, error) ||
            !csv_count(row, LOCAL_X + d, 1, &shape->local[d], error))
            return false;
        shape->groups[d] = (uint32_t)divide_up(items, shape->local[d]);
    }

    uint32_t matrix_registers = 0;
    if (!read_optional(row, LOCAL_BYTES, &shape->most_local_bytes, error) ||
        !read_optional(row, REGISTERS, &shape->registers, error) ||
        !read_optional(row, MATRIX_REGISTERS, &matrix_registers, error))
        return false;

    shape->registers += matrix_registers;
    if (shape->most_local_bytes != LOCAL_BYTES_UNKNOWN)
        shape->least_local_bytes = shape->most_local_bytes;
    return true;
}

static bool add_row(void *state, CsvRow *row, const CsvTarget *target, Error *error)
{
    const double ns_per_us = 1000;

    bool is_launch = row->has[KIND] ? strcasestr(row->cells[KIND], "DISPATCH") != NULL
                                    : *row->cells[LOCAL_X] != '\0';
    if (!is_launch)
        return true;

    TracedLaunch launch = {0};
    long double start_ns = 0;
    long double end_ns = 0;
    if (!read_timestamp(row, START, &start_ns, error) ||
        !read_timestamp(row, END, &end_ns, error) || !read_shape(row, &launch.shape, error) ||
        !launch_list_name(target->list, row->cells[NAME], &launch.name, error) ||
        !launch_list_device(target->list, agent_key(row->cells[AGENT]), &launch.device, error))
        return false;

    Clock *clock = state;
    if (!clock->started)
        *clock = (Clock){true, start_ns};
    launch.start_us = (double)(start_ns - clock->origin_ns) / ns_per_us;
    launch.time_us = (double)(end_ns - start_ns) / ns_per_us;
    target->list->devices[launch.device].model.vendor = VENDOR_AMD;
    return launch_list_add(target->list, &launch, error);
}

const CsvFormat rocprof_format = {HEADINGS, AGENT, sizeof(Clock), add_row, read_agents};
