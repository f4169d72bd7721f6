/* A result file: one device, through one backend, in one run. results/schema.json describes it.
 *
 * The JSON document is kept whole, so keys and probes that this version does not know survive a
 * load and a save. The other members are checked views of it. */
#pragma once

#include "core/device_record.h"
#include "core/probe_result.h"

#define RESULT_FORMAT "wgprobe-result"
enum {
    RESULT_FORMAT_VERSION = 1,
    RESULT_MAX_BYTES = 32 << 20
};

typedef struct {
    cJSON *document;
    char *path;               /* where it was loaded from, made clean for display; may be NULL */
    const char *tool_version; /* these five are never NULL, but may be empty */
    const char *run_id;
    const char *label;
    const char *os;
    const char *started;
    const cJSON *arguments;   /* an array of strings, or NULL */
    const cJSON *environment; /* an object of strings, or NULL */
    DeviceRecord device;
    ProbeResult **probes; /* in the order of the file */
    size_t probe_count;
} Result;

/* Takes `document` over, even when it is refused. Probes that are among the `known` ones get their
 * declarations. */
Result *result_from_json(cJSON *document, ProbeList known, Error *error);

/* An error names the file, the place in it and the cause. */
Result *result_load(const char *path, ProbeList known, Error *error);

/* Many times faster, and refuses the same files. The result has no models, no parameters but
 * "warning", and no series but those named `series`, which may be NULL. It cannot be saved. */
Result *result_load_findings(const char *path, ProbeList known, const char *series, Error *error);

/* Atomic. Refuses a result that result_load() would refuse for its size. */
bool result_save(const Result *result, const char *path, Error *error);

/* Takes `probe` over and writes it into the document, in place of one of the same name. It may be
 * one of result->probes that has changed. */
void result_put_probe(Result *result, ProbeResult *probe);

/* NULL if the result has no such probe. */
const ProbeResult *result_probe(const Result *result, const char *name);

/* Accepts NULL. */
void result_free(Result *result);

/* Makes the result temporary (see temp.h), and returns it. Accepts NULL. */
Result *result_keep(Result *result);
