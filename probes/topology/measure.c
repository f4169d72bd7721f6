/* Every unit times atomics on the same cache lines, twice over. Then ask the placement probe which
 * units clusters join. */
#include "probes/topology/topology.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/sort.h"
#include "core/temp.h"
#include "harness/timing/builtins.h"
#include "harness/timing/variants.h"
#include "probes/placement/cluster_sets.h"
#include "probes/saturation/saturation.h"

extern const ProgramSource topology_program;

/* As in kernel.cl. Lines lie a page and a little more apart, to spread over the cache's slices. */
enum {
    LINE_STRIDE_WORDS = 1088,
    UNIT_IDS = 4096,
    LAPS = 4,
    ATOMICS_PER_SAMPLE = 8
};

typedef struct {
    uint32_t unit;
    uint32_t cycles[TOPOLOGY_LINES];
} Row;

typedef struct {
    uint32_t row_count;
    uint32_t claims[UNIT_IDS];
    Row rows[TOPOLOGY_MAX_UNITS];
} Log;

typedef struct {
    Lab *lab;
    uint64_t units; /* measured, or 0 */
    Kernel *kernel;
    Buffer *log_buffer;
    Buffer *lines_buffer;
    Log log;
    uint32_t lines[TOPOLOGY_LINES][LINE_STRIDE_WORDS];
} Experiment;

/* Launches more and more groups, until a launch reaches no further unit. */
static bool reach_every_unit(Experiment *experiment, Error *error)
{
    const int max_launches = 6;

    const Lab *lab = experiment->lab;
    uint64_t groups = 4 * max_u64(max_u64(experiment->units, lab->info->limits.compute_units), 1);
    uint32_t before = 0;
    for (int i = 0; i < max_launches; i++, groups *= 2) {
        Launch launch = {
            experiment->kernel,
            shape_1d(groups),
            shape_1d(1),
            .args = {arg_buffer(experiment->log_buffer), arg_buffer(experiment->lines_buffer),
                     arg_uint(0)},
        };
        double time_us = 0;
        if (!sampler_time_launch(lab->sampler, &launch, &time_us, error) ||
            !buffer_read(lab->queue, experiment->log_buffer, &experiment->log, sizeof(Log), error))
            return false;
        if (experiment->log.row_count == before && before >= experiment->units)
            break;
        before = experiment->log.row_count;
    }
    return true;
}

static int by_unit(const void *a, const void *b)
{
    return ORDER(((const Row *)a)->unit, ((const Row *)b)->unit);
}

static bool run_pass(Experiment *experiment, int pass, Series *series, Error *error)
{
    Queue *queue = experiment->lab->queue;
    Log *log = &experiment->log;
    if (!buffer_clear(queue, experiment->log_buffer, error) ||
        !buffer_clear(queue, experiment->lines_buffer, error) ||
        !reach_every_unit(experiment, error) ||
        !buffer_read(queue, experiment->lines_buffer, experiment->lines, sizeof experiment->lines,
                     error))
        return false;

    if (log->row_count > TOPOLOGY_MAX_UNITS)
        return error_unsupported(error, "the device has more than %d compute unit ids",
                                 TOPOLOGY_MAX_UNITS);
    for (size_t line = 0; line < TOPOLOGY_LINES; line++) {
        if (!log->row_count ||
            experiment->lines[line][0] != log->row_count * LAPS * ATOMICS_PER_SAMPLE)
            return error_set(error, "the timing kernel did not do all its atomics");
    }

    qsort(log->rows, log->row_count, sizeof *log->rows, by_unit);
    for (const Row *row = log->rows; row < log->rows + log->row_count; row++) {
        SeriesCell cells[2 + TOPOLOGY_LINES] = {{"pass", pass}, {"unit", row->unit}};
        for (size_t line = 0; line < TOPOLOGY_LINES; line++)
            cells[2 + line] = (SeriesCell){temp_format("line_%zu", line),
                                           count_or_nan(row->cycles[line] / ATOMICS_PER_SAMPLE)};
        series_add_row(series, cells, COUNT_OF(cells));
    }
    return true;
}

static bool add_latencies(Lab *lab, Program *program, uint64_t units, ProbeResult *result,
                          Error *error)
{
    Experiment *experiment = temp_array(1, sizeof *experiment);
    experiment->lab = lab;
    experiment->units = units;

    Series *series = probe_add_series(result, "latency");
    bool ok =
        (experiment->kernel = kernel_create(program, "time_lines", error)) &&
        (experiment->log_buffer = buffer_create(lab->device, sizeof(Log), error)) &&
        (experiment->lines_buffer = buffer_create(lab->device, sizeof experiment->lines, error));
    for (int pass = 0; ok && pass < TOPOLOGY_PASSES; pass++)
        ok = run_pass(experiment, pass, series, error);

    return ok;
}

static bool add_cluster_sets(Lab *lab, uint32_t cluster_size, const char *name, ProbeResult *result,
                             Error *error)
{
    UnitSets sets = {0};
    if (!placement_cluster_sets(lab, cluster_size, &sets, error))
        return variant_skip(result, name, error);

    Series *series = probe_add_series(result, name);
    for (size_t i = 0; i < sets.count; i++)
        SERIES_ROW(series, {"unit", sets.units[i].id}, {"set", sets.units[i].set});
    return true;
}

bool topology_measure(Lab *lab, ProbeResult *result, Error *error)
{
    uint64_t units = 0;
    if (!saturation_units(lab, &units, error))
        return false;
    probe_result_set_parameter(result, "units", count_or_nan(units));

    Builtins found = {0};
    Program *program = NULL;
    if (lab->info->type != DEVICE_CPU &&
        !(program = builtins_build(lab, &topology_program, NULL, BUILTIN_UNIT_ID | BUILTIN_CYCLES,
                                   &found, error)))
        return false;

    json_set_text(result->parameters, "unit_id", found.unit_id ? found.unit_id->name : NULL);
    json_set_text(result->parameters, "cycle_counter", found.cycles ? found.cycles->name : NULL);
    return !found.unit_id || (add_latencies(lab, program, units, result, error) &&
                              add_cluster_sets(lab, 2, "pairs", result, error) &&
                              add_cluster_sets(lab, 3, "cluster_sets", result, error));
}
