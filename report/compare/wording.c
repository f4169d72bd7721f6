#include "report/compare/wording.h"

#include <math.h>

#include "core/text.h"
#include "report/finding_text.h"

enum {
    LONGEST_CELL = 20
};

const char THRESHOLD_LEGEND[] =
    "\"Within 5%\" marks a change that is within the threshold, and gives that threshold.";

const char *reading_text(Reading reading)
{
    return finding_is_settled(reading.finding) ? finding_value_text(reading.finding)
                                               : reading_state(reading);
}

const char *reading_value_text(Reading reading)
{
    return finding_is_unsupported(reading.finding) ? reading.finding->reason
                                                   : reading_text(reading);
}

const char *reading_reason(Reading reading)
{
    return reading.finding && !finding_is_unsupported(reading.finding) ? reading.finding->reason
                                                                       : NULL;
}

const char *judgement_text(Judgement judgement)
{
    const char *verdict = VERDICT_NAMES[judgement.verdict];
    if (isnan(judgement.change))
        return verdict;

    const char *text = judgement.verdict == VERDICT_SAME
                           ? temp_format("within %g%%", 100 * judgement.threshold)
                           : verdict;
    double percent = round(judgement.change * 1000) / 10;
    return temp_join(text, ", ", percent == 0 ? "0.0%" : temp_format("%+.1f%%", percent));
}

const char *finding_change_text(Reading reference, Reading other, Judgement judgement,
                                const char *lead)
{
    const char *text =
        temp_format("%s (%s %s)", reading_value_text(other), lead, reading_text(reference));
    if (!isnan(judgement.threshold))
        text = temp_join(judgement_text(judgement), ": ", text);

    text = temp_join(text, ": ", reading_reason(other));
    text = temp_join(text, ": ", judgement.why);
    text = temp_join(text, "; ", judgement.host_paced ? "paced by the host" : NULL);
    return temp_join(text, "; ", judgement.advice);
}

const char *status_change_text(const ProbeResult *reference, const ProbeResult *other,
                               Judgement judgement, const char *lead)
{
    const char *text = temp_format("%s (%s %s)", probe_state(other), lead, probe_state(reference));
    if (judgement.why)
        text = temp_format("timings by method_version %u (%s %u)", other->method_version, lead,
                           reference->method_version);
    else if (other)
        text = temp_join(text, ": ", other->reason);
    return temp_join(text, "; ", judgement.advice);
}

const char *reading_long_text(Reading reading)
{
    const char *text = reading.finding ? reading.finding->text : NULL;
    return text && text_width(text) > LONGEST_CELL ? text : NULL;
}

const char *reading_cell_text(Reading reading)
{
    return reading_long_text(reading) ? "(text)" : reading_text(reading);
}

const char *judgement_cell_text(Judgement judgement)
{
    const char *text = judgement_text(judgement);
    if (judgement.concern == CONCERN_ALARM)
        temp_append(&text, " ALARM");
    if (judgement.concern == CONCERN_NOT_JUDGED)
        temp_append(&text, ", NOT JUDGED");
    return text;
}
