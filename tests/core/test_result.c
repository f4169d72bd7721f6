#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/random.h"
#include "core/result.h"
#include "core/text.h"
#include "tests/support/made_series.h"
#include "tests/support/scratch.h"

static const char SMALLEST[] =
    "{\"format\": \"wgprobe-result\", \"format_version\": 1, \"tool\": {}, \"host\": {},"
    " \"device\": {\"backend\": \"opencl\", \"name\": \"card\"}, \"note\": \"kept\", \"probes\":"
    " {\"old\": {\"status\": \"ok\", \"method_version\": 1, \"note\": \"kept\", \"model\": {}}}}";

static Result *smallest(void)
{
    Error error;
    Result *result = result_from_json(cJSON_Parse(SMALLEST), NULL, &error);
    assert_non_null(result);
    return result;
}

static Result *saved_and_loaded(const Result *result, const char *path)
{
    Error error;
    Result *loaded = result_save(result, path, &error) ? result_load(path, NULL, &error) : NULL;
    if (!loaded)
        fail_msg("%s", error.message);
    return loaded;
}

TEST(what_a_file_leaves_out_reads_as_empty)
{
    Result *result = smallest();
    assert_string_equal(result->label, "");
    assert_string_equal(result->device.driver, "");
    assert_null(result->device.uuid);
    assert_null(result_probe(result, "absent"));

    const ProbeResult *old = result_probe(result, "old");
    assert_true(isnan(probe_result_value(old, "absent")));
    assert_true(isnan(probe_result_parameter(old, "absent")));
    assert_true(isnan(series_value(probe_result_series(old, "absent"), 0, "absent")));
    result_free(result);
}

TEST(a_probe_is_replaced_in_place_and_unknown_keys_survive)
{
    Result *result = smallest();
    result_put_probe(result, probe_result_new("new", 1));
    result_put_probe(result, probe_result_new("old", 2));

    Result *loaded = saved_and_loaded(result, "a.json");
    assert_int_equal(loaded->probe_count, 2);
    assert_int_equal(loaded->probes[0]->method_version, 2);
    assert_null(loaded->probes[0]->model);
    assert_string_equal(json_text(loaded->document, "note"), "kept");
    assert_string_equal(json_text(json_get(loaded->document, "probes")->child, "note"), "kept");
    result_free(loaded);
    result_free(result);
}

TEST(a_result_too_large_to_read_is_not_written)
{
    Result *result = smallest();
    char *padding = memset(alloc_array(RESULT_MAX_BYTES + 1, 1), 'x', RESULT_MAX_BYTES);
    json_set(result->document, "padding", cJSON_CreateStringReference(padding));

    Error error;
    assert_false(result_save(result, "a.json", &error));
    assert_contains(error.message, "over the limit of 32 MiB");
    assert_int_equal(access("a.json", F_OK), -1);
    result_free(result);
    free(padding);
}

TEST(a_count_that_could_not_be_read_back_is_unsettled)
{
    const FindingSpec spec = {"id_errors", KIND_COUNT, "items", .better = BETTER_LOWER};
    ProbeResult *probe = probe_result_new("split", 1);
    assert_false(finding_is_settled(finding_add_count(probe, declare(probe, &spec), 1e-9)));
    probe_result_free(probe);
}

TEST(a_probe_cannot_write_what_it_has_not_declared)
{
    for (int is_series = 0; is_series <= 1; is_series++) {
        if (fork() == 0) {
            ProbeResult *probe = probe_result_of(&(Probe){.name = "bare"});
            signal(SIGABRT, _exit);
            if (is_series)
                probe_add_series(probe, "undeclared");
            else
                finding_add_count(probe, "undeclared", 1);
            _exit(0);
        }

        int status = 0;
        wait(&status);
        assert_int_equal(WEXITSTATUS(status), SIGABRT);
    }
}

TEST(rounding_leaves_a_value_inside_its_interval)
{
    Result *result = smallest();
    ProbeResult *probe = probe_result_new("new", 1);
    FindingSpec spec = {"time", KIND_TIME, "us", .better = BETTER_LOWER};
    finding_add_estimate(probe, declare(probe, &spec), (Estimate){1234567, 1234566.5, 1234567.5});
    result_put_probe(result, probe);

    Result *loaded = saved_and_loaded(result, "a.json");
    assert_near(probe_result_value(result_probe(loaded, "new"), "time"), 1234567, 0);
    result_free(loaded);
    result_free(result);
}

static double random_number(Random *random)
{
    double sign = random_between(random, 0, 1) ? 1 : -1;
    switch (random_between(random, 0, 5)) {
    case 0:
        return random_between(random, 0, 1) ? (double)NAN : sign * HUGE_VAL;
    case 1:
        return sign * (double)(random_next(random) >> random_between(random, 0, 63));
    case 2:
        return sign * ldexp(random_unit(random), (int)random_between(random, 0, 2040) - 1020);
    default:
        return sign * random_unit(random) * 1000;
    }
}

/* To free(). */
static char *random_text(Random *random)
{
    static const char *const pieces[] = {"a",  " ", "\"", "\\", "/",
                                         "%s", "µ", "显", "🎮",  "\\u0000"};

    char *text = text_copy("");
    for (uint64_t left = random_between(random, 0, 6); left > 0; left--)
        text_append(&text, "%s", pieces[random_between(random, 0, COUNT_OF(pieces) - 1)]);
    return text;
}

static void add_random_finding(Random *random, ProbeResult *probe)
{
    char *text = random_text(random);
    char *name = text_format("%zu%s", probe->finding_count, text);
    FindingKind kind = (FindingKind)random_between(random, KIND_COUNT, KIND_TEXT);
    FindingSpec spec = {name, kind, text,
                        .better = (Better)random_between(random, 0, BETTER_HIGHER)};
    Estimate estimate;
    estimate.value = random_number(random);
    estimate.low = random_number(random);
    estimate.high = random_number(random);

    Finding *finding = NULL;
    if (random_between(random, 0, 5) == 0)
        finding = finding_add_unsettled(probe, declare(probe, &spec), "%s", text);
    else if (kind == KIND_TEXT)
        finding = finding_add_text(probe, declare(probe, &spec), text);
    else if (kind == KIND_COUNT)
        finding = finding_add_count(probe, declare(probe, &spec), round(estimate.value));
    else
        finding = finding_add_estimate(probe, declare(probe, &spec), estimate);

    finding->reported = stored_number(random_number(random));
    finding->reported_note = random_between(random, 0, 1) ? text_copy(text) : NULL;
    free(name);
    free(text);
}

static ProbeResult *random_probe(Random *random)
{
    ProbeResult *probe = probe_result_new("new", (uint32_t)random_between(random, 1, UINT32_MAX));
    Status status = (Status)random_between(random, STATUS_OK, STATUS_FAILED);
    char *reason = random_text(random);
    if (status != STATUS_OK)
        probe_result_set_status(probe, status, "%s", reason);
    free(reason);

    probe_result_set_parameter(probe, "size", random_number(random));
    for (uint64_t left = random_between(random, 0, 6); left > 0; left--)
        add_random_finding(random, probe);

    Series *series = probe_result_add_series(probe, "table", "x,y");
    for (uint64_t left = random_between(random, 0, 40); left > 0; left--) {
        double x = random_number(random);
        SERIES_ADD(series, x, random_number(random));
    }
    return probe;
}

static void expect_same_number(double loaded, double saved)
{
    if (loaded != saved && !(isnan(loaded) && isnan(saved)))
        fail_msg("%.17g came back as %.17g", saved, loaded);
}

static void expect_same_finding(const Finding *loaded, const Finding *saved)
{
    assert_string_equal(loaded->name, saved->name);
    assert_string_equal(loaded->unit, saved->unit);
    assert_true(loaded->kind == saved->kind && loaded->better == saved->better);
    assert_true(text_equal(loaded->text, saved->text) && text_equal(loaded->reason, saved->reason));
    assert_true(text_equal(loaded->reported_note, saved->reported_note));
    expect_same_number(loaded->estimate.value, saved->estimate.value);
    expect_same_number(loaded->estimate.low, saved->estimate.low);
    expect_same_number(loaded->estimate.high, saved->estimate.high);
    expect_same_number(loaded->reported, saved->reported);
}

static void expect_same_probe(const ProbeResult *loaded, const ProbeResult *saved)
{
    assert_true(loaded->status == saved->status && text_equal(loaded->reason, saved->reason));
    assert_int_equal(loaded->method_version, saved->method_version);
    expect_same_number(probe_result_parameter(loaded, "size"),
                       probe_result_parameter(saved, "size"));

    assert_int_equal(loaded->finding_count, saved->finding_count);
    for (size_t i = 0; i < saved->finding_count; i++)
        expect_same_finding(loaded->findings[i], saved->findings[i]);

    const Series *table = probe_result_series(loaded, "table");
    assert_int_equal(series_rows(table), saved->series[0]->row_count);
    for (size_t i = 0; i < table->row_count * table->column_count; i++)
        expect_same_number(table->cells[i], saved->series[0]->cells[i]);
}

TEST(random_results_come_back_exactly)
{
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        Result *saved = smallest();
        result_put_probe(saved, random_probe(&(Random){seed}));

        Error error = {0};
        char *text = json_print(saved->document);
        Result *loaded = result_from_json(json_parse(text, strlen(text), &error), NULL, &error);
        assert_string_equal(error.message, "");
        expect_same_probe(result_probe(loaded, "new"), result_probe(saved, "new"));
        assert_new_text(json_print(loaded->document), text);

        free(text);
        result_free(loaded);
        result_free(saved);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(what_a_file_leaves_out_reads_as_empty),
        SCRATCH_TEST(a_probe_is_replaced_in_place_and_unknown_keys_survive),
        SCRATCH_TEST(a_result_too_large_to_read_is_not_written),
        cmocka_unit_test(a_count_that_could_not_be_read_back_is_unsettled),
        cmocka_unit_test(a_probe_cannot_write_what_it_has_not_declared),
        SCRATCH_TEST(rounding_leaves_a_value_inside_its_interval),
        SCRATCH_TEST(random_results_come_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
