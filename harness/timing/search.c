#include "harness/timing/search.h"

#include "core/integers.h"

/* The expected value comes from a driver, so it may be absurd. */
static uint64_t plausible(uint64_t expected)
{
    const uint64_t most = 1 << 24;
    return min_u64(max_u64(expected, 1), most);
}

uint64_t search_limit(uint64_t expected)
{
    /* Twice the largest work-group of any known driver. */
    const uint64_t least = 16384;
    return max_u64(2 * plausible(expected), least);
}

bool search_largest(Attempt attempt, void *context, uint64_t expected, uint64_t *largest,
                    Error *error)
{
    expected = plausible(expected);
    uint64_t works = 0;
    uint64_t too_large = search_limit(expected) + 1;

    for (uint64_t value = expected; works + 1 < too_large;) {
        if (attempt(context, value, error))
            works = value;
        else if (error->unsupported)
            too_large = value;
        else
            return false;

        /* Upwards by doubling at most: a driver that checks nothing may crash far out. */
        uint64_t middle = (works + too_large) / 2;
        value = works == expected ? works + 1 : works ? min_u64(2 * works, middle) : middle;
    }

    *largest = works;
    return works > 0;
}
