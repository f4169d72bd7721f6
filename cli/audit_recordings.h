/* The recordings that `audit` is given in place of traces. */
#pragma once

#include "cli/inputs.h"
#include "tune/audit/read/recorded.h"

/* Reads the recordings, and lists the launches on one model: that of a result, or else the one with
 * the most time. Unless there are results already, it loads those of that model that the recordings
 * hold. */
bool audit_read_recordings(Words folders, Recording *recording, LaunchList *list,
                           ResultList *results, Error *error);
