/* Drivers that split as Intel's, Mesa's and AMD's do. Each tries every local size in turn, and
 * shares no code with the predictor. */
#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/random.h"
#include "probes/split/rule_fit.h"
#include "probes/split/split.h"
#include "tests/support/testing.h"

typedef struct Driver {
    Shape (*split)(const struct Driver *driver, Shape global);
    uint64_t most; /* items in a group */
    uint64_t subgroup;
    uint64_t least;      /* Intel, with a barrier: items in a group. ROCm: words in a cache line */
    uint64_t most_large; /* Intel's Xe2: items in a group of a launch of over 32 subgroups */
    uint64_t most_deep;  /* a group's limit in z */
} Driver;

typedef bool (*Allowed)(uint64_t side, uint64_t room);

static bool any(uint64_t side, uint64_t room)
{
    return side <= room;
}

static bool divides_room(uint64_t side, uint64_t room)
{
    return room % side == 0;
}

static bool power_of_two(uint64_t side, uint64_t room)
{
    return side <= room && __builtin_popcountll(side) == 1;
}

static Shape count_down(const Driver *driver, Shape global, uint64_t room, Allowed allowed)
{
    Shape local = global;
    for (size_t d = 0; d < global.dims; d++) {
        uint64_t here =
            d == 2 && driver->most_deep && driver->most_deep < room ? driver->most_deep : room;
        uint64_t side = here < global.size[d] ? here : global.size[d];
        while (!allowed(side, here) || global.size[d] % side != 0)
            side--;
        local.size[d] = side;
        room /= side;
    }
    return local;
}

static Shape rocm(const Driver *driver, Shape global)
{
    return count_down(driver, global, driver->most, any);
}

static Shape rocm_non_uniform(const Driver *driver, Shape global)
{
    Shape local = rocm(driver, global);
    if (shape_items(local) % driver->subgroup == 0 && local.size[0] >= driver->least)
        return local;

    const uint64_t *size = global.size;
    size_t longest = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    bool by_lines = longest != 0 && driver->least > 0 && 2 * size[0] >= driver->least;
    local = (Shape){global.dims, {by_lines ? driver->least : 1, 1, 1}};
    local.size[longest] = by_lines                       ? driver->most / driver->least
                          : size[longest] < driver->most ? size[longest]
                                                         : driver->most;
    return local;
}

static Shape earlier_rusticl(const Driver *driver, Shape global)
{
    Shape local = count_down(driver, global, driver->most, divides_room);
    uint64_t items = shape_items(local);
    for (size_t d = 0; d < global.dims && items < driver->subgroup; d++) {
        if (global.size[d] / local.size[d] * items < driver->most / items) {
            local.size[d] = global.size[d];
            break;
        }
    }
    return local;
}

static Shape rusticl(const Driver *driver, Shape global)
{
    uint64_t first = 1;
    bool whole_subgroups = shape_items(global) % driver->subgroup == 0;
    while (whole_subgroups && first < driver->subgroup && global.size[0] % 2 == 0) {
        first *= 2;
        global.size[0] /= 2;
    }

    const Allowed ways[] = {any, power_of_two, divides_room};
    Shape best = {0};
    double best_score = 0;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Shape local = count_down(driver, global, driver->most / first, ways[i]);
        local.size[0] *= first;
        double subgroups = (double)shape_items(local) / (double)driver->subgroup;
        double score = subgroups / ceil(subgroups) + 1e-9 * subgroups;
        if (score > best_score) {
            best = local;
            best_score = score;
        }
    }
    return best;
}

static bool is_prime(uint64_t number)
{
    uint64_t factor = 2;
    while (number % factor != 0)
        factor++;
    return factor == number;
}

static Shape intel_1d(uint64_t size, uint64_t most)
{
    uint64_t local = 1;
    for (uint64_t prime = 2; prime < 256; prime++) {
        while (local * prime <= most && size % (local * prime) == 0 && is_prime(prime))
            local *= prime;
    }
    return shape_1d(local);
}

/* The cheapest local size whose sides are all below `most`. HUGE_VAL rules one out. */
static Shape cheapest(const Driver *driver, Shape global, uint64_t most, bool falling,
                      double (*cost)(const Driver *driver, Shape global, Shape local))
{
    Shape best = {global.dims, {1, 1, 1}};
    double least = HUGE_VAL;
    for (uint64_t x = 1; x < most; x++) {
        for (uint64_t y = 1; y < most && x * y <= most && global.size[0] % x == 0; y++) {
            for (uint64_t z = 1; z < most && x * y * z <= most && global.size[1] % y == 0; z++) {
                Shape local = {global.dims, {x, y, z}};
                bool legal = global.size[2] % z == 0 && (!falling || (x >= y && y >= z));
                double here = legal ? cost(driver, global, local) : HUGE_VAL;
                best = here <= least && isfinite(here) ? local : best;
                least = fmin(least, here);
            }
        }
    }
    return best;
}

static double hardware_threads(const Driver *driver, Shape global, Shape local)
{
    return (double)shape_groups(global, local) *
           ceil((double)shape_items(local) / (double)driver->subgroup);
}

static double groups_then_ratio(const Driver *driver, Shape global, Shape local)
{
    if (local.size[2] > 1 || shape_items(local) < driver->least)
        return HUGE_VAL;

    double skew = log((double)global.size[0] / (double)global.size[1]) -
                  log((double)local.size[0] / (double)local.size[1]);
    return 100 * (double)shape_groups(global, local) + fabs(skew);
}

static Shape intel_divisors(const Driver *driver, Shape global, uint64_t most)
{
    if (shape_items(global) <= most)
        return global;
    if (global.dims == 1)
        return intel_1d(global.size[0], most);

    double (*cost)(const Driver *, Shape, Shape) =
        driver->least ? groups_then_ratio : hardware_threads;
    Shape local = cheapest(driver, global, most, true, cost);
    return 2 * shape_items(local) <= driver->subgroup ? cheapest(driver, global, most, false, cost)
                                                      : local;
}

static Shape intel_with_barrier(const Driver *driver, Shape global)
{
    return intel_divisors(driver, global, driver->most);
}

static Shape intel(const Driver *driver, Shape global)
{
    uint64_t full = 32 * driver->subgroup;
    uint64_t most =
        driver->most_large && shape_items(global) > full ? driver->most_large : driver->most;
    Shape local = count_down(driver, global, full < most ? full : most, power_of_two);
    return shape_items(local) >= driver->subgroup ? local : intel_divisors(driver, global, most);
}

static Shape random_size(Random *random, uint32_t dims)
{
    static const uint64_t SIDES[] = {0, 20000, 100, 20};

    Shape global = {dims, {1, 1, 1}};
    for (size_t d = 0; d < dims; d++)
        global.size[d] = random_between(random, 1, SIDES[dims]) << random_between(random, 0, 5);
    return global;
}

/* Fits the probe's sweep, stores the rule and reads it back, and tests it on other sizes. */
static SplitRule exact_rule(Driver driver, uint32_t most_dims)
{
    ShapeList sizes = split_sizes(&(ProbeOptions){.effort = EFFORT_DEFAULT}, DEVICE_GPU, true);
    Split *splits = alloc_array(sizes.count, sizeof *splits);
    for (size_t i = 0; i < sizes.count; i++)
        splits[i] = (Split){sizes.shapes[i], driver.split(&driver, sizes.shapes[i])};
    RuleFit fit = rule_fit(splits, sizes.count);
    free(splits);
    assert_true(fit.found);
    assert_int_equal(fit.misses, 0);

    SplitRule rule;
    cJSON *model = cJSON_CreateObject();
    split_rule_to_json(&fit.rule, model);
    assert_true(split_rule_from_json(model, &rule));
    cJSON_Delete(model);

    const int trials = 200;
    Random random = {3};
    for (uint32_t dims = 1; dims <= MAX_DIMS; dims++) {
        int predicted = 0;
        for (int trial = 0; trial < trials; trial++) {
            Split split = {.global = random_size(&random, dims)};
            split.local = driver.split(&driver, split.global);
            predicted += split_rule_predict(&rule, split.global).dims > 0;
            if (rule_misses(&rule, &split))
                fail_msg("%s gets %s", shape_text(split.global).text, shape_text(split.local).text);
        }
        assert_int_equal(predicted > 0, dims <= most_dims);

        /* That family leaves out ties, and groups smaller than any that it has seen. */
        if (dims <= most_dims)
            assert_in_range(predicted, driver.split == intel_with_barrier ? trials / 2 : trials,
                            trials);
    }
    return rule;
}

static void assert_gets(const SplitRule *rule, Shape global, const char *local)
{
    assert_string_equal(shape_text(split_rule_predict(rule, global)).text, local);
}

TEST(intel_takes_powers_of_two_and_then_small_primes)
{
    /* These three are what the driver's own tests expect. */
    SplitRule rule = exact_rule((Driver){intel, 256, .subgroup = 8}, 3);
    assert_gets(&rule, shape_1d(6144), "256");
    assert_gets(&rule, shape_1d(48), "16");
    assert_gets(&rule, shape_1d(333), "9");

    rule = exact_rule((Driver){intel, 512, .subgroup = 32}, 3);
    assert_gets(&rule, shape_1d(1000), "200");
    assert_gets(&rule, shape_2d(1920, 1080), "128x4");
    assert_gets(&rule, shape_2d(100, 100), "100x5");

    exact_rule((Driver){intel, 1024, .subgroup = 16}, 3);
    rule = exact_rule((Driver){intel, 1024, .subgroup = 32, .most_large = 512}, 3);
    assert_gets(&rule, shape_1d(1024), "1024");
    assert_gets(&rule, shape_1d(2048), "512");
}

TEST(intel_splits_a_kernel_with_local_memory_otherwise)
{
    SplitRule rule = exact_rule((Driver){intel_with_barrier, 256, .subgroup = 32, .least = 56}, 3);
    assert_gets(&rule, shape_1d(96), "96");
    assert_gets(&rule, shape_2d(1024, 1024), "16x16");

    exact_rule((Driver){intel_with_barrier, 512, .subgroup = 32, .least = 224}, 3);
}

TEST(rusticl_fills_subgroups)
{
    SplitRule rule = exact_rule((Driver){rusticl, 1024, .subgroup = 64}, 3);
    assert_gets(&rule, shape_1d(1088), "64");
    assert_gets(&rule, shape_1d(960), "960");

    exact_rule((Driver){rusticl, 1024, .subgroup = 8}, 3);
    exact_rule((Driver){rusticl, 896, .subgroup = 32}, 3);
}

TEST(earlier_rusticl_takes_a_whole_small_size_only_to_fill_a_subgroup)
{
    SplitRule rule = exact_rule((Driver){earlier_rusticl, 1024, .subgroup = 8}, 3);
    assert_gets(&rule, shape_1d(20), "20");
    assert_gets(&rule, shape_1d(24), "8");
    assert_gets(&rule, shape_1d(1088), "64");

    exact_rule((Driver){earlier_rusticl, 1024, .subgroup = 64}, 3);
}

TEST(a_limit_on_depth_leaves_a_rule_for_2d)
{
    exact_rule((Driver){rusticl, 1024, .subgroup = 32, .most_deep = 64}, 2);
}

TEST(rocm_takes_divisors_in_turn)
{
    SplitRule rule = exact_rule((Driver){rocm, .most = 256}, 3);
    assert_gets(&rule, shape_2d(100, 100), "100x2");
}

TEST(rocm_leaves_a_short_last_group_where_it_may)
{
    SplitRule rule = exact_rule((Driver){rocm_non_uniform, 256, .subgroup = 64, .least = 16}, 3);
    assert_gets(&rule, shape_1d(384), "192");
    assert_gets(&rule, shape_1d(1000), "256");
    assert_gets(&rule, shape_2d(100, 1000), "16x16");

    exact_rule((Driver){rocm_non_uniform, 256, .subgroup = 32, .least = 32}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intel_takes_powers_of_two_and_then_small_primes),
        cmocka_unit_test(intel_splits_a_kernel_with_local_memory_otherwise),
        cmocka_unit_test(rusticl_fills_subgroups),
        cmocka_unit_test(earlier_rusticl_takes_a_whole_small_size_only_to_fill_a_subgroup),
        cmocka_unit_test(a_limit_on_depth_leaves_a_rule_for_2d),
        cmocka_unit_test(rocm_takes_divisors_in_turn),
        cmocka_unit_test(rocm_leaves_a_short_last_group_where_it_may),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
