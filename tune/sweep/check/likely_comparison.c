#include "tune/sweep/check/likely_comparison.h"

#include <math.h>

typedef struct {
    uint64_t hash; /* of all the numbers, in no order */

    /* Of the numbers that the launch changed. */
    double count;
    double rising; /* those that are no less than the one before */
    double written;
    double added; /* the total of their changes */
    double written_size;
    double added_size;
    double largest;
    double smallest;
} Totals;

static Totals totals_of(const Output *output, const char *input)
{
    Totals totals = {.largest = -HUGE_VAL, .smallest = HUGE_VAL};
    double previous = -HUGE_VAL;
    for (size_t i = 0; i < output->count; i++) {
        OutputNumber number = output_number(output, i);
        double value = number.value;
        double before = output_input_at(output, input, i);
        totals.hash += random_next(&(Random){number.bits});
        if (value == before)
            continue;

        totals.count++;
        totals.rising += value >= previous;
        totals.written += value;
        totals.added += value - before;
        totals.written_size += fabs(value);
        totals.added_size += fabs(value - before);
        totals.largest = fmax(totals.largest, value);
        totals.smallest = fmin(totals.smallest, value);
        previous = value;
    }
    return totals;
}

/* The numbers that both launches changed, and to the same value. */
static double count_shared(const Output *found, const Output *expected, const char *input)
{
    double count = 0;
    for (size_t i = 0; i < found->count; i++) {
        double value = output_number(found, i).value;
        count +=
            value == output_number(expected, i).value && value != output_input_at(found, input, i);
    }
    return count;
}

CompareBy output_likely_comparison(const Output *found, const Output *expected, const char *input,
                                   double most_terms)
{
    const double nearly_all = 0.9;

    Totals a = totals_of(found, input);
    Totals b = totals_of(expected, input);

    /* If the right floats are in order, the kernel is a sort. Integers in order may be the indices
     * that a compaction kept. */
    const Element *coarsest = argument_coarsest_float(expected->argument);
    bool is_sort = coarsest && fmax(b.rising, b.count - b.rising) >= nearly_all * b.count;
    if (a.hash == b.hash)
        return is_sort ? COMPARE_IN_PLACE : COMPARE_SORTED;

    /* Partial results are far fewer than the items, and other groups change nearly all of them.
     * The first groups of two launches overlap, so they may well have the same maximum. */
    double fewer = fmin(a.count, b.count);
    if (fewer == 0 || 2 * fewer > most_terms ||
        count_shared(found, expected, input) > fmax(1, (1 - nearly_all) * fewer))
        return COMPARE_IN_PLACE;

    double tolerance = coarsest ? coarsest->tolerance : 0;
    bool sums_agree =
        b.written_size > 0 && (fabs(a.written - b.written) <= tolerance * b.written_size ||
                               fabs(a.added - b.added) <= tolerance * b.added_size);
    CompareBy extreme = a.largest == b.largest     ? COMPARE_MAX
                        : a.smallest == b.smallest ? COMPARE_MIN
                                                   : COMPARE_IN_PLACE;

    /* Maxima of many floats are all much alike, so equally many of them have a like sum too. */
    bool may_be_chance = coarsest && a.count == b.count && extreme != COMPARE_IN_PLACE;
    return sums_agree && !may_be_chance ? COMPARE_SUM : extreme;
}
