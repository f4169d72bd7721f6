#pragma once

#include "core/probe.h"

/* All that a result file may hold: the probes of `run`, and those of other commands. */
ProbeList known_probes(void);
