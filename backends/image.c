#include "backends/image.h"

#include <assert.h>

#include "backends/backend_ops.h"

static bool has_images(const Device *device, Error *error)
{
    return device->info->backend->image_create ||
           error_unsupported(error, "the backend has no images");
}

Buffer *image_create(Device *device, const ImageFormat *format, size_t bytes, Error *error)
{
    if (!has_images(device, error))
        return NULL;

    Buffer *image = resource_new(device, RESOURCE_BUFFER, sizeof *image);
    image->bytes = bytes;
    return resource_keep_if(device->info->backend->image_create(image, format, error),
                            &image->base);
}

Buffer *image_sampler_create(Device *device, ImageSampling sampling, Error *error)
{
    if (!has_images(device, error))
        return NULL;

    Buffer *sampler = resource_new(device, RESOURCE_SAMPLER, sizeof *sampler);
    return resource_keep_if(device->info->backend->image_sampler_create(sampler, sampling, error),
                            &sampler->base);
}

bool image_copy(Queue *queue, Buffer *image, const ImageFormat *format, Buffer *buffer,
                size_t offset, ImageCopy direction, Error *error)
{
    assert(offset + image->bytes <= buffer->bytes);
    return queue->base.device->info->backend->image_copy(queue, image, format, buffer, offset,
                                                         direction, error);
}
