/* What one probe measured (parameters and series) and concluded (status, findings and model). */
#pragma once

#include <stdint.h>

#include "core/json.h"
#include "core/probe.h"
#include "core/series.h"
#include "core/stats.h"

typedef enum {
    STATUS_OK,
    STATUS_INCONCLUSIVE,
    STATUS_UNSUPPORTED,
    STATUS_FAILED
} Status;

/* As the file spells them; each list ends in NULL. */
extern const char *const STATUS_NAMES[];
extern const char *const KIND_NAMES[];
extern const char *const BETTER_NAMES[];

typedef struct {
    char *name;
    FindingKind kind;
    char *unit; /* never NULL; may be empty */
    Better better;
    Estimate estimate; /* NaN for text and when unsettled; a count's interval is its value */
    char *text;        /* the value of a KIND_TEXT finding, NULL when unsettled */
    double reported;   /* what the driver says of the same thing, or NaN */
    char *reason;      /* why it is unsettled, or NULL */
    bool unsupported;  /* it is unsettled because the device lacks what it needs */
    bool host_paced;   /* the device usually paces it, but in this run the host did */

    /* What `reported` counts, where that is something else and so rightly differs; or NULL. */
    char *reported_note;
} Finding;

/* Owns all that it points to. Findings and series stay where they are as others are added. */
typedef struct ProbeResult {
    char *name;
    const Probe *declared; /* NULL for a probe that this version does not know */
    Status status;
    char *reason; /* NULL when the status is ok */
    double seconds;
    uint32_t method_version;
    cJSON *parameters; /* an object, never NULL */
    cJSON *model;      /* what analysis fitted, for predictions; may be NULL */
    Finding **findings;
    size_t finding_count;
    Series **series;
    size_t series_count;
} ProbeResult;

/* An empty result of a probe, and one with no declaration behind it. */
ProbeResult *probe_result_of(const Probe *declared);
ProbeResult *probe_result_new(const char *name, uint32_t method_version);
void probe_result_free(ProbeResult *probe);

/* Sets a status other than ok, with its reason. */
void probe_result_set_status(ProbeResult *probe, Status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Sets the status to unsupported or failed, as the error says. */
void probe_result_fail(ProbeResult *probe, const Error *error);

/* Drops the findings and model and sets the status to ok, ready for analysis. */
void probe_result_clear_analysis(ProbeResult *probe);

/* Draws the findings of a stored result again. False, with the result untouched, if this version
 * does not know its probe or method, or its measurement did not finish. */
bool probe_reanalyse(ProbeResult *result);

/* Adds a series with the columns that the probe declares for it. Aborts if it declares none. */
Series *probe_add_series(ProbeResult *probe, const char *name);

/* For tables that no probe declares. `columns` is a comma-separated list of names. */
Series *probe_result_add_series(ProbeResult *probe, const char *name, const char *columns);

void probe_result_set_parameter(ProbeResult *probe, const char *name, double value);

/* Look-ups accept a NULL probe, and give NULL or NaN for what is absent or unsettled. They abort
 * on a series or finding that the probe does not declare. scripts/check_keys.py checks the names of
 * parameters. */
const Series *probe_result_series(const ProbeResult *probe, const char *name);
const Finding *probe_result_finding(const ProbeResult *probe, const char *name);
double probe_result_value(const ProbeResult *probe, const char *finding);
double probe_result_parameter(const ProbeResult *probe, const char *name);

/* For a name that came from a file or a user, which this version need not declare. */
const Series *probe_result_stored_series(const ProbeResult *probe, const char *name);
const Finding *probe_result_stored_finding(const ProbeResult *probe, const char *name);

/* What may have disturbed the probe, or NULL. Accepts NULL. */
const char *probe_warning(const ProbeResult *probe);

/* Each adds a finding that the probe declares, or aborts. The caller may then set `reported`. A
 * number that is not finite, or a count that is not whole, makes the finding unsettled. */
Finding *finding_add_count(ProbeResult *probe, const char *name, double count);
Finding *finding_add_estimate(ProbeResult *probe, const char *name, Estimate estimate);
Finding *finding_add_text(ProbeResult *probe, const char *name, const char *text);
Finding *finding_add_unsettled(ProbeResult *probe, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);
Finding *finding_add_unsupported(ProbeResult *probe, const char *name, const char *reason);

/* Adds a finding that is unsupported or inconclusive, as `why_not` says. */
Finding *finding_add_missing(ProbeResult *probe, const char *name, const Error *why_not);

/* Adds a finding with no value, which the probe need not declare. It is for reading a file. */
Finding *finding_append(ProbeResult *probe, const FindingSpec *spec);

bool finding_is_settled(const Finding *finding);

/* The probe's object in a result file, and back. An error names the place within the probe. */
cJSON *probe_result_to_json(const ProbeResult *probe);
ProbeResult *probe_result_from_json(const char *name, const Probe *declared, const cJSON *json,
                                    Error *error);
