#include "core/random.h"

#define STEP UINT64_C(0x9E3779B97F4A7C15)

Random random_after(Random random, uint64_t draws)
{
    return (Random){random.state + draws * STEP};
}

uint64_t random_next(Random *random)
{
    random->state += STEP;

    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

uint64_t random_between(Random *random, uint64_t low, uint64_t high)
{
    return low + random_next(random) % (high - low + 1);
}

double random_unit(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
