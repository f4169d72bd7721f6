/* The result that `audit` judges a trace by. */
#pragma once

#include "cli/inputs.h"
#include "tune/audit/launch_list.h"

/* The newest of the results that suit the launches best. A lone one may be of another model; of
 * several, one must suit. */
Result *audit_pick_result(const LaunchList *list, ResultList results, Error *error);

/* Probes the device of this machine that is of the launches' model, and adds its result. That is
 * saved in `folder`, unless it is NULL. */
bool audit_probe_device(const Arguments *arguments, const LaunchList *list, const char *folder,
                        ResultList *results, Error *error);
