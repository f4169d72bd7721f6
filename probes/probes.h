#pragma once

#include "core/probe.h"

/* Every probe, in the order that they run. Ends in NULL. */
extern const Probe *const PROBES[];
