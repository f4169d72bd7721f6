#include "core/probe_result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"

const char *const STATUS_NAMES[] = {"ok", "inconclusive", "unsupported", "failed", NULL};
const char *const KIND_NAMES[] = {"count", "time", "rate", "ratio", "text", NULL};
const char *const BETTER_NAMES[] = {"none", "lower", "higher", NULL};

ProbeResult *probe_result_new(const char *name, uint32_t method_version)
{
    ProbeResult *probe = alloc_array(1, sizeof *probe);
    probe->name = text_copy(name);
    probe->method_version = method_version;
    probe->parameters = alloc_checked(cJSON_CreateObject());
    return probe;
}

ProbeResult *probe_result_of(const Probe *declared)
{
    ProbeResult *probe = probe_result_new(declared->name, declared->method_version);
    probe->declared = declared;
    return probe;
}

void probe_result_clear_analysis(ProbeResult *probe)
{
    for (size_t i = 0; i < probe->finding_count; i++) {
        Finding *finding = probe->findings[i];
        free(finding->name);
        free(finding->unit);
        free(finding->text);
        free(finding->reason);
        free(finding->reported_note);
        free(finding);
    }
    free(probe->findings);
    probe->findings = NULL;
    probe->finding_count = 0;

    cJSON_Delete(probe->model);
    probe->model = NULL;

    free(probe->reason);
    probe->reason = NULL;
    probe->status = STATUS_OK;
}

bool probe_reanalyse(ProbeResult *result)
{
    const Probe *probe = result->declared;
    if (!probe || result->method_version > probe->method_version ||
        (result->method_version < probe->method_version && !probe->analyses_earlier_methods) ||
        result->status == STATUS_UNSUPPORTED || result->status == STATUS_FAILED)
        return false;

    TempMark mark = temp_mark();
    probe_result_clear_analysis(result);
    probe->analyse(result);
    temp_release(mark);
    return true;
}

void probe_result_free(ProbeResult *probe)
{
    if (!probe)
        return;

    probe_result_clear_analysis(probe);
    for (size_t i = 0; i < probe->series_count; i++)
        series_free(probe->series[i]);
    free(probe->series);
    cJSON_Delete(probe->parameters);
    free(probe->name);
    free(probe);
}

void probe_result_set_status(ProbeResult *probe, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = text_vformat(format, arguments);
    va_end(arguments);

    free(probe->reason);
    probe->reason = reason;
    probe->status = status;
}

void probe_result_fail(ProbeResult *probe, const Error *error)
{
    probe_result_set_status(probe, error->unsupported ? STATUS_UNSUPPORTED : STATUS_FAILED, "%s",
                            error->message);
}

Series *probe_result_add_series(ProbeResult *probe, const char *name, const char *columns)
{
    Series *series = alloc_array(1, sizeof *series);
    const SeriesSpec *spec = probe_series_spec(probe->declared, name);
    series->name = text_copy(name);
    series->declared = spec ? spec->columns : NULL;

    while (*columns) {
        size_t length = strcspn(columns, ",");
        APPEND(series->columns, series->column_count) = alloc_checked(strndup(columns, length));
        columns += length + (columns[length] == ',');
    }

    APPEND(probe->series, probe->series_count) = series;
    return series;
}

static const SeriesSpec *declared_series(const ProbeResult *probe, const char *name)
{
    const SeriesSpec *spec = probe_series_spec(probe->declared, name);
    if (!spec)
        abort_on_bug("the %s probe declares no series '%s'", probe->name, name);
    return spec;
}

static const FindingSpec *declared_finding(const ProbeResult *probe, const char *name)
{
    const FindingSpec *spec = probe_finding_spec(probe->declared, name);
    if (!spec)
        abort_on_bug("the %s probe declares no finding '%s'", probe->name, name);
    return spec;
}

Series *probe_add_series(ProbeResult *probe, const char *name)
{
    return probe_result_add_series(probe, name, declared_series(probe, name)->columns);
}

void probe_result_set_parameter(ProbeResult *probe, const char *name, double value)
{
    json_set_number(probe->parameters, name, stored_number(value));
}

const char *probe_warning(const ProbeResult *probe)
{
    return probe ? json_text(probe->parameters, "warning") : NULL;
}

const Series *probe_result_stored_series(const ProbeResult *probe, const char *name)
{
    for (size_t i = 0; probe && i < probe->series_count; i++) {
        if (strcmp(probe->series[i]->name, name) == 0)
            return probe->series[i];
    }
    return NULL;
}

const Finding *probe_result_stored_finding(const ProbeResult *probe, const char *name)
{
    for (size_t i = 0; probe && i < probe->finding_count; i++) {
        if (strcmp(probe->findings[i]->name, name) == 0)
            return probe->findings[i];
    }
    return NULL;
}

const Series *probe_result_series(const ProbeResult *probe, const char *name)
{
    if (probe && probe->declared)
        declared_series(probe, name);
    return probe_result_stored_series(probe, name);
}

const Finding *probe_result_finding(const ProbeResult *probe, const char *name)
{
    if (probe && probe->declared)
        declared_finding(probe, name);
    return probe_result_stored_finding(probe, name);
}

double probe_result_value(const ProbeResult *probe, const char *finding)
{
    const Finding *found = probe_result_finding(probe, finding);
    return found ? found->estimate.value : (double)NAN;
}

double probe_result_parameter(const ProbeResult *probe, const char *name)
{
    return json_number(probe ? probe->parameters : NULL, name);
}

Finding *finding_append(ProbeResult *probe, const FindingSpec *spec)
{
    Finding *finding = alloc_array(1, sizeof *finding);
    *finding = (Finding){
        .name = text_copy(spec->name),
        .kind = spec->kind,
        .unit = text_copy(spec->unit ? spec->unit : ""),
        .better = spec->better,
        .estimate = NO_ESTIMATE,
        .reported = (double)NAN,
    };
    APPEND(probe->findings, probe->finding_count) = finding;
    return finding;
}

static Finding *add_declared(ProbeResult *probe, const char *name)
{
    FindingSpec spec = *declared_finding(probe, name);
    spec.name = name;
    return finding_append(probe, &spec);
}

Finding *finding_add_count(ProbeResult *probe, const char *name, double count)
{
    return finding_add_estimate(probe, name, estimate_exact(count));
}

Finding *finding_add_estimate(ProbeResult *probe, const char *name, Estimate estimate)
{
    if (!isfinite(estimate.value) || !isfinite(estimate.low) || !isfinite(estimate.high))
        return finding_add_unsettled(probe, name,
                                     "the samples are too noisy for a finite interval");

    FindingKind kind = declared_finding(probe, name)->kind;
    if (estimate.value < 0 && kind != KIND_RATIO)
        return finding_add_unsettled(probe, name, "the samples give a negative value");
    if (kind == KIND_COUNT && estimate.value != floor(estimate.value))
        return finding_add_unsettled(probe, name, "the samples give no whole number");

    Finding *finding = add_declared(probe, name);
    double value = stored_number(estimate.value);
    finding->estimate = (Estimate){value, fmin(stored_number(estimate.low), value),
                                   fmax(stored_number(estimate.high), value)};
    return finding;
}

Finding *finding_add_text(ProbeResult *probe, const char *name, const char *text)
{
    Finding *finding = add_declared(probe, name);
    finding->text = text_copy(text);
    return finding;
}

Finding *finding_add_unsettled(ProbeResult *probe, const char *name, const char *format, ...)
{
    Finding *finding = add_declared(probe, name);

    va_list arguments;
    va_start(arguments, format);
    finding->reason = text_vformat(format, arguments);
    va_end(arguments);
    return finding;
}

Finding *finding_add_unsupported(ProbeResult *probe, const char *name, const char *reason)
{
    Finding *finding = finding_add_unsettled(probe, name, "unsupported: %s", reason);
    finding->unsupported = true;
    return finding;
}

Finding *finding_add_missing(ProbeResult *probe, const char *name, const Error *why_not)
{
    return why_not->unsupported ? finding_add_unsupported(probe, name, why_not->message)
                                : finding_add_unsettled(probe, name, "%s", why_not->message);
}

bool finding_is_settled(const Finding *finding)
{
    return finding && (finding->text || !isnan(finding->estimate.value));
}
