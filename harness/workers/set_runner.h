/* Runs a probe of several devices at once from the main process, after each device's own probes. */
#pragma once

#include "harness/workers/runner.h"

/* The set in which selected device `index` takes part: one entry for each distinct card, in the
 * selection's order. A card that is selected under several backends takes part under this device's
 * backend where it can. */
Selection set_for_device(Selection selection, size_t index);

/* Runs the probe once for each set, in a worker of its own, and saves its result in the output of
 * each device whose set that is. Fails only if a file cannot be written. */
bool set_runner_run(const Catalog *catalog, Selection selection, const Probe *probe,
                    const RunParams *params, RunOutput *outputs, Error *error);
