/* The memory that a launch's buffers and images cover, and its copies on disk. Arguments that
 * overlap, as sub-buffers or as one buffer passed twice, share a region. */
#pragma once

#include "tune/record/library/keeping.h"
#include "tune/record/library/opencl/queues.h"

/* An image's pixels are kept with no gaps between rows. */
typedef struct {
    cl_mem_object_type type; /* 0 for a buffer */
    cl_image_format format;
    size_t sides[3]; /* as a copy's region has them */
} ImageFacts;

/* One argument. Its `start` counts from that of the buffer that it is part of. */
typedef struct {
    cl_mem handle; /* NULL if the argument is no memory object */
    cl_mem parent; /* the handle itself, unless that is a sub-buffer */
    size_t start;
    size_t bytes;
    bool host_may_read;
    ImageFacts image;
    size_t region;
} View;

typedef struct {
    cl_mem parent;
    size_t start;
    size_t bytes;
    ImageFacts image;
    bool changed;
} Region;

/* Starts as {0}, and needs regions_free() even after a failure. */
typedef struct {
    View *views;
    size_t view_count;
    Region *all;
    size_t count;

    size_t shape;
    cl_context context;
    cl_command_queue queue; /* our own */
    cl_mem staging;         /* for images, and buffers that the host may not read */
    char *chunks;           /* two: what was just read, and what the file has */
} Regions;

/* Makes the views, for the caller to set their handles. */
bool regions_start(Regions *regions, size_t argument_count);

/* Fills in the views, and makes the regions. */
bool regions_find(Regions *regions);

/* Write the files of the shape with this number; the second, only for regions that changed. After a
 * failure errno tells the cause, and is 0 if it lay with the driver. */
bool regions_save_before(Regions *regions, const QueueFacts *queue, size_t shape);
bool regions_save_after(Regions *regions);

void regions_free(Regions *regions);
