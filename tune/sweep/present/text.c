#include "tune/sweep/present/text.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/fact.h"
#include "report/table.h"
#include "tune/sweep/job/space.h"
#include "tune/sweep/present/launch_line.h"
#include "tune/sweep/result/wording.h"

static void print_heading(FILE *out, const Result *result, const ProbeResult *probe,
                          const Sweep *sweep)
{
    static const char *const LIMITS[][3] = {
        {"max_group_size", "work-groups of up to ", "work-items"},
        {"preferred_multiple", "multiples of ", "preferred"},
        {"registers", "", "registers"},
        {"local_memory_bytes", "", "bytes of local memory of its own"},
        {"private_memory_bytes", "", "bytes of private memory"},
    };

    const cJSON *parameters = probe->parameters;
    const char *architecture = json_text(parameters, "architecture");
    text_wrap(out,
              temp_format("%s on %s (%s)%s%s%s%s", json_text(parameters, "kernel"),
                          result->device.name, result->device.id,
                          architecture ? ", built for " : "", architecture ? architecture : "",
                          cJSON_IsTrue(json_get(parameters, "cold")) ? ", cold cache" : "",
                          sweep->without_winner ? ": unverified" : ""),
              0, TERMINAL_WIDTH);

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        double value = json_number(json_get(parameters, "kernel_limits"), LIMITS[i][0]);
        if (!isnan(value))
            text_append(&text, "%s %s%.0f %s",
                        text ? "," : "as the driver reports them:", terms_of(LIMITS[i][1]), value,
                        terms_of(LIMITS[i][2]));
    }
    fact_print(out, "limits", temp_keep(text));
    fact_print(out, "warning", probe_warning(probe));
    if (sweep->same_work)
        fact_print(out, "note",
                   "every size does the same work, so sizes are judged by their whole time. For "
                   "a grid-stride loop, give the problem as --global and the launch as --grid");
}

static void add_baseline_cells(Table *table, const SweptSize *size, double scale)
{
    const char *launch = size->baseline == BASELINE_DRIVER && size->driver_local.dims
                             ? temp_format("%s", shape_text(size->driver_local).text)
                             : "?";
    bool too_short = size->driver_too_short;
    for (size_t i = 0; i < size->shape_count; i++) {
        if (size->shapes[i].launch.is_reference) {
            launch = temp_format("%s", shape_text(size->shapes[i].launch.local).text);
            too_short = size->shapes[i].too_short;
        }
    }
    table_add_text(table, launch);
    table_add_number(table, too_short ? (double)NAN : scale * size->baseline_us.value);
}

static void print_table(FILE *out, const Sweep *sweep)
{
    const char *unit = sweep->same_work ? "us" : "ns/item";
    Baseline baseline = sweep->sizes[0].baseline;

    Table table = {0};
    table_add_column(&table, "global");
    if (baseline != BASELINE_NONE) {
        table_add_column(&table, baseline == BASELINE_DRIVER ? "driver" : "yours");
        table_add_column(&table, "%s", unit);
    }
    table_add_column(&table, "best");
    table_add_column(&table, "%s", unit);
    table_add_columns(&table, baseline != BASELINE_NONE ? "gain,why slow" : "why slow");

    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        double scale = sweep->same_work ? 1 : sweep_item_ns(size, estimate_exact(1)).value;
        Estimate best_us = size->driver_is_best ? size->driver_us : size->shapes[0].time_us;
        table_add_text(&table, shape_text(size->global).text);
        if (baseline != BASELINE_NONE)
            add_baseline_cells(&table, size, scale);
        table_add_text(&table, !size->has_winner      ? "none"
                               : size->driver_is_best ? "the driver's"
                                                      : sweep_words_launch(size->shapes[0].launch));
        table_add_number(&table, size->too_short || !size->has_winner ? (double)NAN
                                                                      : scale * best_us.value);

        if (size->too_short && size->baseline_is_slow)
            table_add_format(&table, ">%.1fx", size->least_gain);
        else if (!isnan(size->gain.value))
            table_add_format(&table, "%.2fx", size->gain.value);
        else if (baseline != BASELINE_NONE)
            table_add_text(&table, NULL);

        Error unsettled;
        const char *cause = sweep_cause(size, &unsettled);
        table_add_text(&table, cause ? cause : "inconclusive");
    }

    table_print(out, &table, FORMAT_TABLE);
}

void sweep_print(FILE *out, const Result *result, const ProbeResult *probe)
{
    Sweep sweep = sweep_read(probe);
    if (sweep.count > 0) {
        print_heading(out, result, probe, &sweep);
        fputc('\n', out);
        print_table(out, &sweep);
        for (size_t i = 0; i < sweep.count; i++)
            sweep_print_size(out, probe, &sweep, &sweep.sizes[i]);
        fputc('\n', out);
    }
}

void sweep_print_conclusion(FILE *out, const ProbeResult *probe)
{
    Sweep sweep = sweep_read(probe);
    const SweptSize *size = sweep.count ? &sweep.sizes[sweep.count - 1] : NULL;
    if (size) {
        fputc('\n', out);
        text_wrap(out, sweep_words_conclusion(probe, size), 0, TERMINAL_WIDTH);
    }

    if (size && size->has_winner) {
        const char *options = macros_as_options(size->shapes[0].launch.macros);
        if (*options)
            fprintf(out, "    // built with %s\n", options);

        for (const char *line = sweep_launch_code(probe, size); *line;) {
            int length = (int)strcspn(line, "\n");
            fprintf(out, "    %.*s\n", length, line);
            line += length + (line[length] == '\n');
        }
    }
}
