/* Sizes in one to three dimensions, and how users write them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/json.h"

enum {
    MAX_DIMS = 3
};

/* Kernels index in 32 bits, and a size must still fit after padding. */
#define MAX_SHAPE_ITEMS (UINT64_C(1) << 31)

typedef struct {
    uint32_t dims;           /* 0: no shape was given */
    uint64_t size[MAX_DIMS]; /* 1 past `dims`, but 0 in an offset */
} Shape;

typedef struct {
    Shape *shapes;
    size_t count;
} ShapeList;

/* A launch's global size, and the local size that was chosen for it. */
typedef struct {
    Shape global;
    Shape local;
} Split;

typedef struct SplitList {
    Split *splits; /* temporary (see temp.h) */
    size_t count;
} SplitList;

typedef struct {
    char text[64];
} ShapeText;

Shape shape_1d(uint64_t x);
Shape shape_2d(uint64_t x, uint64_t y);
Shape shape_3d(uint64_t x, uint64_t y, uint64_t z);

uint64_t shape_items(Shape shape);
bool shape_equal(Shape a, Shape b);

/* `global` rounded up to whole groups of `local`, and how many groups that is in all. */
Shape shape_padded(Shape global, Shape local);
uint64_t shape_groups(Shape global, Shape local);

/* The groups along each dimension of a `global` that is whole groups. */
Shape shape_grid(Shape global, Shape local);

/* A side as a number to store; NaN if the shape has no dimensions. */
double shape_side_or_nan(Shape shape, size_t d);

/* "1920x1080" */
ShapeText shape_text(Shape shape);

/* For source code: appends "1920, 1080" between `open` and `close` to *text, which may be NULL. */
void shape_append_list(char **text, const char *open, Shape shape, const char *close);

/* An array by dimension; null if there are none. */
cJSON *shape_to_json(Shape shape);

/* Decimal digits only, from `low` to `high`. */
bool parse_whole(const char *text, uint64_t low, uint64_t high, uint64_t *value, Error *error);

/* "X[,Y[,Z]]", with "x" allowed for the comma. An offset may hold zeros. A part with a leading
 * zero is refused, here and in a list. */
bool shape_parse(const char *text, Shape *shape, Error *error);
bool shape_parse_offset(const char *text, Shape *offset, Error *error);

/* Appends a comma-separated list of sizes (1000), ranges with an optional step (1-64,
 * 256-4096:256) and shapes (1920x1080). Refuses a list that would grow past `max_count`. The list
 * is temporary. */
bool shape_list_parse(const char *text, size_t max_count, ShapeList *list, Error *error);

/* Puts the largest first, then the widest, and drops repeats. */
void shape_list_sort(ShapeList *list);

/* If every comma in a size or a list could be a thousands separator, as in "1,280", the text
 * without them, as a temporary; or else NULL, as also for sides that are equal or all powers of
 * two. */
const char *size_without_separators(const char *text);
