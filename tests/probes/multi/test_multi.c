/* The multi probe's analysis, and which devices it is run on. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "harness/workers/set_runner.h"
#include "probes/multi/multi.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/testing.h"

static const double JOB_US = 20e3;

/* A speedup for each SubmitMode, or 0 where it was not run. */
static ProbeResult *measured(size_t devices, double spread, const double speedups[MODE_COUNT])
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "multi"));
    for (size_t i = 0; i < devices; i++)
        add_timing(result, "alone", "member", (double)i, JOB_US, 0.01);

    for (SubmitMode mode = 0; mode < MODE_COUNT; mode++) {
        if (speedups[mode] > 0)
            add_timing(result, MODE_NAMES[mode], "devices", (double)devices,
                       (double)devices * JOB_US / speedups[mode], spread);
    }
    return result;
}

static ProbeResult *usual(void)
{
    return measured(2, 0.01, (double[]){2, 2, 2, 2, 2, 1, 2});
}

TEST(the_speedup_is_the_sum_alone_over_the_time_together)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "multi"));
    add_timing(result, "alone", "member", 0, 19e3, 0);
    add_timing(result, "alone", "member", 1, 21e3, 0);
    add_timing(result, "one_thread", "devices", 2, 25e3, 0.25);
    multi_analyse(result);

    Estimate speedup = probe_result_finding(result, "speedup")->estimate;
    assert_near(speedup.value, 1.6, 1e-6);
    assert_near(speedup.low, 1.28, 1e-6);
    assert_near(probe_result_value(result, "devices"), 2, 0);
    assert_string_equal(finding_words(result, "serialised_by"), "(unsettled)");
    probe_result_free(result);
}

TEST(what_serialises_is_what_differs)
{
    static const struct {
        size_t devices;
        double speedups[MODE_COUNT];
        const char *cause;
    } CASES[] = {
        {2, {2, 2, 2, 2, 2, 1, 2}, "a host wait inside the loop"},
        {2, {2, 2, 0, 0, 0, 2, 2}, "nothing that was tried"},
        {2,
         {2, 2, 2, 1.45, 1, 2, 2},
         "sub-buffers of one buffer (in part); one writable buffer given to all"},
        {2, {1, 2, 1, 1, 1, 1, 1}, "driving all from one host thread"},
        {2, {1, 1, 2, 1, 1, 1, 1}, "a shared context"},
        {2,
         {1, 1, 1, 1, 1, 1, 1},
         "the devices themselves, which share hardware or a driver that takes them in turn"},
        {4, {3.9, 3.9, 0, 0, 0, 3.9, 2}, "event dependencies (in part)"},
    };

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ProbeResult *result = measured(CASES[i].devices, 0.01, CASES[i].speedups);
        multi_analyse(result);
        assert_string_equal(finding_words(result, "serialised_by"), CASES[i].cause);
        probe_result_free(result);
    }
}

/* Frees the result. */
static void check_no_speedup(ProbeResult *result, const char *reason)
{
    multi_analyse(result);
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(finding_reason(result, "speedup"), reason);
    assert_string_equal(finding_words(result, "serialised_by"), "(unsettled)");
    probe_result_free(result);
}

TEST(unequal_jobs_and_a_busy_host_give_no_speedup)
{
    ProbeResult *result = usual();
    add_timing(result, "alone", "member", 2, JOB_US / 2, 0.01);
    check_no_speedup(result, "could not be made equal");

    result = usual();
    probe_result_set_parameter(result, "allowed_cpus", 2);
    probe_result_set_parameter(result, "other_load", 1);
    check_no_speedup(result, "other processes");
}

TEST(a_speedup_above_the_number_of_devices_is_not_given)
{
    check_no_speedup(measured(2, 0.01, (double[]){2.6, 2, 2, 2, 2, 1, 2}), "faster together");
}

TEST(peer_access_is_given_as_the_drivers_word)
{
    ProbeResult *result = usual();
    Series *peers = probe_result_add_series(result, "peers", "from,to,reported");
    SERIES_ADD(peers, 0, 1, 1);
    SERIES_ADD(peers, 1, 0, 0);
    multi_analyse(result);

    assert_contains(finding_words(result, "peer_access"),
                    "1 of 2 directions, by the driver's word");
    probe_result_free(result);
}

TEST(damaged_series_give_sound_findings_or_none)
{
    ProbeResult *result = usual();
    analyse_damaged(result);
    assert_true(isnan(probe_result_value(result, "speedup")));
    probe_result_free(result);
}

/* `cards` has a letter for each selected device: a capital for one backend and a small letter for
 * the other, the same letter for the same card, and '-' for a device with no identity. */
static void check_set(const char *cards, size_t index, const char *expected)
{
    static const char *const UUIDS[] = {"first", "second"};
    CatalogEntry entries[8] = {0};
    CatalogEntry *pointers[COUNT_OF(entries)];
    Selection selection = {pointers, 0};

    for (const char *card = cards; *card; card++) {
        CatalogEntry *entry = &entries[selection.count];
        bool capital = *card == 'A' || *card == 'B';
        entry->backend = BACKENDS[capital];
        entry->record.uuid = *card == '-' ? NULL : UUIDS[*card == 'b' || *card == 'B'];
        pointers[selection.count++] = entry;
    }

    Selection set = set_for_device(selection, index);
    char *members = NULL;
    for (size_t i = 0; i < set.count; i++)
        text_append(&members, "%td", set.entries[i] - entries);

    assert_string_equal(members, expected);
    free(members);
}

TEST(one_card_under_two_backends_is_one_device)
{
    check_set("aA", 0, "0");
    check_set("aA", 1, "1");
    check_set("aa", 1, "1");
    check_set("--", 1, "01");
}

TEST(a_set_keeps_to_its_devices_backend_where_it_can)
{
    check_set("abAB", 1, "01");
    check_set("abAB", 2, "23");
    check_set("-aA", 0, "01");
    check_set("-aA", 2, "02");
    check_set("aB", 0, "01");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_speedup_is_the_sum_alone_over_the_time_together),
        cmocka_unit_test(what_serialises_is_what_differs),
        cmocka_unit_test(unequal_jobs_and_a_busy_host_give_no_speedup),
        cmocka_unit_test(a_speedup_above_the_number_of_devices_is_not_given),
        cmocka_unit_test(peer_access_is_given_as_the_drivers_word),
        cmocka_unit_test(damaged_series_give_sound_findings_or_none),
        cmocka_unit_test(one_card_under_two_backends_is_one_device),
        cmocka_unit_test(a_set_keeps_to_its_devices_backend_where_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
