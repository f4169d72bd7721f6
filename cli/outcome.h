#pragma once

#include "cli/command.h"
#include "harness/workers/runner.h"

/* Ends a run: its findings on stdout; its files, its faults and the next command to try on stderr.
 */
ExitStatus outcome_print(const RunOutput *outputs, size_t count, const char *folder);

/* The part on stderr alone. */
ExitStatus outcome_conclude(const RunOutput *outputs, size_t count, const char *folder);

/* For a run that ended because a file could not be written: the findings so far, and the error. */
ExitStatus outcome_print_unsaved(const RunOutput *outputs, size_t count, const Error *error);
