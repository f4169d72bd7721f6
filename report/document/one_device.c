#include "report/document/report.h"

#include "core/text.h"
#include "core/text_stream.h"
#include "report/compare/setup.h"
#include "report/finding_text.h"
#include "report/summary/key_findings.h"

static const char *title(const Report *report)
{
    return report->labels[0].full;
}

static void introduce(const Report *report)
{
    const Result *result = report->results[0];
    char *text = text_copy("Measured by wgprobe");
    if (*result->label)
        text_append(&text, " on %s", result->label);
    if (*result->device.driver)
        text_append(&text, " with driver %s", result->device.driver);
    if (*result->started)
        text_append(&text, ", %.10s", result->started);

    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "%s.", temp_keep(text));

    const char *part = part_sentence(result);
    if (part)
        page_text(report->page, BLOCK_PARAGRAPH, TONE_WARNING, "%s", part);
}

static void put_key_findings(const Report *report)
{
    introduce(report);

    KeyFindings key = key_findings_of(report->comparison);
    Table table = {.layout = LAYOUT_TILES};
    table_add_columns(&table, "Finding,Measured,Note");
    for (size_t k = 0; k < key.count; k++) {
        Reading reading = key.findings[k].first;
        table_add_text(&table, words_label(reading));
        table_add_text(&table, key_value_text(reading));
        table_mark(&table, finding_is_settled(reading.finding) ? TONE_PLAIN : TONE_QUIET);
        table_add_text(&table, key_remark_text(reading));
        if (finding_contradicts_driver(reading.finding) && !reading.finding->reported_note)
            table_mark(&table, TONE_WARNING);
    }
    page_table(report->page, &table);
}

static Tone tone_of(Reading reading)
{
    if (!finding_is_settled(reading.finding))
        return TONE_QUIET;

    const FindingSpec *spec = reading_spec(reading);
    return spec && spec->headline ? TONE_STRONG : TONE_PLAIN;
}

static void put_findings(const Report *report, const ProbeRow *row)
{
    static const Tone ORDER[] = {TONE_STRONG, TONE_PLAIN, TONE_QUIET};

    for (size_t t = 0; t < COUNT_OF(ORDER); t++) {
        for (size_t f = 0; f < row->finding_count; f++) {
            Reading reading = row->findings[f].readings[0];
            if (tone_of(reading) != ORDER[t] || reading.finding->unsupported)
                continue;
            page_text(report->page, BLOCK_LIST_ITEM, ORDER[t], "%s", words_sentence(reading));
        }
    }
}

/* The numbers, under their names in the result file, and what the device does not support. */
static void put_numbers(const Report *report, const ProbeRow *row)
{
    const ProbeResult *probe = row->probes[0];
    Table table = {0};
    table_add_columns(&table, "Finding,Value (interval)");
    for (size_t f = 0; f < probe->finding_count; f++) {
        if (probe->findings[f]->kind != KIND_TEXT || probe->findings[f]->unsupported) {
            table_add_text(&table, probe->findings[f]->name);
            table_add_text(&table, finding_full_text(probe->findings[f]));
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
}

static const char *command_of(const Result *result)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    const cJSON *first = result->arguments ? result->arguments->child : NULL;
    for (const cJSON *word = first; word; word = word->next)
        fprintf(out, "%s %s", word == first ? "wgprobe" : "",
                word->valuestring ? word->valuestring : "");
    return temp_keep(text_stream_close(&stream));
}

static void put_setup(const Report *report)
{
    const Result *result = report->results[0];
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
    add_pair(&run, "Command", command_of(result));
    add_pair(&run, "Version of wgprobe", result->tool_version);
    add_members(&run, result->environment);
    page_table(report->page, &run);

    Table limits = {0};
    table_add_columns(&limits, "Reported by the driver,Value");
    add_members(&limits, result->device.reported);
    page_group_begin(report->page, GROUP_FOLD, "All that the driver reports");
    page_table(report->page, &limits);
    page_group_end(report->page, GROUP_FOLD);
}

const ReportKind DEVICE_REPORT = {title, put_key_findings, put_findings, put_numbers, put_setup};
