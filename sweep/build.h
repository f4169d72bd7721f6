/* Compiles the user's source with one set of macros, in whichever process is given the task. */
#pragma once

#include "harness/workers/worker.h"
#include "sweep/job.h"

/* The kernel to sweep, and then the reference kernel. */
enum {
    KERNEL_ROLES = 2
};

/* The kernel's name in that role; NULL if the job has none. */
const char *build_kernel_name(const SweepJob *job, size_t role);

/* Builds OpenCL C, with `extra_text` after it; or loads `binary`, if that is not NULL. After a
 * failed build, *log holds the compiler's, to free(). */
typedef struct {
    const char *macros;
    const char *extra_text;
    const void *binary;
    size_t binary_bytes;
} OpenclBuild;

Program *build_opencl(const SweepJob *job, Device *device, OpenclBuild build, char **log,
                      Error *error);

/* An error lists the kernels that there are. */
Kernel *build_opencl_kernel(Program *program, const char *name, Error *error);

/* In a builder process: answers {"build": [MACROS, ...], "architecture": 90} with a message for
 * each,
 *
 *     {"image": BYTES, "signatures": [...]}     the second only in OpenCL
 *     {"error": TEXT, "log": TEXT}
 *     {}                                    the driver gives no binaries
 *
 * `info` is NULL for CUDA, whose compiler needs no device. */
void build_serve(Channel *channel, const DeviceInfo *info, const SweepJob *job,
                 const cJSON *request);

/* The bytes of a BYTES member with a NUL after them, to free(); NULL if it is absent. */
char *build_member_bytes(const cJSON *message, const char *key, size_t *bytes);
