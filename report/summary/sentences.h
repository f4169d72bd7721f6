/* Findings in plain words, as their probes declare them. One that this version does not know goes
 * by its name. Each text is the caller's to free(). */
#pragma once

#include "core/vocabulary.h"
#include "report/compare/judge.h"

/* "SMs", for a table. */
char *words_label(Reading reading);

/* "16,896", "67.1 µs", "66.2 TFLOP/s", or the text; else "inconclusive", "not run" and so on. */
char *words_value(Reading reading);

/* What the driver reports, worded as the value is; NULL if it reports nothing. */
char *words_reported(Reading reading);

/* The finding, or why it is inconclusive. */
char *words_sentence(Reading reading);

/* Takes `text` over, and returns it with one full stop at its end. */
char *words_finish(char *text);
