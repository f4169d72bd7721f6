/* Each group notes where and when it runs, and works for a fixed while in between. The options of
 * the build choose how it learns its unit and the time (see builds.c); with none, it notes 0. */

/* The words of `log`, as in recorder.h: a head, and then a record for each group. */
enum { HEAD_TICKETS, HEAD_EXTENSIONS, HEAD_WORDS };
enum { UNIT, START_TICKET, END_TICKET, START_TICKS, END_TICKS, ROUNDS_DONE, RECORD_WORDS };

/* What this compiler may offer, as in builds.c. */
enum { EXTENSION_AMD = 1, EXTENSION_INTEL = 2, EXTENSION_ARM = 4, EXTENSION_KHRONOS = 8 };

FUNCTION uint extensions(void)
{
    uint found = 0;
#ifdef __AMDGCN__
    found |= EXTENSION_AMD;
#endif
#ifdef cl_intel_required_subgroup_size
    found |= EXTENSION_INTEL;
#endif
#ifdef cl_arm_core_id
    found |= EXTENSION_ARM;
#endif
#ifdef cl_khr_kernel_clock
    found |= EXTENSION_KHRONOS;
#endif
    return found;
}

#if defined(NVIDIA_PTX)

#define UNIT_ID ptx_unit_id()

#elif defined(UNIT_ID_AMD)

#define HARDWARE_BITS(id, first, count) __builtin_amdgcn_s_getreg((count - 1) << 11 | first << 6 | id)

#if defined(__GFX10__) || defined(__GFX11__)
/* HW_ID1: the shader engine, its array, and the work-group processor in that. */
#define UNIT_ID (HARDWARE_BITS(23, 18, 3) << 5 | HARDWARE_BITS(23, 16, 1) << 4 | HARDWARE_BITS(23, 10, 4))
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
/* XCC_ID, the die, goes before the engine, array and unit of HW_ID. */
#define UNIT_ID (HARDWARE_BITS(20, 0, 4) << 7 | HARDWARE_BITS(4, 8, 7))
#elif defined(__gfx908__) || defined(__gfx90a__)
#define UNIT_ID HARDWARE_BITS(4, 8, 8)
#elif defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define UNIT_ID HARDWARE_BITS(4, 8, 7)
#else
#error "the hardware-id register of this generation is not known"
#endif

#elif defined(UNIT_ID_INTEL) || defined(UNIT_ID_INTEL_DUAL)

uint __attribute__((overloadable)) intel_get_slice_id(void);
uint __attribute__((overloadable)) intel_get_dual_subslice_id(void);
uint __attribute__((overloadable)) intel_get_subslice_id(void);

#ifdef UNIT_ID_INTEL_DUAL
#define UNIT_ID (intel_get_slice_id() << 8 | intel_get_dual_subslice_id() << 4 | intel_get_subslice_id())
#else
#define UNIT_ID (intel_get_slice_id() << 4 | intel_get_subslice_id())
#endif

#elif defined(UNIT_ID_ARM)

#pragma OPENCL EXTENSION cl_arm_core_id : enable
#define UNIT_ID arm_get_core_id()

#else

#define UNIT_ID 0u

#endif

#if defined(NVIDIA_PTX)
#define TICKS ((uint)ptx_time_ns())
#elif defined(CLOCK_KHRONOS)
#define TICKS ((uint)clock_read_device())
#else
#define TICKS 0u
#endif

/* One item works, on one dependent chain, so a group takes as long however many share its unit.
 * `one` is 1.0, and the chain starts from the ticket so that it cannot be moved before it. */
__kernel void record_placement(volatile __global uint *log, uint rounds, float one WITH_LOCAL(scratch))
{
    USE_LOCAL(scratch);
    volatile __global uint *record = log + HEAD_WORDS + get_group_id(0) * RECORD_WORDS;

    if (get_local_id(0) == 0) {
        record[START_TICKS] = TICKS;
        record[UNIT] = UNIT_ID;
        const uint ticket = atomic_inc(&log[HEAD_TICKETS]);
        record[START_TICKET] = ticket;

        const float first = (float)(ticket % 2);
        float x = first;
        for (uint round = 0; round < rounds; round++) {
            TIMES_256(x = x * one + one;)
        }
        scratch[0] = (uint)(x - first) / 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == get_local_size(0) - 1) {
        record[ROUNDS_DONE] = scratch[0];
        record[END_TICKET] = atomic_inc(&log[HEAD_TICKETS]);
        record[END_TICKS] = TICKS;
        if (get_group_id(0) == 0)
            log[HEAD_EXTENSIONS] = extensions();
    }
}
