#include <math.h>

#include "core/temp.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"
#include "tune/sweep/faults.h"
#include "tune/sweep/search/rounds.h"
#include "tune/sweep/search/shapes.h"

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

    search.global = shape_1d(1000003);
    list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 1);
}

TEST(padding_adds_round_sides_and_an_exhaustive_search_all)
{
    size_t left_out = 0;
    ShapeSearch search = {shape_1d(1000003), &LIMITS, 32, .pad = true, .max_count = 2000};
    ShapeList list = shapes_to_try(&search, &left_out);
    assert_true(holds(list, shape_1d(16)) && holds(list, shape_1d(96)));
    assert_false(holds(list, shape_1d(100)));

    search.every_side = true;
    list = shapes_to_try(&search, &left_out);
    assert_int_equal(list.count, 1024);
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
}

/* Three steps' worth for each unit, which groups of 384 and 128 alone deal out evenly. */
static const uint64_t SIZES[] = {1024, 512, 384, 256, 128, 16, 8, 4, 2, 1};
enum {
    UNITS = 8,
    ITEMS = 384 * UNITS,
    SLOWEST = COUNT_OF(SIZES) - 1
};

typedef struct {
    Lab *lab;
    Entry entries[COUNT_OF(SIZES)];
    size_t launches[COUNT_OF(SIZES)];
} Search;

static bool time_entry(void *context, Entry *entry, double *time_us, Error *error)
{
    Search *search = context;
    size_t index = (size_t)(entry - search->entries);
    Launch launch = work_launch(search->lab->work, &(WorkJob){WORK_FMA, ITEMS, SIZES[index], 1000});
    search->launches[index]++;
    return sampler_time_launch(search->lab->sampler, &launch, time_us, error);
}

static void run_rounds(bool exhaustive, Search *search)
{
    Simulation simulation = simulation_of(UNITS);
    simulation.noise = 0.05;
    simulation.outlier_share = 0.02;
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, EFFORT_DEFAULT);
    search->lab = simulated.lab;

    Entry *entries[COUNT_OF(SIZES)];
    Rounds rounds = {search->lab->sampler, entries, 0, exhaustive, false, time_entry, search};
    TimesByGroupSize times = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Entry *entry = &search->entries[i];
        if (!exhaustive && !entry->always_timed &&
            group_size_is_hopeless(&times, SIZES[i], rounds.sampler))
            continue;
        assert_true(time_entry(search, entry, &entry->first_us, &error));
        group_size_add_time(&times, SIZES[i], entry->first_us);
        entries[rounds.count++] = entry;
    }
    assert_true(rounds_run(&rounds, &error));
    lab_close(search->lab);
}

TEST(the_fastest_reach_the_final_and_the_slowest_are_never_launched)
{
    Search search = {0};
    run_rounds(false, &search);

    const Entry *entries = search.entries;
    assert_true(!entries[0].finalist && entries[2].finalist && entries[4].finalist);
    assert_near(entries[3].time_us.value / entries[4].time_us.value, 4.0 / 3, 0.1);
    assert_int_equal(search.launches[SLOWEST], 0);
}

TEST(an_exhaustive_search_skips_nothing)
{
    Search search = {0};
    run_rounds(true, &search);
    assert_near(search.entries[SLOWEST].time_us.value / search.entries[4].time_us.value, 32, 2);
}

TEST(a_very_slow_drivers_choice_takes_no_samples_from_the_finalists)
{
    Search alone = {0};
    Search beside = {.entries[SLOWEST].always_timed = true};
    run_rounds(false, &alone);
    run_rounds(false, &beside);

    assert_true(beside.entries[SLOWEST].finalist);
    assert_true(beside.launches[SLOWEST] <= 7);
    assert_true(alone.launches[4] > 20 && 10 * beside.launches[4] >= 8 * alone.launches[4]);
}

/* After the first launches, everything takes four times as long. */
static bool time_under_load(void *context, Entry *entry, double *time_us, Error *error)
{
    Search *search = context;
    bool ok = time_entry(context, entry, time_us, error);
    *time_us *= search->launches[entry - search->entries] > 2 ? 4 : 1;
    return ok;
}

TEST(no_entry_shows_a_shorter_time_than_the_winner_when_the_device_slows_down)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation_of(UNITS), EFFORT_DEFAULT);
    Search search = {.lab = simulated.lab};

    Entry *entries[COUNT_OF(SIZES)];
    Rounds rounds = {search.lab->sampler, entries, 0, false, false, time_under_load, &search};
    Error error;
    for (size_t i = 0; i < 6; i++) {
        assert_true(time_entry(&search, &search.entries[i], &search.entries[i].first_us, &error));
        entries[rounds.count++] = &search.entries[i];
    }
    assert_true(rounds_run(&rounds, &error));

    const Entry *fastest = search.entries;
    for (const Entry *entry = search.entries; entry < search.entries + rounds.count; entry++)
        fastest = entry->time_us.value < fastest->time_us.value ? entry : fastest;
    assert_true(fastest == &search.entries[2] || fastest == &search.entries[4]);
    assert_true(fastest->finalist);
    lab_close(search.lab);
}

/* What the next worker is told under this key; valid until the next call. */
static const cJSON *instruction(const Faults *faults, const char *key)
{
    static cJSON *request;
    cJSON_Delete(request);
    request = cJSON_CreateObject();
    faults_instruct(faults, request);
    return json_get(request, key);
}

static bool strike(Faults *faults, int candidate, bool any_ran, LaunchVerdict verdict)
{
    Activity activity = {PHASE_KERNEL, temp_format("launch %d", candidate), .any_ran = any_ran};
    return faults_record(faults, activity, verdict, "");
}

TEST(faults_are_borne_up_to_a_bound_and_then_nothing_new_is_tried)
{
    static const struct {
        int bound;
        bool any_ran;
        LaunchVerdict verdict;
    } CASES[] = {{MAX_RESTARTS, true, VERDICT_CRASHED},
                 {MAX_HANGS, true, VERDICT_HUNG},
                 {MAX_CRASHES_OF_ALL, false, VERDICT_CRASHED}};

    Faults faults = {0};
    for (size_t c = 0; c < COUNT_OF(CASES); c++) {
        for (int i = 1; i <= CASES[c].bound; i++) {
            assert_null(instruction(&faults, "stop_after"));
            assert_true(strike(&faults, i, CASES[c].any_ran, CASES[c].verdict));
        }

        for (size_t more = 0; strike(&faults, 0, true, VERDICT_CRASHED); more++)
            assert_true(more < 4);
        assert_int_equal(cJSON_GetArraySize(instruction(&faults, "stop_after")), CASES[c].bound);
        faults_clear(&faults);
    }
    assert_false(faults_record(&faults, (Activity){.phase = PHASE_REFERENCE}, VERDICT_CRASHED, ""));
}

TEST(a_crash_after_a_stray_launch_counts_only_when_it_is_repeated)
{
    Faults faults = {0};
    Activity activity = {PHASE_KERNEL, "in groups of 8", .tainted = true};
    assert_true(faults_record(&faults, activity, VERDICT_CRASHED, ""));
    assert_null(faults.verdicts);
    assert_string_equal(instruction(&faults, "first")->valuestring, "in groups of 8");

    assert_true(faults_record(&faults, activity, VERDICT_CRASHED, ""));
    assert_non_null(json_get(instruction(&faults, "verdicts"), "in groups of 8"));
    faults_clear(&faults);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_padding_every_shape_divides),
        cmocka_unit_test(padding_adds_round_sides_and_an_exhaustive_search_all),
        cmocka_unit_test(too_many_shapes_are_thinned_out_around_the_powers_of_two),
        cmocka_unit_test(the_fastest_reach_the_final_and_the_slowest_are_never_launched),
        cmocka_unit_test(an_exhaustive_search_skips_nothing),
        cmocka_unit_test(a_very_slow_drivers_choice_takes_no_samples_from_the_finalists),
        cmocka_unit_test(no_entry_shows_a_shorter_time_than_the_winner_when_the_device_slows_down),
        cmocka_unit_test(faults_are_borne_up_to_a_bound_and_then_nothing_new_is_tried),
        cmocka_unit_test(a_crash_after_a_stray_launch_counts_only_when_it_is_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
