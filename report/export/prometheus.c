#include "report/export/prometheus.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "report/batch.h"
#include "report/export/metric_name.h"

typedef struct {
    char *name;
    char *help;
} Family;

typedef struct {
    size_t family;
    char *labels; /* those after the card's, each led by a comma; may be NULL */
    double value;
} Sample;

/* Samples that a newer result replaces together: a probe's, or those of the device itself. */
typedef struct {
    char *probe;    /* NULL for the device */
    double started; /* as result_time() gives it */
    Sample *samples;
    size_t count;
} Batch;

typedef struct {
    char *labels; /* each led by a comma */
    Batch *batches;
    size_t count;
} Source;

struct Metrics {
    Family *families;
    size_t family_count;
    Source **sources; /* in the order in which they came */
    size_t source_count;
    void *sources_by_labels; /* a tree of <search.h> */
    size_t superseded;
};

Metrics *metrics_new(void)
{
    return alloc_array(1, sizeof(Metrics));
}

/* Led by a comma. To Prometheus an empty label is the same as none. */
static const char *label(const char *name, const char *value)
{
    if (!value || !*value)
        return "";

    const char *clean = temp_keep(text_clean(value));
    char *escaped = temp_array(2 * strlen(clean) + 1, 1);
    char *next = escaped;
    for (const char *at = clean; *at; at++) {
        if (*at == '\\' || *at == '"')
            *next++ = '\\';
        *next++ = *at;
    }
    return temp_format(",%s=\"%s\"", name, escaped);
}

static void add_label(const char **labels, const char *name, const char *value)
{
    *labels = temp_join(*labels, "", label(name, value));
}

/* A value that is not finite gives no sample. */
static void add_sample(Metrics *metrics, Batch *batch, const char *name, const char *help,
                       const char *labels, double value)
{
    if (!isfinite(value))
        return;

    size_t family = 0;
    while (family < metrics->family_count && strcmp(metrics->families[family].name, name) != 0)
        family++;
    if (family == metrics->family_count)
        APPEND(metrics->families, metrics->family_count) =
            (Family){text_copy(name), text_copy(help)};

    APPEND(batch->samples, batch->count) =
        (Sample){family, *labels ? text_copy(labels) : NULL, value};
}

static void add_declared(Metrics *metrics, Batch *batch, const FindingSpec *spec,
                         const Finding *finding)
{
    const char *labels = label("size", finding->name + strlen(spec->name));
    double scale = base_unit(finding->kind, finding->unit).scale;

    if (!isnan(finding->reported))
        add_sample(metrics, batch, metric_name(batch->probe, spec, "_reported"),
                   temp_format("%s, as the driver reports it", spec->subject), labels,
                   finding->reported * scale);
    add_sample(metrics, batch, metric_name(batch->probe, spec, ""), spec->subject, labels,
               finding->estimate.value * scale);
}

/* Only declarations make metrics' names. What a file alone knows goes into labels. */
static void add_finding(Metrics *metrics, Batch *batch, const ProbeResult *probe,
                        const Finding *finding)
{
    const FindingSpec *spec = probe_finding_spec(probe->declared, finding->name);
    if (spec && spec->kind != KIND_TEXT && spec->kind == finding->kind &&
        text_equal(spec->unit ? spec->unit : "", finding->unit)) {
        add_declared(metrics, batch, spec, finding);
        return;
    }

    const char *labels = label("probe", probe->name);
    add_label(&labels, "finding", finding->name);
    if (finding->kind == KIND_TEXT) {
        add_label(&labels, "text", finding->text);
        add_sample(metrics, batch, "wgprobe_finding_info", "A finding whose value is text", labels,
                   finding->text ? 1 : (double)NAN);
    } else {
        BaseUnit unit = base_unit(finding->kind, finding->unit);
        add_label(&labels, "unit", unit.name);
        add_sample(metrics, batch, "wgprobe_other_finding",
                   "A finding that this version of wgprobe does not know", labels,
                   finding->estimate.value * unit.scale);
    }
}

static void add_probe(Metrics *metrics, Batch *batch, const ProbeResult *probe)
{
    const char *labels = label("probe", probe->name);
    for (size_t status = 0; STATUS_NAMES[status]; status++) {
        const char *with_status = temp_join(labels, "", label("status", STATUS_NAMES[status]));
        add_sample(metrics, batch, "wgprobe_probe_status",
                   "1 for the status with which the probe ended, and 0 for the others", with_status,
                   status == probe->status);
    }
    add_sample(metrics, batch, "wgprobe_probe_warning",
               "1 if other load or the like may have disturbed the probe", labels,
               probe_warning(probe) != NULL);
    add_sample(metrics, batch, "wgprobe_probe_timestamp_seconds",
               "When the run that holds the probe started", labels,
               batch->started > 0 ? batch->started : (double)NAN);

    for (size_t f = 0; f < probe->finding_count; f++)
        add_finding(metrics, batch, probe, probe->findings[f]);
}

static int by_labels(const void *left, const void *right)
{
    return strcmp(((const Source *)left)->labels, ((const Source *)right)->labels);
}

static Source *source_of(Metrics *metrics, const Result *result)
{
    const DeviceRecord *device = &result->device;
    const char *labels = label("host", result->label);
    add_label(&labels, "device", device->name);
    add_label(&labels, "backend", device->backend);
    add_label(&labels, "platform", device->platform);
    add_label(&labels, "card", device_place(device));
    if (device->part_units > 0)
        temp_append(&labels, ",part_units=\"%" PRIu64 "\"", device->part_units);
    if (!*result->label) /* nothing else tells the hosts of anonymous results apart */
        add_label(&labels, "run", result->run_id);

    Source *const *known =
        tfind(&(Source){.labels = temp_copy(labels)}, &metrics->sources_by_labels, by_labels);
    if (known)
        return *known;

    Source *source = alloc_array(1, sizeof *source);
    source->labels = text_copy(labels);
    APPEND(metrics->sources, metrics->source_count) = source;
    alloc_checked(tsearch(source, &metrics->sources_by_labels, by_labels));
    return source;
}

static void batch_free(Batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        free(batch->samples[i].labels);
    free(batch->samples);
    free(batch->probe);
}

/* An empty batch in place of an older one; NULL if there is a newer one. */
static Batch *claim_batch(Metrics *metrics, Source *source, const char *probe, double started)
{
    size_t at = 0;
    while (at < source->count && !text_equal(source->batches[at].probe, probe))
        at++;

    if (at == source->count) {
        APPEND(source->batches, source->count) = (Batch){0};
    } else {
        metrics->superseded += probe != NULL;
        if (source->batches[at].started > started)
            return NULL;
        batch_free(&source->batches[at]);
    }
    source->batches[at] = (Batch){.probe = text_copy(probe), .started = started};
    return &source->batches[at];
}

void metrics_add(Metrics *metrics, const Result *result)
{
    Source *source = source_of(metrics, result);
    double started = result_time(result);
    Batch *batch = claim_batch(metrics, source, NULL, started);
    if (batch) {
        const char *labels = label("driver", result->device.driver);
        add_label(&labels, "pci", result->device.pci);
        add_label(&labels, "version", result->tool_version);
        add_sample(metrics, batch, "wgprobe_device_info",
                   "The driver, and the version of wgprobe, of the newest result", labels, 1);
    }

    for (size_t p = 0; p < result->probe_count; p++) {
        batch = claim_batch(metrics, source, result->probes[p]->name, started);
        if (batch)
            add_probe(metrics, batch, result->probes[p]);
    }
}

size_t metrics_superseded(const Metrics *metrics)
{
    return metrics->superseded;
}

static void print_samples(FILE *out, const Source *source, size_t family, const char *name)
{
    for (size_t b = 0; b < source->count; b++) {
        for (size_t i = 0; i < source->batches[b].count; i++) {
            const Sample *sample = &source->batches[b].samples[i];
            if (sample->family != family)
                continue;

            TempMark mark = temp_mark();
            const char *labels = temp_join(source->labels, "", sample->labels);
            fprintf(out, "%s{%s} %.15g\n", name, labels + (*labels == ','), sample->value);
            temp_release(mark);
        }
    }
}

void metrics_print(FILE *out, const Metrics *metrics)
{
    for (size_t f = 0; f < metrics->family_count; f++) {
        const Family *family = &metrics->families[f];
        fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", family->name, family->help, family->name);
        for (size_t s = 0; s < metrics->source_count; s++)
            print_samples(out, metrics->sources[s], f, family->name);
    }
}

void metrics_free(Metrics *metrics)
{
    for (size_t s = 0; s < metrics->source_count; s++) {
        Source *source = metrics->sources[s];
        for (size_t b = 0; b < source->count; b++)
            batch_free(&source->batches[b]);
        free(source->batches);
        free(source->labels);
    }
    for (size_t f = 0; f < metrics->family_count; f++) {
        free(metrics->families[f].name);
        free(metrics->families[f].help);
    }
    tdestroy(metrics->sources_by_labels, free);
    free(metrics->sources);
    free(metrics->families);
    free(metrics);
}
