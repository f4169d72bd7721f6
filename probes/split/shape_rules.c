#include "probes/split/shape_rules.h"

#include <math.h>

#include "core/alloc.h"
#include "core/integers.h"

/* The largest power of two that divides `size` and is at most `cap`. */
static uint64_t power_of_two_divisor(uint64_t size, uint64_t cap)
{
    return min_u64(size & -size, power_of_two_at_most(cap));
}

/* Finds a divisor of `size` that is at most `cap`. */
typedef uint64_t (*TakeDivisor)(uint64_t size, uint64_t cap);

/* x, y and z each take a divisor within what is left of `cap`. */
static Shape take_in_turn(Shape global, uint64_t cap, TakeDivisor take)
{
    Shape local = {global.dims, {1, 1, 1}};
    for (size_t d = 0; d < global.dims; d++)
        local.size[d] = take(global.size[d], max_u64(cap / shape_items(local), 1));
    return local;
}

/* ---- Mesa's rusticl ---- */

Shape predict_fullest_subgroups(const SplitRule *rule, Shape global)
{
    static const TakeDivisor WAYS[] = {common_divisor, power_of_two_divisor, largest_divisor};

    /* Where the items make whole subgroups, x first gives what it can towards one. */
    uint64_t given =
        shape_items(global) % rule->grain == 0 ? common_divisor(global.size[0], rule->grain) : 1;
    global.size[0] /= given;

    Shape best = {0};
    uint64_t best_items = 0;
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        Shape local = take_in_turn(global, rule->cap / given, WAYS[i]);
        local.size[0] *= given;

        /* The shares of lanes in use, cross-multiplied. Of equals the larger wins, then the last.
         */
        uint64_t items = shape_items(local);
        uint64_t fill = items * round_up(best_items, rule->grain);
        uint64_t best_fill = best_items * round_up(items, rule->grain);
        if (fill > best_fill || (fill == best_fill && items >= best_items)) {
            best = local;
            best_items = items;
        }
    }
    return best;
}

/* ---- Intel's compute-runtime ---- */

static uint64_t small_primes_first(uint64_t size, uint64_t cap)
{
    const uint64_t largest_prime = 251;

    uint64_t local = 1;
    for (uint64_t factor = 2; factor <= largest_prime && local * factor <= cap; factor++) {
        for (; size % factor == 0; size /= factor)
            local *= local * factor <= cap ? factor : 1;
    }
    return local;
}

/* For counting down through the divisors of `size`; 0 comes after 1. */
static uint64_t divisor_below(uint64_t size, uint64_t bound)
{
    return bound > 1 ? largest_divisor(size, bound - 1) : 0;
}

/* The local size that needs the fewest subgroups; of equals, the widest and then the highest. No
 * side may be the whole of `cap`. */
static Shape fewest_subgroups(Shape global, uint64_t cap, uint64_t subgroup, bool falling_sides)
{
    const uint64_t *size = global.size;
    Shape best = {global.dims, {1, 1, 1}};
    uint64_t fewest = UINT64_MAX;

    for (uint64_t x = cap; (x = divisor_below(size[0], x));) {
        uint64_t y = min_u64(min_u64(cap / x, falling_sides ? x : cap) + 1, cap);
        while ((y = divisor_below(size[1], y))) {
            uint64_t z = min_u64(min_u64(cap / x / y, falling_sides ? y : cap) + 1, cap);
            while ((z = divisor_below(size[2], z))) {
                uint64_t items = x * y * z;
                uint64_t subgroups = shape_items(global) / items * divide_up(items, subgroup);
                if (subgroups < fewest) {
                    fewest = subgroups;
                    best = (Shape){global.dims, {x, y, z}};
                }
            }
        }
    }
    return best;
}

Shape predict_power_of_two(const SplitRule *rule, Shape global)
{
    uint64_t cap = shape_items(global) <= rule->wide_cap ? rule->wide_cap : rule->cap;
    Shape local = take_in_turn(global, min_u64(cap, POWER_OF_TWO_SUBGROUPS * rule->grain),
                               power_of_two_divisor);
    if (shape_items(local) >= rule->grain)
        return local;
    if (shape_items(global) <= cap)
        return global;
    if (global.dims == 1)
        return shape_1d(small_primes_first(global.size[0], cap));

    local = fewest_subgroups(global, cap, rule->grain, true);
    return 2 * shape_items(local) > rule->grain ? local
                                                : fewest_subgroups(global, cap, rule->grain, false);
}

/* The most items in x and y, no higher than wide, and of equals the proportions nearest to the
 * launch's. There is no telling where two are equally near, since the driver compares floats; nor
 * below `floor`, where it has a least size of its own that only some shapes reveal. */
static Shape largest_like_the_launch(const SplitRule *rule, Shape global)
{
    const double rounding = 1e-4;

    Shape best = {0};
    double nearest = HUGE_VAL;
    bool tied = false;

    for (uint64_t x = rule->cap; (x = divisor_below(global.size[0], x));) {
        uint64_t room = min_u64(rule->cap / x, x);
        uint64_t y = largest_divisor(global.size[1], room);
        if (x * y < rule->floor || x * y < shape_items(best))
            continue;

        double distance = fabs(log((double)(global.size[0] * y) / (double)(global.size[1] * x)));
        if (x * y > shape_items(best) || distance < nearest - rounding) {
            best = (Shape){global.dims, {x, y, 1}};
            nearest = distance;
            tied = false;
        } else {
            tied = tied || distance < nearest + rounding;
        }
    }
    return tied ? (Shape){0} : best;
}

Shape predict_prime_factors(const SplitRule *rule, Shape global)
{
    if (shape_items(global) <= rule->cap)
        return global;
    if (global.dims == 1)
        return shape_1d(small_primes_first(global.size[0], rule->cap));

    return largest_like_the_launch(rule, global);
}

/* ---- ROCm, with non-uniform groups ---- */

Shape predict_divisor_or_cap(const SplitRule *rule, Shape global)
{
    Shape local = take_in_turn(global, rule->cap, largest_divisor);
    if (shape_items(local) % rule->grain == 0 && local.size[0] >= rule->floor)
        return local;

    size_t longest = 0;
    for (size_t d = 1; d < global.dims; d++)
        longest = global.size[d] > global.size[longest] ? d : longest;

    local = (Shape){global.dims, {1, 1, 1}};
    if (longest > 0 && rule->floor > 0 && global.size[0] >= rule->floor / 2) {
        local.size[0] = rule->floor;
        local.size[longest] = max_u64(rule->cap / rule->floor, 1);
    } else {
        local.size[longest] = min_u64(global.size[longest], rule->cap);
    }
    return local;
}
