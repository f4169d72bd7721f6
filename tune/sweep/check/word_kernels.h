/* Launches the kernels of kernel.cl, which work on the user's buffers where they lie: on the
 * device.
 */
#pragma once

#include "harness/timing/lab.h"

/* As in kernel.cl. */
enum {
    WORDS_PER_ITEM = 16
};

/* What a guard zone holds. A stray write that leaves one kind of value as it was, as a clamp or a
 * conditional update can, changes another. */
typedef enum {
    GUARD_ORDINARY, /* floats from 1 to 2 */
    GUARD_NEGATIVE, /* huge ones below zero */
    GUARD_LIKE_INPUT,
    GUARD_POSITIVE,
    GUARD_PATTERN_COUNT
} GuardPattern;

typedef enum {
    KERNEL_TELL_LOCAL_SIZE,
    KERNEL_DO_NOTHING,
    KERNEL_FILL_GUARD,
    KERNEL_CHECK_GUARD,
    KERNEL_FILL_LOCAL,
    KERNEL_TOUCH_LINES,
    KERNEL_COUNT_DIFFERENT,
    KERNEL_VARY_CHANGED,
    WORD_KERNEL_COUNT
} WordKernel;

enum {
    WORD_BYTES = sizeof(uint32_t)
};

typedef struct {
    Lab *lab;
    Kernel *kernels[WORD_KERNEL_COUNT];
    Buffer *tallies; /* counters for the kernels, which are zero between uses */
    uint64_t group_size;
} WordKernels;

/* `non_uniform` builds them as the user's kernel is, so that the driver splits both alike. */
bool word_kernels_open(WordKernels *kernels, Lab *lab, size_t tally_count, bool non_uniform,
                       Error *error);

/* Queues a launch over this many words. `launch` brings only the arguments. */
bool word_kernels_launch(const WordKernels *kernels, WordKernel which, uint64_t words,
                         Launch launch, Error *error);

/* Waits for the launches, and clears the tallies. Gives them as a temporary array, or NULL. */
const uint32_t *word_kernels_collect(const WordKernels *kernels, Error *error);

/* Overwrites what earlier launches left in local memory, where groups of this many bytes will lie.
 * Each seed gives other values. */
bool word_kernels_fill_local(const WordKernels *kernels, uint64_t bytes, uint32_t seed,
                             Error *error);

/* The local size that the driver gives a small kernel at this global size. */
bool word_kernels_driver_local(const WordKernels *kernels, Shape global, Shape *local,
                               Error *error);

Arg arg_ulong(uint64_t value);
