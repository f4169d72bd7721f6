/* The sweep's own kernels. Those that walk through memory take it as 32-bit words, of which each
 * group has a contiguous run, as suits both a GPU and a CPU. */

/* As in word_kernels.h. */
enum { WORDS_PER_ITEM = 16 };
enum { GUARD_ORDINARY, GUARD_NEGATIVE, GUARD_LIKE_INPUT, GUARD_POSITIVE };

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

FUNCTION uint hash_of(ulong index, uint seed)
{
    return ((uint)index + seed * 0x632BE5ABu) * 0x9E3779B1u;
}

/* The words differ by place and by buffer, so that copying from one guard zone to another, or adding
 * one to another, shows. The huge floats are about 2^64: their squares overflow, but a kernel that
 * reads one and multiplies it by zero is not disturbed. */
FUNCTION uint guard_word(ulong index, uint pattern, uint seed, __global const uint *input,
                         ulong input_words)
{
    const uint fraction = hash_of(index, seed) >> 9;
    return pattern == GUARD_ORDINARY   ? 0x3F800000u | fraction
           : pattern == GUARD_NEGATIVE ? 0xDF800000u | fraction
           : pattern == GUARD_POSITIVE ? 0x5F800000u | fraction
                                       : input[index % input_words];
}

__kernel void fill_guard(__global uint *memory, ulong at, ulong words, uint pattern, uint seed,
                         __global const uint *input, ulong input_words)
{
    FOR_OWN_WORDS(i, words)
        memory[at + i] = guard_word(at + i, pattern, seed, input, input_words);
}

/* `first_mask` leaves out the bytes of the first word that belong to the buffer. */
__kernel void check_guard(__global const uint *memory, ulong at, ulong words, uint pattern,
                          uint seed, __global const uint *input, ulong input_words, uint first_mask,
                          __global uint *tallies, uint slot)
{
    uint count = 0;
    FOR_OWN_WORDS(i, words) {
        const uint wanted = guard_word(at + i, pattern, seed, input, input_words);
        count += ((memory[at + i] ^ wanted) & (i == 0 ? first_mask : ~0u)) != 0;
    }
    if (count)
        atomic_add(&tallies[slot], count);
}

/* Fills local memory with huge floats of either sign. Each group then keeps its place for a while, so
 * that the groups spread over all of a unit's local memory. The first groups also wait, for about a
 * millisecond at most, until there is one on every unit: a CPU's threads wake one by one. */
__kernel void fill_local(volatile __global uint *counts, uint words, uint seed, uint units WITH_LOCAL(memory))
{
    enum { ALIVE, DONE, WAITING_GROUPS = 32 };

    USE_LOCAL(memory);
    volatile __local uint *filled = memory;
    for (uint i = get_local_id(0); i < words; i += get_local_size(0))
        filled[i] = 0x5F800000u | (hash_of(i, seed) & 0x807FFFFFu);
    if (get_local_id(0) != 0)
        return;

    if (atomic_inc(&counts[ALIVE]) + 1 >= units)
        atomic_add(&counts[DONE], WAITING_GROUPS);

    uint delay = seed;
    for (uint turn = 0; turn < 64 || (turn < 4096 && counts[DONE] < WAITING_GROUPS); turn++) {
        TIMES_64(delay = (delay ^ delay >> 7) * 0x9E3779B1u;)
    }
    filled[0] = 0x5F800000u | (delay & 0x807FFFFFu);
    atomic_dec(&counts[ALIVE]);
    atomic_inc(&counts[DONE]);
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

/* `last_mask` keeps the bytes of the last word that belong to the buffer. */
__kernel void count_different(__global const uint *memory, ulong at, ulong words, uint last_mask,
                              __global const uint *other, __global uint *tallies, uint slot)
{
    uint count = 0;
    FOR_OWN_WORDS(i, words)
        count += ((memory[at + i] ^ other[i]) & (i == words - 1 ? last_mask : ~0u)) != 0;
    if (count)
        atomic_add(&tallies[slot], count);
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
