/* Adds, as a result is read, the keys that earlier versions did not write. */
#pragma once

#include "core/probe_result.h"

/* `json` is the object that `probe` was read from. */
void probe_result_migrate(ProbeResult *probe, const cJSON *json);
