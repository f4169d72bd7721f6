#include "report/export/csv.h"

#include <math.h>
#include <string.h>

#include "core/text_stream.h"
#include "report/markup.h"

#define SOURCE_COLUMNS "file,host,device,backend,driver,uuid,part_units,started"

static void put_text(FILE *out, const char *text)
{
    fputc(',', out);
    markup_put_csv(out, text ? text : "");
}

static void put_number(FILE *out, double number)
{
    fputc(',', out);
    if (isfinite(number))
        fprintf(out, "%.15g", number);
}

/* The cells of SOURCE_COLUMNS. */
static const char *source_cells(const Result *result)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    markup_put_csv(out, result->path ? result->path : "");
    put_text(out, result->label);
    put_text(out, result->device.name);
    put_text(out, result->device.backend);
    put_text(out, result->device.driver);
    put_text(out, result->device.uuid);
    put_number(out,
               result->device.part_units > 0 ? (double)result->device.part_units : (double)NAN);
    put_text(out, result->started);
    return temp_keep(text_stream_close(&stream));
}

static Status status_of(const Finding *finding)
{
    if (finding_is_settled(finding))
        return STATUS_OK;
    return finding->unsupported ? STATUS_UNSUPPORTED : STATUS_INCONCLUSIVE;
}

static void put_finding(FILE *out, const char *source, const ProbeResult *probe,
                        const Finding *finding, Status status)
{
    fputs(source, out);
    put_text(out, probe->name);
    put_text(out, finding->name);
    put_text(out, STATUS_NAMES[status]);
    put_number(out, finding->estimate.value);
    put_number(out, finding->estimate.low);
    put_number(out, finding->estimate.high);
    put_text(out, finding->unit);
    put_text(out, finding->text);
    put_number(out, finding->reported);
    put_text(out, finding->reason);
    put_text(out, STATUS_NAMES[probe->status]);
    put_text(out, probe_warning(probe));
    put_number(out, probe->method_version);
    fputc('\n', out);
}

static void put_findings(FILE *out, const char *source, const ProbeResult *probe)
{
    for (size_t f = 0; f < probe->finding_count; f++)
        put_finding(out, source, probe, probe->findings[f], status_of(probe->findings[f]));

    /* A row with no finding, so that a probe that failed does not just go missing. */
    if (probe->finding_count == 0 || probe->status == STATUS_FAILED) {
        Finding blank = {.estimate = NO_ESTIMATE, .reported = (double)NAN, .reason = probe->reason};
        put_finding(out, source, probe, &blank, probe->status);
    }
}

/* With the declared columns too, results of older and newer versions fit one table. */
static void put_series_header(CsvExport *export, const ProbeResult *probe, const Series *series)
{
    const SeriesSpec *spec = probe_series_spec(probe->declared, series->name);

    for (char *rest = temp_copy(spec ? spec->columns : NULL); rest;)
        text_list_add_once(&export->columns, strsep(&rest, ","));
    for (size_t c = 0; c < series->column_count; c++)
        text_list_add_once(&export->columns, temp_copy(series->columns[c]));

    fputs(SOURCE_COLUMNS, export->out);
    for (size_t c = 0; c < export->columns.count; c++)
        put_text(export->out, export->columns.texts[c]);
    fputc('\n', export->out);
}

static bool put_series(CsvExport *export, const Result *result, const char *source, Error *error)
{
    const ProbeResult *probe = result_probe(result, export->probe);
    const Series *series = probe_result_stored_series(probe, export->series);
    if (!series)
        return true;
    if (export->written++ == 0)
        put_series_header(export, probe, series);

    for (size_t c = 0; c < series->column_count; c++) {
        const char *name = series->columns[c];
        if (!text_list_has(export->columns, name))
            return error_set(error,
                             "%s is left out: its series has the column '%.100s', which the first "
                             "result's lacks; name this file first",
                             result->path, name);
    }

    for (size_t r = 0; r < series->row_count; r++) {
        fputs(source, export->out);
        for (size_t c = 0; c < export->columns.count; c++)
            put_number(export->out, series_stored_value(series, r, export->columns.texts[c]));
        fputc('\n', export->out);
    }
    return true;
}

bool csv_export_add(CsvExport *export, const Result *result, Error *error)
{
    const char *source = source_cells(result);
    if (export->series)
        return put_series(export, result, source, error);

    if (export->written++ == 0)
        fputs(SOURCE_COLUMNS ",probe,finding,status,value,low,high,unit,text,reported,reason,"
                             "probe_status,warning,method_version\n",
              export->out);
    for (size_t p = 0; p < result->probe_count; p++)
        put_findings(export->out, source, result->probes[p]);
    return true;
}
