#include "backends/opencl/opencl.h"

bool opencl_image_create(Buffer *image, const ImageFormat *format, Error *error)
{
    const OpenclDevice *device = image->base.device->handle;
    const uint64_t *side = format->sides.size;
    cl_image_format pixel = {format->channel_order, format->channel_type};
    cl_image_desc description = {.image_type = format->type, .image_width = side[0]};
    if (format->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        description.image_array_size = side[1];
    else if (format->type != CL_MEM_OBJECT_IMAGE1D)
        description.image_height = side[1];
    if (format->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        description.image_array_size = side[2];
    else if (format->type == CL_MEM_OBJECT_IMAGE3D)
        description.image_depth = side[2];

    cl_int status = CL_SUCCESS;
    size_t pixel_bytes = 0;
    image->base.handle =
        clCreateImage(device->context, CL_MEM_READ_WRITE, &pixel, &description, NULL, &status);
    if (!opencl_check_optional(status, "clCreateImage", error))
        return false;

    clGetImageInfo(image->base.handle, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes,
                   NULL);
    return pixel_bytes * shape_items(format->sides) == image->bytes ||
           error_unsupported(error, "such an image does not have %zu bytes", image->bytes);
}

bool opencl_image_sampler_create(Buffer *sampler, ImageSampling sampling, Error *error)
{
    const OpenclDevice *device = sampler->base.device->handle;
    cl_int status = CL_SUCCESS;
    sampler->base.handle = clCreateSampler(device->context, sampling.normalized,
                                           sampling.addressing, sampling.filter, &status);
    return opencl_check_optional(status, "clCreateSampler", error);
}

bool opencl_image_copy(Queue *queue, Buffer *image, const ImageFormat *format, Buffer *buffer,
                       size_t offset, ImageCopy direction, Error *error)
{
    const size_t origin[MAX_DIMS] = {0};
    const size_t region[] = {format->sides.size[0], format->sides.size[1], format->sides.size[2]};
    if (direction == COPY_TO_IMAGE)
        return opencl_check(clEnqueueCopyBufferToImage(queue->base.handle, buffer->base.handle,
                                                       image->base.handle, offset, origin, region,
                                                       0, NULL, NULL),
                            "clEnqueueCopyBufferToImage", error);
    return opencl_check(clEnqueueCopyImageToBuffer(queue->base.handle, image->base.handle,
                                                   buffer->base.handle, origin, region, offset, 0,
                                                   NULL, NULL),
                        "clEnqueueCopyImageToBuffer", error);
}
