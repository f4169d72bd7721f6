#include <string.h>

#include "cli/inputs.h"
#include "core/integers.h"
#include "core/text_stream.h"
#include "report/batch.h"
#include "report/export/csv.h"
#include "report/export/prometheus.h"

enum {
    AS_CSV,
    AS_PROMETHEUS
};

/* Enough to keep every core reading, and few enough to bound the memory. */
enum {
    FILES_AT_ONCE = 256
};

static const char *const EXPORT_FORMATS[] = {"csv", "prometheus", NULL};

typedef struct {
    CsvExport csv;
    Metrics *metrics; /* NULL for CSV */
    size_t read;
    bool refused; /* some file was left out */
} Export;

static bool read_format(const Arguments *arguments, size_t *format, Error *error)
{
    const char *path = option_text(arguments, "output", NULL);
    const char *series = option_text(arguments, "series", NULL);
    const char *dot = series ? strchr(series, '.') : NULL;

    *format = path_has_ending(path, ".prom") ? AS_PROMETHEUS : AS_CSV;
    if (!option_choice(arguments, "format", EXPORT_FORMATS, format, error))
        return false;
    if (path_has_ending(path, ".json"))
        return error_set(error, "-o takes the file to write, such as findings.csv; not '%.200s'",
                         path);
    if (series && *format != AS_CSV)
        return error_set(error, "a series is exported as CSV only; Prometheus takes findings");
    if (series && (!dot || dot == series || !dot[1]))
        return error_set(
            error, "--series takes PROBE.NAME, such as saturation.staircase; not '%.100s'", series);
    return true;
}

static void leave_out(Export *export, const char *why)
{
    tell("%s", why);
    export->refused = true;
}

static void add_result(Export *export, const Result *result)
{
    export->read++;

    Error error;
    if (export->metrics)
        metrics_add(export->metrics, result);
    else if (!csv_export_add(&export->csv, result, &error))
        leave_out(export, error.message);
}

static void add_findings(Export *export, const TextList *paths)
{
    for (size_t first = 0; first < paths->count; first += FILES_AT_ONCE) {
        TextList some = {paths->texts + first, min_u64(paths->count - first, FILES_AT_ONCE)};
        TempMark mark = temp_mark();
        ResultBatch batch = result_batch_load(&some, known_probes());
        for (size_t i = 0; i < batch.count; i++)
            add_result(export, batch.results[i]);
        for (size_t i = 0; i < batch.unreadable.count; i++)
            leave_out(export, batch.unreadable.texts[i]);
        temp_release(mark);
    }
}

static void add_series(Export *export, const TextList *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        Error error;
        Result *result =
            result_load_findings(paths->texts[i], known_probes(), export->csv.series, &error);
        if (result)
            add_result(export, result);
        else
            leave_out(export, error.message);
        result_free(result);
    }
}

/* Lists what one of the results has instead. */
static void explain_missing_series(const CsvExport *csv, const char *path)
{
    Error error;
    Result *result = result_keep(result_load(path, known_probes(), &error));
    const ProbeResult *probe = result ? result_probe(result, csv->probe) : NULL;

    const char *names = "";
    for (size_t s = 0; probe && s < probe->series_count; s++)
        temp_append(&names, "%s%s", s ? ", " : "; that probe has ", probe->series[s]->name);
    for (size_t p = 0; result && !probe && p < result->probe_count; p++)
        temp_append(&names, "%s%s", p ? ", " : "; the probes are ", result->probes[p]->name);

    tell("no result has the series %.100s.%.100s%.600s", csv->probe, csv->series, names);
}

/* False if there was nothing to write, which has then been explained. */
static bool write_all(Export *export, const TextList *paths)
{
    if (export->csv.series)
        add_series(export, paths);
    else
        add_findings(export, paths);

    if (export->read == 0)
        return false;
    if (export->metrics) {
        metrics_print(export->csv.out, export->metrics);
        if (metrics_superseded(export->metrics) > 0)
            tell("some cards have several results of a probe; the newest of each is exported");
        return true;
    }

    if (export->csv.written == 0)
        explain_missing_series(&export->csv, paths->texts[0]);
    else if (export->csv.written < export->read)
        tell("%zu of the %zu results lack that series", export->read - export->csv.written,
             export->read);
    return export->csv.written > 0;
}

static ExitStatus export_results(const Arguments *arguments)
{
    Error error;
    TextList paths;
    size_t format = AS_CSV;
    if (!read_format(arguments, &format, &error) ||
        !inputs_paths(arguments->operands, &paths, &error))
        return refuse(&error);

    const char *path = option_text(arguments, "output", NULL);
    char *series = temp_copy(option_text(arguments, "series", NULL));
    char *probe = strsep(&series, ".");
    TextStream stream;
    Export export = {
        .csv = {.out = path ? text_stream_open(&stream) : stdout, .probe = probe, .series = series},
        .metrics = format == AS_PROMETHEUS ? metrics_new() : NULL,
    };

    bool ok = write_all(&export, &paths);
    const char *text = path ? temp_keep(text_stream_close(&stream)) : NULL;
    if (ok && text && !file_write(path, text, strlen(text), &error))
        leave_out(&export, error.message);

    if (export.metrics)
        metrics_free(export.metrics);

    return ok && !export.refused ? EXIT_DONE : EXIT_BAD_INPUT;
}

const Command export_command = {
    .name = "export",
    .summary = "Write results as CSV, or as metrics for Prometheus.",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {"format", 0, "FORMAT",
             .help = "csv (default) or prometheus (default for a .prom file)",
             .choices = EXPORT_FORMATS},
            {"series", 0, "PROBE.NAME",
             .help = "raw measurements in place of the findings, such as saturation.staircase"},
            {"output", 'o', "FILE", .help = "replace this file in one step (standard output)"},
            {0},
        },
    .details = "CSV has a row for each finding of each result, in the units of the result file. "
               "Prometheus text has each card's newest findings in seconds, bytes and hertz, for "
               "node_exporter's textfile collector. A file that cannot be read is named, the rest "
               "are exported, and the exit status is 2.",
    .run = export_results,
};
