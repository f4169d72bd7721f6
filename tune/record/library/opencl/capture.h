/* Keeps one launch whole: its code, its arguments, and its memory before and after.
 *
 * The program's thread waits meanwhile. The memory is read through a queue of our own, so that
 * nothing but a marker enters the program's. */
#pragma once

#include "tune/record/library/opencl/objects.h"
#include "tune/record/library/opencl/queues.h"

/* The parameters of clEnqueueNDRangeKernel(). */
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dims;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
    cl_uint wait_count;
    const cl_event *waits;
} LaunchCall;

typedef struct Capture Capture;

/* Before the launch, of a shape that shape_claim() gave. NULL if it cannot be kept; the log then
 * says why. */
Capture *capture_start(const LaunchCall *call, const QueueFacts *queue, const WatchedKernel *kernel,
                       LaunchedShape *shape);

/* After the launch, with its event, or NULL if the driver refused it. Frees the capture. */
void capture_end(Capture *capture, cl_event launched);
