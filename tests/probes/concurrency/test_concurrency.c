/* The concurrency probe's analysis. */
#include <math.h>

#include "harness/timing/variants.h"
#include "probes/concurrency/batch.h"
#include "probes/concurrency/concurrency.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

enum {
    TRIALS = 4
};

static ProbeResult *fresh(void)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "concurrency"));
    probe_result_set_parameter(result, "patience_us", 4000);
    probe_result_set_parameter(result, "launch_us", 5);
    return result;
}

/* Trials of full batches, with the short wait and the long one in turn. */
static Series *add_trials(ProbeResult *result, const char *queueing, const double peaks[TRIALS])
{
    Series *trials = concurrency_add_series(result, "count", queueing);
    for (size_t i = 0; i < TRIALS; i++)
        SERIES_ADD(trials, 256, i % 2 ? 2000 : 1000, peaks[i], 9000);
    return trials;
}

static ProbeResult *with_peaks(double a, double b, double c, double d)
{
    ProbeResult *result = fresh();
    add_trials(result, "queue_each", (double[]){a, b, c, d});
    return result;
}

/* These two free the result. */
static void check_count(ProbeResult *result, double count)
{
    concurrency_analyse(result);
    assert_near(probe_result_value(result, "max_kernels"), count, 0);
    assert_int_equal(result->status, STATUS_OK);
    probe_result_free(result);
}

static void check_no_count(ProbeResult *result, const char *reason)
{
    concurrency_analyse(result);
    assert_contains(finding_reason(result, "max_kernels"), reason);
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    probe_result_free(result);
}

TEST(a_peak_that_repeats_is_the_count)
{
    check_count(with_peaks(128, 128, 128, 128), 128);
    check_count(with_peaks(2, 2, 2, 2), 2);
}

TEST(kernels_that_never_overlap_may_be_kept_apart_by_their_buffer)
{
    check_no_count(with_peaks(1, 1, 1, 1), "share a buffer");

    ProbeResult *one_cpu = with_peaks(1, 1, 1, 1);
    probe_result_set_parameter(one_cpu, "allowed_cpus", 1);
    check_count(one_cpu, 1);
}

TEST(no_kernel_of_a_batch_has_the_zero_offset_that_aborts_pocl)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation_of(2), EFFORT_QUICK);

    Error error;
    Batch *batch = batch_new(simulated.lab, &error);
    assert_non_null(batch);
    for (uint32_t i = 0; i < MAX_KERNELS; i++)
        assert_int_equal(batch_launch(batch, &(BatchJob){0}, i).offset.size[0], i + 1);

    lab_close(simulated.lab);
}

TEST(disturbed_trials_are_made_up_for_by_more)
{
    check_no_count(with_peaks(128, 37, 128, 128), "do not agree");

    ProbeResult *result = with_peaks(128, 37, 128, 128);
    SERIES_ADD(result->series[0], 129, 1000, 128, 9000);
    check_count(result, 128);
}

TEST(one_higher_peak_refutes_any_number_of_lower_ones)
{
    ProbeResult *result = with_peaks(32, 32, 32, 32);
    SERIES_ADD(result->series[0], 256, 2000, 33, 9000);
    check_no_count(result, "up to 33");
}

TEST(a_peak_that_grows_with_the_wait_is_the_launch_rate)
{
    ProbeResult *result = with_peaks(40, 80, 40, 80);
    SERIES_ADD(result->series[0], 81, 2000, 80, 9000);
    SERIES_ADD(result->series[0], 81, 2000, 80, 9000);
    check_no_count(result, "do not agree");

    result = with_peaks(1, 1, 1, 1);
    probe_result_set_parameter(result, "launch_us", 9000);
    check_no_count(result, "too slow");
}

TEST(tickets_that_clash_later_void_the_trials_before)
{
    ProbeResult *result = with_peaks(8, 8, 8, 8);
    variant_skip(result, "queue_each", &(Error){"no one counter", .unsupported = true});
    check_no_count(result, "unsupported: no one counter");
}

TEST(a_batch_that_fits_gives_only_a_bound)
{
    check_no_count(with_peaks(256, 256, 256, 256), "all 256");

    ProbeResult *result = with_peaks(64, 10, 10, 10);
    for (int i = 0; i < TRIALS; i++)
        SERIES_ADD(result->series[0], 64, 2000, 64, 9000);
    check_no_count(result, "do not agree");
}

static ProbeResult *on_cpus(double peak, double other_load)
{
    ProbeResult *result = with_peaks(peak, peak, peak, peak);
    probe_result_set_parameter(result, "allowed_cpus", 4);
    probe_result_set_parameter(result, "other_load", other_load);
    return result;
}

TEST(beside_other_load_only_a_kernel_on_every_cpu_is_believed)
{
    check_count(on_cpus(3, 0), 3);
    check_count(on_cpus(4, 1), 4);
    check_no_count(on_cpus(3, 1), "other processes");
}

TEST(one_trial_shows_overlap_but_only_a_count_rules_it_out)
{
    static const struct {
        double peaks[TRIALS];
        double two_apart_us; /* two kernels with a buffer each, of 1,000 us alone */
        const char *overlaps;
    } CASES[] = {
        {{1, 1, 1, 1}, 1990, "no"},
        {{1, 2, 1, 1}, 1990, "yes"},
        {{1, 1, 1, NAN}, 1990, "(unsettled)"},
        {{1, 1, 1, 1}, 1020, "yes"},
        {{1, 1, 1, 1}, 1500, "(unsettled)"},
        {{1, 1, 1, 1}, NAN, "(unsettled)"},
    };

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ProbeResult *result = fresh();
        add_trials(result, "out_of_order", CASES[i].peaks);
        Series *apart = probe_add_series(result, "separate_buffers");
        SERIES_ADD(apart, 1, 1000);
        SERIES_ADD(apart, 2, CASES[i].two_apart_us);
        concurrency_analyse(result);
        assert_string_equal(finding_words(result, "out_of_order_overlaps"), CASES[i].overlaps);
        probe_result_free(result);
    }

    ProbeResult *result = fresh();
    variant_skip(result, "out_of_order", &(Error){"no such queue", .unsupported = true});
    concurrency_analyse(result);
    assert_string_equal(finding_reason(result, "out_of_order_overlaps"),
                        "unsupported: no such queue");
    probe_result_free(result);
}

/* A long kernel of 4 ms, a round trip of 10 us, and the wait at each step up in priority. */
static ProbeResult *with_priorities(double same_us, const double *steps_us, size_t steps)
{
    ProbeResult *result = with_peaks(8, 8, 8, 8);
    probe_result_set_parameter(result, "reported_priorities", (double)steps + 1);

    Series *waits = probe_add_series(result, "priority_waits");
    SERIES_ADD(waits, NAN, 0, 10, 10, 10);
    SERIES_ADD(waits, 0, NAN, 4010, 4010, 4010);
    SERIES_ADD(waits, 0, 0, same_us, same_us, same_us);
    SERIES_ADD(waits, 0, (double)steps + 1, 210, 210, 210);

    Series *series = probe_add_series(result, "priority_steps");
    SERIES_ADD(series, 1, 1, 500, 500, 500);
    for (size_t i = 0; i < steps; i++)
        SERIES_ADD(series, (double)i + 1, (double)i + 2, steps_us[i], steps_us[i], steps_us[i]);

    concurrency_analyse(result);
    return result;
}

TEST(a_priority_counts_only_if_it_overtakes_the_one_below)
{
    ProbeResult *result = with_priorities(3810, (double[]){40, 495, 45}, 3);
    assert_near(probe_result_value(result, "priority_levels"), 3, 0);
    assert_near(probe_result_finding(result, "priority_levels")->reported, 4, 0);
    assert_near(probe_result_value(result, "wait_same_priority"), 1900, 1e-6);
    assert_near(probe_result_value(result, "wait_high_priority"), 100, 1e-6);
    probe_result_free(result);

    result = with_priorities(3810, (double[]){40, 300}, 2);
    assert_contains(finding_reason(result, "priority_levels"), "priority 3 overtakes 2");
    probe_result_free(result);

    result = with_priorities(220, (double[]){490, 490}, 2);
    assert_contains(finding_reason(result, "priority_levels"), "cannot be seen");
    probe_result_free(result);
}

static void add_size(ProbeResult *result, double items, double spread,
                     const double times_us[PAIR_WAY_COUNT])
{
    static const char *const SERIES[] = {"pair_sequential", "pair_two_queues", "pair_branching",
                                         "pair_fused"};
    for (size_t way = 0; way < PAIR_WAY_COUNT; way++)
        add_timing(result, SERIES[way], "items", items, times_us[way], spread);
}

static ProbeResult *with_sizes(double spread)
{
    ProbeResult *result = with_peaks(8, 8, 8, 8);
    add_size(result, 256, spread, (double[]){15, 18, 10, 10.3});
    add_size(result, 1024, spread, (double[]){15, 18, 10, 10});
    add_size(result, 4096, spread, (double[]){30, 30, 20, 15});
    add_size(result, 16384, spread, (double[]){90, 70, 60, 50});
    add_timing(result, "kernel_create", "objects", 5, 40, spread);
    add_timing(result, "kernel_create", "objects", 5000, 7500, spread);
    return result;
}

TEST(winners_and_crossovers_are_told_by_size)
{
    ProbeResult *result = with_sizes(0.001);
    concurrency_analyse(result);

    assert_string_equal(finding_words(result, "pair_winner"),
                        "branching or fused at 256 to 1024 items; fused at 4096 to 16384 items");
    assert_string_equal(finding_words(result, "pair_two_queues"),
                        "sequential at 256 to 1024 items; a tie at 4096 items; two_queues at "
                        "16384 items");
    assert_string_equal(finding_words(result, "pair_crossovers"),
                        "two_queues overtakes sequential between 1024 and 16384 items");
    assert_int_equal(cJSON_GetArraySize(json_get(result->model, "pair_winners")), 4);
    assert_near(probe_result_value(result, "kernel_create"), 1.5, 0);
    probe_result_free(result);
}

TEST(overlapping_intervals_name_no_winner)
{
    ProbeResult *result = with_sizes(0.5);
    concurrency_analyse(result);

    assert_string_equal(finding_words(result, "pair_winner"), "a tie at 256 to 16384 items");
    assert_string_equal(finding_words(result, "pair_crossovers"), "none");
    probe_result_free(result);
}

TEST(damaged_series_give_sound_findings_or_none)
{
    ProbeResult *result = with_sizes(0.01);
    analyse_damaged(result);
    assert_string_equal(finding_words(result, "pair_winner"), "(unsettled)");
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peak_that_repeats_is_the_count),
        cmocka_unit_test(kernels_that_never_overlap_may_be_kept_apart_by_their_buffer),
        cmocka_unit_test(no_kernel_of_a_batch_has_the_zero_offset_that_aborts_pocl),
        cmocka_unit_test(disturbed_trials_are_made_up_for_by_more),
        cmocka_unit_test(one_higher_peak_refutes_any_number_of_lower_ones),
        cmocka_unit_test(a_peak_that_grows_with_the_wait_is_the_launch_rate),
        cmocka_unit_test(tickets_that_clash_later_void_the_trials_before),
        cmocka_unit_test(a_batch_that_fits_gives_only_a_bound),
        cmocka_unit_test(beside_other_load_only_a_kernel_on_every_cpu_is_believed),
        cmocka_unit_test(a_priority_counts_only_if_it_overtakes_the_one_below),
        cmocka_unit_test(one_trial_shows_overlap_but_only_a_count_rules_it_out),
        cmocka_unit_test(winners_and_crossovers_are_told_by_size),
        cmocka_unit_test(overlapping_intervals_name_no_winner),
        cmocka_unit_test(damaged_series_give_sound_findings_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
