/* Readings and judgements as people read them. The texts are temporary (see temp.h). */
#pragma once

#include "report/compare/judge.h"

/* The value with its unit, or else the state. */
const char *reading_text(Reading reading);

/* For a sentence: the same, but what the device lacks in place of "unsupported"; and the reason to
 * follow it, which is NULL if there is nothing more to say. */
const char *reading_value_text(Reading reading);
const char *reading_reason(Reading reading);

/* "slower, -10.2%", or "within 30%, +29.0%". A table of these needs the legend. */
extern const char THRESHOLD_LEGEND[];
const char *judgement_text(Judgement judgement);

/* "slower, +50.0%: 15 us (usually 10 us)", where `lead` is "usually". */
const char *finding_change_text(Reading reference, Reading other, Judgement judgement,
                                const char *lead);

/* The same for two probes that differ in status. */
const char *status_change_text(const ProbeResult *reference, const ProbeResult *other,
                               Judgement judgement, const char *lead);

/* For tables. A text finding that is too long for a cell, or NULL: its cell says "(text)", and it
 * belongs in a remark. What fails the check is marked in its cell. */
const char *reading_long_text(Reading reading);
const char *reading_cell_text(Reading reading);
const char *judgement_cell_text(Judgement judgement);
