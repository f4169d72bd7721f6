/* The transfer probe on simulated links, and the link that the system reports. */
#include <math.h>
#include <string.h>

#include "backends/pci_link.h"
#include "probes/transfer/transfer.h"
#include "tests/support/made_series.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated.h"

static const SimulatedLink PCIE_5 = {55, 12, .latency_us = 8};

static ProbeResult *measure(Simulation chip, SimulatedLink link)
{
    chip.link = link;
    return simulated_probe_with_units("transfer", chip);
}

TEST(it_finds_the_rates_and_the_overlap)
{
    ProbeResult *result = measure(simulation_of(8), PCIE_5);
    assert_int_equal(result->status, STATUS_OK);
    assert_finding(result, "upload_bandwidth", 55, 0.01);
    assert_finding(result, "download_bandwidth", 55, 0.01);
    assert_finding(result, "duplex_bandwidth", 110, 0.01);
    assert_finding(result, "pageable_upload_bandwidth", 12, 0.01);
    assert_finding(result, "pageable_download_bandwidth", 12, 0.01);
    assert_finding(result, "transfer_latency", 8, 0.01);
    assert_string_equal(finding_words(result, "overlaps_kernel"), "yes");

    analyse_damaged(result);
    probe_result_free(result);
}

TEST(noisy_chips_give_right_figures_on_slow_and_fast_links)
{
    static const double GBPS[] = {0.8, 12, 55, 420};

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        SimulatedLink link = {GBPS[seed % COUNT_OF(GBPS)], 0.7, 8, .half_duplex = seed % 3 == 0,
                              .copies_wait = seed % 5 < 2};
        Simulation chip = simulation_of_chip(seed % 2 ? CHIP_A100 : CHIP_CDNA, seed);
        ProbeResult *result = measure(chip, link);

        assert_finding(result, "upload_bandwidth", link.gbps, 0.12);
        is_settled_at(result, "duplex_bandwidth", link.gbps * (link.half_duplex ? 1 : 2), 0.12);
        assert_string_equal(finding_words(result, "overlaps_kernel"),
                            link.copies_wait ? "no" : "yes");
        probe_result_free(result);
    }
}

TEST(the_first_passes_through_the_hosts_cache_do_not_unsettle_a_pageable_rate)
{
    SimulatedLink link = PCIE_5;
    link.cold_passes = 4;
    ProbeResult *result = measure(simulation_of(8), link);

    assert_finding(result, "pageable_upload_bandwidth", 12, 0.01);
    probe_result_free(result);
}

TEST(a_device_that_shares_the_hosts_memory_says_so)
{
    Simulation chip = simulation_of(8);
    chip.integrated = true;
    ProbeResult *result = measure(chip, PCIE_5);

    assert_int_equal(result->status, STATUS_OK);
    assert_finding(result, "pageable_upload_bandwidth", 12, 0.01);
    assert_contains(finding_reason(result, "upload_bandwidth"), "shares the host's memory");
    assert_contains(finding_reason(result, "overlaps_kernel"), "shares the host's memory");
    probe_result_free(result);
}

TEST(a_page_that_does_not_arrive_fails_the_probe)
{
    SimulatedLink link = PCIE_5;
    link.loses_last_page = true;
    ProbeResult *result = measure(simulation_of(8), link);

    assert_int_equal(result->status, STATUS_FAILED);
    assert_contains(result->reason, "other values than were uploaded");
    probe_result_free(result);
}

TEST(a_reported_link_is_named_unless_the_rates_exceed_it)
{
    ProbeResult *result = measure(simulation_of(8), PCIE_5);
    assert_null(transfer_link(result));

    probe_result_set_parameter(result, "link_gigatransfers", 32);
    probe_result_set_parameter(result, "link_lanes", 16);
    assert_string_equal(transfer_link(result), "PCIe 5.0 x16");

    probe_result_set_parameter(result, "link_lanes", 8);
    assert_null(transfer_link(result));
    probe_result_free(result);
}

static void make_device(const char *folder, const char *speed, const char *width)
{
    Error error;
    assert_true(folder_prepare(folder, &error) &&
                file_write(path_join(folder, "current_link_speed"), speed, strlen(speed), &error) &&
                file_write(path_join(folder, "current_link_width"), width, strlen(width), &error));
}

/* AMD's cards have a switch of their own, behind which the link is always whole. */
TEST(the_slowest_link_on_the_way_to_the_host_counts)
{
    make_device("root/port", "8.0 GT/s PCIe\n", "4\n");
    make_device("root/port/switch", "8.0 GT/s PCIe\n", "4\n");
    make_device("root/port/switch/card", "16.0 GT/s PCIe\n", "16\n");
    PciLink link = pci_link_read("root/port/switch/card");
    assert_near(link.gigatransfers, 8, 0);
    assert_near(link.lanes, 4, 0);

    make_device("virtual", "Unknown\n", "0\n");
    assert_true(isnan(pci_link_read("virtual").lanes));
    assert_true(isnan(pci_link_read("absent").lanes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_rates_and_the_overlap),
        cmocka_unit_test(noisy_chips_give_right_figures_on_slow_and_fast_links),
        cmocka_unit_test(the_first_passes_through_the_hosts_cache_do_not_unsettle_a_pageable_rate),
        cmocka_unit_test(a_device_that_shares_the_hosts_memory_says_so),
        cmocka_unit_test(a_page_that_does_not_arrive_fails_the_probe),
        cmocka_unit_test(a_reported_link_is_named_unless_the_rates_exceed_it),
        SCRATCH_TEST(the_slowest_link_on_the_way_to_the_host_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
