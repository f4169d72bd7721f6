/* Makes a sweep's job of a launch that a recording has kept. */
#pragma once

#include "tune/record/recording.h"

/* The job's temporary description, as tune/sweep/job/job.h has it; NULL if the launch is not kept,
 * is damaged or is too large. An error is a clause that gives the reason. */
cJSON *replay_job_describe(const RecordedKernel *kernel, Error *error);
