#include <math.h>

#include "report/compare/print.h"

double percent_of(double fraction)
{
    return round(fraction * 1e4) / 100 + 0.0; /* adding zero turns -0 into 0 */
}

void result_identity_to_json(const Result *result, cJSON *json)
{
    json_set_text(json, "file", result->path);
    json_set_text(json, "label", result->label);
    json_set_text(json, "started", result->started);
    json_set_text(json, "device", result->device.name);
    json_set_text(json, "backend", result->device.backend);
    json_set_text(json, "driver", result->device.driver);
    json_set_text(json, "uuid", result->device.uuid);
    json_set_text(json, "pci", result->device.pci);
    if (result->device.part_units)
        json_set_number(json, "part_units", (double)result->device.part_units);
}

static void add_results(cJSON *array, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        cJSON *json = json_append_object(array);
        json_set_text(json, "key", result_key(i).text);
        result_identity_to_json(comparison->results[i], json);
        if (i == 0)
            continue;

        const Tally *tally = &comparison->tallies[i];
        json_set_number(json, "alarms", (double)tally->alarms);
        json_set_number(json, "not_judged", (double)tally->not_judged);
        json_set_number(json, "notes", (double)tally->notes);
        json_set_number(json, "compared", (double)tally->compared);
        json_set_number(json, "not_compared", (double)tally->not_compared);
    }
}

static void add_setup(cJSON *array, const Setup *setup)
{
    for (size_t r = 0; r < setup->row_count; r++) {
        cJSON *json = json_append_object(array);
        json_set_text(json, "name", setup->rows[r].name);

        cJSON *values = json_set(json, "values", cJSON_CreateArray());
        for (size_t i = 0; i < setup->result_count; i++)
            json_append_text(values, setup->rows[r].values[i]);
    }
}

void judgement_to_json(Judgement judgement, cJSON *json)
{
    json_set_text(json, "verdict", VERDICT_NAMES[judgement.verdict]);
    json_set_text(json, "concern", CONCERN_NAMES[judgement.concern]);
    if (!isnan(judgement.threshold)) {
        json_set_number(json, "change_percent", percent_of(judgement.change));
        json_set_number(json, "threshold_percent", percent_of(judgement.threshold));
    }
    if (judgement.host_paced)
        json_set(json, "host_paced", cJSON_CreateTrue());
    if (judgement.why)
        json_set_text(json, "why", judgement.why);
    if (judgement.advice)
        json_set_text(json, "advice", judgement.advice);
}

void finding_value_to_json(const Finding *finding, cJSON *json)
{
    if (!finding_is_settled(finding) || finding->text) {
        json_set_text(json, "value", finding ? finding->text : NULL);
        return;
    }

    json_set_number(json, "value", finding->estimate.value);
    if (finding->kind != KIND_COUNT) {
        json_set_number(json, "low", finding->estimate.low);
        json_set_number(json, "high", finding->estimate.high);
    }
}

static void set_finding(cJSON *json, const FindingRow *row, size_t count)
{
    json_set_text(json, "name", row->first->name);
    json_set_text(json, "kind", KIND_NAMES[row->first->kind]);
    json_set_text(json, "unit", row->first->unit);
    json_set_text(json, "better", BETTER_NAMES[row->first->better]);

    cJSON *results = json_set(json, "results", cJSON_CreateArray());
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = row->readings[i].finding;
        cJSON *entry = json_append_object(results);
        json_set_text(entry, "status", reading_state(row->readings[i]));
        finding_value_to_json(finding, entry);
        if (finding && finding->reason)
            json_set_text(entry, "reason", finding->reason);
        if (i > 0)
            judgement_to_json(row->judgements[i], entry);
    }
}

static void set_probe(cJSON *json, const ProbeRow *row, size_t count)
{
    json_set_text(json, "name", row->name);

    cJSON *results = json_set(json, "results", cJSON_CreateArray());
    for (size_t i = 0; i < count; i++) {
        const ProbeResult *probe = row->probes[i];
        cJSON *entry = json_append_object(results);
        json_set_text(entry, "status", probe_state(probe));
        json_set_text(entry, "reason", probe ? probe->reason : NULL);
        json_set_text(entry, "warning", probe_warning(probe));
        json_set_number(entry, "method_version", probe ? probe->method_version : (double)NAN);
        if (i > 0)
            judgement_to_json(row->judgements[i], entry);
    }

    cJSON *findings = json_set(json, "findings", cJSON_CreateArray());
    for (size_t f = 0; f < row->finding_count; f++)
        set_finding(json_append_object(findings), &row->findings[f], count);
}

static void set_sweep(cJSON *json, const SplitSweep *sweep, size_t index)
{
    json_set_text(json, "result", result_key(index).text);
    json_set_text(json, "series", sweep->series);
    json_set_number(json, "shared", (double)sweep->shared);

    cJSON *changes = json_set(json, "changes", cJSON_CreateArray());
    for (size_t c = 0; c < sweep->change_count; c++) {
        cJSON *change = json_append_object(changes);
        json_set(change, "global", shape_to_json(sweep->changes[c].global));
        json_set(change, "reference", shape_to_json(sweep->changes[c].reference));
        json_set(change, "local", shape_to_json(sweep->changes[c].other));
    }
}

cJSON *comparison_to_json(const Comparison *comparison)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "format", "wgprobe-comparison");
    json_set(json, "pass", cJSON_CreateBool(comparison_passes(comparison)));
    add_results(json_set(json, "results", cJSON_CreateArray()), comparison);
    add_setup(json_set(json, "setup", cJSON_CreateArray()), &comparison->setup);

    cJSON *probes = json_set(json, "probes", cJSON_CreateArray());
    for (size_t p = 0; p < comparison->probe_count; p++)
        set_probe(json_append_object(probes), &comparison->probes[p], comparison->count);

    cJSON *splits = json_set(json, "splits", cJSON_CreateArray());
    for (size_t i = 1; i < comparison->count; i++) {
        for (size_t s = 0; s < comparison->splits[i].count; s++)
            set_sweep(json_append_object(splits), &comparison->splits[i].sweeps[s], i);
    }
    return json;
}
