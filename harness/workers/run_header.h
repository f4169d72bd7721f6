/* What a result says of the run that made it, and the name of its file. */
#pragma once

#include <time.h>

#include "core/result.h"

typedef struct {
    char id[17]; /* random, and shared by the files of one run */
    time_t started;
    const char *const *arguments; /* the command line after the program's name; ends in NULL */
    const char *label;            /* NULL for the host's name, or if `anonymous` for none */
    bool anonymous;               /* leave out the host's name, UUIDs, PCI addresses and paths */
    const char *paths[4];         /* where in `arguments` paths stand; any may be NULL */
} RunHeader;

RunHeader run_header_new(const char *const *arguments);

/* A result with no probes yet. */
Result *run_header_result(const RunHeader *header, const DeviceRecord *device);

/* A path in `folder` that no other run, host or device takes; to free(). */
char *run_header_path(const RunHeader *header, const Result *result, const char *folder);

/* Saves a result of this run, with what its probes said made anonymous if the run is. */
bool run_header_save(const RunHeader *header, Result *result, const char *path, Error *error);
