#include "core/integers.h"

#include <math.h>

uint64_t power_of_two_at_most(uint64_t value)
{
    uint64_t power = 1;
    while (power <= value / 2)
        power *= 2;
    return power;
}

uint64_t power_of_two_at_least(uint64_t value)
{
    return value > 1 ? 2 * power_of_two_at_most(value - 1) : 1;
}

uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

uint64_t largest_divisor(uint64_t value, uint64_t cap)
{
    uint64_t best = 1;

    /* Divisors pair up around the square root, and the upper ones come in falling order. */
    for (uint64_t small = 1; small <= cap && small * small <= value; small++) {
        if (value % small != 0)
            continue;
        if (value / small <= cap)
            return value / small;
        best = small;
    }
    return best;
}

uint64_t next_divisor(uint64_t value, uint64_t floor)
{
    if (floor >= value)
        return 0;
    return value / largest_divisor(value, floor ? (value - 1) / floor : value);
}

uint64_t next_prime(uint64_t value)
{
    value = max_u64(value, 2);
    while (largest_divisor(value, value - 1) != 1)
        value++;
    return value;
}

uint64_t whole_or_zero(double value)
{
    return value >= 0 && value <= 0x1p53 && value == floor(value) ? (uint64_t)value : 0;
}

double count_or_nan(uint64_t count)
{
    return count ? (double)count : (double)NAN;
}
