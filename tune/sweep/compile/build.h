/* Compiles the user's source with one set of macros, in whichever process is given the task. */
#pragma once

#include "harness/workers/worker.h"
#include "tune/sweep/job/job.h"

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

/* What a builder made of one set of macros. With neither an image nor an error, the worker must
 * build it by itself. Starts as {0}. */
typedef struct {
    cJSON *report; /* "error" and "log" after a failure; in OpenCL, "signatures" */
    char *image;
    size_t image_bytes;
} Build;

void build_send(Channel *channel, const Build *build);

/* Receives the image that follows `report`, and takes that over. Both are temporary (see temp.h).
 */
Build build_receive(Channel *channel, cJSON *report, double deadline_us);

/* In a builder process: answers a job with {"build": [MACROS, ...], "architecture": 90} by sending
 * each build. `info` is NULL for CUDA, whose compiler needs no device. */
void build_serve(Channel *channel, const DeviceInfo *info, const cJSON *request);
