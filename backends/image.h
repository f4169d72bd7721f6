/* Images and samplers, for a user's kernel that takes them. Each is held as a Buffer, so that
 * arg_buffer() passes it to a kernel; no other function for buffers takes one. */
#pragma once

#include "backends/backend.h"

/* In the backend's own constants. */
typedef struct {
    uint32_t type; /* 1D, 2D, 3D or an array; 0 for no image */
    uint32_t channel_order;
    uint32_t channel_type;
    Shape sides; /* in pixels; the last counts an array's layers */
} ImageFormat;

typedef struct {
    uint32_t normalized;
    uint32_t addressing;
    uint32_t filter;
} ImageSampling;

/* `bytes` is what its pixels take with no gaps between them. */
Buffer *image_create(Device *device, const ImageFormat *format, size_t bytes, Error *error);
Buffer *image_sampler_create(Device *device, ImageSampling sampling, Error *error);

typedef enum {
    COPY_TO_IMAGE,
    COPY_FROM_IMAGE
} ImageCopy;

/* Copies all pixels from or to a buffer at this offset. Queued like a launch. PoCL 3.1 crashes if
 * the buffer is a sub-buffer. */
bool image_copy(Queue *queue, Buffer *image, const ImageFormat *format, Buffer *buffer,
                size_t offset, ImageCopy direction, Error *error);
