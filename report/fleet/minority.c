#include "report/fleet/minority.h"

#include <math.h>

bool is_quorum(size_t cards, size_t group_size)
{
    return cards >= 2 && 100 * cards >= group_size;
}

/* By more than `threshold`, a fraction of `reference`. */
static bool is_worse(double value, double reference, Better better, double threshold)
{
    double loss = better == BETTER_HIGHER ? reference - value : value - reference;
    return loss > threshold * fabs(reference);
}

Minority find_better_minority(const Finding *findings, size_t count, double common,
                              double threshold)
{
    Better better = findings[0].better;
    for (size_t end = 1, first = 0; better != BETTER_NONE && end < count; end++) {
        /* Without a gap, these are only the good end of one wide spread. */
        double last = findings[end - 1].estimate.value;
        if (!is_worse(findings[end].estimate.value, last, better, threshold / 2))
            continue;

        while (is_worse(last, findings[first].estimate.value, better, threshold))
            first++;
        double median = findings[first + (end - first - 1) / 2].estimate.value;
        if (is_quorum(end - first, count) && is_worse(common, median, better, threshold))
            return (Minority){first, end - first};
    }
    return (Minority){0};
}
