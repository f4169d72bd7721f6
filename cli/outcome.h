/* How a command ends. */
#pragma once

#include "cli/summary.h"
#include "harness/workers/runner.h"

/* On stdout: a summary for a terminal, and else every finding under its name. */
void outcome_print(const RunOutput *outputs, size_t count, VocabularyChoice vocabulary);

/* On stderr: its files, its faults and the next command to try. */
ExitStatus outcome_conclude(const RunOutput *outputs, size_t count, const char *folder);

/* Writes a page, in a new folder if need be, and says so on stderr. */
bool outcome_write_page(const char *path, const char *page, Error *error);

/* From now on, Ctrl-C and SIGTERM first say that finished probes are in `folder`. The process
 * still dies of the signal. */
void interruption_announce(const char *folder);
