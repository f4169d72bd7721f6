#include <stdlib.h>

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
    assert_contains(error.message, "the file has plain, ns::add, twice, twice");
    assert_null(ptx_find_kernel(PTX, "twice", &signature, &error));
    assert_contains(error.message, "_Z5twicePi, _Z5twicePf");
    assert_new_text(ptx_find_kernel(PTX, "_Z5twicePf", &signature, &error), "_Z5twicePf");
    assert_null(ptx_find_kernel(".entry _Z99cut(.param [ /* ", "cut", &signature, &error));
}

/* `echo` stands in for nvcc, to show the words that it gets. */
TEST(nvcc_gets_the_options_as_words_and_the_cards_architecture)
{
    SweepJob job = {
        .source.path = "-a $b.cu", .nvcc = "echo", .build_options = " -DN=*  \"-Ia  b\""};
    char *log = NULL;
    Error error;
    assert_new_text(nvcc_compile(&job, 90, &log, &error),
                    "-ptx -x cu -o - -DN=* -Ia  b -arch=compute_90 ./-a $b.cu\n");

    job.build_options = "-arch=sm_80";
    assert_new_text(nvcc_compile(&job, 90, &log, &error),
                    "-ptx -x cu -o - -arch=sm_80 ./-a $b.cu\n");

    job.nvcc = "false";
    assert_null(nvcc_compile(&job, 90, &log, &error));
    assert_contains(error.message, "cannot compile");
    assert_new_text(log, "");

    job.nvcc = "/nonexistent/nvcc";
    assert_null(nvcc_compile(&job, 90, &log, &error));
    assert_contains(error.message, "--nvcc");
}

TEST(the_example_compiles_and_declares_its_arguments)
{
    char *path = source_path("examples/transpose.cu");
    SweepJob job = {.source.path = path, .nvcc = "nvcc", .build_options = ""};
    char *log = NULL;
    Error error;
    char *ptx = nvcc_compile(&job, 0, &log, &error);
    free(path);
    if (!ptx && !log)
        skip();

    KernelSignature signature = {0};
    assert_non_null(ptx);
    free(ptx_find_kernel(ptx, "transpose_tiled", &signature, &error));
    assert_int_equal(signature.count, 4);
    assert_int_equal(signature.parameters[3].bytes, 4);
    free(ptx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_found_by_its_name_in_the_source),
        cmocka_unit_test(a_missing_or_overloaded_name_lists_the_choices),
        cmocka_unit_test(nvcc_gets_the_options_as_words_and_the_cards_architecture),
        cmocka_unit_test(the_example_compiles_and_declares_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
