/* Whole-number arithmetic on sizes. Divisors must not be zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* Also true for 0. */
static inline bool is_power_of_two(uint64_t value)
{
    return (value & (value - 1)) == 0;
}

/* The nearest power of two on each side of `value`. Both are 1 for a value of 0. */
uint64_t power_of_two_at_most(uint64_t value);
uint64_t power_of_two_at_least(uint64_t value);

uint64_t common_divisor(uint64_t a, uint64_t b);

/* The largest divisor of `value` that is at most `cap`; 1 if `cap` is 0. */
uint64_t largest_divisor(uint64_t value, uint64_t cap);

/* The smallest divisor of `value` above `floor`, or 0 if there is none. */
uint64_t next_divisor(uint64_t value, uint64_t floor);

/* The smallest prime that is at least `value`. */
uint64_t next_prime(uint64_t value);

/* A stored number as a whole one: 0 unless it is a whole number from 0 to 2^53. */
uint64_t whole_or_zero(double value);

/* A count as a number to store, where 0 stands for none. */
double count_or_nan(uint64_t count);
