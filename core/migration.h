/* Results of earlier versions lack keys that later ones rely on. They are added here, on reading.
 */
#pragma once

#include "core/probe_result.h"

/* `json` is the object that `probe` was read from. */
void probe_result_migrate(ProbeResult *probe, const cJSON *json);
