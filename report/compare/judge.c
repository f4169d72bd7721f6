#include "report/compare/judge.h"

#include <math.h>

#include "core/text.h"
#include "report/finding_text.h"

const char *const VERDICT_NAMES[] = {"not compared", "equal",  "different", "same", "ambiguous",
                                     "faster",       "slower", "better",    "worse"};
const char *const CONCERN_NAMES[] = {"none", "note", "alarm"};

static Judgement without_change(Verdict verdict, Concern concern)
{
    return (Judgement){verdict, concern, .change = (double)NAN, .threshold = (double)NAN};
}

static Judgement not_compared(Concern concern, const char *why)
{
    Judgement judgement = without_change(VERDICT_NOT_COMPARED, concern);
    judgement.why = why;
    return judgement;
}

static bool has_status(const ProbeResult *probe, Status status)
{
    return probe && probe->status == status;
}

bool methods_differ(const ProbeResult *a, const ProbeResult *b)
{
    return a && b && a->method_version != b->method_version;
}

bool finding_counts_hardware(const Finding *finding)
{
    return finding && finding->kind == KIND_COUNT && finding->better != BETTER_LOWER;
}

static bool status_worsened(const ProbeResult *reference, const ProbeResult *other)
{
    if (has_status(reference, STATUS_OK))
        return !has_status(other, STATUS_OK);
    return has_status(other, STATUS_FAILED) && !has_status(reference, STATUS_FAILED);
}

Judgement judge_status(const ProbeResult *reference, const ProbeResult *other,
                       const Criteria *criteria)
{
    if (status_worsened(reference, other)) {
        bool ignored = criteria_ignore(criteria, reference ? reference : other, NULL);
        return without_change(VERDICT_DIFFERENT, ignored ? CONCERN_NOTE : CONCERN_ALARM);
    }
    if (!text_equal(probe_state(reference), probe_state(other)))
        return without_change(VERDICT_DIFFERENT, CONCERN_NOTE);
    if (methods_differ(reference, other))
        return not_compared(CONCERN_NOTE, "the probe's method_version differs");
    return without_change(has_status(other, STATUS_OK) ? VERDICT_EQUAL : VERDICT_NOT_COMPARED,
                          CONCERN_NONE);
}

static Concern concern_of_change(Better better, bool rose)
{
    return better != BETTER_NONE && rose == (better == BETTER_LOWER) ? CONCERN_ALARM : CONCERN_NOTE;
}

static Judgement judge_exact(const Finding *reference, const Finding *other)
{
    double before = reference->estimate.value;
    double after = other->estimate.value;
    if (reference->kind == KIND_TEXT ? text_equal(reference->text, other->text) : before == after)
        return without_change(VERDICT_EQUAL, CONCERN_NONE);

    Better better = reference->kind == KIND_TEXT ? BETTER_NONE : reference->better;
    return without_change(VERDICT_DIFFERENT, concern_of_change(better, after > before));
}

/* The interval of after minus before. The two runs are independent, so the margins that face each
 * other add as squares. */
static Estimate difference(Estimate before, Estimate after)
{
    double value = after.value - before.value;
    return (Estimate){value, value - hypot(after.value - after.low, before.high - before.value),
                      value + hypot(after.high - after.value, before.value - before.low)};
}

/* A change so large that a noisy reference does not excuse it, if the new interval confirms it. */
static bool is_large(const Finding *reference, Estimate after)
{
    const double large_for_rates = 0.1;
    const double large_for_others = 0.5;
    const double rounding = 1e-4;

    double before = reference->estimate.value;
    double large = reference->kind == KIND_RATE ? large_for_rates : large_for_others;
    return fabs(after.value - before) >= (large - rounding) * fabs(before) &&
           (before < after.low || before > after.high);
}

static Verdict verdict_of_change(const Finding *reference, bool worse)
{
    if (reference->better == BETTER_NONE)
        return VERDICT_DIFFERENT;
    if (reference->kind == KIND_RATIO)
        return worse ? VERDICT_WORSE : VERDICT_BETTER;
    return worse ? VERDICT_SLOWER : VERDICT_FASTER;
}

Judgement judge_estimates(const Finding *reference, const Finding *other, double threshold)
{
    Estimate before = reference->estimate;
    Estimate after = other->estimate;
    Estimate moved = difference(before, after);
    double allowed = threshold * fabs(before.value);

    Judgement judgement = without_change(VERDICT_AMBIGUOUS, CONCERN_NOTE);
    judgement.threshold = threshold;
    if (isfinite(moved.value / before.value))
        judgement.change = moved.value / fabs(before.value);

    /* "Same" must not hide a change of twice the threshold, which is sure to matter. */
    bool identical = moved.value == 0 && before.low == after.low && before.high == after.high;
    bool narrow = fmax(-moved.low, moved.high) <= 2 * allowed;
    if (fabs(moved.value) <= allowed) {
        judgement.verdict = identical || narrow ? VERDICT_SAME : VERDICT_AMBIGUOUS;
        judgement.concern = CONCERN_NONE;
    } else if (moved.low > 0 || moved.high < 0 || is_large(reference, after)) {
        judgement.concern = concern_of_change(reference->better, moved.value > 0);
        judgement.verdict = verdict_of_change(reference, judgement.concern == CONCERN_ALARM);
    }
    return judgement;
}

/* For a finding that has a value on one side at most. */
static Concern concern_of_absence(Reading reference, Reading other)
{
    bool had = finding_is_settled(reference.finding);
    if (status_worsened(reference.probe, other.probe) ||
        (methods_differ(reference.probe, other.probe) && !finding_counts_hardware(other.finding)))
        return CONCERN_NONE;
    if (had && reference.finding->better != BETTER_NONE && reference.finding->kind != KIND_TEXT)
        return CONCERN_ALARM;
    return had || finding_is_settled(other.finding) ? CONCERN_NOTE : CONCERN_NONE;
}

static Judgement judge_values(Reading reference, Reading other, const Criteria *criteria)
{
    const Finding *before = reference.finding;
    const Finding *after = other.finding;
    if (!finding_is_settled(before) || !finding_is_settled(after))
        return not_compared(concern_of_absence(reference, other), NULL);
    if (methods_differ(reference.probe, other.probe) && !finding_counts_hardware(before))
        return not_compared(CONCERN_NONE, NULL);
    if (before->kind != after->kind || !text_equal(before->unit, after->unit))
        return not_compared(CONCERN_NOTE, "the kind or the unit differs");

    Judgement judgement =
        before->kind == KIND_COUNT || before->kind == KIND_TEXT
            ? judge_exact(before, after)
            : judge_estimates(before, after, criteria_threshold(criteria, reference.probe, before));

    /* What a failed or inconclusive probe settled can show a fault, but not rule one out. */
    bool unreliable =
        reference.probe->status != other.probe->status || other.probe->status == STATUS_FAILED;
    return unreliable && judgement.concern == CONCERN_NONE ? not_compared(CONCERN_NONE, NULL)
                                                           : judgement;
}

Judgement judge_finding(Reading reference, Reading other, const Criteria *criteria)
{
    Judgement judgement = judge_values(reference, other, criteria);
    if (judgement.concern == CONCERN_ALARM &&
        criteria_ignore(criteria, reference.probe, reference.finding))
        judgement.concern = CONCERN_NOTE;
    return judgement;
}

const FindingSpec *reading_spec(Reading reading)
{
    return reading.probe && reading.finding
               ? probe_finding_spec(reading.probe->declared, reading.finding->name)
               : NULL;
}

bool reading_is_host_paced(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    return spec && spec->host_paced;
}

Judgement judgement_across_hosts(Judgement judgement, Reading reference)
{
    if (judgement.concern == CONCERN_ALARM && judgement.verdict != VERDICT_NOT_COMPARED &&
        reading_is_host_paced(reference)) {
        judgement.concern = CONCERN_NOTE;
        judgement.host_paced = true;
    }
    return judgement;
}

const char *probe_state(const ProbeResult *probe)
{
    return probe ? STATUS_NAMES[probe->status] : "missing";
}

const char *reading_state(Reading reading)
{
    if (finding_is_unsupported(reading.finding))
        return STATUS_NAMES[STATUS_UNSUPPORTED];
    if (!has_status(reading.probe, STATUS_OK) || finding_is_settled(reading.finding))
        return probe_state(reading.probe);
    return reading.finding ? STATUS_NAMES[STATUS_INCONCLUSIVE] : "missing";
}

bool reading_is_unsupported(Reading reading)
{
    return finding_is_unsupported(reading.finding) || has_status(reading.probe, STATUS_UNSUPPORTED);
}
