#include "core/alloc.h"
#include "core/anonymize.h"
#include "tests/support/testing.h"

static void expect_anonymized(const char *text, const char *expected)
{
    cJSON *json = cJSON_CreateArray();
    cJSON *inner = json_append_object(json);
    json_set_text(inner, "reason", text);

    json_anonymize(json);
    assert_string_equal(json_text(inner, "reason"), expected);
    cJSON_Delete(json);
}

TEST(paths_uuids_and_addresses_are_hidden)
{
    expect_anonymized("error: /home/ann/.cache/a.cl:3:1: no", "error: [hidden] no");
    expect_anonymized("'/home/Ann Lee/a.cl' and ~/b and ../c",
                      "'[hidden]' and [hidden] and [hidden]");
    expect_anonymized("-I/opt/x and --with=/y", "-I[hidden] and --with=[hidden]");
    expect_anonymized("GPU-8932f937,MIG-0a1b-2c,1", "[hidden],[hidden],1");
    expect_anonymized("card 5ca1ab1e-0000-4000-8000-000000000001 at 0000:3b:00.0 or 3B:00.1",
                      "card [hidden] at [hidden] or [hidden]");
}

TEST(units_versions_and_names_stay)
{
    static const char *const plain[] = {
        "GFLOP/s",           "1 / 2", "580.178.04, CUDA 13.0", "cuda:0", "gfx90a:sramecc+:xnack-",
        "the GPU-side queue"};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        expect_anonymized(plain[i], plain[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_uuids_and_addresses_are_hidden),
        cmocka_unit_test(units_versions_and_names_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
