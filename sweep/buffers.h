/* The user's buffers at one size. Each lies between guard zones, and has a copy of its input.
 *
 *     | guard | data | guard | spare room, which keeps a long overrun off other memory |
 */
#pragma once

#include "sweep/job.h"
#include "sweep/word_kernels.h"

typedef struct {
    Buffer *whole;
    Buffer *data; /* what the kernel gets; NULL for an argument that is no buffer */
    Buffer *input;
    size_t guard_bytes;
    bool is_random; /* its input has many different values, in no needed order */
} GuardedBuffer;

/* Bit i stands for argument i. */
typedef uint32_t ArgumentSet;
#define ALL_ARGUMENTS UINT32_MAX

typedef struct {
    const WordKernels *kernels;
    const SweepJob *job;
    GuardedBuffer of[MAX_ARGS];
    Buffer *cache_filler; /* with --cold */
} Buffers;

/* Creates and fills the buffers. Argument i has `bytes[i]`, to which `variables[i]` resolve it.
 * Buffers too large are `unsupported`. They need buffers_release() even after a failure. */
bool buffers_create(Buffers *buffers, const size_t *bytes, const Variables *variables,
                    Error *error);
void buffers_release(Buffers *buffers);

/* Gives these their input back, empties the cache if the job asks for that, and waits. */
bool buffers_reset(const Buffers *buffers, ArgumentSet restored, Error *error);

typedef struct {
    bool found;
    size_t argument;
    bool before_start;
    bool went_far; /* it may have gone on into other memory */
} Overrun;

/* Repairs what it finds. */
bool buffers_check_guards(const Buffers *buffers, Overrun *overrun, Error *error);
