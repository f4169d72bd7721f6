/* ---- Streams: read, write and copy ---- */

/* The words of `tally`, as in streams.c. */
enum { TURNS_DONE, WRONG_ITEMS, ALIVE, MOST_ALIVE };

/* What the word at an index holds. Neighbours share no high bits, so no hardware compresses it, yet
 * one hash serves four words. */
#define PRODUCT(index) ((index) / 4 * 0x9E3779B1u)
#define PATTERN(index) (PRODUCT(index) ^ (PRODUCT(index) >> 15) ^ ((index) % 4 * 0x632BE5ABu))

/* EACH_WORD_type(STEP, k) is STEP(word, its place in the element, k) for each word of value[k]. */
#define EACH_WORD_uint(STEP, k) STEP(value[k], 0, k)
#define EACH_WORD_uint2(STEP, k) STEP(value[k].x, 0, k) STEP(value[k].y, 1, k)
#define EACH_WORD_uint4(STEP, k) EACH_WORD_uint2(STEP, k) STEP(value[k].z, 2, k) STEP(value[k].w, 3, k)

#define ELEMENT(k) (first + (k) * (uint)get_local_size(0))
#define EXPECTED(place, k) (PATTERN(ELEMENT(k) * (uint)(sizeof value[0] / 4) + (place)) ^ key)
#define CHECK_WORD(word, place, k) wrong |= word ^ EXPECTED(place, k);
#define MAKE_WORD(word, place, k) word = EXPECTED(place, k);
#define MARK_WORD(word, place, k) word ^= key;
#define EACH_ELEMENT _Pragma("unroll") for (uint k = 0; k < sizeof value / sizeof value[0]; k++)

/* A write or a copy leaves at `target` what a read with the same arguments expects there. */
#define TURN_read(TYPE)                                \
    EACH_ELEMENT value[k] = data[target + ELEMENT(k)]; \
    EACH_ELEMENT { EACH_WORD_##TYPE(CHECK_WORD, k) }
#define TURN_write(TYPE)                            \
    EACH_ELEMENT { EACH_WORD_##TYPE(MAKE_WORD, k) } \
    EACH_ELEMENT data[target + ELEMENT(k)] = value[k];
#define TURN_copy(TYPE)                             \
    EACH_ELEMENT value[k] = data[ELEMENT(k)];       \
    EACH_ELEMENT { EACH_WORD_##TYPE(MARK_WORD, k) } \
    EACH_ELEMENT data[target + ELEMENT(k)] = value[k];

/* A CPU runs a group's items one after another. The barrier makes it finish a tile before it starts
 * the next, and so use each cache line once. A GPU may start a group in the place of another's
 * finished items, so there a looping group waits for them all before it counts itself out. */
#ifdef ON_CPU
#define END_OF_TURN barrier(CLK_LOCAL_MEM_FENCE);
#define END_OF_LOOP
#else
#define END_OF_TURN
#define END_OF_LOOP if (!unwatched) barrier(CLK_LOCAL_MEM_FENCE);
#endif

/* In each turn a group moves one tile, with COUNT elements in flight for each item. Tiles follow
 * each other from element `start`, and wrap around at `mask`. Groups whose id has no bit of
 * `unwatched` count themselves and their turns. */
#define STREAM(operation, bytes, TYPE, COUNT)                                                     \
    __kernel LARGE_GROUPS void operation##_##bytes(__global TYPE *data, volatile __global uint *tally,         \
                                      uint target, uint start, uint mask, uint turns, uint key,   \
                                      uint unwatched)                                             \
    {                                                                                             \
        const bool watched = (get_local_id(0) | (get_group_id(0) & unwatched)) == 0;              \
        if (watched)                                                                              \
            atomic_max(&tally[MOST_ALIVE], atomic_inc(&tally[ALIVE]) + 1);                        \
                                                                                                  \
        const uint tile_size = COUNT * (uint)get_local_size(0);                                   \
        uint tile = start + (uint)get_group_id(0) * tile_size;                                    \
        uint wrong = 0;                                                                           \
        uint turn = 0;                                                                            \
        _Pragma("unroll 1") for (; turn < turns; turn++) {                                        \
            const uint first = (tile & mask) + (uint)get_local_id(0);                             \
            TYPE value[COUNT];                                                                    \
            TURN_##operation(TYPE)                                                                \
            tile += (uint)get_num_groups(0) * tile_size;                                          \
            END_OF_TURN                                                                           \
        }                                                                                         \
        END_OF_LOOP                                                                               \
                                                                                                  \
        if (wrong)                                                                                \
            atomic_inc(&tally[WRONG_ITEMS]);                                                      \
        if (watched) {                                                                            \
            atomic_add(&tally[TURNS_DONE], turn);                                                 \
            atomic_dec(&tally[ALIVE]);                                                            \
        }                                                                                         \
    }

#define STREAMS(bytes, TYPE, COUNT)   \
    STREAM(read, bytes, TYPE, COUNT)  \
    STREAM(write, bytes, TYPE, COUNT) \
    STREAM(copy, bytes, TYPE, COUNT)

STREAMS(4, uint, 1)
STREAMS(8, uint2, 1)
STREAMS(16, uint4, 1)
STREAMS(32, uint4, 2)
STREAMS(64, uint4, 4)

/* A CPU keeps up with its memory only with several whole cache lines at a time, each a vector. */
#ifdef ON_CPU
/* any() is a slow loop on PoCL. */
FUNCTION uint any_bits(uint16 words)
{
    const uint4 quarter = words.lo.lo | words.lo.hi | words.hi.lo | words.hi.hi;
    return quarter.x | quarter.y | quarter.z | quarter.w;
}

#undef CHECK_WORD
#define CHECK_WORD(words, places, k) wrong |= any_bits(words ^ EXPECTED(places, k));
#define EACH_WORD_uint16(STEP, k) \
    STEP(value[k], (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), k)
STREAMS(256, uint16, 4)
#endif

/* A stream whose neighbouring items read words that lie `stride` apart, eight each, with no loop. */
__kernel LARGE_GROUPS void read_strided(__global const uint *data, volatile __global uint *tally, uint target,
                           uint start, uint mask, uint turns, uint key, uint unwatched, uint stride)
{
    uint value[8];
    const uint first = (uint)(get_group_id(0) * get_local_size(0) * 8 + get_local_id(0));
    EACH_ELEMENT value[k] = data[target + ((start + ELEMENT(k) * stride) & mask)];

    uint wrong = 0;
    EACH_ELEMENT {
        const uint index = (start + ELEMENT(k) * stride) & mask;
        wrong |= value[k] ^ PATTERN(index) ^ key;
    }
    if (wrong)
        atomic_inc(&tally[WRONG_ITEMS]);
    if ((get_local_id(0) | (get_group_id(0) & unwatched)) == 0)
        atomic_add(&tally[TURNS_DONE], turns);
}

/* Copies an array of `width` words a row to `target`. Its last item counts the launch. */
__kernel void move_rows(__global uint *data, volatile __global uint *tally, uint target, uint width,
                        uint last)
{
    const uint x = (uint)get_global_id(0);
    const uint index = (uint)get_global_id(1) * width + x;
    if (x >= width)
        return;

    const uint value = data[index];
    data[target + index] = value;
    if (value != PATTERN(index))
        atomic_inc(&tally[WRONG_ITEMS]);
    if (index == last)
        atomic_inc(&tally[TURNS_DONE]);
}

/* ---- Latency: a chain of dependent loads ---- */

/* As in chase.c. A link fills a slot of 128 bytes, the longest cache line, in sectors of 32. */
enum { SLOT_WORDS = 32, SECTORS = 4, SECTOR_WORDS = SLOT_WORDS / SECTORS, TOUCHES_PER_TURN = 4 };
enum { LAST_LINK, ROUNDS_DONE, TIME_NS, TOUCHED };

/* The first word of a link of the chain, which has `stripes << bits` links. Every step is
 * reversible, so each link has a slot of its own, in an order that no prefetcher follows. */
FUNCTION uint word_of_link(uint link, uint bits, uint stripes)
{
    const uint mask = (1u << bits) - 1;
    const uint stripe = link >> bits;
    uint row = ((link + stripe * 0x632BE5ABu) * 0x9E3779B1u) & mask;
    row = ((row ^ (row >> (bits / 2 + 1))) * 0x85EBCA6Bu) & mask;
    row ^= row >> (bits / 2 + 1);
    return (row * stripes + stripe) * SLOT_WORDS;
}

/* Each slot gets the place of the next, and its own number. */
__kernel void link_chain(__global uint *chain, uint bits, uint stripes, uint first)
{
    const uint link = first + (uint)get_global_id(0);
    const uint word = word_of_link(link, bits, stripes);
    chain[word] = word_of_link(link + 1 < stripes << bits ? link + 1 : 0, bits, stripes);
    chain[word + 1] = link;
}

/* One group. For `touch_turns`, its items load the chain's slots in order from link `first`, which
 * leaves the caches as a lap of the chain would, in far less time. Then one item follows the chain
 * from that link, for `rounds` of 32 loads. */
__kernel LARGE_GROUPS void chase(__global const uint *chain, __global uint *out, uint bits, uint stripes,
                    uint first, uint touch_turns, uint rounds)
{
    const uint links = stripes << bits;
    const uint item = (uint)get_local_id(0);

    uint touched = 0;
    for (uint turn = 0; turn < touch_turns; turn++) {
#pragma unroll
        for (uint k = 0; k < TOUCHES_PER_TURN; k++) {
            const uint sector = (turn * TOUCHES_PER_TURN + k) * (uint)get_local_size(0) + item;
            const uint ahead = first + min(sector / SECTORS, links - 1);
            const uint link = ahead < links ? ahead : ahead - links;
            touched += chain[word_of_link(link, bits, stripes) + sector % SECTORS * SECTOR_WORDS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    /* Next to never true, but the compiler must load every slot to know. */
    if (touched == 1)
        out[TOUCHED] = touched;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0)
        return;

#ifdef NVIDIA_PTX
    const ulong start_ns = ptx_time_ns();
#endif
    uint word = word_of_link(first, bits, stripes);
    uint round = 0;
    for (; round < rounds; round++) {
        TIMES_32(word = chain[word];)
    }
    out[LAST_LINK] = chain[word + 1];
    out[ROUNDS_DONE] = round;
#ifdef NVIDIA_PTX
    out[TIME_NS] = (uint)(ptx_time_ns() - start_ns);
#endif
}
