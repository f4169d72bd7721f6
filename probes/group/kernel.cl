/* Each kernel repeats one step for `rounds`, and reports as harness/timing/loop.h describes. */

#define LOOP_PARAMETERS __global uint *tally, uint rounds
#define EACH_ROUND _Pragma("unroll 1") for (; round < rounds; round++)

enum { ROUNDS_DONE, WRONG_ITEMS };

FUNCTION void report(__global uint *tally, uint rounds_done, bool right)
{
    if (!right)
        atomic_inc(&tally[WRONG_ITEMS]);
    if (get_local_id(0) == 0)
        atomic_add(&tally[ROUNDS_DONE], rounds_done + 1);
}

/* ---- Local memory ---- */

/* As in measure.c. An item's loads lie LOAD_GAP elements apart, so that no compiler joins them. */
enum { LOADS_PER_ROUND = 32, LOAD_GAP = 32, SPAN = LOADS_PER_ROUND * LOAD_GAP };
enum { FILLING_GROUP_SIZE = 256, STRIDED_WORDS = 4096 };

#define EACH_LOAD _Pragma("unroll") for (uint load = 0; load < LOADS_PER_ROUND; load++)

/* The sum of the indices that an item loads in one round. */
FUNCTION uint sum_of_indices(uint first)
{
    return LOADS_PER_ROUND * first + LOAD_GAP * (LOADS_PER_ROUND * (LOADS_PER_ROUND - 1) / 2);
}

/* Neighbouring items load words that lie `stride` apart. `zero` is 0, which the compiler cannot
 * know, so it must load again in every round. */
__kernel void local_words(LOOP_PARAMETERS, uint stride, uint zero)
{
    LOCAL_ARRAY uint words[STRIDED_WORDS + SPAN];
    const uint item = (uint)get_local_id(0);
    for (uint i = item; i < STRIDED_WORDS + SPAN; i += (uint)get_local_size(0))
        words[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint first = item * stride % STRIDED_WORDS;
    __local const uint *from = words + first;
    uint sum = 0;
    uint round = 0;
    EACH_ROUND {
        EACH_LOAD sum += from[load * LOAD_GAP];
        from += zero;
    }
    report(tally, round, sum == rounds * sum_of_indices(first));
}

/* The same with neighbouring vectors of 16 bytes, which some GPUs need for their full rate. */
__kernel void local_vectors(LOOP_PARAMETERS, uint zero)
{
    LOCAL_ARRAY uint4 vectors[FILLING_GROUP_SIZE + SPAN];
    const uint item = (uint)get_local_id(0);
    for (uint i = item; i < FILLING_GROUP_SIZE + SPAN; i += (uint)get_local_size(0)) {
        uint4 vector;
        vector.x = i;
        vector.y = 2 * i;
        vector.z = 3 * i;
        vector.w = 4 * i;
        vectors[i] = vector;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __local const uint4 *from = vectors + item;
    uint4 sum = {0, 0, 0, 0};
    uint round = 0;
    EACH_ROUND {
        EACH_LOAD {
            const uint4 vector = from[load * LOAD_GAP];
#ifdef __CUDACC__
            sum = make_uint4(sum.x + vector.x, sum.y + vector.y, sum.z + vector.z, sum.w + vector.w);
#else
            sum += vector;
#endif
        }
        from += zero;
    }
    report(tally, round, sum.x + sum.y + sum.z + sum.w == 10 * rounds * sum_of_indices(item));
}

/* A prime, so that the last link tells how many were followed. */
enum { LINKS = 61 };

FUNCTION uint last_link(uint rounds, uint step)
{
    return rounds * LOADS_PER_ROUND % LINKS * step % LINKS;
}

/* One item follows a chain. A link holds the next one's offset in bytes, so that next to no
 * arithmetic lies between two loads. */
__kernel void local_chase(LOOP_PARAMETERS, uint step)
{
    LOCAL_ARRAY uint chain[LINKS];
    for (uint link = 0; link < LINKS; link++)
        chain[link] = (link + step) % LINKS * 4;

    uint offset = 0;
    uint round = 0;
    EACH_ROUND {
        TIMES_32(offset = *(__local const uint *)((__local const char *)chain + offset);)
    }
    report(tally, round, offset == last_link(rounds, step) * 4);
}

/* ---- Barriers ---- */

/* As in measure.c. A CPU's driver takes long to compile each barrier. */
#ifdef ON_CPU
#define MORE_BARRIERS(step) step
#else
#define MORE_BARRIERS(step) TIMES_32(step)
#endif

/* A compiler may merge barriers that have nothing between them. No item has the id `nobody`, but a
 * store that may happen prevents that, for a cycle or two. Inline PTX is left as it is. */
#ifdef NVIDIA_PTX
#define BARE_BARRIER __asm__ volatile("bar.sync 0;" : : : "memory");
#else
#define BARE_BARRIER barrier(CLK_LOCAL_MEM_FENCE); if (item >= nobody) *own = item;
#endif

enum { LARGEST_GROUP_SIZE = 1024 };

/* What an item has read after all rounds, if the cell held `owner` plus the round in each. */
FUNCTION uint sum_of_rounds(uint rounds, uint owner)
{
    return rounds * owner + rounds * (rounds - 1) / 2;
}

/* Across a round's first barrier, each item passes a value to the opposite one. */
__kernel LARGE_GROUPS void group_barriers(LOOP_PARAMETERS, uint nobody)
{
    LOCAL_ARRAY uint cells[LARGEST_GROUP_SIZE];
    const uint item = (uint)get_local_id(0);
    const uint opposite = (uint)get_local_size(0) - 1 - item;
    volatile __local uint *own = cells + item;

    uint sum = 0;
    uint round = 0;
    EACH_ROUND {
        *own = item + round;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += cells[opposite];
        MORE_BARRIERS(BARE_BARRIER)
    }
    report(tally, round, sum == sum_of_rounds(rounds, opposite));
}

/* ---- Atomics ---- */

/* `spread` is 1 for an address each, and 0 for one address. A compiler or a chip that sees one
 * address or one value in a whole subgroup makes one atomic of them all, so both are hidden. */

enum { LOCAL_ATOMICS_PER_ROUND = 4 };

__kernel void local_atomics(LOOP_PARAMETERS, uint spread)
{
    LOCAL_ARRAY uint counters[FILLING_GROUP_SIZE];
    const uint item = (uint)get_local_id(0);
    const uint size = (uint)get_local_size(0);
    counters[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    volatile __local uint *counter = counters + item * spread;
    uint round = 0;
    EACH_ROUND {
        TIMES_4(atomic_add(counter, item + 1);)
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint each_time = spread ? item + 1 : size * (size + 1) / 2;
    report(tally, round, *counter == rounds * LOCAL_ATOMICS_PER_ROUND * each_time);
}

/* The host checks the counters. */
__kernel void global_atomics(LOOP_PARAMETERS, uint spread, volatile __global uint *counters)
{
    volatile __global uint *counter = counters + (uint)get_global_id(0) * spread;
    uint round = 0;
    EACH_ROUND {
        atomic_add(counter, (uint)get_local_id(0) + 1);
    }
    report(tally, round, true);
}

/* ---- Clusters ---- */

#if __CUDA_ARCH__ >= 900

/* What cluster_group::sync() does. */
FUNCTION void cluster_barrier(void)
{
    asm volatile("barrier.cluster.arrive;\n\tbarrier.cluster.wait;" : : : "memory");
}

/* The address that a word of the launch's group `owner` has for the whole cluster. */
FUNCTION uint cluster_address(const uint *word, uint owner)
{
    uint address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"((uint)__cvta_generic_to_shared(word)), "r"(owner));
    return address;
}

FUNCTION uint cluster_load(uint address)
{
    uint value;
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
    return value;
}

/* The launch is one cluster. Across a round's first barrier, each group passes a value to the
 * next. */
__kernel void cluster_barriers(LOOP_PARAMETERS)
{
    USE_LOCAL(cell);
    const uint next = (get_group_id(0) + 1) % get_num_groups(0);
    const uint address = cluster_address(cell, next);

    uint sum = 0;
    uint round = 0;
    EACH_ROUND {
        if (get_local_id(0) == 0)
            cell[0] = get_group_id(0) + round;
        cluster_barrier();
        if (get_local_id(0) == 0)
            sum += cluster_load(address);
        TIMES_32(cluster_barrier();)
    }
    report(tally, round, get_local_id(0) != 0 || sum == sum_of_rounds(rounds, next));
}

/* The launch is one cluster of two items. The first follows a chain in the second's memory, which
 * lasts only as long as its group. */
__kernel void remote_chase(LOOP_PARAMETERS, uint step)
{
    USE_LOCAL(chain);
    const uint start = cluster_address(chain, 1);
    for (uint link = 0; link < LINKS; link++)
        chain[link] = get_group_id(0) == 1 ? start + (link + step) % LINKS * 4 : start;
    cluster_barrier();

    uint address = start;
    uint round = get_group_id(0) == 0 ? 0 : rounds;
    EACH_ROUND {
        TIMES_32(address = cluster_load(address);)
    }
    const bool right = get_group_id(0) == 1 || address == start + last_link(rounds, step) * 4;
    cluster_barrier();
    report(tally, round, right);
}

#endif
