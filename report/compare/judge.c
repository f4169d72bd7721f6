#include "report/compare/judge.h"

#include <math.h>

#include "core/text.h"
#include "report/finding_text.h"

const char *const VERDICT_NAMES[] = {"not compared", "equal",  "different", "same", "ambiguous",
                                     "faster",       "slower", "better",    "worse"};
const char *const CONCERN_NAMES[] = {"none", "note", "not judged", "alarm"};

/* Neither two sound methods nor two healthy cards of one model differ by this much. */
const double GROSS_LOSS = 0.2;

const char ADVICE_RUN_AGAIN[] = "run it again, or --ignore it";
const char ADVICE_ONE_METHOD[] = "measure both sides with one release";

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

bool probe_has_timings(const ProbeResult *probe, const Criteria *criteria)
{
    for (size_t f = 0; f < probe->finding_count; f++) {
        const Finding *finding = probe->findings[f];
        if (finding_is_judged(finding) && finding_is_settled(finding) &&
            !finding_counts_hardware(finding) && !criteria_ignore(criteria, probe, finding))
            return true;
    }
    return false;
}

Concern concern_unless_ignored(Concern concern, Reading reading, const Criteria *criteria)
{
    bool ignored =
        concern > CONCERN_NOTE && criteria_ignore(criteria, reading.probe, reading.finding);
    return ignored ? CONCERN_NOTE : concern;
}

/* The last step of every judgement: applies --ignore, and gives advice where it is due. */
static Judgement conclude(Judgement judgement, Reading reading, const Criteria *criteria)
{
    judgement.concern = concern_unless_ignored(judgement.concern, reading, criteria);
    if (judgement.concern != CONCERN_NOT_JUDGED)
        judgement.advice = NULL;
    else if (!judgement.advice)
        judgement.advice = ADVICE_RUN_AGAIN;
    return judgement;
}

Judgement judge_alone(Reading reading, const DeviceRecord *device, const Criteria *criteria)
{
    bool inconclusive = reading.finding ? probe_has_status(reading.probe, STATUS_OK) &&
                                              reading_is_vital(reading) &&
                                              !finding_is_settled(reading.finding) &&
                                              !finding_is_unsupported(reading.finding)
                                        : probe_has_status(reading.probe, STATUS_INCONCLUSIVE);

    Concern concern =
        inconclusive && !text_equal(device->type, "cpu") ? CONCERN_NOT_JUDGED : CONCERN_NONE;
    if (!reading.finding && probe_has_status(reading.probe, STATUS_FAILED))
        concern = CONCERN_ALARM;
    return conclude(not_compared(concern, NULL), reading, criteria);
}

static bool status_worsened(const ProbeResult *reference, const ProbeResult *other)
{
    if (probe_has_status(reference, STATUS_OK))
        return !probe_has_status(other, STATUS_OK);
    return probe_has_status(other, STATUS_FAILED) && !probe_has_status(reference, STATUS_FAILED);
}

Judgement judge_status(const ProbeResult *reference, const ProbeResult *other,
                       const Criteria *criteria)
{
    Judgement judgement = without_change(
        probe_has_status(other, STATUS_OK) ? VERDICT_EQUAL : VERDICT_NOT_COMPARED, CONCERN_NONE);

    if (status_worsened(reference, other)) {
        bool failed = probe_has_status(other, STATUS_FAILED);
        judgement = without_change(VERDICT_DIFFERENT, failed ? CONCERN_ALARM : CONCERN_NOT_JUDGED);
    } else if (methods_differ(reference, other)) {
        bool timed = probe_has_timings(reference, criteria);
        judgement = not_compared(timed ? CONCERN_NOT_JUDGED : CONCERN_NOTE,
                                 "the probe's method_version differs");
        judgement.advice = ADVICE_ONE_METHOD;
    } else if (!text_equal(probe_state(reference), probe_state(other))) {
        judgement = without_change(VERDICT_DIFFERENT, CONCERN_NOTE);
    }
    return conclude(judgement, (Reading){.probe = reference ? reference : other}, criteria);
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

bool is_gross_loss(const Finding *reference, const Finding *other, double threshold)
{
    return reference->kind == KIND_RATE && reference->better == BETTER_HIGHER &&
           other->estimate.value < (1 - fmax(GROSS_LOSS, 2 * threshold)) * reference->estimate.low;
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
    Concern concern = concern_of_change(reference->better, moved.value > 0);
    if (fabs(moved.value) <= allowed) {
        judgement.verdict = identical || narrow ? VERDICT_SAME : VERDICT_AMBIGUOUS;
        judgement.concern = CONCERN_NONE;
    } else if (moved.low > 0 || moved.high < 0 || is_large(reference, after) ||
               is_gross_loss(reference, other, threshold)) {
        judgement.concern = concern;
        judgement.verdict = verdict_of_change(reference, concern == CONCERN_ALARM);
    } else if (concern == CONCERN_ALARM) {
        judgement.concern = CONCERN_NOT_JUDGED;
    }
    return judgement;
}

/* For a finding that has a value on one side at most. */
static Judgement judge_absence(Reading reference, Reading other)
{
    bool had = finding_is_settled(reference.finding);
    bool has = finding_is_settled(other.finding);
    if (status_worsened(reference.probe, other.probe) || (!had && !has) ||
        (methods_differ(reference.probe, other.probe) && !finding_counts_hardware(other.finding)))
        return not_compared(CONCERN_NONE, NULL);

    /* The host's load can drown a time that it paces, on any card. */
    bool drowned = reading_is_host_paced(other) && !finding_is_unsupported(other.finding);
    bool lost = had && finding_is_judged(reference.finding) && !drowned;
    return not_compared(lost ? CONCERN_NOT_JUDGED : CONCERN_NOTE, NULL);
}

static Judgement judge_values(Reading reference, Reading other, const Criteria *criteria)
{
    const Finding *before = reference.finding;
    const Finding *after = other.finding;
    if (!finding_is_settled(before) || !finding_is_settled(after))
        return judge_absence(reference, other);

    double threshold = criteria_threshold(criteria, reference.probe, before);
    bool alike = before->kind == after->kind && text_equal(before->unit, after->unit);
    if (methods_differ(reference.probe, other.probe) && !finding_counts_hardware(before) &&
        !(alike && is_gross_loss(before, after, threshold)))
        return not_compared(CONCERN_NONE, NULL);
    if (!alike) {
        Judgement judgement =
            not_compared(finding_is_judged(before) ? CONCERN_NOT_JUDGED : CONCERN_NOTE,
                         "the kind or the unit differs");
        judgement.advice = ADVICE_ONE_METHOD;
        return judgement;
    }

    Judgement judgement = before->kind == KIND_COUNT || before->kind == KIND_TEXT
                              ? judge_exact(before, after)
                              : judge_estimates(before, after, threshold);

    /* The host's load widens the intervals of the times that it paces, on any card. */
    if (judgement.concern == CONCERN_NOT_JUDGED && reading_is_host_paced(reference))
        judgement.concern = CONCERN_NOTE;

    /* What a failed or inconclusive probe settled can show a fault, but not rule one out. */
    bool unreliable =
        reference.probe->status != other.probe->status || other.probe->status == STATUS_FAILED;
    return unreliable && judgement.concern == CONCERN_NONE ? not_compared(CONCERN_NONE, NULL)
                                                           : judgement;
}

Judgement judge_finding(Reading reference, Reading other, const Criteria *criteria)
{
    return conclude(judge_values(reference, other, criteria), reference.finding ? reference : other,
                    criteria);
}

Judgement judgement_excused(Judgement judgement, Reading reference, Reading other, bool same_host,
                            const DeviceRecord *device)
{
    /* A very busy host took 56% from the rate that it held back, and 23% from the one beside it. A
     * degraded link takes half of both, or 35% against a reference on such a host. */
    const double most_held_back = -2.0 / 3;
    const double most_beside = -0.3;

    if (judgement.concern != CONCERN_ALARM)
        return judgement;

    bool marked = other.finding && other.finding->host_paced;
    bool held_back = probe_was_held_back(other.probe) &&
                     judgement.change >= (marked ? most_held_back : most_beside);
    if (held_back || (!same_host && reading_is_host_paced(reference))) {
        judgement.concern = CONCERN_NOTE;
        judgement.host_paced = true;
    } else if (marked) {
        judgement.concern = CONCERN_NOT_JUDGED;
        judgement.advice = "run it again on an idle host";
    } else if (device->under_mps) {
        judgement.concern = CONCERN_NOT_JUDGED;
        judgement.advice = "run it again without MPS";
    }
    return judgement;
}
