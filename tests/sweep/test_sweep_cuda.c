#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tune/sweep/compile/build.h"
#include "tune/sweep/compile/builders.h"
#include "tune/sweep/compile/nvcc.h"
#include "tune/sweep/compile/ptx.h"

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

static KernelTraits traits;

/* Sets `traits`, which keeps its parameters until the next call. */
static const char *find_kernel(const char *ptx, const char *name, Error *error)
{
    const char *symbol = ptx_find_kernel(ptx, name, &traits, error);
    if (symbol)
        temp_keep((char *)traits.signature.parameters);
    return symbol;
}

TEST(a_kernel_is_found_by_its_name_in_the_source)
{
    const KernelSignature *signature = &traits.signature;
    Error error;
    assert_string_equal(find_kernel(PTX, "ns::add", &error), "_ZN2ns3addIfEEvPT_f");
    assert_string_equal(find_kernel(PTX, "add", &error), "_ZN2ns3addIfEEvPT_f");

    assert_int_equal(signature->count, 3);
    assert_int_equal(signature->parameters[0].bytes, 8);
    assert_string_equal(signature->parameters[1].type, "float");
    assert_int_equal(signature->parameters[2].bytes, 12);
    assert_int_equal(signature->required_local.dims, 0);

    assert_string_equal(find_kernel(PTX, "plain", &error), "plain");
    assert_int_equal(signature->count, 0);
    assert_true(shape_equal(signature->required_local, shape_3d(16, 8, 1)));
}

TEST(a_missing_or_overloaded_name_lists_the_choices)
{
    Error error;
    assert_null(find_kernel(PTX, "hidden", &error));
    assert_contains(error.message, "the file has plain, ns::add<float>, twice, twice");
    assert_null(find_kernel(PTX, "twice", &error));
    assert_contains(error.message, "_Z5twicePi, _Z5twicePf");
    assert_string_equal(find_kernel(PTX, "_Z5twicePf", &error), "_Z5twicePf");
    assert_null(find_kernel(".entry _Z99cut(.param [ /* ", "cut", &error));
}

TEST(tritons_unread_pointers_need_no_argument)
{
    static const char TRITON[] = ".extern .shared .align 16 .b8 global_smem[];\n"
                                 ".visible .entry add(.param .u64 .ptr .global .align 1 "
                                 "add_param_0, .param .u32 add_param_1,\n"
                                 "  .param .u64 .ptr .global .align 1 add_param_2, .param .u64 "
                                 ".ptr .global .align 1 add_param_3)\n"
                                 ".reqntid 128 { ld.param.b64 %rd1, [add_param_0]; { ret; } }\n";

    ArgumentList list = {.cuda_layout = true};
    size_t hidden = 0;
    Error error;
    assert_string_equal(find_kernel(TRITON, "add", &error), "add");
    assert_true(argument_list_add(&list, "buffer:float:n", &error));
    assert_false(signature_check(&traits, &list, false, &hidden, &error));
    assert_true(argument_list_add(&list, "int:n", &error));
    assert_true(signature_check(&traits, &list, false, &hidden, &error));
    assert_int_equal(hidden, 2);
}

/* The PTX of a file in cases/, as a temporary string. */
static const char *compiled(const char *file, const char *kernel, const char *macros)
{
    SweepJob job = {.kernel = kernel, .nvcc = "nvcc", .build_options = ""};
    char *log = NULL;
    size_t bytes = 0;
    Error error;
    assert_true(source_read(NULL, temp_keep(source_path(temp_format("tests/sweep/cases/%s", file))),
                            &job.source, &error));
    const char *image = temp_keep(nvcc_compile(&job, macros, 90, &bytes, &log, &error));
    if (!image && !log)
        skip();

    assert_non_null(image);
    return nvcc_ptx_of(image, bytes);
}

TEST(what_a_launch_needs_is_read_from_nvccs_own_ptx)
{
    Error error;
    const char *ptx = compiled("cluster.cu", "twice", "");
    assert_non_null(find_kernel(ptx, "twice", &error));
    assert_string_equal(ptx_target(ptx), "sm_90");
    assert_true(shape_equal(traits.cluster, shape_3d(4, 1, 1)) && !traits.is_cooperative);

    assert_non_null(find_kernel(compiled("grid_sync.cu", "two_steps", ""), "two_steps", &error));
    assert_true(traits.is_cooperative && !traits.cluster.dims && !traits.uses_dynamic_local);

    assert_non_null(find_kernel(compiled("large_shared.cu", "lookup", ""), "lookup", &error));
    assert_true(traits.uses_dynamic_local && !traits.is_cooperative);
    assert_int_equal(traits.unread_pointers, 0);
}

static void write_text(const char *path, const char *text)
{
    Error error;
    assert_true(file_write(path, text, strlen(text), &error));
}

TEST(no_path_or_option_of_the_users_reaches_a_shell)
{
    Error error;
    assert_true(folder_prepare("$(touch ran) `touch ran`", &error) &&
                folder_prepare("`touch ran`", &error));
    write_text("$(touch ran) `touch ran`/$(touch ran).cu",
               "#include \"own.h\"\n#include <far.h>\n"
               "__global__ void OWN(int *a) { *a = sizeof TEXT(1) + FAR; }\n");
    write_text("$(touch ran) `touch ran`/own.h", "#define OWN beside\n");
    write_text("`touch ran`/far.h", "#define FAR 100\n");
    write_text("own.h", "#error the working folder's\n");

    SweepJob job = {.kernel = "beside",
                    .nvcc = "nvcc",
                    .build_options = "\"-I`touch ran`\" \"-DTEXT(x)=L'$'/*`touch ran`*/\" -I."};
    char *log = NULL;
    size_t bytes = 0;
    assert_true(source_read(NULL, "$(touch ran) `touch ran`/$(touch ran).cu", &job.source, &error));
    temp_keep(job.source.text);
    const char *image = temp_keep(nvcc_compile(&job, "", 90, &bytes, &log, &error));
    if (!image && !log)
        skip();
    assert_non_null(image);
    assert_contains(nvcc_ptx_of(image, bytes), "104");
    assert_contains(nvcc_ptx_of(image, bytes), "beside");

    job.build_options = "-Xcompiler \"-O1;touch ran\"";
    assert_null(nvcc_compile(&job, "", 90, &bytes, &log, &error));
    assert_contains(error.message, "to a shell");
    assert_int_not_equal(access("ran", F_OK), 0);
}

TEST(a_macro_that_replaces_a_template_parameter_gets_a_hint)
{
    SweepJob job = {.kernel = "rmsnorm<NT>", .nvcc = "false", .build_options = ""};
    char *log = NULL;
    size_t bytes = 0;
    Error error;
    assert_true(source_read(NULL, temp_keep(source_path("tests/sweep/cases/rmsnorm.cu")),
                            &job.source, &error));
    assert_true(space_add_tuned(&job.space, "NT=128,256", &error));
    assert_null(nvcc_compile(&job, "NT=128", 90, &bytes, &log, &error));
    assert_contains(error.message, "the macro NT replaces a template parameter");
    free(log);

    job.nvcc = "/nonexistent/nvcc";
    assert_null(nvcc_compile(&job, "", 90, &bytes, &log, &error));
    assert_contains(error.message, "--nvcc");
}

static void build_all(Builders *builders, const char *const *macros, int count)
{
    cJSON *list = cJSON_CreateStringArray(macros, count);
    builders_build(builders, list);
    cJSON_Delete(list);
}

/* `echo` stands in for nvcc, so that each image is the words that it got. */
TEST(each_set_of_macros_is_built_once_and_keeps_its_own_answer)
{
    static const char *const MACROS[] = {"A=1", "A=2", "A=3", "A=2", "A=4", "A=5"};

    Error error;
    SweepJob job;
    write_text("k.cu", "__global__ void k() {}");
    assert_true(sweep_job_read(
        json_temp(cJSON_Parse(
            "{\"source\": \"k.cu\", \"kernel\": \"k\", \"global\": [\"8\"], \"nvcc\": \"echo\"}")),
        NULL, &job, &error));

    /* Builders get the source from the job, and not from the disk. */
    assert_int_equal(unlink("k.cu"), 0);
    Catalog catalog = {.count = 1};
    CatalogEntry entry = {.index = 0};
    Builders builders = {&catalog, &entry, &job, .timeout_s = 100};
    build_all(&builders, MACROS, 5);

    /* A build that is repeated would now fail, like the new one. */
    json_set_text(job.description, "nvcc", "false");
    build_all(&builders, MACROS, 6);
    for (size_t i = 0; i + 1 < COUNT_OF(MACROS); i++)
        assert_contains(builders_find(&builders, MACROS[i])->image, MACROS[i]);
    assert_contains(json_text(builders_find(&builders, "A=5")->report, "error"), "cannot compile");
}

TEST(a_template_and_its_constant_are_found_by_their_source_names)
{
    Error error;
    const char *ptx = compiled("template.cu", "smooth<TAPS_WANTED>", "TAPS_WANTED=6");
    assert_string_equal(ptx_pointer_target(ptx, NVCC_INSTANCE_POINTERS[0]),
                        "_Z6smoothILi6EEvPK13__nv_bfloat16Pfj");
    assert_string_equal(find_kernel(ptx, "smooth< 8 >", &error),
                        "_Z6smoothILi8EEvPK13__nv_bfloat16Pfj");
    assert_int_equal(traits.signature.count, 3);
    assert_int_equal(traits.signature.parameters[2].bytes, 4);

    assert_null(find_kernel(ptx, "smooth", &error));
    assert_contains(error.message, "smooth<4>");
    assert_contains(error.message, "smooth<8>");
    assert_string_equal(ptx_find_variable(ptx, "weights", &error), "weights");
    assert_null(ptx_find_variable(ptx, "wieghts", &error));
    assert_contains(error.message, "the file has weights");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_found_by_its_name_in_the_source),
        cmocka_unit_test(a_missing_or_overloaded_name_lists_the_choices),
        cmocka_unit_test(what_a_launch_needs_is_read_from_nvccs_own_ptx),
        cmocka_unit_test(tritons_unread_pointers_need_no_argument),
        SCRATCH_TEST(no_path_or_option_of_the_users_reaches_a_shell),
        cmocka_unit_test(a_macro_that_replaces_a_template_parameter_gets_a_hint),
        SCRATCH_TEST(each_set_of_macros_is_built_once_and_keeps_its_own_answer),
        cmocka_unit_test(a_template_and_its_constant_are_found_by_their_source_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
