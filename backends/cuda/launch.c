#include "backends/cuda/cuda_backend.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"

/* Without opting in, a block may have this much shared memory, and a cluster this many blocks. */
enum {
    DEFAULT_LOCAL_BYTES = 48 << 10,
    PORTABLE_CLUSTER_GROUPS = 8
};

/* The address of each parameter's value, to free(). The offset goes last: the driver reads only as
 * many parameters as the kernel declares. */
static void **gather_parameters(const Launch *launch, uint32_t *offset)
{
    size_t count = 0;
    while (launch_arg(launch, count))
        count++;

    void **pointers = alloc_array(count + 1, sizeof *pointers);
    void **next = pointers;
    for (size_t i = 0; i < count; i++) {
        const Arg *arg = launch_arg(launch, i);
        if (arg->kind == ARG_BUFFER)
            *next++ = &((CudaBuffer *)arg->as.buffer->base.handle)->address;
        else if (arg->kind == ARG_VALUE) /* the driver only reads, though it asks for no const */
            memcpy(next++, &(const void *){arg_value_bytes(arg)}, sizeof(void *));
    }

    for (size_t d = 0; d < MAX_DIMS; d++)
        offset[d] = d < launch->offset.dims ? (uint32_t)launch->offset.size[d] : 0;
    *next = offset;
    return pointers;
}

static CUfunction function_of(const Launch *launch)
{
    return ((const CudaKernel *)launch->kernel->base.handle)->function;
}

/* Enters the context, and opts in to the launch's dynamic shared memory. */
static bool prepare(const Launch *launch, size_t *local_bytes, Error *error)
{
    *local_bytes = launch_passed_local_bytes(launch);
    if (!cuda_enter(&launch->kernel->base, error))
        return false;

    CudaKernel *kernel = launch->kernel->base.handle;
    if (*local_bytes + launch->kernel->limits.local_memory_bytes <= DEFAULT_LOCAL_BYTES ||
        *local_bytes <= kernel->allowed_local_bytes)
        return true;

    CUresult status =
        cuda.function_set(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          (int)min_u64(*local_bytes, INT_MAX));
    if (status == CUDA_ERROR_INVALID_VALUE)
        return error_unsupported(error, "a group cannot have %zu bytes of local memory",
                                 *local_bytes);

    if (status == CUDA_SUCCESS)
        kernel->allowed_local_bytes = *local_bytes;
    return cuda_check(status, "cuFuncSetAttribute", error);
}

/* A launch in clusters, or one that starts early, gets `attribute` to say so. */
static CUlaunchConfig configure(const Launch *launch, size_t local_bytes,
                                CUlaunchAttribute *attribute)
{
    const uint64_t *cluster = launch->cluster.size;
    if (launch->cluster.dims)
        *attribute = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            .value.clusterDim = {(unsigned)cluster[0], (unsigned)cluster[1], (unsigned)cluster[2]},
        };
    else
        *attribute = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
            .value.programmaticStreamSerializationAllowed = 1,
        };

    /* If this is refused, so is the launch. */
    if (launch->cluster.dims && shape_items(launch->cluster) > PORTABLE_CLUSTER_GROUPS)
        cuda.function_set(function_of(launch), CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                          1);

    const uint64_t *global = launch->global.size;
    const uint64_t *local = launch->local.size;
    return (CUlaunchConfig){
        .gridDimX = (unsigned)(global[0] / local[0]),
        .gridDimY = (unsigned)(global[1] / local[1]),
        .gridDimZ = (unsigned)(global[2] / local[2]),
        .blockDimX = (unsigned)local[0],
        .blockDimY = (unsigned)local[1],
        .blockDimZ = (unsigned)local[2],
        .sharedMemBytes = (unsigned)local_bytes,
        .attrs = attribute,
        .numAttrs = launch->cluster.dims || launch->starts_early,
    };
}

static bool enqueue(CUstream stream, const Launch *launch, size_t local_bytes, Error *error)
{
    uint32_t offset[MAX_DIMS];
    void **parameters = gather_parameters(launch, offset);
    CUlaunchAttribute attribute;
    CUlaunchConfig c = configure(launch, local_bytes, &attribute);
    c.hStream = stream;

    CUresult status = CUDA_SUCCESS;
    if (c.numAttrs)
        status = cuda.launch_extended(&c, function_of(launch), parameters, NULL);
    else if (launch->cooperative)
        status = cuda.launch_cooperative(function_of(launch), c.gridDimX, c.gridDimY, c.gridDimZ,
                                         c.blockDimX, c.blockDimY, c.blockDimZ, c.sharedMemBytes,
                                         stream, parameters);
    else
        status = cuda.launch(function_of(launch), c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX,
                             c.blockDimY, c.blockDimZ, c.sharedMemBytes, stream, parameters, NULL);
    free(parameters);
    if (cuda_check(status, "the launch", error))
        return true;

    error->unsupported = error->unsupported || status == CUDA_ERROR_INVALID_VALUE ||
                         status == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
                         status == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
                         status == CUDA_ERROR_INVALID_CLUSTER_SIZE;
    return false;
}

static bool record(CUevent event, CUstream stream, Error *error)
{
    return !event || cuda_check(cuda.event_record(event, stream), "cuEventRecord", error);
}

/* `start` and `end` may be NULL. */
static bool launch_between(Queue *queue, const Launch *launch, CUevent start, CUevent end,
                           Error *error)
{
    CUstream stream = cuda_stream(queue);
    size_t local_bytes = 0;
    if (!prepare(launch, &local_bytes, error))
        return false;

    if (launch->after && !cuda_check(cuda.stream_wait(stream, launch->after->base.handle, 0),
                                     "cuStreamWaitEvent", error))
        return false;

    return record(start, stream, error) && enqueue(stream, launch, local_bytes, error) &&
           record(end, stream, error);
}

bool cuda_launch(Queue *queue, const Launch *launch, Error *error)
{
    return launch_between(queue, launch, NULL, launch->signal ? launch->signal->base.handle : NULL,
                          error);
}

/* CUDA has no flush. Under WDDM, which WSL2 uses, the driver holds launches back in a batch, and
 * sends it when it is asked about the stream. */
bool cuda_flush(Queue *queue, Error *error)
{
    if (!cuda_enter(&queue->base, error))
        return false;

    CUresult status = cuda.stream_query(cuda_stream(queue));
    return status == CUDA_ERROR_NOT_READY || cuda_check(status, "cuStreamQuery", error);
}

bool cuda_finish(Queue *queue, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.stream_finish(cuda_stream(queue)), "cuStreamSynchronize", error);
}

bool cuda_run_timed(Queue *queue, const Launch *launch, double *device_us, Error *error)
{
    const CudaQueue *handle = queue->base.handle;
    if (!launch_between(queue, launch, handle->start, handle->end, error) ||
        !cuda_finish(queue, error))
        return false;

    float elapsed_ms = 0;
    if (cuda.event_elapsed(&elapsed_ms, handle->start, handle->end) == CUDA_SUCCESS)
        *device_us = (double)elapsed_ms * 1e3;
    return true;
}

bool cuda_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error)
{
    (void)queue;
    size_t local_bytes = 0;
    int groups = 0;
    int group_size = 0;
    if (!prepare(launch, &local_bytes, error) ||
        !cuda_check(
            cuda.suggested_block(&groups, &group_size, function_of(launch), NULL, local_bytes, 0),
            "cuOccupancyMaxPotentialBlockSize", error))
        return false;

    local->size[0] = (uint64_t)group_size;
    return true;
}

bool cuda_occupancy(const Launch *launch, uint32_t *groups_per_unit, Error *error)
{
    size_t local_bytes = 0;
    int groups = 0;
    if (!prepare(launch, &local_bytes, error) ||
        !cuda_check(cuda.occupancy(&groups, function_of(launch), (int)shape_items(launch->local),
                                   local_bytes),
                    "cuOccupancyMaxActiveBlocksPerMultiprocessor", error))
        return false;

    *groups_per_unit = (uint32_t)groups;
    return true;
}

bool cuda_resident_clusters(const Launch *launch, uint32_t *clusters, Error *error)
{
    size_t local_bytes = 0;
    if (!cuda.resident_clusters)
        return error_unsupported(error, "the driver does not count clusters");
    if (!prepare(launch, &local_bytes, error))
        return false;

    int count = 0;
    CUlaunchAttribute attribute;
    CUlaunchConfig config = configure(launch, local_bytes, &attribute);
    CUresult status = cuda.resident_clusters(&count, function_of(launch), &config);
    *clusters = (uint32_t)count;
    return cuda_check(status, "cuOccupancyMaxActiveClusters", error);
}

bool cuda_graph_record(Graph *graph, Queue *queue, const Launch *launches, size_t count,
                       Error *error)
{
    CUstream stream = cuda_stream(queue);
    if (!cuda_enter(&graph->base, error) ||
        !cuda_check(cuda.capture_begin(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
                    "cuStreamBeginCapture", error))
        return false;

    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = queue_launch(queue, &launches[i], error);

    /* The capture must end even after a failure, or the stream is useless. */
    CUgraph recorded = NULL;
    CUresult status = cuda.capture_end(stream, &recorded);

    CUgraphExec executable = NULL;
    ok = ok && cuda_check(status, "cuStreamEndCapture", error) &&
         cuda_check(cuda.graph_instantiate(&executable, recorded, 0), "cuGraphInstantiate", error);
    if (recorded)
        cuda.graph_destroy(recorded);

    graph->base.handle = executable;
    return ok;
}

bool cuda_graph_launch(Queue *queue, const Graph *graph, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.graph_launch(graph->base.handle, cuda_stream(queue)), "cuGraphLaunch",
                      error);
}
