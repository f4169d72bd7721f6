/* Reads the launches of `wgprobe record`. */
#pragma once

#include "tune/audit/launch_list.h"
#include "tune/record/recording.h"

/* Adds the launches that ran on one of the recording's models, with each process as a source of its
 * own. */
bool recorded_read(const Recording *recording, size_t model, LaunchList *list, Error *error);
