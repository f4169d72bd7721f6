/* Findings in plain words, as their probes declare them. One that this version does not know goes
 * by its name. Each text is temporary. */
#pragma once

#include "core/temp.h"
#include "core/vocabulary.h"
#include "report/compare/judge.h"

/* "SMs", for a table. */
const char *words_label(Reading reading);

/* "16,896", "67.1 µs", "66.2 TFLOP/s", or the text; else "inconclusive", "not run" and so on. */
const char *words_value(Reading reading);

/* What the driver reports, worded as the value is; NULL if it reports nothing. */
const char *words_reported(Reading reading);

/* The finding, or why it is inconclusive. */
const char *words_sentence(Reading reading);

/* The text with one full stop at its end. */
const char *words_finish(const char *text);
