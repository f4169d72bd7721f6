/* Multiply-adds of other types than float, in eight independent chains. The kernels report as
 * harness/timing/loop.h describes. A kernel is absent where the compiler lacks its type.
 *
 * `one` and `plus` are 1, which the compiler cannot know. In a round each chain adds 1 for 32 times
 * and then subtracts 31, so that even a half counts the rounds exactly. */

enum { ROUNDS_DONE, WRONG_ITEMS };

/* A CPU's driver takes long to compile wide vectors, and its cores run a short loop as fast. */
#ifdef ON_CPU
#pragma clang diagnostic ignored "-Wpsabi"
#define REPEAT_32(step) _Pragma("unroll 1") for (int turn = 0; turn < 8; turn++) { TIMES_4(step) }
#else
#define REPEAT_32(step) TIMES_32(step)
#endif

/* FROM(n) is the vector whose lanes hold n, n + 1 and so on; ALL(n) has n in every lane. With
 * integers `plus` must be a value of its own, or a compiler takes `one` out as a common factor. */
#define KERNEL(name, TYPE, ALL, FROM, MAD, SAME, plus)                                    \
    __kernel void name(__global uint *tally, uint rounds, uint one, uint other_one)       \
    {                                                                                     \
        const int first = (int)get_local_id(0) % 8;                                       \
        const TYPE factor = ALL((int)one);                                                \
        const TYPE up = ALL((int)plus);                                                   \
        const TYPE back = ALL((int)other_one - 32);                                       \
        TYPE x[8];                                                                        \
        EACH_OF_8(x[chain] = FROM(first + chain))                                         \
                                                                                          \
        uint round = 0;                                                                   \
        _Pragma("unroll 1") for (; round < rounds; round++) {                             \
            REPEAT_32(EACH_OF_8(x[chain] = MAD(x[chain], factor, up)))                    \
            EACH_OF_8(x[chain] = MAD(x[chain], factor, back))                             \
        }                                                                                 \
                                                                                          \
        bool right = true;                                                                \
        EACH_OF_8(right &= SAME(x[chain], FROM(first + chain + (int)rounds)))             \
        if (!right)                                                                       \
            atomic_inc(&tally[WRONG_ITEMS]);                                              \
        if (get_local_id(0) == 0)                                                         \
            atomic_add(&tally[ROUNDS_DONE], round + 1);                                   \
    }

#define PLAIN_MAD(a, b, c) ((a) * (b) + (c))
#define SCALAR_SAME(a, b) ((a) == (b))
#define SCALAR_KERNEL(name, TYPE, plus) KERNEL(name, TYPE, (TYPE), (TYPE), PLAIN_MAD, SCALAR_SAME, plus)

/* Lanes differ, so that no compiler computes one for all. Integers wrap around as unsigned ones. */
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15
#define VECTOR_SAME(a, b) all((a) == (b))
#define VECTOR_KERNEL(name, SCALAR, width, MAD, plus)                                             \
    FUNCTION SCALAR##width name##_all(int n) { return (SCALAR##width)((SCALAR)n); }               \
    FUNCTION SCALAR##width name##_from(int n) { return name##_all(n) + (SCALAR##width)(LANES_##width); } \
    KERNEL(name, SCALAR##width, name##_all, name##_from, MAD, VECTOR_SAME, plus)

/* A kernel's name ends in the lanes of its vectors. */

#ifdef ON_CPU
VECTOR_KERNEL(mad_int32_8, uint, 8, PLAIN_MAD, other_one)
VECTOR_KERNEL(mad_int32_16, uint, 16, PLAIN_MAD, other_one)
#else
SCALAR_KERNEL(mad_int32_1, uint, other_one)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(cl_khr_fp64) && defined(ON_CPU)
VECTOR_KERNEL(mad_fp64_4, double, 4, PLAIN_MAD, one)
VECTOR_KERNEL(mad_fp64_8, double, 8, PLAIN_MAD, one)
#elif defined(cl_khr_fp64) || defined(__CUDACC__)
SCALAR_KERNEL(mad_fp64_1, double, one)
#endif

/* NVIDIA's OpenCL lacks the type half, but takes the instructions. They came with sm_53. */
#if defined(NVIDIA_PTX) && !(defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 530)

FUNCTION uint pair_of(int low, int high)
{
    uint pair;
    __asm__("{ .reg .f16 low, high; cvt.rn.f16.s32 low, %1; cvt.rn.f16.s32 high, %2; "
            "mov.b32 %0, {low, high}; }"
            : "=r"(pair)
            : "r"(low), "r"(high));
    return pair;
}

FUNCTION uint pair_mad(uint a, uint b, uint c)
{
    uint sum;
    __asm__("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));
    return sum;
}

/* One of Hopper's two pipes takes no operand whose halves the compiler knows to be the same. */
#define PAIR_ALL(n) pair_of(n, (n) + (int)(one - other_one))
#define PAIR_FROM(n) pair_of(n, (n) + 1)
KERNEL(mad_fp16_2, uint, PAIR_ALL, PAIR_FROM, pair_mad, SCALAR_SAME, one)

#elif defined(cl_khr_fp16)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#ifdef ON_CPU
VECTOR_KERNEL(mad_fp16_16, half, 16, PLAIN_MAD, one)
#else
/* Intel's compiler fuses a multiplication and an addition of halves only in fma(). */
VECTOR_KERNEL(mad_fp16_2, half, 2, fma, one)
#endif

#endif
