/* The sweep's own kernels. Those that walk through memory take it as 32-bit words, of which each
 * group has a contiguous run, as suits both a GPU and a CPU. */

/* As in word_kernels.h. */
enum { WORDS_PER_ITEM = 16 };
enum { AS_BITS, AS_HALF, AS_BFLOAT16, AS_FLOAT, AS_DOUBLE };

#if defined(cl_khr_fp64) && !defined(__CUDACC__)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define FOR_OWN_WORDS(i, words)                                                            \
    for (ulong i = (ulong)get_group_id(0) * get_local_size(0) * WORDS_PER_ITEM +           \
                   get_local_id(0),                                                        \
               turn = 0;                                                                   \
         turn < WORDS_PER_ITEM && i < (words); turn++, i += get_local_size(0))

/* Stands in for a user's kernel, which cannot be asked what local size the driver gave it. */
__kernel void tell_local_size(__global uint *sides)
{
    if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0) {
        sides[0] = (uint)get_local_size(0);
        sides[1] = (uint)get_local_size(1);
        sides[2] = (uint)get_local_size(2);
    }
}

/* Takes only the time that the device needs to start its groups. */
__kernel LARGE_GROUPS void do_nothing(__global uint *out, uint never)
{
    if (never)
        out[0] = never;
}

/* A tally counts the words that differ, and holds the complement of the first one's index. */
FUNCTION void add_to_tally(__global uint *tally, uint count, ulong first)
{
    if (count) {
        atomic_add(&tally[0], count);
        atomic_max(&tally[1], first < 0xFFFFFFFEu ? ~(uint)first : 1u);
    }
}

/* A float from 1 to 2 that differs by place and by buffer, so that copying from one guard zone to
 * another, or adding one to another, shows. */
FUNCTION uint guard_word(ulong index, uint seed)
{
    return 0x3F800000u | ((((uint)index + seed * 0x632BE5ABu) * 0x9E3779B1u) >> 9);
}

__kernel void paint(__global uint *memory, ulong words, uint seed)
{
    FOR_OWN_WORDS(i, words)
        memory[i] = guard_word(i, seed);
}

/* `first_mask` leaves out the bytes of the first word that belong to the buffer. */
__kernel void check_paint(__global const uint *memory, ulong at, ulong words, uint first_mask,
                          uint seed, __global uint *tallies, uint slot)
{
    uint count = 0;
    ulong first = 0;
    FOR_OWN_WORDS(i, words) {
        if ((memory[at + i] ^ guard_word(at + i, seed)) & (i == 0 ? first_mask : ~0u))
            first = count++ ? first : i;
    }
    add_to_tally(tallies + 2 * slot, count, first);
}

/* Reads one word in each 32 bytes, the shortest cache line. No guard word is 0. */
__kernel void touch_lines(__global const uint *memory, ulong lines, __global uint *out)
{
    uint all = 0;
    FOR_OWN_WORDS(i, lines)
        all += memory[8 * i] == 0;
    if (all)
        out[0] = all;
}

FUNCTION float float_of(uint bits)
{
    union {
        uint bits;
        float value;
    } word;
    word.bits = bits;
    return word.value;
}

FUNCTION float half_of(uint bits)
{
    const uint exponent = (bits >> 10) & 31;
    const uint fraction = bits & 1023;
    const float size = exponent == 0 ? (float)fraction / 16777216.0f
                                     : float_of((exponent == 31 ? 255 : exponent + 112) << 23 |
                                                fraction << 13);
    return bits & 0x8000 ? -size : size;
}

/* Values far below the typical one result from cancellation, so they get the typical value's tolerance. */
#define IS_NEAR(found, expected, tolerance, typical)                                       \
    ((found) == (expected) || (isnan(found) && isnan(expected)) ||                         \
     (isfinite(expected) && fabs((found) - (expected)) <= (tolerance) *                    \
                                (fabs(expected) > (typical) ? fabs(expected) : (typical))))

FUNCTION bool floats_near(float found, float expected, float tolerance, float typical)
{
    return IS_NEAR(found, expected, tolerance, typical);
}

FUNCTION bool doubles_near(__global const uint *found, __global const uint *expected,
                           float tolerance, float typical)
{
#if defined(cl_khr_fp64) || defined(__CUDACC__)
    const double a = *(__global const double *)found;
    const double b = *(__global const double *)expected;
    return IS_NEAR(a, b, (double)tolerance, (double)typical);
#else
    return false;
#endif
}

/* `last_mask` keeps the bytes of the last word that belong to the buffer. */
__kernel void compare(__global const uint *memory, ulong at, ulong words, uint last_mask,
                      __global const uint *expected, uint type, float tolerance, float typical,
                      __global uint *tallies, uint slot)
{
    uint count = 0;
    ulong first = 0;
    FOR_OWN_WORDS(i, words) {
        const uint mask = i == words - 1 ? last_mask : ~0u;
        const uint a = memory[at + i] & mask;
        const uint b = expected[i] & mask;
        bool same = a == b;

        if (!same && type == AS_FLOAT)
            same = floats_near(float_of(a), float_of(b), tolerance, typical);
        else if (!same && type == AS_DOUBLE)
            same = doubles_near(memory + at + i / 2 * 2, expected + i / 2 * 2, tolerance, typical);
        else if (!same && type == AS_HALF)
            same = floats_near(half_of(a), half_of(b), tolerance, typical) &&
                   floats_near(half_of(a >> 16), half_of(b >> 16), tolerance, typical);
        else if (!same && type == AS_BFLOAT16)
            same = floats_near(float_of(a << 16), float_of(b << 16), tolerance, typical) &&
                   floats_near(float_of(a >> 16 << 16), float_of(b >> 16 << 16), tolerance, typical);

        if (!same)
            first = count++ ? first : i;
    }
    add_to_tally(tallies + 2 * slot, count, first);
}

/* Where the user's kernel changed its input, puts another of the input's values in its place. */
__kernel void vary_changed(__global uint *memory, ulong at, ulong words, __global const uint *input,
                           __global const uint *output, ulong shift)
{
    FOR_OWN_WORDS(i, words) {
        if (input[i] != output[i])
            memory[at + i] = input[i + shift < words ? i + shift : i + shift - words];
    }
}
