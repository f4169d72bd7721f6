/* Launches the kernels of kernel.cl, which check the user's buffers where they lie: on the device.
 */
#pragma once

#include "harness/timing/lab.h"

/* As in kernel.cl. */
enum {
    WORDS_PER_ITEM = 16
};
typedef enum {
    AS_BITS,
    AS_HALF,
    AS_BFLOAT16,
    AS_FLOAT,
    AS_DOUBLE
} CompareAs;

typedef enum {
    KERNEL_TELL_LOCAL_SIZE,
    KERNEL_DO_NOTHING,
    KERNEL_PAINT,
    KERNEL_CHECK_PAINT,
    KERNEL_TOUCH_LINES,
    KERNEL_COMPARE,
    KERNEL_VARY_CHANGED,
    WORD_KERNEL_COUNT
} WordKernel;

enum {
    WORD_BYTES = sizeof(uint32_t),
    TALLY_SLOTS = 2 * MAX_ARGS
};

typedef struct {
    uint32_t count; /* of words that differ */
    uint32_t first; /* the index of the first */
} Tally;

typedef struct {
    Lab *lab;
    Kernel *kernels[WORD_KERNEL_COUNT];
    Buffer *tallies;
} WordKernels;

bool word_kernels_open(WordKernels *kernels, Lab *lab, Error *error);

/* Queues a launch over this many words. `launch` brings only the arguments. */
bool word_kernels_launch(const WordKernels *kernels, WordKernel which, uint64_t words,
                         Launch launch, Error *error);

/* Waits for the launches, gives all TALLY_SLOTS tallies, and clears them. */
bool word_kernels_collect(const WordKernels *kernels, Tally *tallies, Error *error);

/* The local size that the driver gives a small kernel at this global size. */
bool word_kernels_driver_local(const WordKernels *kernels, Shape global, Shape *local,
                               Error *error);

Arg arg_ulong(uint64_t value);
