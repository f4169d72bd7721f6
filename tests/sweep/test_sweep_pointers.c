/* What a replay makes of a recorded CUDA launch: its pointers, and the types of its memory. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "tune/sweep/check/pointers.h"
#include "tune/sweep/job/recorded.h"

TEST(pointers_move_with_their_memory)
{
    const MemoryMove moves[] = {{0x7F0000001000, 0x5000, 0x200}, {0x7F0000001200, 0x9000, 0x10}};
    uint64_t words[] = {0x7F0000001000, 0x7F00000011FF, 0x7F0000001200, 0x7F0000001210,
                        0x7F0000001211, 0x7F0000000FFF, 0x5000,         0x7F0000001000};
    const uint64_t moved[] = {0x5000,         0x51FF,         0x9000, 0x9010,
                              0x7F0000001211, 0x7F0000000FFF, 0x5000, 0x7F0000001000};

    pointers_move(moves, 2, words, sizeof words - 1);
    assert_memory_equal(words, moved, sizeof moved);
}

static const char *type_of(const char *symbol, const RecordedArgument *second, size_t owner)
{
    Argument arguments[] = {
        {.kind = ARG_BUFFER, .file.bytes = 64, .recorded = {.owner = 0, .bytes = 64}},
        {.kind = ARG_BUFFER, .file.bytes = 64, .recorded = *second},
    };
    ArgumentList list = {arguments, .count = 2};
    KernelSignature signature = recorded_cuda_signature(&list, symbol);
    const char *name = recorded_with_type(&list, owner, &signature)->element->name;
    free(signature.parameters);
    return name;
}

TEST(memory_holds_floats_only_if_every_pointer_to_it_says_so)
{
    const RecordedArgument own = {.owner = 1, .bytes = 64};
    const RecordedArgument linked = {.owner = 1, .bytes = 64, .is_linked = true};
    const RecordedArgument hidden = {.owner = 1, .bytes = 64, .is_hidden = true};
    const RecordedArgument shared = {.owner = 0, .offset = 32, .bytes = 32};

    assert_string_equal(type_of("_Z1kPKfP6__half", &own, 0), "float");
    assert_string_equal(type_of("_Z1kPKfP6__half", &own, 1), "half");
    assert_string_equal(type_of("_Z1kPKfPf", &shared, 0), "float");
    assert_string_equal(type_of("_Z1kPd", &hidden, 0), "double");

    assert_string_equal(type_of("_Z1kPd", &hidden, 1), "uint");
    assert_string_equal(type_of("_Z1kPKfPf", &linked, 1), "uint");
    assert_string_equal(type_of("_Z1kPKfPd", &shared, 0), "uint");
    assert_string_equal(type_of("_Z1kPPfS_", &own, 0), "uint");
    assert_string_equal(type_of("unmangled", &own, 0), "uint");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_move_with_their_memory),
        cmocka_unit_test(memory_holds_floats_only_if_every_pointer_to_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
