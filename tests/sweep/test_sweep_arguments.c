#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "tests/support/testing.h"
#include "tune/sweep/compile/signature.h"
#include "tune/sweep/job/space.h"

static const Variables VARIABLES = {
    .global = {2, {100, 30, 1}},
    .local = {2, {16, 4, 1}},
    .macros = {{"TILE", "8", .number.value = 8}, {"TYPE", "float", .number.value = NAN}},
    .macro_count = 2,
};

/* The bytes of the latest value. */
static char value[MAX_VALUE_BYTES];

static bool resolve_for(bool cuda, const char *spec, Arg *arg, Error *error)
{
    ArgumentList list = {.cuda_layout = cuda};
    bool ok = argument_list_add(&list, spec, error) &&
              argument_resolve(list.arguments, &VARIABLES, arg, value, error);
    return ok;
}

static bool resolve(const char *spec, Arg *arg, Error *error)
{
    return resolve_for(false, spec, arg, error);
}

static Arg resolved(const char *spec)
{
    Arg arg = {0};
    Error error;
    if (!resolve(spec, &arg, &error))
        fail_msg("%s", error.message);
    return arg;
}

TEST(arithmetic_follows_the_rules_of_c)
{
    static const struct {
        const char *spec;
        int32_t value;
    } CASES[] = {
        {"int:n", 3000},           {"int:z", 1},           {"int:2+3*y", 92},
        {"int:(2+3)*y", 150},      {"int:x-y-z", 69},      {"int:-x*-2", 200},
        {"int: ( x + 1 ) /2", 50}, {"int:x/lx*lx", 96},    {"int:1-(2-(3-ln))", -62},
        {"int:n/(lx*ly)/2", 23},   {"int:0x10+1e2", 116},  {"int:-(x+1)", -101},
        {"int:x%TILE", 4},         {"int:1<<TILE>>2", 64}, {"int:1+1<<2", 8},
        {"int:x>y==1", 1},         {"int:x<=y||!z", 0},    {"int:z==1&&y!=1", 1},
        {"int:z!=1&&x/(z-1)", 0},  {"int:-7/2", -3},       {"int:x/8.0*2", 25},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_int_equal(resolved(CASES[i].spec).as.u32, (uint32_t)CASES[i].value);
}

TEST(a_scalar_has_the_bytes_of_its_type)
{
    assert_near((double)resolved("float:y/x").as.f32, 0.3, 1e-7);
    assert_near((double)resolved("float:0.5f*2u").as.f32, 1, 0);
    assert_near(resolved("double:-1/8").as.f64, -0.125, 0);
    assert_int_equal(resolved("ulong:n*n*n").as.u64, 27000000000);
    assert_int_equal(resolved("char:-1").bytes, 1);
    assert_memory_equal(
        &(Arg[]) { resolved("half:-1.5") } -> as, &(uint16_t){0xBE00}, 2);
}

TEST(integers_of_64_bits_keep_every_digit)
{
    assert_int_equal(resolved("ulong:18446744073709551615").as.u64, UINT64_MAX);
    assert_int_equal(resolved("ulong:0xFFFFFFFFFFFFFFFFull/10").as.u64, UINT64_MAX / 10);
    assert_int_equal(resolved("ulong:(1<<53)+1").as.u64, (UINT64_C(1) << 53) + 1);
    assert_int_equal(resolved("long:-9223372036854775807-1").as.u64, UINT64_C(1) << 63);
}

TEST(short_floats_have_their_bits_and_come_back)
{
    static const struct {
        const char *type;
        long double value;
        uint16_t bits;
    } CASES[] = {{"half", 65504, 0x7BFF},
                 {"half", 0x1p-24L, 1},
                 {"half", 0, 0},
                 {"bfloat16", -1.5L, 0xBFC0},
                 {"bfloat16", 0x1p100L, 0x7180}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        size_t lanes = 0;
        uint16_t bits = 0;
        Error error;
        const Element *element = element_find(CASES[i].type, &lanes);
        assert_true(element_store(element, CASES[i].value, &bits, &error));
        assert_int_equal(bits, CASES[i].bits);
        assert_true(element_load(element, &bits) == CASES[i].value);
    }
}

TEST(structs_and_vectors_are_laid_out_as_their_compiler_does)
{
    static const struct {
        float scale;
        uint8_t flag[4];
        uint64_t seed;
        int16_t pair[4];
    } EXPECTED = {2, {1}, UINT64_MAX, {100, -30}};

    Arg arg = resolved("struct:float:2,uchar:1,ulong:18446744073709551615,short2:x,-y");
    assert_int_equal(arg.bytes, sizeof EXPECTED);
    assert_memory_equal(arg.as.large, &EXPECTED, sizeof EXPECTED);
    assert_memory_equal(resolved("float4:0,0,0,z").as.large, ((float[]){0, 0, 0, 1}), 16);
    assert_memory_equal(resolved("int3:7").as.large, ((int32_t[]){7, 7, 7, 0}), 16);

    Error error;
    assert_int_equal(resolved("struct:int:1,float3:1,2,3").bytes, 32);
    assert_true(resolve_for(true, "struct:int:1,float3:1,2,3", &arg, &error));
    assert_int_equal(arg.bytes, 16);
}

TEST(memory_is_counted_in_elements)
{
    assert_int_equal(resolved("buffer:float:n").bytes, 12000);
    assert_int_equal(resolved("buffer:uchar3:x").bytes, 400);
    assert_int_equal(resolved("local:double:(lx+1)*ly").bytes, 544);
    assert_int_equal(resolved("local:float:1").kind, ARG_LOCAL);
}

TEST(a_bad_argument_is_quoted_with_its_cause)
{
    static const char *const CASES[][2] = {
        {"float", "TYPE:VALUE"},
        {"buffer:n", "buffer:TYPE:COUNT"},
        {"int:1:2", "TYPE:VALUE"},
        {"real:1", "unknown type 'real'"},
        {"float4:1,2", "2 values for a type that has 4"},
        {"struct:int:1,real:2", "unknown type 'real'"},
        {"struct:int", "TYPE:VALUE"},
        {"int:TYPE", "TYPE=float is no number"},
        {"ulong:18446744073709551616", "18446744073709551616 does not fit"},
        {"ulong:18446744073709551617-2", "too large"},
        {"file:float:/nonexistent", "/nonexistent"},
        {"int:width", "unknown name 'width'"},
        {"int:", "missing"},
        {"int:010", "octal"},
        {"buffer:float[0]:n", "0"},
        {"int:(x", "not closed"},
        {"int:x)", "unexpected ')'"},
        {"int:((((((((((((((((((((((((((((((((((x", "nest"},
        {"int:1/(z-1)", "divides by zero"},
        {"int:1.5", "does not fit"},
        {"uint:-1", "does not fit"},
        {"uchar:256", "does not fit"},
        {"float:1e39", "does not fit"},
        {"double:1e999", "too large"},
        {"buffer:float:0", "impossible"},
        {"buffer:float:1e30", "impossible"},
        {"buffer:uint:n:-1", "negative"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Arg arg;
        Error error;
        assert_false(resolve(CASES[i][0], &arg, &error));
        assert_contains(error.message, CASES[i][0]);
        assert_contains(error.message, CASES[i][1]);
    }
}

static void fill(const char *spec, uint64_t seed, void *values, size_t bytes)
{
    ArgumentList list = {0};
    Error error;
    assert_true(argument_list_add(&list, spec, &error));
    argument_fill(list.arguments, &VARIABLES, seed, values, bytes);
}

TEST(random_data_follows_the_seed_and_stays_below_its_bound)
{
    float floats[3][100];
    uint32_t indices[100];
    uint32_t bounded[100];
    fill("buffer:float:x", 1, floats[0], sizeof floats[0]);
    fill("buffer:float:x", 1, floats[1], sizeof floats[1]);
    fill("buffer:float:x", 2, floats[2], sizeof floats[2]);
    fill("buffer:uint:x", 1, indices, sizeof indices);
    fill("buffer:uint:x:y", 1, bounded, sizeof bounded);
    assert_memory_equal(floats[0], floats[1], sizeof floats[0]);
    assert_memory_not_equal(floats[0], floats[2], sizeof floats[0]);

    double float_sum = 0;
    double index_sum = 0;
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        assert_true(floats[0][i] >= 0 && floats[0][i] < 1 && indices[i] < 100 && bounded[i] < 30);
        float_sum += (double)floats[0][i];
        index_sum += indices[i];
    }
    assert_near(float_sum, 50, 10);
    assert_near(index_sum, 5000, 1000);
}

static bool fits(const char *spec, KernelParameter parameter)
{
    ArgumentList list = {0};
    Error error;
    assert_true(argument_list_add(&list, spec, &error));
    size_t hidden = 0;
    KernelTraits traits = {.signature = {1, .parameters = &parameter}};
    bool ok = signature_check(&traits, &list, true, &hidden, &error);
    return ok;
}

TEST(an_argument_must_be_of_its_parameters_kind_and_type)
{
    assert_true(fits("buffer:float:4*n", (KernelParameter){ARG_BUFFER, .type = "float4*"}));
    assert_true(fits("buffer:uchar:n", (KernelParameter){ARG_BUFFER, .type = "Particle*"}));
    assert_true(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "char*"}));
    assert_true(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "void*"}));
    assert_true(fits("int:n", (KernelParameter){ARG_VALUE, .type = "uint"}));
    assert_true(fits("float:1", (KernelParameter){.kind = ARG_END}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "double*"}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_LOCAL, .type = "float*"}));
    assert_false(fits("ulong:1", (KernelParameter){ARG_BUFFER, .type = "ulong*"}));
    assert_false(fits("int:2", (KernelParameter){ARG_VALUE, .type = "float"}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "image2d_t"}));

    assert_true(fits("float4:1", (KernelParameter){ARG_VALUE, .type = "float4"}));
    assert_false(fits("float:1", (KernelParameter){ARG_VALUE, .type = "float4"}));
    assert_false(fits("struct:float:1", (KernelParameter){ARG_VALUE, .type = "float"}));
    assert_true(fits("buffer:bfloat16:n", (KernelParameter){ARG_BUFFER, .type = "ushort*"}));

    /* As PTX declares them. */
    assert_true(fits("buffer:float:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_true(fits("long:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_false(fits("int:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_true(fits("struct:int:1,long:2", (KernelParameter){ARG_VALUE, .bytes = 16}));
    assert_false(fits("struct:int:1,int:2", (KernelParameter){ARG_VALUE, .bytes = 16}));
    assert_false(fits("double:1", (KernelParameter){ARG_VALUE, .bytes = 4}));
}

TEST(in_cuda_local_memory_is_no_parameter)
{
    ArgumentList list = {0};
    Error error;
    assert_true(argument_list_add(&list, "local:float:ln", &error));
    size_t hidden = 0;
    assert_true(signature_check(&(KernelTraits){0}, &list, false, &hidden, &error));
    assert_false(signature_check(&(KernelTraits){0}, &list, true, &hidden, &error));

    list = (ArgumentList){0};
    assert_false(signature_check(&(KernelTraits){.uses_dynamic_local = true}, &list, false, &hidden,
                                 &error));
    assert_contains(error.message, "--arg local:");
}

TEST(a_buffer_of_structs_has_c_s_layout_and_values_of_each_members_type)
{
    struct {
        float scale;
        uint8_t codes[3];
        int64_t id;
    } items[100];
    assert_int_equal(resolved("buffer:float,uchar[3],long:x").bytes, sizeof items);
    assert_int_equal(resolved("buffer:half,uchar[16]:1").bytes, 18);

    fill("buffer:float,uchar[3],long:x", 1, items, sizeof items);
    int64_t id_sum = 0;
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        assert_true(items[i].scale > 0 && items[i].scale < 1 && items[i].codes[2] < 100);
        id_sum += items[i].id;
    }
    assert_near((double)id_sum, 5000, 1000);
}

/* With --tune ROWS=VALUE and an optional --define, in groups of 8. 0 if the grid is refused. */
static uint64_t grid_of(const char *grid, const char *rows, const char *define, uint64_t size,
                        const char **macros)
{
    Space space = {0};
    Variables variables;
    Shape shape = {0};
    Error error;
    assert_true(space_add_tuned(&space, rows, &error) && space_set_grid(&space, grid, &error));
    assert_true(!define || space_add_defined(&space, define, &error));
    assert_true(space_bind(&space, 0, shape_1d(size), shape_1d(8), &variables, &error));
    bool ok = space_grid(&space, &variables, &shape, &error);
    if (macros)
        *macros = macros_text(&variables);
    return ok ? shape.size[0] : 0;
}

TEST(a_grid_covers_the_problem_however_it_is_spelt)
{
    static const char *const SPELLINGS[] = {"n/ROWS",       "(n/ROWS)",       "1*n/ROWS",
                                            "n/2/2",        "n>>2",           "n*0.25",
                                            "n/4.0",        "n*ln/(ROWS*ln)", "(n+ROWS-1)/ROWS",
                                            "(n-1)/ROWS+1", "1+(n-1)/ROWS",   "n/ROWS+(n%ROWS!=0)",
                                            "(n+3)>>2"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        for (uint64_t size = 1; size < 40; size++)
            assert_int_equal(grid_of(SPELLINGS[i], "ROWS=4", NULL, size, NULL), (size + 3) / 4);
    }
    assert_int_equal(grid_of("(n/ROWS+ln-1)/ln*ln", "ROWS=4", NULL, 33, NULL), 16);
    assert_int_equal(grid_of("(n/ROWS+ln-1)/ln*ln", "ROWS=4", NULL, 32, NULL), 8);
    assert_int_equal(grid_of("(n/4+ROWS-1)/ROWS*ROWS", "ROWS=1", NULL, 33, NULL), 9);
    assert_int_equal(grid_of("100/ROWS", "ROWS=8", NULL, 32, NULL), 12);
}

TEST(a_macro_has_one_value_in_the_kernel_and_the_grid)
{
    static const char *const CASES[][2] = {{"S=2.0", "S=2.0"},        {"S=2.0*ROWS", "S=16.0"},
                                           {"S=1/4.0f", "S=0.25f"},   {"S=1e3", "S=1e3"},
                                           {"S=ROWS/3", "S=2"},       {"S=010", "S=010"},
                                           {"S=ROWS*1e22", "S=8e+22"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *macros = NULL;
        assert_int_equal(grid_of("n/ROWS", "ROWS=010", CASES[i][0], 80, &macros), 10);
        assert_string_equal(macros + strlen("ROWS=010 "), CASES[i][1]);
    }

    /* The kernel would get 2, and the problem needs 3. */
    assert_int_equal(grid_of("ITEMS", "ROWS=4", "ITEMS=n/ROWS", 9, NULL), 0);
    assert_int_equal(grid_of("ITEMS", "ROWS=4", "ITEMS=(n+3)/ROWS", 9, NULL), 3);
    assert_int_equal(grid_of("n/ROWS", "ROWS=1+1", NULL, 8, NULL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_the_rules_of_c),
        cmocka_unit_test(a_scalar_has_the_bytes_of_its_type),
        cmocka_unit_test(integers_of_64_bits_keep_every_digit),
        cmocka_unit_test(short_floats_have_their_bits_and_come_back),
        cmocka_unit_test(structs_and_vectors_are_laid_out_as_their_compiler_does),
        cmocka_unit_test(memory_is_counted_in_elements),
        cmocka_unit_test(a_bad_argument_is_quoted_with_its_cause),
        cmocka_unit_test(random_data_follows_the_seed_and_stays_below_its_bound),
        cmocka_unit_test(an_argument_must_be_of_its_parameters_kind_and_type),
        cmocka_unit_test(a_buffer_of_structs_has_c_s_layout_and_values_of_each_members_type),
        cmocka_unit_test(a_grid_covers_the_problem_however_it_is_spelt),
        cmocka_unit_test(a_macro_has_one_value_in_the_kernel_and_the_grid),
        cmocka_unit_test(in_cuda_local_memory_is_no_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
