#include <stdlib.h>

#include "sweep/rounds.h"
#include "sweep/shapes.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

static const DeviceLimits LIMITS = {.max_group_size = 1024, .max_local_size = {1024, 1024, 64}};

static bool holds(ShapeList list, Shape shape)
{
    for (size_t i = 0; i < list.count; i++) {
        if (shape_equal(list.shapes[i], shape))
            return true;
    }
    return false;
}

TEST(without_padding_every_shape_divides)
{
    size_t left_out = 0;
    ShapeSearch search = {shape_2d(2048, 2048), &LIMITS, 32, .max_count = 400};
    ShapeList list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 11 * 12 / 2);
    assert_int_equal(left_out, 0);
    assert_true(shape_equal(list.shapes[0], shape_2d(1024, 1)));
    free(list.shapes);

    search.global = shape_1d(1000003);
    list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 1);
    free(list.shapes);
}

TEST(padding_adds_round_sides_and_an_exhaustive_search_all)
{
    size_t left_out = 0;
    ShapeSearch search = {shape_1d(1000003), &LIMITS, 32, .pad = true, .max_count = 2000};
    ShapeList list = shapes_to_try(&search, &left_out);
    assert_true(holds(list, shape_1d(16)) && holds(list, shape_1d(96)));
    assert_false(holds(list, shape_1d(100)));
    free(list.shapes);

    search.every_side = true;
    list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 1024);
    free(list.shapes);
}

TEST(too_many_shapes_are_thinned_out_around_the_powers_of_two)
{
    size_t left_out = 0;
    ShapeSearch search = {shape_3d(720, 720, 720), &LIMITS, 32, .max_count = 200};
    ShapeList list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 200);
    assert_true(left_out > 1000);
    assert_true(holds(list, shape_3d(16, 4, 4)) && holds(list, shape_3d(1, 1, 1)));
    for (size_t i = 0; i < list.count; i++)
        assert_true(list.shapes[i].size[2] <= 64 && shape_items(list.shapes[i]) <= 1024);
    free(list.shapes);
}

static void count_firsts(void *context, const Launch *launch, bool first)
{
    (void)launch;
    *(size_t *)context += first;
}

/* Three steps' worth for each unit, which groups of 384 and 128 alone deal out evenly. */
static const uint64_t SIZES[] = {2048, 1024, 512, 384, 256, 128, 16, 8, 4, 2, 1};
enum {
    UNITS = 8,
    ITEMS = 384 * UNITS
};

static size_t run_rounds(bool exhaustive, Entry *entries)
{
    Simulation simulation = simulation_of(UNITS);
    simulation.noise = 0.05;
    simulation.outlier_share = 0.02;
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, EFFORT_DEFAULT);
    Lab *lab = simulated.lab;

    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        entries[i] =
            (Entry){.launch = work_launch(lab->work, &(WorkJob){WORK_FMA, ITEMS, SIZES[i], 1000})};

    size_t firsts = 0;
    Rounds rounds = {lab->sampler, entries, COUNT_OF(SIZES), exhaustive, count_firsts, &firsts};
    Error error;
    assert_true(rounds_run(&rounds, &error));
    lab_close(lab);
    return firsts;
}

TEST(the_fastest_reach_the_final_and_the_slowest_are_never_launched)
{
    Entry entries[COUNT_OF(SIZES)];
    size_t launched = run_rounds(false, entries);

    assert_int_equal(entries[0].state, ENTRY_REFUSED);
    assert_int_equal(entries[1].state, ENTRY_TIMED);
    assert_int_equal(entries[3].state, ENTRY_FINALIST);
    assert_int_equal(entries[5].state, ENTRY_FINALIST);
    assert_near(entries[4].time_us.value / entries[5].time_us.value, 4.0 / 3, 0.1);
    assert_int_equal(entries[COUNT_OF(SIZES) - 1].state, ENTRY_SKIPPED);
    assert_true(launched < COUNT_OF(SIZES));
}

TEST(an_exhaustive_search_skips_nothing)
{
    Entry entries[COUNT_OF(SIZES)];
    assert_int_equal(run_rounds(true, entries), COUNT_OF(SIZES));
    assert_near(entries[COUNT_OF(SIZES) - 1].time_us.value / entries[5].time_us.value, 32, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_padding_every_shape_divides),
        cmocka_unit_test(padding_adds_round_sides_and_an_exhaustive_search_all),
        cmocka_unit_test(too_many_shapes_are_thinned_out_around_the_powers_of_two),
        cmocka_unit_test(the_fastest_reach_the_final_and_the_slowest_are_never_launched),
        cmocka_unit_test(an_exhaustive_search_skips_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
