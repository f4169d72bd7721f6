#include <math.h>

#include "report/compare/print.h"

/* Keeps the cell within the 32,767 characters that Excel allows. */
enum {
    LISTED_RANGES = 1000
};

static const char *const COLUMNS[] = {"record",
                                      "probe",
                                      "name",
                                      "result",
                                      "label",
                                      "status",
                                      "value",
                                      "low",
                                      "high",
                                      "unit",
                                      "verdict",
                                      "change_percent",
                                      "threshold_percent",
                                      "concern",
                                      "detail",
                                      NULL};

/* To two decimals. */
static double percent_of(double fraction)
{
    return round(fraction * 1e4) / 100 + 0.0; /* adding zero turns -0 into 0 */
}

void record_identity(Record *record, const Result *result)
{
    record_text(record, KEY("file"), result->path);
    record_text(record, BOTH("label"), result->label);
    record_text(record, KEY("started"), result->started);
    record_text(record, KEY("device"), result->device.name);
    record_text(record, KEY("backend"), result->device.backend);
    record_text(record, KEY("driver"), result->device.driver);
    record_text(record, KEY("uuid"), result->device.uuid);
    record_text(record, KEY("pci"), result->device.pci);
    if (result->device.part_units)
        record_count(record, KEY("part_units"), result->device.part_units);
}

void record_finding_value(Record *record, const Finding *finding)
{
    if (!finding_is_settled(finding) || finding->text) {
        record_text(record, BOTH("value"), finding ? finding->text : NULL);
        return;
    }

    record_number(record, BOTH("value"), finding->estimate.value);
    if (finding->kind != KIND_COUNT) {
        record_number(record, KEY("low"), finding->estimate.low);
        record_number(record, KEY("high"), finding->estimate.high);
    }
}

void record_judgement(Record *record, Judgement judgement, JudgementColumns columns)
{
    record_text(record, (ValueName){"verdict", columns.verdict}, VERDICT_NAMES[judgement.verdict]);
    record_text(record, (ValueName){"concern", columns.concern}, CONCERN_NAMES[judgement.concern]);
    if (!isnan(judgement.threshold)) {
        record_number(record, (ValueName){"change_percent", columns.change},
                      percent_of(judgement.change));
        record_number(record, (ValueName){"threshold_percent", columns.threshold},
                      percent_of(judgement.threshold));
    }
    if (judgement.host_paced)
        record_json(record, "host_paced", cJSON_CreateTrue());
    if (judgement.why)
        record_text(record, KEY("why"), judgement.why);
    if (judgement.advice)
        record_text(record, KEY("advice"), judgement.advice);
}

static Record of_result(Record record, const Comparison *comparison, size_t index)
{
    record_text(&record, COLUMN("result"), result_key(index));
    record_text(&record, COLUMN("label"), comparison->results[index]->label);
    return record;
}

/* The first result is not judged against itself. */
static void add_judged_line(Record *record, const char *kind, size_t index, Judgement judgement,
                            const char *reason)
{
    if (index > 0)
        record_judgement(
            record, judgement,
            (JudgementColumns){"verdict", "concern", "change_percent", "threshold_percent"});
    record_text(record, COLUMN("detail"), reason ? reason : judgement.why);
    record_line(record, kind);
}

static void add_result(Record record, const Comparison *comparison, size_t index)
{
    const Result *result = comparison->results[index];
    record_text(&record, (ValueName){"key", "result"}, result_key(index));
    record_identity(&record, result);
    record_text(&record, COLUMN("name"), result->device.name);
    record_text(&record, COLUMN("value"), result->path);
    record_line(&record, "result");
    if (index == 0)
        return;

    const Tally *tally = &comparison->tallies[index];
    record_count(&record, KEY("alarms"), tally->alarms);
    record_count(&record, KEY("not_judged"), tally->not_judged);
    record_count(&record, KEY("notes"), tally->notes);
    record_count(&record, KEY("compared"), tally->compared);
    record_count(&record, KEY("not_compared"), tally->not_compared);
}

static void add_setup(Record record, const Comparison *comparison, const SetupRow *row)
{
    record_text(&record, BOTH("name"), row->name);

    Record values = record_list(&record, "values");
    for (size_t i = 0; i < comparison->count; i++) {
        record_append_text(&values, row->values[i]);

        Record line = of_result(record, comparison, i);
        record_text(&line, COLUMN("value"), row->values[i]);
        record_line(&line, "setup");
    }
}

static void add_finding(Record record, const Comparison *comparison, const FindingRow *row)
{
    record_text(&record, BOTH("name"), row->first->name);
    record_text(&record, KEY("kind"), KIND_NAMES[row->first->kind]);
    record_text(&record, KEY("unit"), row->first->unit);
    record_text(&record, KEY("better"), BETTER_NAMES[row->first->better]);

    Record results = record_list(&record, "results");
    for (size_t i = 0; i < comparison->count; i++) {
        const Finding *finding = row->readings[i].finding;
        Record entry = of_result(record_item(&results), comparison, i);
        record_text(&entry, BOTH("status"), reading_state(row->readings[i]));
        record_finding_value(&entry, finding);
        if (finding) {
            record_number(&entry, COLUMN("low"), finding->estimate.low);
            record_number(&entry, COLUMN("high"), finding->estimate.high);
            record_text(&entry, COLUMN("unit"), finding->unit);
        }
        if (finding && finding->reason)
            record_text(&entry, KEY("reason"), finding->reason);
        add_judged_line(&entry, "finding", i, row->judgements[i], finding ? finding->reason : NULL);
    }
}

static void add_probe(Record record, const Comparison *comparison, const ProbeRow *row)
{
    record_text(&record, (ValueName){"name", "probe"}, row->name);

    Record results = record_list(&record, "results");
    for (size_t i = 0; i < comparison->count; i++) {
        const ProbeResult *probe = row->probes[i];
        Record entry = of_result(record_item(&results), comparison, i);
        Record warning = entry;
        record_text(&entry, BOTH("status"), probe_state(probe));
        record_text(&entry, KEY("reason"), probe ? probe->reason : NULL);
        record_text(&warning, (ValueName){"warning", "detail"}, probe_warning(probe));
        record_number(&entry, KEY("method_version"), probe ? probe->method_version : (double)NAN);
        add_judged_line(&entry, "probe", i, row->judgements[i], probe ? probe->reason : NULL);
        if (probe_warning(probe))
            record_line(&warning, "warning");
    }

    Record findings = record_list(&record, "findings");
    for (size_t f = 0; f < row->finding_count; f++)
        add_finding(record_item(&findings), comparison, &row->findings[f]);
}

static void add_sweep(Record record, const SplitSweep *sweep, size_t index)
{
    record_text(&record, KEY("result"), result_key(index));
    record_text(&record, COLUMN("probe"), sweep->probe);
    record_text(&record, (ValueName){"series", "name"}, sweep->series);
    record_count(&record, KEY("shared"), sweep->shared);
    record_count(&record, COLUMN("value"), sweep->change_count);
    record_count(&record, COLUMN("low"), sweep->change_count);
    record_count(&record, COLUMN("high"), sweep->change_count);
    record_text(&record, COLUMN("unit"), "sizes");
    record_text(&record, COLUMN("detail"), split_sweep_sizes_text(sweep, LISTED_RANGES));
    record_line(&record, "splits");

    Record changes = record_list(&record, "changes");
    for (size_t c = 0; c < sweep->change_count; c++) {
        Record change = record_item(&changes);
        record_json(&change, "global", shape_to_json(sweep->changes[c].global));
        record_json(&change, "reference", shape_to_json(sweep->changes[c].reference));
        record_json(&change, "local", shape_to_json(sweep->changes[c].other));
    }
}

void comparison_print_records(FILE *out, Format format, const Comparison *comparison)
{
    Record record = record_begin(out, format, COLUMNS);
    record_text(&record, KEY("format"), "wgprobe-comparison");
    record_json(&record, "pass", cJSON_CreateBool(comparison_passes(comparison)));

    Record results = record_list(&record, "results");
    for (size_t i = 0; i < comparison->count; i++)
        add_result(record_item(&results), comparison, i);

    Record setup = record_list(&record, "setup");
    for (size_t r = 0; r < comparison->setup.row_count; r++)
        add_setup(record_item(&setup), comparison, &comparison->setup.rows[r]);

    Record probes = record_list(&record, "probes");
    for (size_t p = 0; p < comparison->probe_count; p++)
        add_probe(record_item(&probes), comparison, &comparison->probes[p]);

    Record splits = record_list(&record, "splits");
    for (size_t i = 1; i < comparison->count; i++) {
        for (size_t s = 0; s < comparison->splits[i].count; s++)
            add_sweep(of_result(record_item(&splits), comparison, i),
                      &comparison->splits[i].sweeps[s], i);
    }
    record_end(&record);
}
