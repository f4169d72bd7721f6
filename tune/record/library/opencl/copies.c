/* Copies, fills and maps are timed, so that an audit does not take them for idle time. */
#include "tune/record/library/opencl/queues.h"

static void copy_end(Command *command, cl_int status, cl_bool blocks)
{
    command_end(command, status, NULL);
    if (blocks)
        commands_collect();
}

#define SPREAD(...) __VA_ARGS__

/* Defines a function whose parameters are a queue, `parameters`, a wait list and an event. */
#define TIMED_COPY(name, blocks, parameters, arguments)                                          \
    cl_int name(cl_command_queue queue, SPREAD parameters, cl_uint wait_count,                   \
                const cl_event *waits, cl_event *event)                                          \
    {                                                                                            \
        Command command;                                                                         \
        command_start(&command, queue, event);                                                   \
        cl_int status = real()->name(queue, SPREAD arguments, wait_count, waits, command.event); \
        copy_end(&command, status, blocks);                                                      \
        return status;                                                                           \
    }

/* The same for a function that returns a pointer, and its status last. */
#define TIMED_MAP(name, parameters, arguments)                                                  \
    void *name(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags,       \
               SPREAD parameters, cl_uint wait_count, const cl_event *waits, cl_event *event,   \
               cl_int *status)                                                                  \
    {                                                                                           \
        Command command;                                                                        \
        command_start(&command, queue, event);                                                  \
        void *mapped = real()->name(queue, memory, blocks, flags, SPREAD arguments, wait_count, \
                                    waits, command.event, status);                              \
        copy_end(&command, mapped ? CL_SUCCESS : CL_MAP_FAILURE, blocks);                       \
        return mapped;                                                                          \
    }

/* An origin or a region. */
typedef const size_t *Sides;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
TIMED_COPY(clEnqueueReadBuffer, blocks,
           (cl_mem from, cl_bool blocks, size_t offset, size_t bytes, void *to),
           (from, blocks, offset, bytes, to))
TIMED_COPY(clEnqueueWriteBuffer, blocks,
           (cl_mem to, cl_bool blocks, size_t offset, size_t bytes, const void *from),
           (to, blocks, offset, bytes, from))
TIMED_COPY(clEnqueueCopyBuffer, CL_FALSE,
           (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes),
           (from, to, from_offset, to_offset, bytes))
TIMED_COPY(clEnqueueFillBuffer, CL_FALSE,
           (cl_mem to, const void *pattern, size_t pattern_bytes, size_t offset, size_t bytes),
           (to, pattern, pattern_bytes, offset, bytes))

TIMED_COPY(clEnqueueReadBufferRect, blocks,
           (cl_mem from, cl_bool blocks, Sides origin, Sides host_origin, Sides region, size_t row,
            size_t slice, size_t host_row, size_t host_slice, void *to),
           (from, blocks, origin, host_origin, region, row, slice, host_row, host_slice, to))
TIMED_COPY(clEnqueueWriteBufferRect, blocks,
           (cl_mem to, cl_bool blocks, Sides origin, Sides host_origin, Sides region, size_t row,
            size_t slice, size_t host_row, size_t host_slice, const void *from),
           (to, blocks, origin, host_origin, region, row, slice, host_row, host_slice, from))
TIMED_COPY(clEnqueueCopyBufferRect, CL_FALSE,
           (cl_mem from, cl_mem to, Sides from_origin, Sides to_origin, Sides region,
            size_t from_row, size_t from_slice, size_t to_row, size_t to_slice),
           (from, to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice))

TIMED_COPY(clEnqueueReadImage, blocks,
           (cl_mem from, cl_bool blocks, Sides origin, Sides region, size_t row, size_t slice,
            void *to),
           (from, blocks, origin, region, row, slice, to))
TIMED_COPY(clEnqueueWriteImage, blocks,
           (cl_mem to, cl_bool blocks, Sides origin, Sides region, size_t row, size_t slice,
            const void *from),
           (to, blocks, origin, region, row, slice, from))
TIMED_COPY(clEnqueueCopyImage, CL_FALSE,
           (cl_mem from, cl_mem to, Sides from_origin, Sides to_origin, Sides region),
           (from, to, from_origin, to_origin, region))
TIMED_COPY(clEnqueueFillImage, CL_FALSE,
           (cl_mem to, const void *color, Sides origin, Sides region),
           (to, color, origin, region))
TIMED_COPY(clEnqueueCopyImageToBuffer, CL_FALSE,
           (cl_mem from, cl_mem to, Sides origin, Sides region, size_t offset),
           (from, to, origin, region, offset))
TIMED_COPY(clEnqueueCopyBufferToImage, CL_FALSE,
           (cl_mem from, cl_mem to, size_t offset, Sides origin, Sides region),
           (from, to, offset, origin, region))

TIMED_MAP(clEnqueueMapBuffer, (size_t offset, size_t bytes), (offset, bytes))
TIMED_MAP(clEnqueueMapImage, (Sides origin, Sides region, size_t *row, size_t *slice),
          (origin, region, row, slice))
TIMED_COPY(clEnqueueUnmapMemObject, CL_FALSE, (cl_mem memory, void *mapped), (memory, mapped))
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
