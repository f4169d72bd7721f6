/* Order statistics: timings have long tails, so nothing here takes a mean. */
#pragma once

#include <stddef.h>

/* A value and the interval that is likely to hold the true one. */
typedef struct {
    double value;
    double low;
    double high;
} Estimate;

/* All NaN. */
extern const Estimate NO_ESTIMATE;

/* In rising order, with NaNs last. */
void stats_sort(double *values, size_t count);

/* Sorts the values, drops the repeats, and returns how many are left. */
size_t stats_count_distinct(double *values, size_t count);

/* Sorts `values`. NaN when there are none. */
double stats_median(double *values, size_t count);

/* The median with its distribution-free interval of about 95%; up to eight values, that is their
 * whole range. Sorts `values`, of which there must be at least one. */
Estimate stats_estimate(double *values, size_t count);

/* Interval arithmetic on quantities that cannot be negative: the widest outcome of the two. */
Estimate estimate_ratio(Estimate numerator, Estimate denominator);
Estimate estimate_difference(Estimate larger, Estimate smaller);
Estimate estimate_scaled(Estimate estimate, double factor);
Estimate estimate_exact(double value);
