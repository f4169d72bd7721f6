/* The chain probe's analysis. */
#include <math.h>

#include "harness/timing/variants.h"
#include "probes/chain/chain.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/testing.h"

static void add_chains(ProbeResult *result, const char *link, double fixed_us, double step_us,
                       double spread)
{
    for (uint32_t steps = 2; steps <= 128; steps *= 8)
        add_timing(result, link, "steps", steps, fixed_us + steps * step_us, spread);
}

static ProbeResult *measured(void)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "chain"));
    add_timing(result, "round_trip", "steps", 1, 9.5, 0.02);
    add_chains(result, "in_order", 6, 4, 0.01);
    add_chains(result, "graph", 300, 0.75, 0.01);
    return result;
}

TEST(a_step_leaves_out_the_fixed_cost_of_a_chain)
{
    ProbeResult *result = measured();
    chain_analyse(result);

    assert_int_equal(result->status, STATUS_OK);
    assert_near(probe_result_value(result, "round_trip"), 9.5, 0);
    assert_near(probe_result_value(result, "two_kernels"), 14, 0);
    assert_near(probe_result_value(result, "in_order"), 4, 1e-6);
    assert_near(probe_result_value(result, "graph"), 0.75, 1e-6);
    assert_near(probe_result_finding(result, "in_order")->estimate.high, 4.0422, 1e-3);
    probe_result_free(result);
}

TEST(a_link_that_the_device_lacks_costs_that_finding_alone)
{
    ProbeResult *result = measured();
    assert_true(variant_skip(result, "from_device", &(Error){"not here", .unsupported = true}));
    assert_false(variant_skip(result, "with_copy", &(Error){"it broke", .unsupported = false}));
    chain_analyse(result);

    assert_int_equal(result->status, STATUS_OK);
    assert_string_equal(finding_reason(result, "from_device"), "unsupported: not here");
    assert_contains(finding_reason(result, "with_copy"), "no measurement");
    probe_result_free(result);
}

TEST(a_step_within_the_noise_has_no_value)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "chain"));
    add_timing(result, "round_trip", "steps", 1, 2000, 0.5);
    add_chains(result, "in_order", 2000, 4, 0.5);
    chain_analyse(result);

    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(finding_reason(result, "in_order"), "noise");
    probe_result_free(result);
}

TEST(a_queued_step_leaves_out_the_kernel_that_it_waited_behind)
{
    ProbeResult *result = measured();
    add_chains(result, "queued", 2000, 1.86, 0.0001);
    chain_analyse(result);

    assert_near(probe_result_value(result, "queued"), 1.86, 1e-6);
    probe_result_free(result);
}

TEST(on_a_busy_device_no_time_is_given)
{
    ProbeResult *result = measured();
    json_set_text(result->parameters, "warning", "launches waited 2.1 ms");
    json_set_text(result->parameters, "clock", "events");
    chain_analyse(result);

    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(finding_reason(result, "graph"), "disturbed");
    for (size_t i = 0; i < result->finding_count; i++)
        assert_false(finding_is_settled(result->findings[i]));
    probe_result_free(result);
}

TEST(damaged_series_give_sound_findings_or_none)
{
    ProbeResult *result = measured();
    analyse_damaged(result);
    assert_true(isnan(probe_result_value(result, "round_trip")));
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_leaves_out_the_fixed_cost_of_a_chain),
        cmocka_unit_test(a_link_that_the_device_lacks_costs_that_finding_alone),
        cmocka_unit_test(a_step_within_the_noise_has_no_value),
        cmocka_unit_test(a_queued_step_leaves_out_the_kernel_that_it_waited_behind),
        cmocka_unit_test(on_a_busy_device_no_time_is_given),
        cmocka_unit_test(damaged_series_give_sound_findings_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
