#include "core/probe_result.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/text.h"

static bool read_choice(const cJSON *json, const char *key, const char *const *names,
                        unsigned *choice, Error *error)
{
    if (!json_expect(json, key, cJSON_String, error))
        return false;

    *choice = (unsigned)names_find(names, json_text(json, key));
    if (names[*choice])
        return true;

    error_set(error, "\"%s\" is \"%.60s\", not one of", key, json_text(json, key));
    for (size_t i = 0; names[i]; i++)
        error_set(error, "%s%s %s", error->message, i ? "," : "", names[i]);
    return false;
}

static bool read_estimate(const cJSON *json, Finding *finding, Error *error)
{
    Estimate *estimate = &finding->estimate;
    *estimate = estimate_exact(json_number(json, "value"));
    if (isnan(estimate->value))
        return true;

    if (estimate->value < 0 && finding->kind != KIND_RATIO)
        return error_set(error, "the %s %g is negative", KIND_NAMES[finding->kind],
                         estimate->value);
    if (finding->kind == KIND_COUNT)
        return estimate->value == floor(estimate->value) ||
               error_set(error, "the count %g is not a whole number", estimate->value);

    if (!json_expect(json, "low", cJSON_Number, error) ||
        !json_expect(json, "high", cJSON_Number, error))
        return false;

    estimate->low = json_number(json, "low");
    estimate->high = json_number(json, "high");
    return (estimate->low <= estimate->value && estimate->value <= estimate->high) ||
           error_set(error,
                     "the value %g lies outside its interval, %g to %g; if you edited it, move "
                     "\"low\" and \"high\" with it",
                     estimate->value, estimate->low, estimate->high);
}

static bool read_finding(const cJSON *json, ProbeResult *probe, Error *error)
{
    unsigned kind = 0;
    unsigned better = 0;
    if (!read_choice(json, "kind", KIND_NAMES, &kind, error) ||
        !read_choice(json, "better", BETTER_NAMES, &better, error) ||
        !json_expect(json, "unit", cJSON_String | cJSON_NULL, error) ||
        !json_expect(json, "reason", cJSON_String | cJSON_NULL, error) ||
        !json_expect(json, "state", cJSON_String | cJSON_NULL, error) ||
        !json_expect(json, "reported_note", cJSON_String | cJSON_NULL, error) ||
        !json_expect(json, "host_paced", cJSON_True | cJSON_False | cJSON_NULL, error) ||
        !json_expect(json, "reported", cJSON_Number | cJSON_NULL, error))
        return false;

    if (!json_get(json, "value"))
        return error_set(error, "\"value\" is missing");
    if (!json_expect(json, "value", (kind == KIND_TEXT ? cJSON_String : cJSON_Number) | cJSON_NULL,
                     error))
        return false;

    FindingSpec spec = {json->string, (FindingKind)kind, json_text(json, "unit"),
                        .better = (Better)better};
    Finding *finding = finding_append(probe, &spec);
    finding->text = text_copy(json_text(json, "value"));
    finding->reported = json_number(json, "reported");
    finding->reason = text_copy(json_text(json, "reason"));
    finding->reported_note = text_copy(json_text(json, "reported_note"));
    finding->host_paced = cJSON_IsTrue(json_get(json, "host_paced"));
    finding->unsupported = text_equal(json_text(json, "state"), STATUS_NAMES[STATUS_UNSUPPORTED]);
    return read_estimate(json, finding, error);
}

static bool read_row(const cJSON *row, Series *series, Error *error)
{
    if (!cJSON_IsArray(row))
        return error_set(error, "it is not an array");

    size_t width = series->column_count;
    series->cells = alloc_one_more(series->cells, series->row_count, width * sizeof(double));
    double *cells = series->cells + series->row_count * width;

    size_t count = 0;
    const cJSON *cell = row->child;
    for (; cell && count < width; cell = cell->next, count++) {
        if (cell->type == cJSON_NULL)
            cells[count] = (double)NAN;
        else if (cell->type == cJSON_Number && isfinite(cell->valuedouble))
            cells[count] = cell->valuedouble;
        else
            return error_set(error, "\"%s\" is not a finite number", series->columns[count]);
    }
    if (cell || count < width)
        return error_set(error, "it does not have one value for each of %zu columns", width);

    series->row_count++;
    return true;
}

static bool read_series(const cJSON *json, ProbeResult *probe, Error *error)
{
    if (!json_expect(json, "columns", cJSON_Array, error) ||
        !json_expect(json, "rows", cJSON_Array, error))
        return false;

    Series *series = probe_result_add_series(probe, json->string, "");
    for (const cJSON *name = json_get(json, "columns")->child; name; name = name->next) {
        if (!cJSON_IsString(name))
            return error_set(error, "column %zu has no name", series->column_count + 1);
        APPEND(series->columns, series->column_count) = text_copy(name->valuestring);
    }
    if (series->column_count == 0)
        return error_set(error, "\"columns\" is empty");

    for (const cJSON *row = json_get(json, "rows")->child; row; row = row->next) {
        if (!read_row(row, series, error))
            return error_wrap(error, "row %zu", series->row_count + 1);
    }
    return true;
}

typedef bool (*MemberReader)(const cJSON *json, ProbeResult *probe, Error *error);

static bool read_members(const cJSON *json, const char *key, MemberReader read, ProbeResult *probe,
                         Error *error)
{
    if (!json_expect(json, key, cJSON_Object | cJSON_NULL, error))
        return false;

    const cJSON *members = json_get(json, key);
    for (const cJSON *member = members ? members->child : NULL; member; member = member->next) {
        if (!read(member, probe, error))
            return error_wrap(error, "%s.%s", key, member->string);
    }
    return true;
}

static bool read_probe(const cJSON *json, ProbeResult *probe, Error *error)
{
    unsigned status = 0;
    if (!read_choice(json, "status", STATUS_NAMES, &status, error) ||
        !json_expect(json, "reason", cJSON_String | cJSON_NULL, error) ||
        !json_expect(json, "seconds", cJSON_Number | cJSON_NULL, error) ||
        !json_expect(json, "method_version", cJSON_Number, error) ||
        !json_expect(json, "parameters", cJSON_Object | cJSON_NULL, error) ||
        !json_expect(json, "model", cJSON_Object | cJSON_NULL, error))
        return false;

    uint64_t version = whole_or_zero(json_number(json, "method_version"));
    if (version == 0 || version > UINT32_MAX)
        return error_set(error, "\"method_version\" is not a whole number from 1");

    probe->method_version = (uint32_t)version;
    probe->seconds = json_number(json, "seconds");
    if (status != STATUS_OK) {
        const char *reason = json_text(json, "reason");
        probe_result_set_status(probe, (Status)status, "%s", reason ? reason : "no reason given");
    }

    if (cJSON_IsObject(json_get(json, "parameters"))) {
        cJSON_Delete(probe->parameters);
        probe->parameters = alloc_checked(cJSON_Duplicate(json_get(json, "parameters"), true));
    }
    if (cJSON_IsObject(json_get(json, "model")))
        probe->model = cJSON_Duplicate(json_get(json, "model"), true);

    return read_members(json, "findings", read_finding, probe, error) &&
           read_members(json, "series", read_series, probe, error);
}

/* Version 0.1 wrote no "state", and began the reason with this word instead. */
static bool reason_says_unsupported(const Finding *finding)
{
    const char *word = STATUS_NAMES[STATUS_UNSUPPORTED];
    return finding->reason && strncmp(finding->reason, word, strlen(word)) == 0;
}

/* Adds the keys that earlier versions did not write. `json` is the object that `probe` was read
 * from. */
static void migrate(ProbeResult *probe, const cJSON *json)
{
    for (size_t i = 0; i < probe->finding_count; i++) {
        Finding *finding = probe->findings[i];
        if (!json_text(json_get(json_get(json, "findings"), finding->name), "state"))
            finding->unsupported = reason_says_unsupported(finding);
    }

    if (probe->declared && probe->declared->migrate)
        probe->declared->migrate(probe);
}

ProbeResult *probe_result_from_json(const char *name, const Probe *declared, const cJSON *json,
                                    Error *error)
{
    ProbeResult *probe = probe_result_new(name, 0);
    probe->declared = declared;
    if (read_probe(json, probe, error)) {
        migrate(probe, json);
        return probe;
    }

    probe_result_free(probe);
    return NULL;
}
