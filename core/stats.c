#include "core/stats.h"

#include <math.h>

#include "core/sort.h"

const Estimate NO_ESTIMATE = {(double)NAN, (double)NAN, (double)NAN};

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    if (isnan(a) || isnan(b))
        return !isnan(b) - !isnan(a);
    return ORDER(a, b);
}

void stats_sort(double *values, size_t count)
{
    sort_array(values, count, sizeof *values, by_value);
}

size_t stats_count_distinct(double *values, size_t count)
{
    return sort_unique(values, count, sizeof *values, by_value);
}

double stats_median(double *values, size_t count)
{
    if (count == 0)
        return (double)NAN;

    stats_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

Estimate stats_estimate(double *values, size_t count)
{
    const double z_95 = 1.96;

    /* The number of values below the true median is binomial; this is its normal approximation. */
    double median = stats_median(values, count);
    double rank = floor(((double)count - 1 - z_95 * sqrt((double)count)) / 2);
    size_t skipped = rank > 0 ? (size_t)rank : 0;
    return (Estimate){median, values[skipped], values[count - 1 - skipped]};
}

Estimate estimate_ratio(Estimate numerator, Estimate denominator)
{
    return (Estimate){numerator.value / denominator.value, numerator.low / denominator.high,
                      numerator.high / denominator.low};
}

/* fmax() would turn a missing value into 0. */
static double not_negative(double value)
{
    return value < 0 ? 0 : value;
}

Estimate estimate_difference(Estimate larger, Estimate smaller)
{
    return (Estimate){not_negative(larger.value - smaller.value),
                      not_negative(larger.low - smaller.high),
                      not_negative(larger.high - smaller.low)};
}

Estimate estimate_scaled(Estimate estimate, double factor)
{
    return (Estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor};
}

Estimate estimate_exact(double value)
{
    return (Estimate){value, value, value};
}
