/* How large a change must be to count, and what may change without an alarm. */
#pragma once

#include "core/probe_result.h"
#include "core/result.h"
#include "core/temp.h"

typedef struct {
    const char *name; /* a kind, a probe, a finding or "probe.finding"; empty for everything */
    double fraction;
} Threshold;

/* {0} gives the defaults. */
typedef struct {
    Threshold *thresholds;
    size_t threshold_count;
    const char *const *ignored; /* probes and findings, named as in a Threshold; not owned */
    size_t ignored_count;
} Criteria;

/* Takes "10", "10%", "rate=3" or "PROBE.FINDING=50", in percent. */
bool criteria_add_threshold(Criteria *criteria, const char *text, Error *error);

/* Whether `name` is the finding's own, or "probe.finding". */
bool name_is_finding(const char *name, const ProbeResult *probe, const Finding *finding);

/* The user's threshold for a finding, as a fraction, or NaN if there is none. The most specific
 * name wins. */
double criteria_given_threshold(const Criteria *criteria, const ProbeResult *probe,
                                const Finding *finding);

/* As declared, or else by kind. It covers the spread between repeat runs on one GPU. `spec` is NULL
 * for a finding that this version does not know. */
double default_threshold(const FindingSpec *spec, FindingKind kind);

/* The user's, or else the default. */
double criteria_threshold(const Criteria *criteria, const ProbeResult *probe,
                          const Finding *finding);

/* Whether its concerns are only notes, by --ignore or by its declaration. `finding` is NULL for the
 * probe's status. */
bool criteria_ignore(const Criteria *criteria, const ProbeResult *probe, const Finding *finding);

/* Checks a name that the user gave. NULL if some result has a finding of that name, or with
 * `or_probe`, a probe. Otherwise the sentence that says so and gives the nearest name. */
const char *name_complaint(const char *name, bool or_probe, const Result *const *results,
                           size_t count);
