/* The kernels and shapes that this process has launched, and which of them have a launch kept
 * within the limit. It knows no GPU API. Each function takes the lock itself. */
#pragma once

#include "tune/record/library/recorder.h"

/* Launches that agree in all of this have one shape. It has no padding, and unused sides are 0. */
typedef struct {
    uint64_t kernel; /* a hash of its name and code */
    uint64_t device;
    uint64_t dims;
    uint64_t global[3];
    uint64_t local[3];   /* all 0 if the driver chooses */
    uint64_t cluster[3]; /* in work-groups; all 0 for no clusters */
    uint64_t passed_local_bytes;
} ShapeKey;

typedef struct LaunchedShape LaunchedShape;

/* What the driver tells of a new shape. */
typedef struct {
    const char *name;
    uint64_t chosen_local[3]; /* all 0 unless the driver chooses, and tells what */
    uint64_t local_bytes;
    uint64_t registers; /* 0 if unknown */
} ShapeFacts;

/* NULL if it is new. */
LaunchedShape *shape_find(const ShapeKey *key);

/* Logs it, unless another thread just has. NULL if the recording has stopped. */
LaunchedShape *shape_add(const ShapeKey *key, const ShapeFacts *facts);

size_t shape_number(const LaunchedShape *shape);

/* What the first of the next two logs, for a caller that holds the lock. */
#define QUEUED_LINE "{\"queued\":%zu}\n"

/* These two log a launch: when it is queued, and when its time is known. */
void shape_log_queued(const LaunchedShape *shape);
void shape_log_ran(LaunchedShape *shape, size_t queue, int64_t start_ns, uint64_t time_ns);

/* ---- Keeping a launch ---- */

/* Whether the caller should try to keep the launch that it is about to make. It must then end with
 * shape_kept() or shape_not_kept(). */
bool shape_claim(LaunchedShape *shape);

/* Whether so many bytes can be kept without deleting another launch. */
bool shapes_have_room(uint64_t bytes);

/* Takes room for the launch's files. If there is too little, it deletes the kept launches of shapes
 * that have taken under half as much time so far. Returns NULL, or why there is no room. */
const char *shape_reserve(LaunchedShape *shape, uint64_t bytes, size_t memory_count);

/* Logs the line that describes the launch, and gives back the room that it did not use. */
void shape_kept(LaunchedShape *shape, uint64_t bytes, LongLine *line);

/* Logs why, and deletes the files. With `try_again`, a launch is claimed again once the shape's
 * time has doubled. */
void shape_not_kept(LaunchedShape *shape, const char *reason, bool try_again);
