/* Keeps one CUDA launch whole: its cubin, its arguments, and its memory before and after.
 *
 * The program's thread waits meanwhile. The memory is read through a stream of our own, so that
 * nothing but an event enters the program's. */
#pragma once

#include "tune/record/library/cuda/functions.h"
#include "tune/record/library/shapes.h"

/* A launch, by whichever call it is made. */
typedef struct {
    CuptiLaunch launch;
    CUcontext context;
    Function function;
    unsigned cluster[3]; /* all 0 for none */
    bool is_cooperative;
    bool names_stream;
} LaunchCall;

typedef struct Capture Capture;

/* Before the launch, of a shape that shape_claim() gave. NULL if it cannot be kept; the log then
 * says why. */
Capture *capture_start(const LaunchCall *call, LaunchedShape *shape);

/* After the launch, which the driver may have refused. Frees the capture. */
void capture_end(Capture *capture, bool is_queued);
