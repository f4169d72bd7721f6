/* Reads the split probe's series, for its analysis and for reports. */
#pragma once

#include "core/series.h"
#include "core/shape.h"
#include "core/stats.h"

typedef struct {
    Shape global;
    Shape local;
} Split;

typedef struct {
    Split *splits; /* free() it */
    size_t count;
} SplitList;

/* Reads `dims` columns of a row. Fails unless they hold whole sizes within MAX_SHAPE_ITEMS. */
bool series_shape(const Series *series, size_t row, const char *const *columns, uint64_t dims,
                  Shape *shape);

/* Appends the rows of a `sizes_1d` or `shapes` series, which may be NULL. Rows without whole sizes
 * within MAX_SHAPE_ITEMS, such as launches that were too large to run, are left out. */
void split_list_read(SplitList *list, const Series *series);

/* For a row of the `price` series: the time as split over the time when padded. */
Estimate split_price_slowdown(const Series *price, size_t row);
