/* A user's kernel on a device: built, checked against its arguments, and given its buffers. */
#pragma once

#include "harness/timing/lab.h"
#include "sweep/job.h"

typedef struct {
    const SweepJob *job;
    Lab *lab;
    Kernel *kernel;
    Shape required_local; /* with no dimensions if it takes any */

    Shape global;              /* the size that the buffers are for */
    Buffer *buffers[MAX_ARGS]; /* NULL for the other arguments */
    uint64_t *staging;         /* room on the host for any one of them; free() it */
} UserKernel;

/* Every failure is the input's fault. After a failed build, *log holds the compiler's, to free().
 */
bool user_kernel_build(UserKernel *user, const SweepJob *job, Lab *lab, char **log, Error *error);

/* Replaces the buffers by those for `global`, not yet filled. Buffers too large are `unsupported`.
 */
bool user_kernel_resize(UserKernel *user, Shape global, Error *error);

/* Gives the buffers their first contents, the same each time. */
bool user_kernel_fill(const UserKernel *user, Error *error);

/* Of the contents of all buffers. */
bool user_kernel_checksum(const UserKernel *user, uint64_t *checksum, Error *error);

/* The launch in groups of `local`, padded to them. False if the arguments or the device's limits
 * rule that shape out. */
bool user_kernel_launch(const UserKernel *user, Shape local, Launch *launch);

/* Of each group of the launch, declared and passed together. */
uint64_t launch_local_bytes(const Launch *launch);
