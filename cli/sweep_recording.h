/* `sweep` on a recording. */
#pragma once

#include "cli/devices.h"
#include "tune/sweep/job/job.h"

/* Makes the job of the recorded kernel that the options name, and selects the recorded device, or
 * the one of --device. Both need freeing even after a failure. */
bool sweep_recording_prepare(const Arguments *arguments, const ProbeOptions *options, SweepJob *job,
                             Devices *devices, Error *error);
