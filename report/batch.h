/* Many results, read at once and cut down to their findings. */
#pragma once

#include "core/files.h"
#include "core/result.h"
#include "core/text_list.h"

typedef struct {
    Result **results; /* without series or models, and not fit to be saved */
    size_t count;
    TextList unreadable; /* for each file that was refused: its name, the place and the cause */
} ResultBatch;

/* Reads on every core, and keeps the order of the paths. The batch is temporary (see temp.h). */
ResultBatch result_batch_load(const TextList *paths, ProbeList known);

/* When the run started, in seconds since 1970; 0 unless the result gives a true date and time, in
 * UTC or with an offset from it. */
double result_time(const Result *result);
