/* Reads the traces of other profilers: PyTorch's JSON, and the CSV of Nsight Systems, Nsight
 * Compute and rocprofv3, gzipped or not. The format is told from the contents. */
#pragma once

#include "tune/audit/launch_list.h"

/* Adds the file's launches to the list, as a source of its own. A file that is cut short, or holds
 * no kernel, is an error. An error names the file. */
bool trace_read(const char *path, LaunchList *list, Error *error);
