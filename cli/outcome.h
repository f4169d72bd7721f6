/* How a run ends. */
#pragma once

#include "cli/summary.h"
#include "harness/workers/runner.h"

/* On stdout: a summary for a terminal, and else every finding under its name. */
void outcome_print(const RunOutput *outputs, size_t count, VocabularyChoice vocabulary);

/* On stderr: its files, its faults and the next command to try. */
ExitStatus outcome_conclude(const RunOutput *outputs, size_t count, const char *folder);

/* Used in place of outcome_conclude() if a file could not be written. */
ExitStatus outcome_unsaved(const Error *error);
