/* Finds what is wrong with a job before any device is used. */
#pragma once

#include "tune/sweep/job/job.h"

/* Also sorts the sizes, smallest first and each once. */
bool sweep_job_validate(SweepJob *job, Error *error);
