/* The user's buffers at one size. Each lies between guard zones, and has a copy of its input.
 *
 *     | guard | data | guard | spare room, which keeps a long overrun off other memory |
 */
#pragma once

#include "tune/sweep/check/inputs.h"
#include "tune/sweep/check/word_kernels.h"
#include "tune/sweep/job/job.h"

typedef struct {
    const Argument *argument;
    size_t index; /* of the argument */
    CompareBy compare_by;

    Buffer *whole;
    Buffer *data; /* what the kernel gets */
    Buffer *input;
    size_t guard_bytes;

    /* For an image or a program's variable: what the kernel uses in place of `data`, which mirrors
     * it. */
    Buffer *mirrored;

    char *given;    /* the given input, on the host */
    bool is_random; /* that has many different values, in no needed order */

    bool is_written;  /* some launch that passed has changed it */
    bool is_restored; /* it gets its input back before each timed launch */

    /* If they are not NULL, only this part of `input` is then copied, to this part of `data`. */
    Buffer *part_of_input;
    Buffer *part_of_data;
} GuardedBuffer;

typedef struct {
    const WordKernels *kernels;
    const SweepJob *job;
    const Program *program; /* that has the variables of a recorded launch */
    GuardedBuffer *all;
    size_t count;
    Input input;          /* that they hold */
    Buffer *cache_filler; /* with --cold */

    /* Of a recorded launch: the parts of buffers, and the samplers. */
    Buffer **extras;
    size_t extra_count;
} Buffers;

/* What one argument needs: its bytes, which are 0 if it is no buffer, and the values that resolve
 * it to so many. */
typedef struct {
    size_t bytes;
    Variables variables;
    CompareBy compare_by;
    const Argument *argument;
} BufferPlan;

/* Creates the buffers with the given input, from a plan for each argument. Buffers too large are
 * `unsupported`. They need buffers_release() even after a failure. */
bool buffers_create(Buffers *buffers, const BufferPlan *plans, Error *error);
void buffers_release(Buffers *buffers);

/* Makes this the input of the launches that follow. */
bool buffers_load(Buffers *buffers, Input input, Error *error);

/* One buffer's present input, and its present contents, to free(). The second may fail. */
char *buffer_input_copy(const Buffers *buffers, const GuardedBuffer *buffer);
char *buffer_contents(const Buffers *buffers, const GuardedBuffer *buffer, Error *error);

/* Gives all buffers their input back, or only those that are `is_restored`. Then empties the cache
 * if the job asks for that, and waits. */
bool buffers_reset(const Buffers *buffers, bool all, Error *error);

/* After a launch, copies each image and variable to its `data`. */
bool buffers_mirror(const Buffers *buffers, Error *error);

/* For each buffer, the words in which it differs from others[i], or from its input where that is
 * NULL; `others` itself may be NULL. A temporary array, or NULL after a failure. */
const uint32_t *buffers_count_different(const Buffers *buffers, Buffer *const *others,
                                        Error *error);
