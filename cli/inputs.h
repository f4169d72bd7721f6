/* The result files named on a command line. A folder stands for the results in it. */
#pragma once

#include "cli/arguments.h"
#include "core/files.h"
#include "core/result.h"

typedef struct {
    Result **results;
    size_t count;
} ResultList;

/* The paths are temporary (see temp.h). */
bool inputs_paths(Words operands, PathList *list, Error *error);

/* Leaves the list empty when it fails. */
bool inputs_load(Words operands, ResultList *list, Error *error);

void result_list_free(ResultList *list);
