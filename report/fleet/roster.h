/* The results of a fleet, cut down to their findings, and which of them are from one card. */
#pragma once

#include "core/files.h"
#include "core/result.h"

typedef struct {
    Result **results; /* without series or models, and not fit to be saved */
    size_t count;
    char **unreadable; /* for each file that was refused: its name, the place and the cause */
    size_t unreadable_count;
} Roster;

/* Reads on every core, and keeps the order of the paths. */
Roster roster_load(const PathList *paths, ProbeList known);
void roster_free(Roster *roster);

/* When the run started, in seconds since 1970; 0 if the result does not say. */
double result_time(const Result *result);

/* Whether two results came through the same backend and platform. */
bool results_share_route(const Result *a, const Result *b);

/* Whether they are of one card: by UUID, else by host and PCI address, else by host and device id.
 * Across routes, where ids differ, the device's name stands in for the id. */
bool results_share_card(const Result *a, const Result *b);
