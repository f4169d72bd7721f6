/* Kernels that check their own ids. Each item marks its own slot, and count_slots() then finds
 * whether every slot was marked exactly once, so nothing per item goes to the host. */

/* The words of a launch's record, as in id_check.c. */
enum { RECORD_LOCAL = 0, RECORD_ERRORS = 3, RECORD_WORDS = 4 };

/* In place of `first_slot`, for a launch too large to have a slot for each item. */
#define NO_SLOTS 0xffffffffu

#ifdef NON_UNIFORM
#define full_local_size(d) (uint) get_enqueued_local_size(d)
#else
#define full_local_size(d) (uint) get_local_size(d)
#endif

#define PARAMETERS                                                                           \
    __global uint *slots, __global uint *records, uint first_slot, uint launch, uint size_x, \
        uint size_y, uint size_z, uint one

FUNCTION bool axis_is_right(uint d, uint size)
{
    const uint full = full_local_size(d);
    const uint group_start = (uint)get_group_id(d) * full;
    const uint groups = (uint)get_num_groups(d);
    const uint id = (uint)get_global_id(d);

#ifdef NON_UNIFORM
    const bool tiled = groups * full >= size && (groups - 1) * full < size &&
                       get_local_size(d) == min(full, size - group_start);
#else
    const bool tiled = groups * full == size;
#endif
    return tiled && get_global_size(d) == size && get_group_id(d) < groups &&
           get_local_id(d) < get_local_size(d) && id == group_start + get_local_id(d) && id < size;
}

FUNCTION void check_ids(PARAMETERS, bool work_is_right)
{
    __global uint *record = records + launch * RECORD_WORDS;
    if (!(work_is_right && axis_is_right(0, size_x) && axis_is_right(1, size_y) &&
          axis_is_right(2, size_z))) {
        atomic_inc(&record[RECORD_ERRORS]);
        return;
    }

    /* The low byte counts visits. The rest shows whether all items saw one local size. */
    const uint item = (uint)(get_global_id(0) + size_x * (get_global_id(1) + size_y * get_global_id(2)));
    const uint signature = full_local_size(0) + 31 * full_local_size(1) + 961 * full_local_size(2);
    if (first_slot != NO_SLOTS)
        atomic_add(&slots[first_slot + item], one + (signature << 8));

    if (item == 0) {
        record[RECORD_LOCAL] = full_local_size(0);
        record[RECORD_LOCAL + 1] = full_local_size(1);
        record[RECORD_LOCAL + 2] = full_local_size(2);
    }
}

#define ARGUMENTS slots, records, first_slot, launch, size_x, size_y, size_z, one

__kernel void split_light(PARAMETERS)
{
    check_ids(ARGUMENTS, true);
}

/* A driver judges a kernel by its code and registers, not its run time, so the loop runs once. */
#define EACH_8(step, n) step(n##0) step(n##1) step(n##2) step(n##3) step(n##4) step(n##5) step(n##6) step(n##7)
#define EACH_64(step) \
    EACH_8(step, 1) EACH_8(step, 2) EACH_8(step, 3) EACH_8(step, 4) \
    EACH_8(step, 5) EACH_8(step, 6) EACH_8(step, 7) EACH_8(step, 8)
#define DECLARE(n) float x##n = first + n;
#define ADVANCE(n) x##n = x##n * factor + factor;
#define GATHER(n) sum += x##n - n;

__kernel void split_heavy(PARAMETERS)
{
    const float first = (float)(get_global_id(0) & 7);
    const float factor = (float)one;
    EACH_64(DECLARE)
    for (uint pass = 0; pass < one; pass++) {
        EACH_64(ADVANCE)
    }

    float sum = 0;
    EACH_64(GATHER)
    check_ids(ARGUMENTS, sum == 64 * (first + 1));
}

/* The group's last item tells the others, through local memory, which group they are in. */
__kernel void split_barrier(PARAMETERS)
{
    LOCAL_ARRAY uint scratch[256];
    const uint place = launch % 256;
    const uint group = (uint)(get_group_id(0) + 31 * get_group_id(1) + 961 * get_group_id(2));

    if (get_local_id(0) + 1 == get_local_size(0) && get_local_id(1) + 1 == get_local_size(1) &&
        get_local_id(2) + 1 == get_local_size(2))
        scratch[place] = group + launch;
    barrier(CLK_LOCAL_MEM_FENCE);

    check_ids(ARGUMENTS, scratch[place] == group + launch);
}

/* Adds to totals[0] the slots that were marked once, and to totals[1] their signatures. It leaves
 * the slots clear. */
__kernel void count_slots(__global uint *slots, __global uint *totals, uint count, uint per_item)
{
    const uint first = (uint)get_global_id(0) * per_item;
    uint once = 0;
    uint signatures = 0;

    for (uint i = first; i < first + per_item && i < count; i++) {
        once += (slots[i] & 255) == 1;
        signatures += slots[i] & ~255u;
        slots[i] = 0;
    }
    if (first < count) {
        atomic_add(&totals[0], once);
        atomic_add(&totals[1], signatures);
    }
}

/* Writes each item's local and group ids, plus one so that 0 means never written. Items in the
 * padding write nothing. */
__kernel void record_ids(__global uint *ids, uint size_x, uint size_y, uint size_z, uint offset_x,
                         uint offset_y, uint offset_z WITH_OFFSET)
{
    const uint x = (uint)get_global_id(0) - offset_x;
    const uint y = (uint)get_global_id(1) - offset_y;
    const uint z = (uint)get_global_id(2) - offset_z;
    if (x >= size_x || y >= size_y || z >= size_z)
        return;

    __global uint *row = ids + 6 * (x + size_x * (y + size_y * z));

    /* PoCL 7.1 drops the whole kernel if get_local_id() takes its dimension from a loop. */
    row[0] = (uint)get_local_id(0) + 1;
    row[1] = (uint)get_local_id(1) + 1;
    row[2] = (uint)get_local_id(2) + 1;
    row[3] = (uint)get_group_id(0) + 1;
    row[4] = (uint)get_group_id(1) + 1;
    row[5] = (uint)get_group_id(2) + 1;
}
