#include "core/probe_result.h"

#include <math.h>

static cJSON *finding_to_json(const Finding *finding)
{
    cJSON *json = cJSON_CreateObject();

    if (finding->kind == KIND_TEXT)
        json_set_text(json, "value", finding->text);
    else
        json_set_number(json, "value", finding->estimate.value);
    json_set_text(json, "kind", KIND_NAMES[finding->kind]);
    json_set_text(json, "unit", finding->unit);
    json_set_text(json, "better", BETTER_NAMES[finding->better]);

    if (finding->kind != KIND_COUNT && !isnan(finding->estimate.value)) {
        json_set_number(json, "low", finding->estimate.low);
        json_set_number(json, "high", finding->estimate.high);
    }
    if (!isnan(finding->reported))
        json_set_number(json, "reported", finding->reported);
    if (finding->reported_note)
        json_set_text(json, "reported_note", finding->reported_note);
    if (finding->host_paced)
        json_set(json, "host_paced", cJSON_CreateTrue());
    if (!finding_is_settled(finding))
        json_set_text(
            json, "state",
            STATUS_NAMES[finding->unsupported ? STATUS_UNSUPPORTED : STATUS_INCONCLUSIVE]);
    if (finding->reason)
        json_set_text(json, "reason", finding->reason);
    return json;
}

static cJSON *series_to_json(const Series *series)
{
    cJSON *json = cJSON_CreateObject();

    cJSON *columns = json_set(json, "columns", cJSON_CreateArray());
    for (size_t i = 0; i < series->column_count; i++)
        json_append_text(columns, series->columns[i]);

    cJSON *rows = json_set(json, "rows", cJSON_CreateArray());
    const double *cell = series->cells;
    for (size_t i = 0; i < series->row_count; i++) {
        cJSON *row = cJSON_CreateArray();
        for (size_t j = 0; j < series->column_count; j++, cell++)
            cJSON_AddItemToArray(row,
                                 isnan(*cell) ? cJSON_CreateNull() : cJSON_CreateNumber(*cell));
        cJSON_AddItemToArray(rows, row);
    }
    return json;
}

cJSON *probe_result_to_json(const ProbeResult *probe)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "status", STATUS_NAMES[probe->status]);
    json_set_text(json, "reason", probe->reason);
    json_set_number(json, "seconds", stored_number(probe->seconds));
    json_set_number(json, "method_version", probe->method_version);
    json_set(json, "parameters", cJSON_Duplicate(probe->parameters, true));

    cJSON *findings = json_set(json, "findings", cJSON_CreateObject());
    for (size_t i = 0; i < probe->finding_count; i++)
        json_set(findings, probe->findings[i]->name, finding_to_json(probe->findings[i]));

    if (probe->model)
        json_set(json, "model", cJSON_Duplicate(probe->model, true));

    cJSON *series = json_set(json, "series", cJSON_CreateObject());
    for (size_t i = 0; i < probe->series_count; i++)
        json_set(series, probe->series[i]->name, series_to_json(probe->series[i]));
    return json;
}
