/* Sets one finding, or one probe's status, against the same in a reference. It goes by kind,
 * direction and intervals, so it serves probes that this version does not know. */
#pragma once

#include "core/device_record.h"
#include "report/compare/criteria.h"
#include "report/compare/reading.h"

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

/* In rising order of gravity. The last two fail --check, but only an alarm blames the device. */
typedef enum {
    CONCERN_NONE,
    CONCERN_NOTE,
    CONCERN_NOT_JUDGED, /* the evidence for a pass is missing */
    CONCERN_ALARM       /* it was seen to be worse */
} Concern;

extern const char *const VERDICT_NAMES[];
extern const char *const CONCERN_NAMES[];

typedef struct {
    Verdict verdict;
    Concern concern;
    double change;      /* as a fraction of the reference's value; NaN where there is none */
    double threshold;   /* the fraction that was applied; NaN for counts and texts */
    const char *why;    /* static: why two values that are both there were not compared, or NULL */
    bool host_paced;    /* it would be an alarm, but the host sets its pace and the hosts differ */
    const char *advice; /* static: what to do about CONCERN_NOT_JUDGED; otherwise NULL */
} Judgement;

/* The advice for a value that is missing, and for timings by another method. */
extern const char ADVICE_RUN_AGAIN[];
extern const char ADVICE_ONE_METHOD[];

/* Lowers the concern to a note if the user ignores the finding, or with no finding, the probe. */
Concern concern_unless_ignored(Concern concern, Reading reading, const Criteria *criteria);

/* What needs no reference. A failed probe is an alarm. An inconclusive probe or vital
 * finding is not judged, except on a CPU, which leaves some in every run. A reading with no finding
 * stands for its probe's status. */
Judgement judge_alone(Reading reading, const DeviceRecord *device, const Criteria *criteria);

/* An alarm if the probe has begun to fail. Not judged if it was ok and no longer is, or if it has
 * timings and the methods differ. Either probe may be NULL. */
Judgement judge_status(const ProbeResult *reference, const ProbeResult *other,
                       const Criteria *criteria);

/* An alarm if a finding that has a better direction went the other way. Not judged if it lost its
 * value, or if it is worse and its interval is too wide to be sure. What judge_status() says of the
 * whole probe is not repeated. */
Judgement judge_finding(Reading reference, Reading other, const Criteria *criteria);

/* Takes back the blame for what the judged result's surroundings explain. Between two hosts, a time
 * that the host paces is only noted, as on any host is a rate that it was seen to hold back. Under
 * MPS, which can hold back any share of a card, a loss is not judged. */
Judgement judgement_excused(Judgement judgement, Reading reference, Reading other, bool same_host,
                            const DeviceRecord *device);

/* Whether the probe has settled findings that are judged, and that only its own method can be
 * compared with. */
bool probe_has_timings(const ProbeResult *probe, const Criteria *criteria);

/* As a fraction of a rate. */
extern const double GROSS_LOSS;

/* Whether a rate lost more than any method or any noise explains. Both findings are settled. */
bool is_gross_loss(const Finding *reference, const Finding *other, double threshold);

/* The last step of judge_finding(), for two settled estimates of one kind and unit. */
Judgement judge_estimates(const Finding *reference, const Finding *other, double threshold);
