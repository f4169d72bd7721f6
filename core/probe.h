/* What a probe declares about itself. Its findings and series are written by name and take all else
 * from here, as do the schema, the docs' tables, the reports and the thresholds of `compare`. */
#pragma once

#include <stdint.h>

#include "core/error.h"

typedef enum {
    KIND_COUNT,
    KIND_TIME,
    KIND_RATE,
    KIND_RATIO,
    KIND_TEXT
} FindingKind;

typedef enum {
    BETTER_NONE, /* healthy cards may differ in it, so a change raises no alarm */
    BETTER_LOWER,
    BETTER_HIGHER
} Better;

/* The parts of a device's summary, in their order. */
typedef enum {
    SUMMARY_NONE,
    SUMMARY_CHIP,
    SUMMARY_THROUGHPUT,
    SUMMARY_COSTS
} SummaryPart;

struct ProbeResult;

/* The texts use OpenCL's terms in full. They are shown in CUDA's without TERMS(). */
typedef struct {
    const char *name; /* if it ends in "_", it stands for every name that starts with it */
    FindingKind kind;
    const char *unit; /* NULL for none */
    Better better;

    const char *label;   /* for tables: "Compute units". In the summary, 30 columns at most */
    const char *remark;  /* optional, and 30 columns at most: "with a queue each" */
    const char *meaning; /* one line, for the docs and the schema */
    const char *subject; /* opens a sentence: "The number of compute units" */

    /* With no full stop. {} stands for the value, and {s} for the ending of its plural. NULL for
     * "SUBJECT is VALUE", or "SUBJECT: TEXT". */
    const char *sentence;

    /* The value beside its label, with the same blanks and {%} for a percentage: "{%} (100% is
     * even)". NULL for the number and its unit, or a bare count. */
    const char *value_pattern;

    /* Optional, called only for a settled finding; each returns a temporary text, or NULL. The
     * first words a value that is stored tersely. The second gives a short sentence for the
     * summary, if the value is one that a programmer would not expect. */
    const char *(*plain_value)(const struct ProbeResult *result);
    const char *(*surprise)(const struct ProbeResult *result);

    /* Optional, for the summary: what the driver says of something related, which is not expected
     * to equal the value. It returns a temporary text, or NULL. */
    const char *(*reported_words)(const struct ProbeResult *result);

    /* For a peak: the probe's finding that says how much work reaches it. */
    const char *saturates_at;

    double threshold; /* the relative change that counts in `compare`; 0 for its kind's default */
    bool host_paced;  /* the host's speed sets it, so it differs between healthy machines */
    bool only_noted;  /* it differs too much from run to run on one host to fail any check */
    bool headline;    /* one of the probe's main answers */
    bool has_terms;   /* its text is wholly our own words, and so is shown in the vocabulary */
    SummaryPart summary;
    bool counts_mismatches; /* places where what the driver reports differs from the measurement */
} FindingSpec;

typedef struct {
    const char *name;
    const char *columns; /* comma-separated */
    const char *meaning;
} SeriesSpec;

struct ProgramSource;

/* A program that a probe builds on a GPU, with no options of its own. */
typedef struct {
    const struct ProgramSource *source;
    bool with_builtins; /* the vendor's, where it has them */
} ProbeProgram;

enum {
    MAX_PROBE_PROGRAMS = 2
};

struct DeviceSet;
struct Figure;
struct Lab;
struct SplitList;

/* One experiment: `measure` gathers raw series on a device, and `analyse` draws the findings from
 * them alone. */
typedef struct Probe {
    const char *name;
    const char *question; /* one line, for help */

    /* For reports: a section's heading, the question that it answers, and a sentence or two. */
    const char *heading;
    const char *report_question;
    const char *method;

    /* Raise it when timings stop being comparable with those of earlier results. */
    uint32_t method_version;

    /* `analyse` also understands the series of every earlier method. */
    bool analyses_earlier_methods;

    /* It may change the device for the rest of the worker's life, so it runs after the others. */
    bool alters_device;

    /* Each list ends in an entry with no name. */
    const FindingSpec *findings;
    const SeriesSpec *series;
    const struct Figure *figures; /* the most telling first; see report/plots/figure.h */

    /* The name of a figure that belongs on a report's first screen, or NULL. */
    const char *overview_figure;

    /* Optional: a run builds those of all its probes side by side, before the first. */
    ProbeProgram programs[MAX_PROBE_PROGRAMS];

    /* Sets parameters and series. Returning false makes the probe unsupported or failed, as the
     * error says. Whatever it creates on the device is freed afterwards. */
    bool (*measure)(struct Lab *lab, struct ProbeResult *result, Error *error);

    /* In place of `measure`, for a probe of several devices at once. */
    bool (*measure_set)(const struct DeviceSet *set, struct ProbeResult *result, Error *error);

    /* Adds findings and a model, and may lower the status from ok. It must be a pure function of
     * the parameters and series, which come from a file and so may be missing or absurd. */
    void (*analyse)(struct ProbeResult *result);

    /* Optional: appends the launches that one of its series records with a local size that the
     * driver chose. `compare` lists those that differ; a report, those of the first series. */
    void (*read_splits)(const struct ProbeResult *result, const char *series,
                        struct SplitList *list);

    /* Optional: brings a result that an earlier version wrote up to date, as it is read. */
    void (*migrate)(struct ProbeResult *result);
} Probe;

/* Ends in NULL. */
typedef const Probe *const *ProbeList;

/* Look-ups accept a NULL list or probe, and give NULL for what is not declared. */
const Probe *probe_find(ProbeList probes, const char *name);
const FindingSpec *probe_finding_spec(const Probe *probe, const char *name);
const SeriesSpec *probe_series_spec(const Probe *probe, const char *name);
