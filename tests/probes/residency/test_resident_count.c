#include "core/alloc.h"
#include "core/integers.h"
#include "probes/residency/resident_count.h"
#include "tests/support/testing.h"

typedef struct {
    uint64_t capacity;
    uint64_t arrivals_per_wait; /* 0: all arrive in time */
    uint32_t bad_launches;      /* a bit for each launch in which one group is kept away */
    uint32_t launches;
    uint64_t most_launched;
} Host;

static bool count_alive(void *context, uint64_t groups, uint32_t wait_factor, uint64_t *alive,
                        Error *error)
{
    Host *host = context;
    if (host->capacity == 0)
        return error_unsupported(error, "refused");

    assert_in_range(wait_factor, 1, MAX_WAIT_FACTOR);
    host->most_launched = max_u64(host->most_launched, groups);
    *alive = min_u64(groups, host->capacity - (host->bad_launches >> host->launches++ & 1));
    if (host->arrivals_per_wait)
        *alive = min_u64(*alive, wait_factor * host->arrivals_per_wait);
    return true;
}

static ResidentCount take(Host *host, uint64_t expected)
{
    Error error;
    ResidentCount count;
    assert_true(resident_count_find(count_alive, host, expected, &count, &error));
    assert_int_equal(count.launches, host->launches);
    return count;
}

TEST(any_capacity_is_found_whatever_was_expected)
{
    const uint64_t counts[] = {1, 2, 3, 8, 128, 132, 4224, 20000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (size_t j = 0; j <= COUNT_OF(counts); j++) {
            ResidentCount count = take(&(Host){.capacity = counts[i]}, j ? counts[j - 1] : 0);
            assert_true(count.confirmed);
            assert_int_equal(count.most_alive, counts[i]);
        }
    }
}

TEST(a_group_that_is_kept_away_now_and_then_does_not_lower_the_count)
{
    const uint32_t patterns[] = {0x1, 0x3, 0xf, 0x5, 0x6, 0x2d};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        ResidentCount count = take(&(Host){.capacity = 16, .bad_launches = patterns[i]}, 16);
        assert_true(count.confirmed);
        assert_int_equal(count.most_alive, 16);
    }
}

TEST(a_count_that_grows_with_the_wait_is_not_confirmed)
{
    ResidentCount count = take(&(Host){.capacity = 4224, .arrivals_per_wait = 500}, 4224);
    assert_false(count.confirmed);
    assert_int_equal(count.most_alive, MAX_WAIT_FACTOR * 500);
}

TEST(a_device_that_holds_every_launch_ends_the_search_unconfirmed)
{
    Host host = {.capacity = UINT32_MAX};
    assert_false(take(&host, 0).confirmed);
    assert_int_equal(host.most_launched, COUNT_MAX_GROUPS);
}

TEST(a_refusal_is_passed_on)
{
    Error error;
    ResidentCount count;
    assert_false(resident_count_find(count_alive, &(Host){0}, 0, &count, &error));
    assert_true(error.unsupported);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_capacity_is_found_whatever_was_expected),
        cmocka_unit_test(a_group_that_is_kept_away_now_and_then_does_not_lower_the_count),
        cmocka_unit_test(a_count_that_grows_with_the_wait_is_not_confirmed),
        cmocka_unit_test(a_device_that_holds_every_launch_ends_the_search_unconfirmed),
        cmocka_unit_test(a_refusal_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
