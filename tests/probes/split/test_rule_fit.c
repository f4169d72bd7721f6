#include <stdio.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/random.h"
#include "probes/split/rule_fit.h"
#include "probes/split/split.h"
#include "tests/support/testing.h"

static const SplitRule NVIDIA = {RULE_DIVISOR, RULE_FIRST_DIMENSION, 256, 32, .wide_cap = 1024};

/* The simulated drivers try one size after another, and share no code with the predictor. */
static uint64_t count_down(uint64_t size, uint64_t from, uint64_t multiple_of, uint64_t divides)
{
    for (uint64_t local = from; local > 1; local--) {
        if (size % local == 0 && local % multiple_of == 0 && divides % local == 0)
            return local;
    }
    return 1;
}

static uint64_t driver_axis(const SplitRule *rule, uint64_t size, uint64_t room)
{
    if (rule->family == RULE_FIXED || rule->family == RULE_CLIPPED)
        return rule->family == RULE_CLIPPED && size < room ? size : room;

    if (rule->family == RULE_COMMON_FACTOR) {
        uint64_t factor = count_down(size, room, 1, room);
        return size * factor < rule->floor ? size : factor;
    }

    uint64_t grain = count_down(size, rule->grain, 1, rule->grain);
    uint64_t local = count_down(size, room, grain, 0);
    if (rule->family == RULE_DIVISOR)
        return local < rule->floor ? count_down(size, rule->wide_cap, 1, 0) : local;

    uint64_t parts = rule->groups * local / size;
    return local >= parts * rule->floor ? local / count_down(local / grain, parts, 1, 0) : local;
}

static Split driver_split(const SplitRule *rule, Shape global)
{
    return (Split){global, {global.dims, {driver_axis(rule, global.size[0], rule->cap), 1, 1}}};
}

static SplitList sweep(const SplitRule *rule)
{
    ShapeList sizes = split_sizes(&(ProbeOptions){.effort = EFFORT_DEFAULT}, DEVICE_GPU, true);
    SplitList list = {0};
    for (size_t i = 0; i < sizes.count; i++)
        APPEND(list.splits, list.count) = driver_split(rule, sizes.shapes[i]);
    return list;
}

TEST(finds_nvidias_rule_in_the_reference_splits)
{
    char *path = source_path("tests/data/h200-opencl-splits.csv");
    FILE *file = fopen(path, "r");
    assert_non_null(file);

    SplitList list = {0};
    char line[64];
    while (fgets(line, sizeof line, file)) {
        char *rest = NULL;
        uint64_t global = strtoull(line, &rest, 10);
        if (global > 0)
            APPEND(list.splits, list.count) =
                (Split){shape_1d(global), shape_1d(strtoull(rest + 1, NULL, 10))};
    }
    fclose(file);
    free(path);

    RuleFit fit = rule_fit(list.splits, list.count);
    assert_true(fit.found);
    assert_int_equal(fit.fitted + fit.held_out, 4096);
    assert_true(fit.held_out > 1000);
    assert_int_equal(fit.misses, 0);
    assert_int_equal(split_rule_predict(&fit.rule, shape_1d(262400)).size[0], 256);

    const char *words = split_rule_describe(&fit.rule, false);
    assert_contains(words, "up to 256; if that is below 32, the largest up to 1024");
    free(list.splits);
}

static SplitRule random_rule(Random *random)
{
    SplitRule rule = {.family = (RuleFamily)random_between(random, RULE_DIVISOR, RULE_FIXED),
                      .cap = 32 * random_between(random, 1, 32)};
    bool second_clause = random_between(random, 0, 3) > 0;

    if (rule.family == RULE_DIVISOR && second_clause) {
        rule.floor = random_between(random, 4, 32);
        rule.wide_cap = rule.cap * random_between(random, 2, 4);
    } else if (rule.family == RULE_BALANCED) {
        rule.grain = UINT64_C(1) << random_between(random, 1, 4);
        rule.groups = second_clause ? random_between(random, 2, 32) : 0;
        rule.floor = second_clause ? 8 * random_between(random, 1, 4) : 0;
    } else if (rule.family == RULE_COMMON_FACTOR && second_clause) {
        rule.floor = random_between(random, 64, 2048);
    }
    return rule;
}

TEST(recovers_randomly_parametrised_rules)
{
    Random random = {1};
    for (int trial = 0; trial < 30; trial++) {
        SplitRule rule = random_rule(&random);
        SplitList list = sweep(&rule);
        RuleFit fit = rule_fit(list.splits, list.count);
        free(list.splits);

        /* Two sets of parameters can be one rule, so it is judged on sizes that it never saw. */
        size_t misses = 0;
        for (int size = 0; size < 200; size++) {
            Split split = driver_split(&rule, shape_1d(random_between(&random, 5000, 2000000)));
            misses += rule_misses(&fit.rule, &split);
        }
        if (!fit.found || fit.misses > 0 || misses > 0)
            fail_msg("%zu and %zu misses of: %s", fit.misses, misses,
                     split_rule_describe(&rule, false));
    }
}

TEST(finds_no_rule_in_random_divisors)
{
    Random random = {2};
    for (int trial = 0; trial < 3; trial++) {
        SplitList list = sweep(&NVIDIA);
        for (Split *at = list.splits; at < list.splits + list.count; at++)
            at->local.size[0] =
                largest_divisor(at->global.size[0], random_between(&random, 1, 1024));
        assert_false(rule_fit(list.splits, list.count).found);
        free(list.splits);
    }
}

static Split *first_1d_from(SplitList list, uint64_t size)
{
    Split *at = list.splits;
    while (at->global.size[0] < size)
        at++;
    return at;
}

TEST(one_exception_is_enough_for_no_rule)
{
    static const uint64_t PLACES[] = {512, 2049, 30000, 500000};

    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        SplitList list = sweep(&NVIDIA);
        first_1d_from(list, PLACES[i])->local.size[0]++;

        RuleFit fit = rule_fit(list.splits, list.count);
        assert_false(fit.found);
        assert_int_equal(fit.misses, 1);
        free(list.splits);
    }
}

static Split changing_split(Shape global, uint64_t above, uint64_t later_cap)
{
    uint64_t cap = shape_items(global) > above ? later_cap : 256;
    return driver_split(&(SplitRule){RULE_DIVISOR, .cap = cap}, global);
}

TEST(a_cap_that_changes_at_a_large_size_bounds_the_rule)
{
    static const struct {
        uint64_t above;
        uint64_t cap;
    } CHANGES[] = {{1000000, 64}, {20000, 64}, {300000, 1024}, {5000000, 128}, {100000000, 512}};

    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        uint64_t above = CHANGES[i].above;
        SplitList list = sweep(&NVIDIA);
        for (Split *at = list.splits; at < list.splits + list.count; at++)
            *at = changing_split(at->global, above, CHANGES[i].cap);

        RuleFit fit = rule_fit(list.splits, list.count);
        free(list.splits);
        assert_true(fit.found);
        assert_int_equal(split_rule_predict(&fit.rule, shape_1d(above / 2)).size[0], 250);
        assert_int_equal(split_rule_predict(&fit.rule, shape_1d(above + 1)).dims, 0);
        assert_int_equal(split_rule_predict(&fit.rule, shape_2d(above, 2)).dims, 0);
    }
}

static const char *words_for(const SplitRule *driver, bool padded)
{
    SplitList list = sweep(driver);
    RuleFit fit = rule_fit(list.splits, list.count);
    free(list.splits);
    assert_true(fit.found);
    return split_rule_describe(&fit.rule, padded);
}

TEST(only_a_padded_launch_is_called_padded)
{
    assert_string_equal(words_for(&(SplitRule){RULE_FIXED, .cap = 1}, false),
                        "Always 1: each work-item is a work-group of its own.");
    assert_string_equal(
        words_for(&(SplitRule){RULE_FIXED, .cap = 64}, false),
        "Always 64; the last group is short. In 2D and 3D this sizes x, and y and z "
        "get 1.");
    assert_string_equal(
        words_for(&(SplitRule){RULE_FIXED, .cap = 64}, true),
        "Always 64, with the global size padded up to a multiple of it. In 2D and 3D "
        "this sizes x, and y and z get 1.");
}

TEST(a_rule_reaches_to_shapes_only_if_it_misses_none)
{
    SplitList list = sweep(&NVIDIA);
    assert_int_equal(rule_fit(list.splits, list.count).rule.reach, RULE_FIRST_DIMENSION);

    list.splits[list.count - 1].local.size[1]++;
    SplitRule rule = rule_fit(list.splits, list.count).rule;
    assert_int_equal(split_rule_predict(&rule, shape_2d(512, 7)).size[0], 256);
    assert_int_equal(split_rule_predict(&rule, shape_3d(512, 7, 7)).dims, 0);

    Split *shape = list.splits;
    while (shape->global.dims == 1)
        shape++;
    shape->local.size[1]++;
    assert_int_equal(rule_fit(list.splits, list.count).rule.reach, RULE_1D_ONLY);
    free(list.splits);
}

TEST(a_few_sizes_prove_no_rule)
{
    SplitList list = sweep(&NVIDIA);
    assert_false(rule_fit(list.splits, 50).found);
    assert_false(rule_fit(NULL, 0).found);
    free(list.splits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_nvidias_rule_in_the_reference_splits),
        cmocka_unit_test(recovers_randomly_parametrised_rules),
        cmocka_unit_test(finds_no_rule_in_random_divisors),
        cmocka_unit_test(one_exception_is_enough_for_no_rule),
        cmocka_unit_test(a_cap_that_changes_at_a_large_size_bounds_the_rule),
        cmocka_unit_test(only_a_padded_launch_is_called_padded),
        cmocka_unit_test(a_rule_reaches_to_shapes_only_if_it_misses_none),
        cmocka_unit_test(a_few_sizes_prove_no_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
