#include <stdlib.h>

#include "core/alloc.h"
#include "sweep/build.h"
#include "sweep/builders.h"
#include "sweep/mangled.h"
#include "sweep/nvcc.h"
#include "sweep/ptx.h"
#include "tests/support/testing.h"

static const char PTX[] = "// .entry commented(\n"
                          "/* .entry hidden() */ .file 1 \"a .entry quoted\"\n"
                          ".visible .entry plain() .reqntid 16, 8 { ret; }\n"
                          ".visible .entry _ZN2ns3addIfEEvPT_f(\n"
                          "\t.param .u64 .ptr .align 1 p0,\n"
                          "\t.param .f32 p1,\n"
                          "\t.param .align 4 .b8 p2[12]\n"
                          ")\n.maxntid 256, 1, 1\n{ .param .b32 inner; ret; }\n"
                          ".entry _Z5twicePi(.param .b64 p0) { ret; }\n"
                          ".entry _Z5twicePf(.param .b64 p0) { ret; }\n";

TEST(a_kernel_is_found_by_its_name_in_the_source)
{
    KernelSignature signature;
    Error error;
    assert_new_text(ptx_find_kernel(PTX, "ns::add", &signature, &error), "_ZN2ns3addIfEEvPT_f");
    assert_new_text(ptx_find_kernel(PTX, "add", &signature, &error), "_ZN2ns3addIfEEvPT_f");

    assert_int_equal(signature.count, 3);
    assert_int_equal(signature.parameters[0].bytes, 8);
    assert_string_equal(signature.parameters[1].type, "float");
    assert_int_equal(signature.parameters[2].bytes, 12);
    assert_int_equal(signature.required_local.dims, 0);

    assert_new_text(ptx_find_kernel(PTX, "plain", &signature, &error), "plain");
    assert_int_equal(signature.count, 0);
    assert_true(shape_equal(signature.required_local, shape_3d(16, 8, 1)));
}

TEST(a_missing_or_overloaded_name_lists_the_choices)
{
    KernelSignature signature;
    Error error;
    assert_null(ptx_find_kernel(PTX, "hidden", &signature, &error));
    assert_contains(error.message, "the file has plain, ns::add<float>, twice, twice");
    assert_null(ptx_find_kernel(PTX, "twice", &signature, &error));
    assert_contains(error.message, "_Z5twicePi, _Z5twicePf");
    assert_new_text(ptx_find_kernel(PTX, "_Z5twicePf", &signature, &error), "_Z5twicePf");
    assert_null(ptx_find_kernel(".entry _Z99cut(.param [ /* ", "cut", &signature, &error));
}

TEST(mangled_names_read_as_in_the_source)
{
    static const char *const CASES[][2] = {
        {"_Z6smoothILi8EEvPf", "smooth<8>"},
        {"_ZN1a1b3sumIjLb1ELin3E6__halfEEvPT_", "a::b::sum<unsigned int, true, -3, __half>"},
        {"_ZN12_GLOBAL__N_14copyEPf", "copy"},
        {"_ZL4copyPf", "copy"},
        {"_Z4copyIPN2ns1TEEvT_", "copy<...>"},
        {"_Z4copyILi", "copy<...>"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_new_text(mangled_source_name(CASES[i][0]), CASES[i][1]);
}

static char *compile(const SweepJob *job, const char *macros, char **log, Error *error)
{
    size_t bytes = 0;
    return nvcc_compile(job, macros, 90, &bytes, log, error);
}

/* `echo` stands in for nvcc, to show the words that it gets. */
TEST(nvcc_gets_the_options_as_words_and_the_cards_architecture)
{
    SweepJob job = {
        .source.path = "-a $b.cu", .nvcc = "echo", .build_options = " -DN=*  \"-Ia  b\""};
    char *log = NULL;
    Error error;
    assert_new_text(compile(&job, "TILE=16 T=float", &log, &error),
                    "-DN=* -Ia  b -DTILE=16 -DT=float -fatbin -Xfatbin -compress=false -arch=sm_90 "
                    "-x cu -o /dev/stdout ./-a $b.cu\n");

    job.build_options = "-arch=sm_80";
    assert_new_text(compile(&job, "", &log, &error),
                    "-arch=sm_80 -ptx -x cu -o /dev/stdout ./-a $b.cu\n");

    job.nvcc = "false";
    assert_null(compile(&job, "", &log, &error));
    assert_contains(error.message, "cannot compile");
    assert_new_text(log, "");

    job.nvcc = "/nonexistent/nvcc";
    assert_null(compile(&job, "", &log, &error));
    assert_contains(error.message, "--nvcc");
}

static void build_all(Builders *builders, const char *const *macros, int count)
{
    cJSON *list = cJSON_CreateStringArray(macros, count);
    builders_build(builders, list);
    cJSON_Delete(list);
}

TEST(each_set_of_macros_is_built_once_and_keeps_its_own_answer)
{
    static const char *const MACROS[] = {"A=1", "A=2", "A=3", "A=2", "A=4", "A=5"};

    SweepJob job = {.source = {"k.cu", LANGUAGE_CUDA, NULL}, .nvcc = "echo", .build_options = ""};
    Catalog catalog = {.count = 1};
    CatalogEntry entry = {.index = 0};
    Builders builders = {&catalog, &entry, &job, .timeout_s = 100};
    build_all(&builders, MACROS, 5);

    /* A build that is repeated would now fail, like the new one. */
    job.nvcc = "false";
    build_all(&builders, MACROS, 6);
    for (size_t i = 0; i < COUNT_OF(MACROS); i++) {
        size_t bytes = 0;
        cJSON *answer = builders_answer(&builders, MACROS[i]);
        char *image = build_member_bytes(answer, "image", &bytes);
        if (i + 1 < COUNT_OF(MACROS))
            assert_contains(image, MACROS[i]);
        else
            assert_contains(json_text(answer, "error"), "cannot compile");
        free(image);
        cJSON_Delete(answer);
    }
    builders_free(&builders);
}

TEST(a_template_and_its_constant_are_found_by_their_source_names)
{
    char *path = source_path("tests/sweep/cases/template.cu");
    SweepJob job = {
        .source.path = path, .kernel = "smooth<TAPS_WANTED>", .nvcc = "nvcc", .build_options = ""};
    char *log = NULL;
    size_t bytes = 0;
    Error error;
    char *image = nvcc_compile(&job, "TAPS_WANTED=6", 80, &bytes, &log, &error);
    free(path);
    if (!image && !log)
        skip();

    assert_non_null(image);
    const char *ptx = nvcc_ptx_of(image, bytes);
    KernelSignature signature = {0};
    assert_new_text(ptx_pointer_target(ptx, NVCC_INSTANCE_POINTERS[0]),
                    "_Z6smoothILi6EEvPK13__nv_bfloat16Pfj");
    assert_new_text(ptx_find_kernel(ptx, "smooth< 8 >", &signature, &error),
                    "_Z6smoothILi8EEvPK13__nv_bfloat16Pfj");
    assert_int_equal(signature.count, 3);
    assert_int_equal(signature.parameters[2].bytes, 4);

    assert_null(ptx_find_kernel(ptx, "smooth", &signature, &error));
    assert_contains(error.message, "smooth<4>");
    assert_contains(error.message, "smooth<8>");
    assert_new_text(ptx_find_variable(ptx, "weights", &error), "weights");
    assert_null(ptx_find_variable(ptx, "wieghts", &error));
    assert_contains(error.message, "the file has weights");
    free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_found_by_its_name_in_the_source),
        cmocka_unit_test(a_missing_or_overloaded_name_lists_the_choices),
        cmocka_unit_test(mangled_names_read_as_in_the_source),
        cmocka_unit_test(nvcc_gets_the_options_as_words_and_the_cards_architecture),
        cmocka_unit_test(each_set_of_macros_is_built_once_and_keeps_its_own_answer),
        cmocka_unit_test(a_template_and_its_constant_are_found_by_their_source_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
