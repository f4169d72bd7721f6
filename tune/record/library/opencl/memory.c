/* The memory objects that are alive, and the samplers. clSetKernelArg() does not say whether a
 * value is one. */
#include "tune/record/library/opencl/objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_mem handle;
} LiveMemory;

static Table memories;

/* A driver may call this late, when a newer object has the same handle. */
static void CL_CALLBACK forget_memory(cl_mem handle, void *entry)
{
    recorder_lock();
    if (table_find(&memories, handle) == entry)
        table_take(&memories, handle);
    recorder_unlock();
    free(entry);
}

static cl_mem watch_memory(cl_mem handle)
{
    bool may_keep = handle && recorder_on() && recorder_limit();
    LiveMemory *entry = may_keep ? recorder_alloc(sizeof *entry) : NULL;
    if (!entry)
        return handle;

    entry->handle = handle;
    if (real()->clSetMemObjectDestructorCallback(handle, forget_memory, entry) != CL_SUCCESS) {
        free(entry);
        return handle;
    }

    recorder_lock();
    table_take(&memories, handle);
    table_add(&memories, entry);
    recorder_unlock();
    return handle;
}

/* NULL if the value cannot be a handle. */
static void *handle_in(const SetArgument *argument)
{
    void *handle = NULL;
    if (argument->set_as == SET_VALUE && argument->bytes == sizeof handle)
        memcpy(&handle, argument->value, sizeof handle);
    return handle;
}

cl_mem argument_memory(const SetArgument *argument)
{
    cl_mem handle = handle_in(argument);
    return table_find(&memories, handle) ? handle : NULL;
}

/* ---- Samplers ---- */

typedef struct {
    cl_sampler handle;
    cl_uint settings[SAMPLER_SETTINGS];
} MadeSampler;

/* Nothing tells of a sampler's end, so an entry stays until its handle is used again. */
static Table samplers;

static cl_sampler watch_sampler(cl_sampler handle)
{
    static const cl_sampler_info KEYS[SAMPLER_SETTINGS] = {
        CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE};

    MadeSampler *entry =
        handle && recorder_on() && recorder_limit() ? recorder_alloc(sizeof *entry) : NULL;
    if (!entry)
        return handle;

    entry->handle = handle;
    for (size_t i = 0; i < SAMPLER_SETTINGS; i++)
        real()->clGetSamplerInfo(handle, KEYS[i], sizeof(cl_uint), &entry->settings[i], NULL);

    recorder_lock();
    free(table_take(&samplers, handle));
    if (!table_add(&samplers, entry))
        free(entry);
    recorder_unlock();
    return handle;
}

const cl_uint *argument_sampler(const SetArgument *argument)
{
    const MadeSampler *entry = table_find(&samplers, handle_in(argument));
    return entry && !argument_memory(argument) ? entry->settings : NULL;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret)
{
    return watch_sampler(real()->clCreateSampler(context, normalized_coords, addressing_mode,
                                                 filter_mode, errcode_ret));
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    return watch_sampler(
        real()->clCreateSamplerWithProperties(context, sampler_properties, errcode_ret));
}

/* ---- Memory objects ---- */

#define SPREAD(...) __VA_ARGS__

/* Defines a function whose parameters are `parameters` and a status. */
#define CREATES_MEMORY(name, parameters, arguments)                  \
    cl_mem name(SPREAD parameters, cl_int *status)                   \
    {                                                                \
        return watch_memory(real()->name(SPREAD arguments, status)); \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
CREATES_MEMORY(clCreateBuffer,
               (cl_context context, cl_mem_flags flags, size_t bytes, void *host),
               (context, flags, bytes, host))
CREATES_MEMORY(clCreateBufferWithProperties,
               (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                size_t bytes, void *host),
               (context, properties, flags, bytes, host))
CREATES_MEMORY(clCreateSubBuffer,
               (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region),
               (parent, flags, type, region))
CREATES_MEMORY(clCreateImage,
               (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                const cl_image_desc *description, void *host),
               (context, flags, format, description, host))
CREATES_MEMORY(clCreateImageWithProperties,
               (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                const cl_image_format *format, const cl_image_desc *description, void *host),
               (context, properties, flags, format, description, host))
CREATES_MEMORY(clCreateImage2D,
               (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                size_t height, size_t row, void *host),
               (context, flags, format, width, height, row, host))
CREATES_MEMORY(clCreateImage3D,
               (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                size_t height, size_t depth, size_t row, size_t slice, void *host),
               (context, flags, format, width, height, depth, row, slice, host))
CREATES_MEMORY(clCreatePipe,
               (cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint packets,
                const cl_pipe_properties *properties),
               (context, flags, packet_bytes, packets, properties))
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
