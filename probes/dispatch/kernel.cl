/* Work-groups that do next to nothing. One in every `mask + 1`, the last among them, proves that it
 * ran; an atomic in every group would take longer than starting it. */
__kernel LARGE_GROUPS void start_groups(__global uint *reports, uint mask WITH_LOCAL(scratch))
{
    USE_LOCAL(scratch);
    if (((uint)get_group_id(0) & mask) != mask || get_local_id(0) + 1 != get_local_size(0))
        return;

    /* A compiler may drop local memory that is never used. No launch has a mask of all ones. */
    if (mask == ~0u) {
        scratch[0] = reports[0];
        mem_fence(CLK_LOCAL_MEM_FENCE);
        reports[0] = scratch[reports[0]];
    }
    atomic_inc(reports);
}
