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
 *   NVIDIA_PTX            always defined in CUDA; in OpenCL, by the options of an optional program.
 *                         It brings ptx_cycles(), ptx_unit_id() and ptx_time_ns().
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

#ifdef NVIDIA_PTX

/* Each unit counts its own cycles. */
FUNCTION ulong ptx_cycles(void)
{
    ulong cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
    return cycles;
}

FUNCTION uint ptx_unit_id(void)
{
    uint id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}

FUNCTION ulong ptx_time_ns(void)
{
    ulong time_ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns) : : "memory");
    return time_ns;
}

#endif
