/* The result files named on a command line. A folder stands for the results in it. */
#pragma once

#include "cli/arguments.h"
#include "core/probe.h"
#include "report/batch.h"

typedef struct {
    Result **results;
    size_t count;
} ResultList;

/* Both lists are temporary (see temp.h). */
bool inputs_paths(Words operands, TextList *list, Error *error);
bool inputs_load(Words operands, ResultList *list, Error *error);

/* All that a result file may hold: the probes of `run`, and those of other commands. */
ProbeList known_probes(void);
