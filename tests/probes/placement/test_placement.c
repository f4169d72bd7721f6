#include <math.h>

#include "core/text.h"
#include "probes/placement/placement.h"
#include "probes/placement/unit_sets.h"
#include "probes/probes.h"
#include "tests/support/testing.h"

enum {
    UNITS = 4,
    GROUPS = 24
};

/* The id of the group that starts in this position. */
typedef int (*Order)(int position);

static int rising(int position)
{
    return position;
}

static int shuffled_within_waves(int position)
{
    return position ^ (UNITS - 1);
}

static int falling(int position)
{
    return GROUPS - 1 - position;
}

static int ranges(int position)
{
    return position % UNITS * (GROUPS / UNITS) + position / UNITS;
}

static int scattered(int position)
{
    return position * 11 % GROUPS;
}

/* Units with the ids 0, 10, 20 and 30 take turns, and each holds one group. */
static ProbeResult *dispatched(Order order)
{
    double starts[GROUPS];
    double ends[GROUPS];
    double units[GROUPS];
    double ticket = 0;
    for (int position = 0; position < GROUPS + UNITS; position++) {
        if (position >= UNITS)
            ends[order(position - UNITS)] = ticket++;
        if (position < GROUPS) {
            starts[order(position)] = ticket++;
            units[order(position)] = 10 * (position % UNITS);
        }
    }

    ProbeResult *result = probe_result_of(probe_find(PROBES, "placement"));
    Series *timeline =
        probe_result_add_series(result, "timeline", "group,unit,start_ticket,end_ticket");
    for (int group = 0; group < GROUPS; group++)
        SERIES_ADD(timeline, group, units[group], starts[group], ends[group]);
    return result;
}

/* Unit 0 takes `extra` groups from unit 10. */
static Series *add_launches(ProbeResult *result, int launches, int extra)
{
    const int each = GROUPS / UNITS;

    Series *series = probe_result_add_series(result, "units", "launch,unit,groups");
    for (int launch = 0; launch < launches; launch++) {
        for (int unit = 0; unit < UNITS; unit++)
            SERIES_ADD(series, launch, 10 * unit, each + (unit == 0) * extra - (unit == 1) * extra);
    }
    return series;
}

static const char *text_of(const ProbeResult *result, const char *name)
{
    const Finding *finding = probe_result_finding(result, name);
    return finding->text ? finding->text : finding->reason;
}

TEST(the_order_comes_from_tickets_alone)
{
    const struct {
        Order order;
        const char *words;
    } cases[] = {
        {rising, "by rising group id"},   {shuffled_within_waves, "by rising group id"},
        {falling, "by falling group id"}, {ranges, "in runs of consecutive group ids"},
        {scattered, "not by group id"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ProbeResult *result = dispatched(cases[i].order);
        placement_analyse(result);
        assert_int_equal(result->status, STATUS_OK);
        assert_string_equal(text_of(result, "dispatch_order"), cases[i].words);
        assert_contains(text_of(result, "units_seen"), "unsupported: ");
        assert_contains(text_of(result, "cluster_sets"), "unsupported: ");
        probe_result_free(result);
    }
}

TEST(a_ticket_that_was_not_drawn_gives_no_order)
{
    const double tickets[] = {1, -1, 0.5, NAN, -1e300, 2 * GROUPS};
    for (size_t i = 0; i < COUNT_OF(tickets); i++) {
        ProbeResult *result = dispatched(rising);
        result->series[0]->cells[2] = tickets[i];
        placement_analyse(result);
        assert_int_equal(result->status, STATUS_INCONCLUSIVE);
        assert_contains(text_of(result, "dispatch_order"), "lacks the tickets");
        probe_result_free(result);
    }
}

TEST(units_are_counted_across_gaps_in_their_ids)
{
    ProbeResult *result = dispatched(rising);
    add_launches(result, 3, 0);
    probe_result_set_parameter(result, "reported_units", 31);
    placement_analyse(result);

    assert_near(probe_result_value(result, "units_seen"), UNITS, 0);
    assert_near(probe_result_finding(result, "units_seen")->reported, 31, 0);
    assert_near(probe_result_value(result, "balance"), 1, 0);
    assert_string_equal(text_of(result, "first_wave"), "the first 4 groups go to 4 units");
    probe_result_free(result);
}

TEST(uneven_dispatch_shows_in_the_balance_and_the_first_wave)
{
    ProbeResult *result = dispatched(ranges);
    add_launches(result, 3, 2);
    placement_analyse(result);

    assert_near(probe_result_value(result, "balance"), 0.75, 0);
    assert_contains(text_of(result, "first_wave"), "4 groups go to 1 unit");
    probe_result_free(result);
}

TEST(a_single_wave_is_counted_apart_from_the_start_of_a_long_launch)
{
    for (int missed = 0; missed <= 1; missed++) {
        ProbeResult *result = dispatched(ranges);
        add_launches(result, 3, 0);
        Series *series = probe_add_series(result, "single_wave");
        for (int row = missed; row < 3 * UNITS; row++) {
            int launch = row / UNITS;
            SERIES_ADD(series, launch, 10 * (row % UNITS), 1);
        }
        placement_analyse(result);

        assert_contains(text_of(result, "first_wave"), "4 groups go to 1 unit");
        if (missed)
            assert_contains(text_of(result, "single_wave_units"), "from 3 to 4 units");
        else
            assert_near(probe_result_value(result, "single_wave_units"), UNITS, 0);
        probe_result_free(result);
    }
}

TEST(units_are_not_counted_unless_several_launches_saw_them_all)
{
    for (int launches = 1; launches <= 3; launches++) {
        ProbeResult *result = dispatched(rising);
        Series *series = add_launches(result, launches, 0);
        if (launches == 3)
            series->cells[1] = 5;
        placement_analyse(result);

        assert_int_equal(result->status, STATUS_INCONCLUSIVE);
        assert_true(isnan(probe_result_value(result, "units_seen")));
        probe_result_free(result);
    }
}

TEST(ids_far_from_the_timed_units_are_not_counted)
{
    const double timed[][2] = {{1, false}, {2, true}, {4, true}, {5, false}, {NAN, true}};
    for (size_t i = 0; i < COUNT_OF(timed); i++) {
        ProbeResult *result = dispatched(rising);
        add_launches(result, 3, 0);
        probe_result_set_parameter(result, "timed_units", timed[i][0]);
        placement_analyse(result);

        assert_int_equal(finding_is_settled(probe_result_finding(result, "units_seen")),
                         timed[i][1] > 0);
        probe_result_free(result);
    }
}

/* Every group gave one id. */
static double units_from_one_id(double timed_units)
{
    ProbeResult *result = dispatched(rising);
    Series *series = probe_result_add_series(result, "units", "launch,unit,groups");
    for (int launch = 0; launch < 3; launch++)
        SERIES_ADD(series, launch, 0, GROUPS);
    probe_result_set_parameter(result, "timed_units", timed_units);
    placement_analyse(result);

    double units = probe_result_value(result, "units_seen");
    probe_result_free(result);
    return units;
}

TEST(one_id_is_one_unit_only_if_timing_says_so_too)
{
    assert_near(units_from_one_id(1), 1, 0);
    assert_true(isnan(units_from_one_id(2)));
    assert_true(isnan(units_from_one_id(NAN)));
}

TEST(ids_that_outnumber_the_resident_groups_are_not_counted)
{
    ProbeResult *result = dispatched(rising);
    add_launches(result, 3, 0);
    probe_result_set_parameter(result, "resident_groups", 1);
    placement_analyse(result);

    assert_contains(text_of(result, "units_seen"), "far more unit ids");
    probe_result_free(result);
}

TEST(clusters_that_overlap_join_their_units)
{
    const uint32_t pairs[][2] = {{9, 7}, {3, 5}, {20, 21}, {5, 9}};
    const uint32_t expected[][2] = {{3, 3}, {5, 3}, {7, 3}, {9, 3}, {20, 20}, {21, 20}};

    UnitSets sets = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        unit_sets_add(&sets, pairs[i][0], pairs[i][0]);
        assert_true(unit_sets_add(&sets, pairs[i][1], pairs[i][0]));
    }
    assert_false(unit_sets_add(&sets, 7, 3));

    assert_int_equal(sets.count, COUNT_OF(expected));
    for (size_t i = 0; i < sets.count; i++) {
        assert_int_equal(sets.units[i].id, expected[i][0]);
        assert_int_equal(sets.units[i].set, expected[i][1]);
    }
}

/* Twelve units in pairs. Larger clusters find sets of 4, 4 and 2, but those of 8 only the first. */
static ProbeResult *analysed_clusters(double quiet_launches)
{
    const int sizes[][3] = {{2, 12, 2}, {3, 10, 4}, {4, 10, 4}, {8, 4, 4}};

    ProbeResult *result = dispatched(rising);
    Series *clusters =
        probe_result_add_series(result, "clusters", "cluster_size,quiet_launches,units_at_once");
    Series *joined = probe_result_add_series(result, "cluster_units", "cluster_size,unit,set");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        SERIES_ADD(clusters, sizes[i][0], quiet_launches, i < 3 ? 12.0 - (double)i : (double)NAN);
        for (int unit = 0; unit < sizes[i][1]; unit++)
            SERIES_ADD(joined, sizes[i][0], unit, unit - unit % sizes[i][2]);
    }
    placement_analyse(result);
    return result;
}

TEST(cluster_sizes_that_agree_are_named_together)
{
    ProbeResult *result = analysed_clusters(QUIET_CLUSTER_LAUNCHES);
    assert_string_equal(text_of(result, "cluster_sets"),
                        "6x2 at size 2; 2x4 + 2 at size 3 to 4; 4 at size 8");
    assert_string_equal(text_of(result, "cluster_units"),
                        "12 at size 2; 10 at size 3 to 4; 4 at size 8");
    assert_string_equal(text_of(result, "cluster_units_at_once"),
                        "12 at size 2; 11 at size 3; 10 at size 4; refused at size 8");
    assert_string_equal(
        placement_plain_cluster_sets(result),
        "6 sets of 2 for clusters of 2; 2 sets of 4, 1 of 2 for clusters of 3 to 4; "
        "1 set of 4 for clusters of 8");
    probe_result_free(result);
}

TEST(sets_that_were_still_growing_are_not_given)
{
    ProbeResult *result = analysed_clusters(QUIET_CLUSTER_LAUNCHES - 1);
    assert_false(finding_is_settled(probe_result_finding(result, "cluster_sets")));
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_comes_from_tickets_alone),
        cmocka_unit_test(a_ticket_that_was_not_drawn_gives_no_order),
        cmocka_unit_test(units_are_counted_across_gaps_in_their_ids),
        cmocka_unit_test(uneven_dispatch_shows_in_the_balance_and_the_first_wave),
        cmocka_unit_test(a_single_wave_is_counted_apart_from_the_start_of_a_long_launch),
        cmocka_unit_test(units_are_not_counted_unless_several_launches_saw_them_all),
        cmocka_unit_test(ids_far_from_the_timed_units_are_not_counted),
        cmocka_unit_test(one_id_is_one_unit_only_if_timing_says_so_too),
        cmocka_unit_test(ids_that_outnumber_the_resident_groups_are_not_counted),
        cmocka_unit_test(clusters_that_overlap_join_their_units),
        cmocka_unit_test(cluster_sizes_that_agree_are_named_together),
        cmocka_unit_test(sets_that_were_still_growing_are_not_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
