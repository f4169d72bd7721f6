#include "tests/support/testing.h"

#include "core/alloc.h"
#include "core/demangle.h"

TEST(symbols_read_as_a_launch_would_write_them)
{
    static const char *const CASES[][2] = {
        {"vector_add", "vector_add"},
        {"f", "f"},
        {"_Z", "_Z"},
        {"_Z99short", "_Z99short"},
        {"_Z3addPfS_i", "add"},
        {"_ZL5scalePf", "scale"},
        {"_Z5applyPFvfEPf", "apply"},
        {"_ZN2ns6smoothIfLi8EEEvPT_", "ns::smooth<float, 8>"},
        {"_Z4normILj256ELb1ELln3EEvPf", "norm<256, true, -3>"},
        {"_Z6conv2uPf", "conv2u"},
        {"_Z4copyI6__halfEvPT_", "copy<__half>"},
        {"_Z3mulIL9ggml_type2EEvPKv", "mul<(ggml_type)2>"},
        {"_ZN12_GLOBAL__N_14fillEPf", "fill"},
        {"_ZN8__main__4axpyB2v2B4cw51EPf", "__main__::axpy"},
        {"_Z4nameB5cxx11IiEvPT_", "name<int>"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_new_text(demangle_name(CASES[i][0]), CASES[i][1]);
}

TEST(parameters_are_split_at_their_own_commas)
{
    TextList types = demangle_parameters("_Z4foldPKfSt4pairIifEPFvffEPd");
    assert_int_equal(types.count, 4);
    assert_string_equal(types.texts[0], "float const*");
    assert_string_equal(types.texts[1], "std::pair<int, float>");
    assert_string_equal(types.texts[2], "void (*)(float, float)");
    assert_string_equal(types.texts[3], "double*");

    assert_int_equal(demangle_parameters("_Z4nonev").count, 0);
    assert_int_equal(demangle_parameters("plain").count, 0);
    assert_string_equal(demangled_base("ns::smooth<other::type, 8>"), "smooth");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_read_as_a_launch_would_write_them),
        cmocka_unit_test(parameters_are_split_at_their_own_commas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
