/* Work on a queue: checked here, once, for every backend. */
#include "backends/backend_ops.h"

#include <assert.h>
#include <math.h>

static const Backend *backend_of(const Resource *resource)
{
    return resource->device->info->backend;
}

Arg arg_buffer(const Buffer *buffer)
{
    return (Arg){.kind = ARG_BUFFER, .as.buffer = buffer};
}

Arg arg_uint(uint32_t value)
{
    return (Arg){.kind = ARG_VALUE, .bytes = sizeof value, .as.u32 = value};
}

Arg arg_float(float value)
{
    return (Arg){.kind = ARG_VALUE, .bytes = sizeof value, .as.f32 = value};
}

Arg arg_local(size_t bytes)
{
    return (Arg){.kind = ARG_LOCAL, .bytes = bytes};
}

const void *arg_value_bytes(const Arg *arg)
{
    return arg->bytes > sizeof arg->as.u64 ? arg->as.large : &arg->as;
}

const Arg *launch_arg(const Launch *launch, size_t index)
{
    if (!launch->long_args && index == MAX_ARGS)
        return NULL;

    const Arg *arg = launch->long_args ? &launch->long_args[index] : &launch->args[index];
    return arg->kind == ARG_END ? NULL : arg;
}

uint64_t launch_passed_local_bytes(const Launch *launch)
{
    uint64_t bytes = 0;
    const Arg *arg = NULL;
    for (size_t i = 0; (arg = launch_arg(launch, i)); i++)
        bytes += arg->kind == ARG_LOCAL ? arg->bytes : 0;
    return bytes;
}

Buffer *program_variable(const Program *program, const char *name, Error *error)
{
    const Backend *backend = backend_of(&program->base);
    if (!backend->program_variable) {
        error_unsupported(error, "the host cannot reach a program's variables");
        return NULL;
    }

    Buffer *buffer = resource_new(program->base.device, RESOURCE_BUFFER, sizeof *buffer);
    return resource_keep_if(backend->program_variable(buffer, program, name, error), &buffer->base);
}

uint64_t buffer_address(const Buffer *buffer)
{
    const Backend *backend = backend_of(&buffer->base);
    return backend->buffer_address ? backend->buffer_address(buffer) : 0;
}

bool buffer_write(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error)
{
    assert(bytes <= buffer->bytes);
    return (bytes == 0 ||
            backend_of(&queue->base)->buffer_write(queue, buffer, from, bytes, error)) &&
           queue_finish(queue, error);
}

bool buffer_read(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error)
{
    assert(bytes <= buffer->bytes);
    return (bytes == 0 || backend_of(&queue->base)->buffer_read(queue, buffer, to, bytes, error)) &&
           queue_finish(queue, error);
}

bool buffer_clear(Queue *queue, Buffer *buffer, Error *error)
{
    return backend_of(&queue->base)->buffer_clear(queue, buffer, error) &&
           queue_finish(queue, error);
}

bool buffer_copy(Queue *queue, const Buffer *from, Buffer *to, size_t bytes, Error *error)
{
    assert(bytes <= from->bytes && bytes <= to->bytes);
    return bytes == 0 || backend_of(&queue->base)->buffer_copy(queue, from, to, bytes, error);
}

bool buffer_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error)
{
    assert(bytes > 0 && bytes <= buffer->bytes);
    const Backend *backend = backend_of(&queue->base);
    return backend->upload ? backend->upload(queue, buffer, from, bytes, error)
                           : error_unsupported(error, "the driver queues no transfers");
}

bool buffer_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error)
{
    assert(bytes > 0 && bytes <= buffer->bytes);
    const Backend *backend = backend_of(&queue->base);
    return backend->download ? backend->download(queue, buffer, to, bytes, error)
                             : error_unsupported(error, "the driver queues no transfers");
}

static bool check_launch(const DeviceFeatures *features, const Launch *launch, Error *error)
{
    assert(launch->global.dims >= 1 && launch->global.dims <= MAX_DIMS);
    assert(!launch->cooperative || !launch->cluster.dims);

    if (launch->cooperative && !features->cooperative_launch)
        return error_unsupported(error, "the device has no cooperative launch");
    if (launch->cluster.dims && !features->clusters)
        return error_unsupported(error, "the device has no clusters");
    if (launch->starts_early && !features->dependent_launch)
        return error_unsupported(error, "the device has no programmatic dependent launch");
    if (launch->local.dims == 0 || launch->non_uniform)
        return true;

    if (launch->local.dims != launch->global.dims ||
        !shape_equal(shape_padded(launch->global, launch->local), launch->global))
        return error_set(error, "the local size %s does not divide the global size %s",
                         shape_text(launch->local).text, shape_text(launch->global).text);
    return true;
}

/* The launch as the backend gets it: itself, or a padded copy in `spare`. */
static const Launch *prepare(Queue *queue, const Launch *launch, Launch *spare, Error *error)
{
    const DeviceFeatures *features = &queue->base.device->info->features;
    if (!check_launch(features, launch, error))
        return NULL;
    if (launch->local.dims || features->chooses_local_size)
        return launch;

    *spare = *launch;
    if (!launch_suggested_local(queue, launch, &spare->local, error))
        return NULL;
    spare->global = shape_padded(launch->global, spare->local);
    return spare;
}

bool queue_launch(Queue *queue, const Launch *launch, Error *error)
{
    Launch spare;
    launch = prepare(queue, launch, &spare, error);
    return launch && backend_of(&queue->base)->launch(queue, launch, error);
}

bool queue_flush(Queue *queue, Error *error)
{
    const Backend *backend = backend_of(&queue->base);
    return !backend->flush || backend->flush(queue, error);
}

bool queue_finish(Queue *queue, Error *error)
{
    return backend_of(&queue->base)->finish(queue, error);
}

bool queue_run(Queue *queue, const Launch *launch, LaunchTimes *times, Error *error)
{
    assert(!launch->signal);
    const Backend *backend = backend_of(&queue->base);

    Launch spare;
    launch = prepare(queue, launch, &spare, error);
    if (!launch)
        return false;

    times->device_us = (double)NAN;
    double started_us = device_host_clock_us(queue->base.device);
    bool ok = queue->params.timed
                  ? backend->run_timed(queue, launch, &times->device_us, error)
                  : backend->launch(queue, launch, error) && backend->finish(queue, error);
    times->host_us = device_host_clock_us(queue->base.device) - started_us;
    return ok;
}

bool launch_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error)
{
    const Backend *backend = backend_of(&queue->base);
    if (!backend->suggested_local)
        return error_unsupported(error, "the driver suggests no local size");

    *local = (Shape){launch->global.dims, {1, 1, 1}};
    return backend->suggested_local(queue, launch, local, error) &&
           (shape_items(*local) > 0 || error_set(error, "the driver suggests a local size of 0"));
}

bool launch_occupancy(const Launch *launch, uint32_t *groups_per_unit, Error *error)
{
    const Backend *backend = backend_of(&launch->kernel->base);
    if (!backend->occupancy)
        return error_unsupported(error, "the driver has no occupancy API");
    return backend->occupancy(launch, groups_per_unit, error);
}

bool launch_resident_clusters(const Launch *launch, uint32_t *clusters, Error *error)
{
    const Backend *backend = backend_of(&launch->kernel->base);
    if (!backend->resident_clusters || !launch->kernel->base.device->info->features.clusters)
        return error_unsupported(error, "the device has no clusters");
    return backend->resident_clusters(launch, clusters, error);
}

bool graph_launch(Queue *queue, const Graph *graph, Error *error)
{
    return backend_of(&queue->base)->graph_launch(queue, graph, error);
}
