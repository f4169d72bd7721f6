/* In the main process: has the user's source built by several processes at once, and keeps the
 * builds, so that none is repeated for another size or after a crash. */
#pragma once

#include "harness/workers/catalog.h"
#include "tune/sweep/compile/build.h"

typedef struct {
    char *macros;
    Build build;
} KeptBuild;

typedef struct {
    const Catalog *catalog;
    const CatalogEntry *entry;
    const SweepJob *job;
    double timeout_s; /* for each build */
    KeptBuild *kept;  /* temporary (see temp.h) */
    size_t kept_count;
} Builders;

/* Builds those in this array of macros that are not kept yet. A compiler's crash or hang is that
 * build's error. */
void builders_build(Builders *builders, const cJSON *all_macros);

/* The build with these macros. It is empty if the worker is to make it. */
const Build *builders_find(const Builders *builders, const char *macros);
