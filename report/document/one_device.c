#include "report/document/report.h"

#include <stdlib.h>

#include "core/text.h"
#include "core/text_stream.h"
#include "report/compare/setup.h"
#include "report/document/sentences.h"
#include "report/finding_text.h"

static char *title(const Report *report)
{
    return text_copy(report->labels[0]);
}

static void introduce(const Report *report)
{
    const Result *result = report->results[0];
    char *text = vocabulary_apply(report->vocabulary, "How this device really runs work-groups");
    text_append(&text, ". Measured by wgprobe");
    if (*result->label)
        text_append(&text, " on %s", result->label);
    if (*result->device.driver)
        text_append(&text, " with driver %s", result->device.driver);
    if (*result->started)
        text_append(&text, ", %.10s", result->started);

    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "%s.", text);
    free(text);
}

static bool is_unsupported(const ProbeResult *probe, size_t finding)
{
    return probe->findings[finding]->unsupported;
}

static Tone tone_of(const ProbeResult *probe, const Finding *finding)
{
    if (!finding_is_settled(finding))
        return TONE_QUIET;
    return words_is_headline(probe->declared, finding) ? TONE_STRONG : TONE_PLAIN;
}

static void summarise(const Report *report, const ProbeRow *row)
{
    static const Tone ORDER[] = {TONE_STRONG, TONE_PLAIN, TONE_QUIET};

    const ProbeResult *probe = row->probes[0];
    for (size_t t = 0; t < COUNT_OF(ORDER); t++) {
        for (size_t f = 0; f < probe->finding_count; f++) {
            if (tone_of(probe, probe->findings[f]) == ORDER[t] && !is_unsupported(probe, f))
                report_item(
                    report, 0, ORDER[t],
                    words_sentence(probe->declared, probe->findings[f], report->vocabulary));
        }
    }
}

/* The numbers, under their names in the result file, and what the device does not support. */
static void tabulate(const Report *report, const ProbeRow *row)
{
    const ProbeResult *probe = row->probes[0];
    Table table = {0};
    table_add_columns(&table, "Finding,Value (interval)");
    for (size_t f = 0; f < probe->finding_count; f++) {
        if (probe->findings[f]->kind != KIND_TEXT || is_unsupported(probe, f)) {
            table_add_text(&table, probe->findings[f]->name);
            table_take_text(&table, finding_full_text(probe->findings[f]));
        }
    }
    page_table(report->page, &table);

    const char *why_host = json_text(probe->parameters, "clock_reason");
    if (why_host)
        page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "Timed by the host's clock: %s.",
                  why_host);
}

static void add_pair(Table *table, const char *name, const char *value)
{
    if (value && *value) {
        table_add_text(table, name);
        table_add_text(table, value);
    }
}

static void add_members(Table *table, const cJSON *object)
{
    Setup members = setup_members(object);
    for (size_t r = 0; r < members.row_count; r++)
        add_pair(table, members.rows[r].name, members.rows[r].values[0]);
    setup_free(&members);
}

static char *command_of(const Result *result)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    const cJSON *first = result->arguments ? result->arguments->child : NULL;
    for (const cJSON *word = first; word; word = word->next)
        fprintf(out, "%s %s", word == first ? "wgprobe" : "",
                word->valuestring ? word->valuestring : "");
    return text_stream_close(&stream);
}

static void describe_setup(const Report *report)
{
    const Result *result = report->results[0];
    char *command = command_of(result);

    Table run = {0};
    table_add_columns(&run, "The run,Value");
    add_pair(&run, "Device", result->device.name);
    add_pair(&run, "Backend", result->device.backend);
    add_pair(&run, "Platform", result->device.platform);
    add_pair(&run, "Driver", result->device.driver);
    add_pair(&run, "UUID", result->device.uuid);
    add_pair(&run, "PCI address", result->device.pci);
    add_pair(&run, "Host", result->label);
    add_pair(&run, "System", result->os);
    add_pair(&run, "Started", result->started);
    add_pair(&run, "Command", command);
    add_pair(&run, "Version of wgprobe", result->tool_version);
    add_members(&run, result->environment);
    page_table(report->page, &run);
    free(command);

    Table limits = {0};
    table_add_columns(&limits, "Reported by the driver,Value");
    add_members(&limits, result->device.reported);
    page_table(report->page, &limits);
}

const ReportKind DEVICE_REPORT = {title, introduce, summarise, tabulate, describe_setup};
