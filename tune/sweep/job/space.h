/* What a sweep searches beside the local shape: --tune, --define, --where, --grid and --local. A
 * tuning is one choice of a value for each tuned macro, and is known by its index. */
#pragma once

#include "tune/sweep/job/expression.h"

enum {
    MAX_TUNINGS = 1024,
    MAX_BUILDS = 1024,     /* different sets of macros in one sweep */
    MAX_CANDIDATES = 20000 /* at one size */
};

typedef struct {
    const char *name;
    const char **values; /* of a tuned macro */
    size_t value_count;
    const char *expression; /* of a defined one, and else NULL */
    const char
        *reference; /* its value in the user's present launch; NULL if --reference gives none */
} SpaceMacro;

/* A shape whose sides may be expressions. */
typedef struct {
    const char *option; /* "--grid" or "--local" */
    const char *text;
    Division division;
    Shape fixed; /* has the dimensions; and the sides, if `sides[0]` is NULL */
    const char *sides[MAX_DIMS];
} ShapeSpec;

/* Starts as {0}, and is temporary (see temp.h). The texts that it is given must outlive it. */
typedef struct {
    SpaceMacro *macros; /* the tuned ones first */
    size_t macro_count;
    const char **conditions;
    size_t condition_count;
    ShapeSpec grid;    /* with no dimensions: the global size */
    ShapeSpec *locals; /* the only shapes to try; none for all legal ones */
    size_t local_count;
} Space;

/* Each error quotes the option. All tuned macros come before the first defined one. */
bool space_add_tuned(Space *space, const char *text, Error *error);
bool space_add_defined(Space *space, const char *text, Error *error);
bool space_add_local(Space *space, const char *text, Error *error);
bool space_set_grid(Space *space, const char *text, Error *error);
bool space_set_reference(Space *space, const char *text, Error *error); /* NAME=VALUE */

/* At least 1. */
size_t space_tunings(const Space *space);

/* The tuning in which each macro has its `reference` value, or else its first. */
#define REFERENCE_TUNING SIZE_MAX

/* `local` may have no dimensions; what depends on it is then `unsupported`, here and below. A macro
 * that depends on it is only marked. */
bool space_bind(const Space *space, size_t tuning, Shape global, Shape local, Variables *variables,
                Error *error);

/* Whether every --where holds. Without a local size, one that depends on it counts as holding. */
bool space_allows(const Space *space, const Variables *variables, bool *allowed, Error *error);

/* The items to launch, before padding. */
bool space_grid(const Space *space, const Variables *variables, Shape *grid, Error *error);
bool shape_spec_value(const ShapeSpec *spec, const Variables *variables, Shape *shape,
                      Error *error);

bool macros_need_local(const Variables *variables);

/* "TILE=16 ROWS=4", or empty; and the same as "-DTILE=16 -DROWS=4". Both are temporary. */
const char *macros_text(const Variables *variables);
const char *macros_as_options(const char *macros);
