/* Prometheus wants seconds, bytes and hertz, and the unit at the end of a metric's name. */
#pragma once

#include "core/probe.h"

typedef struct {
    const char *name; /* "seconds"; empty for a count */
    double scale;     /* a stored value times this is in that unit */
} BaseUnit;

/* A unit that is not known keeps its own name, with a scale of 1. */
BaseUnit base_unit(FindingKind kind, const char *stored_unit);

/* "wgprobe_chain_round_trip_seconds", with `infix` ("_reported", or empty) before the unit. It is
 * temporary (see temp.h). */
const char *metric_name(const char *probe, const FindingSpec *spec, const char *infix);
