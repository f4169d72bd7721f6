#include "probes/residency/resident_count.h"

#include "core/alloc.h"
#include "core/integers.h"

enum {
    AGREEING_LAUNCHES = 3,
    AGREEING_LAUNCHES_BELOW_EXPECTED = 5,
    GROWTH = 4
};

/* The wait of each launch that fills the device. Later ones, after counts disagreed, are longer. */
static const uint32_t WAIT_FACTORS[] = {
    1, 2, 1, 2, 1, MAX_WAIT_FACTOR, MAX_WAIT_FACTOR, 2, MAX_WAIT_FACTOR, 2, MAX_WAIT_FACTOR};

/* The launches that found the highest count so far. */
typedef struct {
    uint32_t launches;
    uint32_t wait_factors; /* ORed together; each is a power of two */
} Agreement;

/* A count that is low because the wait was short may repeat, but not with twice the wait. */
static bool is_enough(Agreement agreement, bool is_below_expected)
{
    return agreement.launches >=
               (is_below_expected ? AGREEING_LAUNCHES_BELOW_EXPECTED : AGREEING_LAUNCHES) &&
           !is_power_of_two(agreement.wait_factors);
}

bool resident_count_find(CountingLaunch launch, void *context, uint64_t expected,
                         ResidentCount *count, Error *error)
{
    *count = (ResidentCount){0};
    uint64_t groups = min_u64(2 * max_u64(expected, 1), COUNT_MAX_GROUPS);
    Agreement agreement = {0};

    for (uint32_t full_launches = 0; full_launches < COUNT_OF(WAIT_FACTORS) && !count->confirmed;) {
        uint32_t wait_factor = WAIT_FACTORS[full_launches];
        uint64_t alive = 0;
        if (!launch(context, groups, wait_factor, &alive, error))
            return false;

        count->launches++;
        if (alive > count->most_alive) {
            count->most_alive = alive;
            agreement = (Agreement){0};
        }

        /* All of them fitted, which says nothing of the limit. */
        if (alive >= groups) {
            if (groups == COUNT_MAX_GROUPS)
                break;
            groups = min_u64(GROWTH * groups, COUNT_MAX_GROUPS);
            continue;
        }

        full_launches++;
        if (alive == count->most_alive) {
            agreement.launches++;
            agreement.wait_factors |= wait_factor;
            count->confirmed = is_enough(agreement, alive < expected);
        }
        groups = min_u64(2 * max_u64(count->most_alive, 1), COUNT_MAX_GROUPS);
    }
    return true;
}
