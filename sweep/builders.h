/* In the main process: has the user's source built by several processes at once, and keeps the
 * builds, so that none is repeated for another size or after a crash. */
#pragma once

#include "harness/workers/catalog.h"
#include "sweep/job.h"

typedef struct {
    char *macros;
    cJSON *answer; /* as in build.h */
} KeptBuild;

typedef struct {
    const Catalog *catalog;
    const CatalogEntry *entry;
    const SweepJob *job;
    double timeout_s; /* for each build */
    KeptBuild *kept;
    size_t kept_count;
} Builders;

/* Builds those in this array of macros that are not kept yet. A compiler's crash or hang is that
 * build's error. */
void builders_build(Builders *builders, const cJSON *all_macros);

/* The answer for these macros, to cJSON_Delete(). It is empty if the worker is to build them. */
cJSON *builders_answer(const Builders *builders, const char *macros);

void builders_free(Builders *builders);
