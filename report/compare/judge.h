/* Sets one finding, or one probe's status, against the same in a reference. It goes by kind,
 * direction and intervals, so it serves probes that this version does not know. */
#pragma once

#include "report/compare/criteria.h"

/* A finding as one result has it. Either member is NULL if the result lacks it. */
typedef struct {
    const ProbeResult *probe;
    const Finding *finding;
} Reading;

/* NULL if the finding is absent or not declared. */
const FindingSpec *reading_spec(Reading reading);

typedef enum {
    VERDICT_NOT_COMPARED,
    VERDICT_EQUAL,     /* counts, texts and statuses */
    VERDICT_DIFFERENT, /* those, and estimates that have no better direction */
    VERDICT_SAME,      /* estimates: within the threshold */
    VERDICT_AMBIGUOUS, /* estimates: the intervals are too wide to tell */
    VERDICT_FASTER,    /* times and rates */
    VERDICT_SLOWER,
    VERDICT_BETTER, /* ratios */
    VERDICT_WORSE
} Verdict;

typedef enum {
    CONCERN_NONE,
    CONCERN_NOTE,
    CONCERN_ALARM /* fails --check */
} Concern;

extern const char *const VERDICT_NAMES[];
extern const char *const CONCERN_NAMES[];

typedef struct {
    Verdict verdict;
    Concern concern;
    double change;    /* as a fraction of the reference's value; NaN where there is none */
    double threshold; /* the fraction that was applied; NaN for counts and texts */
    const char *why;  /* static: why two values that are both there were not compared, or NULL */
    bool host_paced;  /* it would be an alarm, but the host sets its pace and the hosts differ */
} Judgement;

/* An alarm if the probe was ok and no longer is, or has begun to fail. Either may be NULL. Equal
 * only if both are ok and of one method. */
Judgement judge_status(const ProbeResult *reference, const ProbeResult *other,
                       const Criteria *criteria);

/* An alarm if a finding that has a better direction went the other way, or lost its value while its
 * probe's status raises no alarm for it. */
Judgement judge_finding(Reading reference, Reading other, const Criteria *criteria);

/* For a judgement between two hosts: a slower time that the host paces becomes a note. */
Judgement judgement_across_hosts(Judgement judgement, Reading reference);
bool reading_is_host_paced(Reading reading);

/* Either may be NULL, which differs from nothing. */
bool methods_differ(const ProbeResult *a, const ProbeResult *b);

/* A count of hardware means the same under any method. A count of misses does not: it grows with
 * what the method tries. */
bool finding_counts_hardware(const Finding *finding);

/* The last step of judge_finding(), for two settled estimates of one kind and unit. */
Judgement judge_estimates(const Finding *reference, const Finding *other, double threshold);

/* "ok", or what stands in the way: "missing", "failed", "inconclusive" or "unsupported". */
const char *probe_state(const ProbeResult *probe);
const char *reading_state(Reading reading);

/* Whether the device lacks what the finding, or its whole probe, needs. */
bool reading_is_unsupported(Reading reading);
