/* The files that a job names. The main process reads them from the disk once, and hands them to
 * each worker in the same order, so a pipe works and every worker sees the same bytes. */
#pragma once

#include <math.h>
#include <stdlib.h>

#include "core/files.h"
#include "core/temp.h"
#include "harness/workers/worker.h"

/* As file_read(), but temporary (see temp.h), and from the channel if that is not NULL. */
static inline char *job_file_read(Channel *from, const char *path, size_t max_bytes, size_t *length,
                                  Error *error)
{
    if (!from)
        return temp_own(file_read(path, max_bytes, length, error), free);

    error_set(error, "the main process sent no %s", path);
    return temp_own(channel_receive_bytes(from, length, HUGE_VAL), free);
}
