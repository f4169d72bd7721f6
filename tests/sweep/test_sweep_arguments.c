#include <string.h>

#include "core/alloc.h"
#include "sweep/argument.h"
#include "tests/support/testing.h"

static const Shape GLOBAL = {2, {100, 30, 1}};
static const Shape LOCAL = {2, {16, 4, 1}};

static bool resolve(const char *spec, Arg *arg, Error *error)
{
    ArgumentList list = {0};
    bool ok = argument_list_add(&list, spec, error) &&
              argument_resolve(list.arguments, GLOBAL, LOCAL, arg, error);
    argument_list_free(&list);
    return ok;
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
        {"int:n", 3000},           {"int:z", 1},          {"int:2+3*y", 92},
        {"int:(2+3)*y", 150},      {"int:x-y-z", 69},     {"int:-x*-2", 200},
        {"int: ( x + 1 ) /2", 50}, {"int:x/lx*lx", 96},   {"int:1-(2-(3-ln))", -62},
        {"int:n/(lx*ly)/2", 23},   {"int:0x10+1e2", 116}, {"int:-(x+1)", -101},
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
        {"float4:1", "vector"},
        {"int:width", "unknown name 'width'"},
        {"int:", "missing"},
        {"int:(x", "not closed"},
        {"int:x)", "unexpected ')'"},
        {"int:((((((((((((((((x))))))))))))))))", "nest"},
        {"int:1/(z-1)", "divides by zero"},
        {"int:1.5", "does not fit"},
        {"uint:-1", "does not fit"},
        {"uchar:256", "does not fit"},
        {"float:1e39", "does not fit"},
        {"double:1e999", "too large"},
        {"buffer:float:lx", "cannot depend on the local size"},
        {"buffer:float:0", "impossible"},
        {"buffer:float:1e30", "impossible"},
        {"buffer:int:n:-1", "negative"},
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
    argument_fill(list.arguments, GLOBAL, seed, values, bytes);
    argument_list_free(&list);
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
    bool ok =
        argument_list_check(&list, &(KernelSignature){1, .parameters = {parameter}}, true, &error);
    argument_list_free(&list);
    return ok;
}

TEST(an_argument_must_be_of_its_parameters_kind_and_type)
{
    assert_true(fits("buffer:float:4*n", (KernelParameter){ARG_BUFFER, .type = "float4*"}));
    assert_true(fits("buffer:uchar:n", (KernelParameter){ARG_BUFFER, .type = "Particle*"}));
    assert_true(fits("int:n", (KernelParameter){ARG_VALUE, .type = "uint"}));
    assert_true(fits("float:1", (KernelParameter){.kind = ARG_END}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "double*"}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_LOCAL, .type = "float*"}));
    assert_false(fits("ulong:1", (KernelParameter){ARG_BUFFER, .type = "ulong*"}));
    assert_false(fits("int:2", (KernelParameter){ARG_VALUE, .type = "float"}));
    assert_false(fits("buffer:float:n", (KernelParameter){ARG_BUFFER, .type = "image2d_t"}));

    /* As PTX declares them. */
    assert_true(fits("buffer:float:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_true(fits("long:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_false(fits("int:n", (KernelParameter){ARG_END, 8, .type = "long"}));
    assert_false(fits("double:1", (KernelParameter){ARG_VALUE, .bytes = 4}));
}

TEST(in_cuda_local_memory_is_no_parameter)
{
    ArgumentList list = {0};
    Error error;
    assert_true(argument_list_add(&list, "local:float:ln", &error));
    assert_true(argument_list_names_local(&list));
    assert_true(argument_list_check(&list, &(KernelSignature){0}, false, &error));
    assert_false(argument_list_check(&list, &(KernelSignature){0}, true, &error));
    argument_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_the_rules_of_c),
        cmocka_unit_test(a_scalar_has_the_bytes_of_its_type),
        cmocka_unit_test(memory_is_counted_in_elements),
        cmocka_unit_test(a_bad_argument_is_quoted_with_its_cause),
        cmocka_unit_test(random_data_follows_the_seed_and_stays_below_its_bound),
        cmocka_unit_test(an_argument_must_be_of_its_parameters_kind_and_type),
        cmocka_unit_test(in_cuda_local_memory_is_no_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
