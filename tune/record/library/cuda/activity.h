/* Lists launches and copies from CUPTI's activity records, which also cover graphs. Each function
 * takes the lock itself. */
#pragma once

#include "tune/record/library/cuda/loader.h"
#include "tune/record/library/shapes.h"

/* False if the recording has stopped. */
bool activity_start(void);

/* Asks the driver about its devices, which may no longer be possible when their records arrive. */
void activity_note_devices(void);

/* A launch, as a call or a record tells of it. */
typedef struct {
    uint64_t code;
    CUdevice device;
    const unsigned *grid; /* each of these has three sides */
    const unsigned *block;
    const unsigned *cluster; /* all 0 for none */
    unsigned dynamic_shared_bytes;
} CudaShape;

/* False for a launch with no threads, and if the recording has stopped. */
bool activity_make_key(const CudaShape *shape, ShapeKey *key);

/* Before and after a call that launches a kernel, so that its record is matched to the shape. */
void activity_expect(uint32_t correlation, LaunchedShape *shape);
void activity_settle(uint32_t correlation, bool is_queued);

/* Leaves the copies in this stream out, since they are ours. */
void activity_ignore_stream(CUcontext context, CUstream stream);

/* Logs what has ended, and prints what kernels have printed, as a wait does. The second does so
 * only while that has cost the program next to nothing. */
void activity_collect(void);
void activity_collect_if_cheap(void);
