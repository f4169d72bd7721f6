/* Stands before every kernel file. Kernels are written in OpenCL C 1.2; under nvcc, this gives the
 * same words their CUDA meaning. Beyond OpenCL C, a kernel file may use:
 *
 *   FUNCTION              before a helper function
 *   LOCAL_ARRAY           before an array in local memory (a pointer to it is __local)
 *   WITH_LOCAL(name)      after a parameter: a uint array sized by arg_local(), which the body
 *                         must first name in USE_LOCAL(name)
 *   WITH_OFFSET           after the last parameter, for get_global_id() to include the offset
 *   floatN_t, N = 1..16   vectors with only `a * b + c`, by MULTIPLY_ADD
 *   TIMES_N(statements)   the statements N times over, for N = 4, 32, 64 or 256
 *   ACCUMULATE_256(x, y, one)  256 FMAs of the form x = y * k + x, which add ACCUMULATED to each
 *                         of x[8]. `one` and each of y[8] must be 1, unknown to the compiler
 *   LARGE_GROUPS          after __kernel: AMD's compiler allows 256 items unless asked for more
 *   device_fence()        orders an item's accesses to global memory as the whole device sees them
 *
 * The vendors' built-ins follow at the end. Build options turn them on (harness/timing/builtins.h),
 * which defines their HAS_ macros; without, each gives 0.
 *
 *   read_unit_id()        HAS_UNIT_ID: the compute unit that runs the group. Ids may have gaps
 *   read_cycles()         HAS_CYCLES: the unit's own count of its cycles
 *   read_clock()          HAS_CLOCK: ticks at a steady rate, the same for all units
 *   NVIDIA_PTX            always defined in CUDA; in OpenCL, by the options of an optional program.
 *                         It brings all three, and ptx_unit_id(), ptx_cycles() and ptx_time_ns()
 */
#define TIMES_4(step) step step step step
#define TIMES_32(step) TIMES_4(TIMES_4(step step))
#define TIMES_64(step) TIMES_32(step step)
#define TIMES_256(step) TIMES_4(TIMES_64(step))

#ifdef __CUDACC__

typedef unsigned int uint;
typedef unsigned long ulong;

#define NVIDIA_PTX
#define __kernel extern "C" __global__
#define __global
#define __local
#define FUNCTION static __device__ __forceinline__
#define LOCAL_ARRAY __shared__
#define WITH_LOCAL(name)
#define USE_LOCAL(name) extern __shared__ uint name[]

/* The backend passes the offset after the last argument. A kernel that declares it hides this. */
static __device__ const uint3 launch_offset = {0, 0, 0};
#define WITH_OFFSET , const uint3 launch_offset

#define AXIS(vector, d) ((d) == 0 ? (vector).x : (d) == 1 ? (vector).y : (vector).z)
#define get_local_id(d) AXIS(threadIdx, d)
#define get_local_size(d) AXIS(blockDim, d)
#define get_group_id(d) AXIS(blockIdx, d)
#define get_num_groups(d) AXIS(gridDim, d)
#define get_global_offset(d) AXIS(launch_offset, d)
#define get_global_size(d) (get_num_groups(d) * get_local_size(d))
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d))

#define barrier(flags) __syncthreads()
#define mem_fence(flags) __threadfence()
#define atomic_add(pointer, value) atomicAdd((uint *)(pointer), (uint)(value))
#define atomic_sub(pointer, value) atomicSub((uint *)(pointer), (uint)(value))
#define atomic_max(pointer, value) atomicMax((uint *)(pointer), (uint)(value))
#define atomic_min(pointer, value) atomicMin((uint *)(pointer), (uint)(value))
#define atomic_or(pointer, value) atomicOr((uint *)(pointer), (uint)(value))
#define atomic_xchg(pointer, value) atomicExch((uint *)(pointer), (uint)(value))
#define atomic_cmpxchg(pointer, old, value) atomicCAS((uint *)(pointer), (uint)(old), (uint)(value))
#define atomic_inc(pointer) atomic_add(pointer, 1)
#define atomic_dec(pointer) atomic_sub(pointer, 1)

template <int N> struct Floats {
    float lane[N];
};

template <int N> FUNCTION Floats<N> multiply_add(Floats<N> a, float b, float c)
{
#pragma unroll
    for (int i = 0; i < N; i++)
        a.lane[i] = fmaf(a.lane[i], b, c);
    return a;
}

#define MULTIPLY_ADD(a, b, c) multiply_add(a, b, c)
typedef Floats<1> float1_t;
typedef Floats<2> float2_t;
typedef Floats<4> float4_t;
typedef Floats<8> float8_t;
typedef Floats<16> float16_t;

#else

#define FUNCTION static inline
#define LOCAL_ARRAY __local
#define WITH_LOCAL(name) , __local uint *name
#define USE_LOCAL(name) (void)name
#define WITH_OFFSET

/* Left to contraction: fma() is emulated, very slowly, where the hardware has none. */
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
typedef float float1_t;
typedef float2 float2_t;
typedef float4 float4_t;
typedef float8 float8_t;
typedef float16 float16_t;

#endif

#ifdef __AMDGCN__
#define LARGE_GROUPS __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#else
#define LARGE_GROUPS
#endif

/* RDNA 3 pairs these FMAs only while y stays as it is. Elsewhere y takes part, since a compiler may
 * take a product that never changes out of the loop. */
#define EACH_OF_8(step) _Pragma("unroll") for (int chain = 0; chain < 8; chain++) step;
#ifdef __AMDGCN__
#define ACCUMULATED 32
#define ACCUMULATE_256(x, y, one) TIMES_32(EACH_OF_8(x[chain] = y[chain] * one + x[chain]))
#else
#define ACCUMULATED 16
#define ACCUMULATE_256(x, y, one)                                 \
    TIMES_4(TIMES_4(EACH_OF_8(x[chain] = y[chain] * one + x[chain]) \
                    EACH_OF_8(y[chain] = x[chain] * (one - 1) + y[chain])))
#endif

/* mem_fence() reaches only the work-group on AMD's GPUs: on gfx90a and gfx942 it does not even
 * wait for earlier stores. */
#if defined(NVIDIA_PTX)
#define device_fence() __asm__ volatile("membar.gl;" : : : "memory")
#elif defined(__AMDGCN__) && __clang_major__ >= 11
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

#ifdef NVIDIA_PTX

/* Each unit counts its own cycles. */
FUNCTION ulong ptx_cycles(void)
{
    ulong cycles;
    __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
    return cycles;
}

FUNCTION uint ptx_unit_id(void)
{
    uint id;
    __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}

FUNCTION ulong ptx_time_ns(void)
{
    ulong time_ns;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns) : : "memory");
    return time_ns;
}

#endif

/* ---- Unit ids ---- */

#define HAS_UNIT_ID

#if defined(NVIDIA_PTX)

#define read_unit_id() ptx_unit_id()

#elif defined(UNIT_ID_AMD)

#define AMD_BITS(id, first, count) __builtin_amdgcn_s_getreg((count - 1) << 11 | first << 6 | id)

/* On RDNA a group has a work-group processor, or in CU mode one half of it. */
#if defined(__AMDGCN_CUMODE__) && __AMDGCN_CUMODE__
#define AMD_HALF (AMD_BITS(23, 8, 1) << 9)
#else
#define AMD_HALF 0
#endif

/* HW_ID1: the shader array, and the work-group processor in it. */
#define AMD_PROCESSOR (AMD_HALF | AMD_BITS(23, 16, 1) << 4 | AMD_BITS(23, 10, 4))

#if defined(__gfx1200__) || defined(__gfx1201__)
/* RDNA 4 gives the shader engine only in answer to the message RTN_GET_SE_HW_ID. */
#define read_unit_id() ((__builtin_amdgcn_s_sendmsg_rtn(0x87) & 15) << 5 | AMD_PROCESSOR)
#elif defined(__GFX10__) || defined(__GFX11__)
#define read_unit_id() (AMD_BITS(23, 18, 3) << 5 | AMD_PROCESSOR)
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
/* XCC_ID, the die, goes before the engine, array and unit of HW_ID. */
#define read_unit_id() (AMD_BITS(20, 0, 4) << 7 | AMD_BITS(4, 8, 7))
#elif defined(__gfx908__) || defined(__gfx90a__)
#define read_unit_id() AMD_BITS(4, 8, 8)
#elif defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define read_unit_id() AMD_BITS(4, 8, 7)
#else
#error "the hardware-id register of this generation is not known"
#endif

#elif defined(UNIT_ID_INTEL_SUBSLICE) || defined(UNIT_ID_INTEL_DUAL) || defined(UNIT_ID_INTEL_BOTH)

/* A group has a subslice on Gen9, Xe2 and Xe3, where the dual-subslice id compiles but is never
 * set. On Xe it spans a dual subslice. On Gen11 it takes both ids to name its subslice. */
uint __attribute__((overloadable)) intel_get_slice_id(void);
uint __attribute__((overloadable)) intel_get_dual_subslice_id(void);
uint __attribute__((overloadable)) intel_get_subslice_id(void);

#if defined(UNIT_ID_INTEL_SUBSLICE)
#define read_unit_id() (intel_get_slice_id() << 4 | intel_get_subslice_id())
#elif defined(UNIT_ID_INTEL_DUAL)
#define read_unit_id() (intel_get_slice_id() << 4 | intel_get_dual_subslice_id())
#else
#define read_unit_id() (intel_get_slice_id() << 4 | intel_get_dual_subslice_id() << 1 | intel_get_subslice_id())
#endif

#elif defined(UNIT_ID_ARM)

#pragma OPENCL EXTENSION cl_arm_core_id : enable
#define read_unit_id() arm_get_core_id()

#else

#undef HAS_UNIT_ID
#define read_unit_id() 0u

#endif

/* ---- Cycle counters ---- */

#define HAS_CYCLES

#if defined(NVIDIA_PTX)
#define read_cycles() ptx_cycles()
#elif defined(CYCLES_AMD) && defined(__GFX11__)
#error "RDNA 3 counts cycles in 20 bits, which wrap within a launch"
#elif defined(CYCLES_AMD) && defined(__GFX12__)
#define read_cycles() ((ulong)__builtin_readcyclecounter())
#elif defined(CYCLES_AMD)
/* On RDNA 2, compilers before 2024 turn __builtin_readcyclecounter() into a register of 20 bits. */
#define read_cycles() ((ulong)__builtin_amdgcn_s_memtime())
#elif defined(CYCLES_INTEL)
ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
#define read_cycles() intel_get_cycle_counter()
#else
#undef HAS_CYCLES
#define read_cycles() ((ulong)0)
#endif

/* ---- Clocks ---- */

#define HAS_CLOCK

#if defined(NVIDIA_PTX)
#define read_clock() ptx_time_ns()
#elif defined(CLOCK_AMD)
#define read_clock() ((ulong)__builtin_readsteadycounter())
#elif defined(CLOCK_AMD_REALTIME)
#define read_clock() ((ulong)__builtin_amdgcn_s_memrealtime())
#elif defined(CLOCK_KHRONOS)
#define read_clock() ((ulong)clock_read_device())
#else
#undef HAS_CLOCK
#define read_clock() ((ulong)0)
#endif
