/* A misspelt name aborts, and a declared one that a stored result lacks does not. */
#include "tests/support/testing.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/probe_result.h"

static const Probe DECLARED = {
    .name = "made",
    .findings = (const FindingSpec[]){{.name = "units"}, {0}},
    .series = (const SeriesSpec[]){{"steps", "groups,time_us", ""}, {"later", "x", ""}, {0}},
};

static ProbeResult *stored(void)
{
    const char *text = "{\"status\": \"ok\", \"method_version\": 1, \"series\": {"
                       "\"steps\": {\"columns\": [\"extra\", \"groups\"], \"rows\": [[1, 2]]},"
                       "\"unknown\": {\"columns\": [\"x\"], \"rows\": [[3]]}}}";
    Error error;
    cJSON *json = json_parse(text, strlen(text), &error);
    ProbeResult *probe = probe_result_from_json("made", &DECLARED, json, &error);
    cJSON_Delete(json);
    return probe;
}

/* Runs the statement in a child process. */
#define assert_aborts(statement)                                         \
    do {                                                                 \
        pid_t child = fork();                                            \
        if (child == 0) {                                                \
            setrlimit(RLIMIT_CORE, &(struct rlimit){0});                 \
            statement;                                                   \
            _exit(0);                                                    \
        }                                                                \
        int status = 0;                                                  \
        assert_int_equal(waitpid(child, &status, 0), child);             \
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT); \
    } while (0)

TEST(a_stored_result_may_lack_declared_names_and_hold_others)
{
    ProbeResult *probe = stored();
    const Series *steps = probe_result_series(probe, "steps");
    assert_near(series_value(steps, 0, "groups"), 2, 0);
    assert_true(isnan(series_value(steps, 0, "time_us")));
    assert_null(probe_result_series(probe, "later"));
    assert_null(probe_result_finding(probe, "units"));

    assert_near(series_stored_value(probe_result_stored_series(probe, "unknown"), 0, "x"), 3, 0);
    assert_true(isnan(series_stored_value(steps, 0, "anything")));
    assert_null(probe_result_stored_finding(probe, "anything"));
    probe_result_free(probe);
}

TEST(reading_an_undeclared_name_aborts)
{
    ProbeResult *probe = stored();
    assert_aborts(series_value(probe_result_series(probe, "steps"), 0, "time"));
    assert_aborts(series_value(probe_result_series(probe, "steps"), 9, "group"));
    assert_aborts(probe_result_series(probe, "step"));
    assert_aborts(probe_result_value(probe, "unit"));
    probe_result_free(probe);
}

TEST(a_row_names_each_column_once_in_any_order)
{
    ProbeResult *probe = probe_result_of(&DECLARED);
    Series *steps = probe_add_series(probe, "steps");
    SERIES_ROW(steps, {"time_us", 5}, {"groups", 8});
    assert_near(series_value(steps, 0, "groups"), 8, 0);
    assert_near(series_value(steps, 0, "time_us"), 5, 0);

    assert_aborts(SERIES_ROW(steps, {"groups", 8}));
    assert_aborts(SERIES_ROW(steps, {"groups", 8}, {"groups", 8}));
    assert_aborts(SERIES_ROW(steps, {"groups", 8}, {"time", 5}));
    assert_aborts(SERIES_ROW(steps, {"groups", 8}, {"time_us", 5}, {"groups", 9}));
    probe_result_free(probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_result_may_lack_declared_names_and_hold_others),
        cmocka_unit_test(reading_an_undeclared_name_aborts),
        cmocka_unit_test(a_row_names_each_column_once_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
