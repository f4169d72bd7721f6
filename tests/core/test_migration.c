#include <stdlib.h>
#include <string.h>

#include "core/probe_result.h"
#include "core/text.h"
#include "tests/support/testing.h"

/* Reads a probe whose one finding is unsettled and has these further members. */
static ProbeResult *read_with(const Probe *declared, const char *members)
{
    char *text = text_format("{\"status\": \"ok\", \"method_version\": 1, \"findings\": {\"x\": "
                             "{\"value\": null, \"kind\": \"time\", \"better\": \"lower\", %s}}}",
                             members);
    Error error;
    cJSON *json = json_parse(text, strlen(text), &error);
    ProbeResult *probe = probe_result_from_json("old", declared, json, &error);
    assert_non_null(probe);

    cJSON_Delete(json);
    free(text);
    return probe;
}

static void expect_state(const char *members, const char *expected)
{
    ProbeResult *probe = read_with(NULL, members);
    cJSON *written = probe_result_to_json(probe);
    assert_string_equal(json_text(json_get(written, "findings")->child, "state"), expected);
    cJSON_Delete(written);
    probe_result_free(probe);
}

TEST(a_finding_with_no_state_takes_it_from_its_reason)
{
    expect_state("\"reason\": \"unsupported: no graphs\"", "unsupported");
    expect_state("\"reason\": \"the samples are too noisy\"", "inconclusive");
    expect_state("\"reason\": null", "inconclusive");
}

TEST(a_stored_state_overrides_the_reason)
{
    expect_state("\"state\": \"inconclusive\", \"reason\": \"unsupported guess\"", "inconclusive");
    expect_state("\"state\": \"unsupported\", \"reason\": \"no graphs\"", "unsupported");
}

static void add_parameter(ProbeResult *probe)
{
    probe_result_set_parameter(probe, "added", 1);
}

TEST(a_probe_migrates_its_own_keys)
{
    const Probe declared = {.name = "old", .migrate = add_parameter};
    ProbeResult *probe = read_with(&declared, "\"reason\": null");
    assert_near(probe_result_parameter(probe, "added"), 1, 0);
    probe_result_free(probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_with_no_state_takes_it_from_its_reason),
        cmocka_unit_test(a_stored_state_overrides_the_reason),
        cmocka_unit_test(a_probe_migrates_its_own_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
