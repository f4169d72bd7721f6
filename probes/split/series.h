/* Reads the split probe's series, for its analysis and for reports. */
#pragma once

#include "core/probe_result.h"
#include "core/shape.h"

/* Reads `dims` columns of a row. Fails unless they hold whole sizes within MAX_SHAPE_ITEMS. */
bool series_shape(const Series *series, size_t row, const char *const *columns, uint64_t dims,
                  Shape *shape);

/* Appends the rows of a `sizes_1d` or `shapes` series, which may be NULL. Rows without whole sizes
 * within MAX_SHAPE_ITEMS, such as launches that were too large to run, are left out. */
void split_list_read(SplitList *list, const Series *series);

/* Whether the "heavy", "barrier" or "non_uniform" kernel is not known to follow the light kernel's
 * rule, though it was analysed. */
bool split_kernel_differs(const ProbeResult *split, const char *kernel);

/* Whether the local sizes are only what CUDA suggests; and who chose them, to open a sentence. */
bool split_is_suggested(const ProbeResult *result);
const char *split_chooser(const ProbeResult *result);

/* For a row of the `price` series: the time as split over the time when padded. */
Estimate split_slowdown(const Series *timings, size_t row);
