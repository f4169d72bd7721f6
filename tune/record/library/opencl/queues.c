#include "tune/record/library/opencl/queues.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PROPERTIES = 32 /* keys and values of one queue */
};

typedef struct {
    QueueFacts facts;

    /* As the program gave them, with the 0 at their end, if profiling is hidden. */
    cl_queue_properties properties[MAX_PROPERTIES];
    size_t property_count;
} WatchedQueue;

static Table queues;
static size_t queue_count;

/* A driver may give a new queue the handle of one that was released. */
static bool watch_queue(WatchedQueue queue)
{
    WatchedQueue *entry = recorder_alloc(sizeof *entry);
    if (!entry)
        return false;

    recorder_lock();
    *entry = queue;
    entry->facts.number = queue_count++;
    free(table_take(&queues, queue.facts.handle));
    bool ok = table_add(&queues, entry);
    recorder_unlock();
    if (!ok)
        free(entry);
    return ok;
}

static bool find_queue(cl_command_queue handle, WatchedQueue *queue)
{
    recorder_lock();
    const WatchedQueue *entry = table_find(&queues, handle);
    if (entry)
        *queue = *entry;
    recorder_unlock();
    return entry != NULL;
}

bool queue_facts(cl_command_queue handle, QueueFacts *facts)
{
    WatchedQueue queue = {.facts.handle = handle};
    if (!handle || !recorder_on())
        return false;

    /* An extension's function can make a queue unseen. */
    if (!find_queue(handle, &queue) &&
        (real()->clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                       &queue.facts.context, NULL) != CL_SUCCESS ||
         real()->clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                       &queue.facts.device, NULL) != CL_SUCCESS ||
         !watch_queue(queue) || !find_queue(handle, &queue)))
        return false;

    *facts = queue.facts;
    return true;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    cl_command_queue queue = NULL;
    if (recorder_on() && !(properties & CL_QUEUE_PROFILING_ENABLE))
        queue = real()->clCreateCommandQueue(context, device,
                                             properties | CL_QUEUE_PROFILING_ENABLE, errcode_ret);

    bool hides_profiling = queue != NULL;
    if (!queue)
        queue = real()->clCreateCommandQueue(context, device, properties, errcode_ret);
    if (queue)
        watch_queue((WatchedQueue){.facts = {queue, context, device, 0, hides_profiling}});
    return queue;
}

/* Copies the list into `queue`, and into `changed` with profiling. False if it is to stay as it is.
 */
static bool add_profiling(const cl_queue_properties *properties, WatchedQueue *queue,
                          cl_queue_properties changed[MAX_PROPERTIES])
{
    cl_queue_properties flags = 0;
    size_t count = 0;
    size_t given = 0;
    for (; properties && properties[given]; given += 2) {
        if (given + 6 > MAX_PROPERTIES)
            return false;
        if (properties[given] == CL_QUEUE_PROPERTIES) {
            flags = properties[given + 1];
        } else {
            changed[count++] = properties[given];
            changed[count++] = properties[given + 1];
        }
    }
    changed[count++] = CL_QUEUE_PROPERTIES;
    changed[count++] = flags | CL_QUEUE_PROFILING_ENABLE;
    changed[count] = 0;

    if (properties) {
        queue->property_count = given + 1;
        memcpy(queue->properties, properties, queue->property_count * sizeof *properties);
    }
    return !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    WatchedQueue watched = {0};
    cl_queue_properties changed[MAX_PROPERTIES];
    cl_command_queue queue = NULL;
    if (recorder_on() && add_profiling(properties, &watched, changed))
        queue = real()->clCreateCommandQueueWithProperties(context, device, changed, errcode_ret);

    bool hides_profiling = queue != NULL;
    if (!queue)
        queue =
            real()->clCreateCommandQueueWithProperties(context, device, properties, errcode_ret);
    watched.facts = (QueueFacts){queue, context, device, 0, hides_profiling};
    if (queue)
        watch_queue(watched);
    return queue;
}

static cl_int give_properties(const WatchedQueue *queue, size_t size, void *value, size_t *size_ret)
{
    size_t bytes = queue->property_count * sizeof *queue->properties;
    if (value && size < bytes)
        return CL_INVALID_VALUE;

    if (value)
        memcpy(value, queue->properties, bytes);
    if (size_ret)
        *size_ret = bytes;
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    WatchedQueue queue;
    bool hides = find_queue(command_queue, &queue) && queue.facts.hides_profiling;

    size_t bytes = 0;
    if (hides && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
        real()->clGetCommandQueueInfo(command_queue, param_name, 0, NULL, &bytes) == CL_SUCCESS)
        return give_properties(&queue, param_value_size, param_value, param_value_size_ret);

    cl_int status = real()->clGetCommandQueueInfo(command_queue, param_name, param_value_size,
                                                  param_value, param_value_size_ret);
    if (hides && status == CL_SUCCESS && param_name == CL_QUEUE_PROPERTIES && param_value)
        *(cl_command_queue_properties *)param_value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    cl_command_queue handle = NULL;
    WatchedQueue queue;
    if (event &&
        real()->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle,
                               NULL) == CL_SUCCESS &&
        find_queue(handle, &queue) && queue.facts.hides_profiling)
        return CL_PROFILING_INFO_NOT_AVAILABLE;

    return real()->clGetEventProfilingInfo(event, param_name, param_value_size, param_value,
                                           param_value_size_ret);
}

/* ---- What a queue may be waiting for ---- */

static atomic_long open_user_events;
static _Thread_local unsigned callback_depth;

bool may_wait_for_queues(void)
{
    return open_user_events <= 0 && callback_depth == 0;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    cl_event event = real()->clCreateUserEvent(context, errcode_ret);
    if (event)
        open_user_events++;
    return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    cl_int status = real()->clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS)
        open_user_events--;
    return status;
}

typedef struct {
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    void *user_data;
} Callback;

static void CL_CALLBACK run_callback(cl_event event, cl_int status, void *context)
{
    Callback callback = *(Callback *)context;
    free(context);

    callback_depth++;
    callback.notify(event, status, callback.user_data);
    callback_depth--;
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    bool may_keep = pfn_notify && recorder_on() && recorder_limit();
    Callback *callback = may_keep ? recorder_alloc(sizeof *callback) : NULL;
    if (!callback)
        return real()->clSetEventCallback(event, command_exec_callback_type, pfn_notify, user_data);

    *callback = (Callback){pfn_notify, user_data};
    cl_int status =
        real()->clSetEventCallback(event, command_exec_callback_type, run_callback, callback);
    if (status != CL_SUCCESS)
        free(callback);
    return status;
}
