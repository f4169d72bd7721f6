#include "report/compare/wording.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/finding_text.h"

enum {
    LONGEST_CELL = 20
};

const char THRESHOLD_LEGEND[] =
    "\"Within 5%\" marks a change that is within the threshold, and gives that threshold.";

char *reading_text(Reading reading)
{
    return finding_is_settled(reading.finding) ? text_copy(finding_value_text(reading.finding))
                                               : text_copy(reading_state(reading));
}

char *judgement_text(Judgement judgement)
{
    const char *verdict = VERDICT_NAMES[judgement.verdict];
    if (isnan(judgement.change))
        return text_copy(verdict);

    char *text = judgement.verdict == VERDICT_SAME
                     ? text_format("within %g%%", 100 * judgement.threshold)
                     : text_copy(verdict);
    double percent = round(judgement.change * 1000) / 10;
    if (percent == 0)
        text_append(&text, ", 0.0%%");
    else
        text_append(&text, ", %+.1f%%", percent);
    return text;
}

char *finding_change_text(Reading reference, Reading other, Judgement judgement, const char *lead)
{
    char *before = reading_text(reference);
    bool lacking = finding_is_unsupported(other.finding);
    char *after = lacking ? text_copy(other.finding->reason) : reading_text(other);
    char *verdict = judgement_text(judgement);

    char *text = isnan(judgement.threshold)
                     ? text_format("%s (%s %s)", after, lead, before)
                     : text_format("%s: %s (%s %s)", verdict, after, lead, before);
    if (!lacking && other.finding && other.finding->reason)
        text_append(&text, ": %s", other.finding->reason);
    if (judgement.why)
        text_append(&text, ": %s", judgement.why);
    if (judgement.host_paced)
        text_append(&text, "; paced by the host");
    if (judgement.advice)
        text_append(&text, "; %s", judgement.advice);

    free(before);
    free(after);
    free(verdict);
    return text;
}

char *status_change_text(const ProbeResult *reference, const ProbeResult *other,
                         Judgement judgement, const char *lead)
{
    char *text = judgement.why
                     ? text_format("timings by method_version %u (%s %u)", other->method_version,
                                   lead, reference->method_version)
                     : text_format("%s (%s %s)", probe_state(other), lead, probe_state(reference));
    if (!judgement.why && other && other->reason)
        text_append(&text, ": %s", other->reason);
    if (judgement.advice)
        text_append(&text, "; %s", judgement.advice);
    return text;
}

const char *reading_long_text(Reading reading)
{
    const char *text = reading.finding ? reading.finding->text : NULL;
    return text && text_width(text) > LONGEST_CELL ? text : NULL;
}

char *reading_cell_text(Reading reading)
{
    return reading_long_text(reading) ? text_copy("(text)") : reading_text(reading);
}

char *judgement_cell_text(Judgement judgement)
{
    char *text = judgement_text(judgement);
    if (judgement.concern == CONCERN_ALARM)
        text_append(&text, " ALARM");
    if (judgement.concern == CONCERN_NOT_JUDGED)
        text_append(&text, ", NOT JUDGED");
    return text;
}
