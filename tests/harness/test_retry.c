#include <sys/mman.h>

#include "harness/workers/runner.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* The runner's tries so far, in memory that its worker shares. The worker cannot count them, since
 * it also repeats a probe by itself when the device's speed changes. */
static unsigned *tries;

static void count_try(const DeviceRecord *device, const Probe *probe)
{
    (void)device;
    (void)probe;
    ++*tries;
}

static bool note_try(struct Lab *lab, ProbeResult *result, Error *error)
{
    (void)lab;
    (void)error;
    probe_result_set_parameter(result, "try", *tries);
    return true;
}

static void doubt_tries_2_4_and_5(ProbeResult *result)
{
    double try = probe_result_parameter(result, "try");
    if (try == 2 || try == 4 || try == 5)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "too noisy");
}

#define COUNTING_PROBE(its_name)                                                                   \
    &(const Probe)                                                                                 \
    {                                                                                              \
        .name = (its_name), .method_version = 1, .findings = (const FindingSpec[]){{0}},           \
        .series = (const SeriesSpec[]){{0}}, .measure = note_try, .analyse = doubt_tries_2_4_and_5 \
    }

static void expect_probe(const Result *result, const char *name, Status status, unsigned try)
{
    assert_int_equal(result_probe(result, name)->status, status);
    assert_true(probe_result_parameter(result_probe(result, name), "try") == try);
}

TEST(only_an_inconclusive_probe_is_tried_again_and_only_once)
{
    const Probe *const probes[] = {COUNTING_PROBE("sure"), COUNTING_PROBE("wavering"),
                                   COUNTING_PROBE("hopeless"), COUNTING_PROBE("last"), NULL};
    tries = mmap(NULL, sizeof *tries, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(tries != MAP_FAILED);

    ProbeOptions options = {.probes = probes, .effort = EFFORT_QUICK};
    Catalog *catalog = catalog_list(&(CatalogParams){.options = &options, .timeout_s = 100});
    if (catalog->count == 0) {
        catalog_free(catalog);
        skip();
        return;
    }

    Error error;
    RunOutput output = {0};
    RunHeader header = run_header_new((const char *const[]){"run", NULL});
    RunParams params = {&header, probes,           COUNT_OF(probes) - 1,
                        ".",     .timeout_s = 100, .on_probe = count_try};
    assert_true(runner_run(catalog, (Selection){&(CatalogEntry *){catalog->entries}, 1}, &params,
                           &output, &error));

    Result *saved = result_load(output.path, NULL, &error);
    expect_probe(saved, "sure", STATUS_OK, 1);
    expect_probe(saved, "wavering", STATUS_OK, 3);
    expect_probe(saved, "hopeless", STATUS_INCONCLUSIVE, 5);
    expect_probe(saved, "last", STATUS_OK, 6);

    result_free(saved);
    catalog_free(catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_an_inconclusive_probe_is_tried_again_and_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
