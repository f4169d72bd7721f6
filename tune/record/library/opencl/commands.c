/* The devices and the timing of commands, as queues.h declares them. */
#include "tune/record/library/opencl/queues.h"

#include <pthread.h>
#include <stdlib.h>

#include "tune/record/library/devices.h"

enum {
    MAX_PENDING = 1 << 18, /* events held at once; further launches are listed without a time */
    NAME_BYTES = 256
};

/* ---- Devices ---- */

bool device_number(cl_device_id id, uint64_t *number)
{
    if (device_find((uintptr_t)id, number))
        return true;

    char name[NAME_BYTES] = "";
    char platform_name[NAME_BYTES] = "";
    cl_platform_id platform = NULL;
    cl_uint units = 0;
    real()->clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    real()->clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    real()->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    real()->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name,
                              NULL);
    return device_add((uintptr_t)id, &(DeviceFacts){"opencl", name, platform_name, units}, number);
}

/* ---- Commands whose time is not known yet ---- */

typedef struct Pending {
    cl_event event;
    LaunchedShape *shape; /* NULL for a copy */
    size_t queue;
    uint64_t device;
    struct Pending *next;
} Pending;

typedef struct {
    Pending *first; /* the oldest */
    Pending *last;
} PendingList;

static PendingList pending;
static size_t pending_count;

/* The commands that this thread is queueing. It may hold the driver's locks meanwhile. */
static _Thread_local unsigned open_commands;

static void list_join(PendingList *list, PendingList later)
{
    if (!later.first)
        return;
    *(list->last ? &list->last->next : &list->first) = later.first;
    list->last = later.last;
}

static void log_time(const Pending *command)
{
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    if (real()->clGetEventProfilingInfo(command->event, CL_PROFILING_COMMAND_START, sizeof start_ns,
                                        &start_ns, NULL) != CL_SUCCESS ||
        real()->clGetEventProfilingInfo(command->event, CL_PROFILING_COMMAND_END, sizeof end_ns,
                                        &end_ns, NULL) != CL_SUCCESS)
        return;

    device_log_command(command->device, command->shape, command->queue, start_ns, end_ns);
}

/* Logs and releases the command if it has ended, well or badly. */
static bool settle(Pending *command)
{
    cl_int state = -1;
    real()->clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                           NULL);
    if (state > CL_COMPLETE)
        return false;

    if (state == CL_COMPLETE)
        log_time(command);
    real()->clReleaseEvent(command->event);
    free(command);
    return true;
}

/* Asks about the commands, oldest first, until so many are found unfinished. */
static void collect(size_t max_unfinished)
{
    recorder_lock();
    PendingList rest = pending;
    pending = (PendingList){0};
    recorder_unlock();

    PendingList waiting = {0};
    size_t settled = 0;
    for (size_t unfinished = 0; rest.first && unfinished < max_unfinished;) {
        Pending *command = rest.first;
        rest.first = command->next;
        command->next = NULL;
        if (settle(command)) {
            settled++;
        } else {
            list_join(&waiting, (PendingList){command, command});
            unfinished++;
        }
    }
    list_join(&waiting, rest);

    recorder_lock();
    list_join(&waiting, pending);
    pending = waiting;
    pending_count -= settled;
    recorder_unlock();
}

static void collect_and_flush(size_t max_unfinished)
{
    if (!recorder_on())
        return;

    collect(max_unfinished);
    recorder_lock();
    log_flush();
    recorder_unlock();
}

void commands_collect(void)
{
    /* Enough to see past the unfinished work of other queues, at a bounded cost for each wait. */
    const size_t max_unfinished = 64;
    collect_and_flush(max_unfinished);
}

/* A signal's handler may call exit() in the middle of a command. */
static void collect_at_exit(void)
{
    collect_and_flush(open_commands > 0 ? 0 : SIZE_MAX);
}

/* Handlers run in reverse order, so one that is registered this late runs before the driver's. */
static void register_exit_handler(void)
{
    atexit(collect_at_exit);
}

void command_start(Command *command, cl_command_queue queue, cl_event *event)
{
    open_commands++;
    *command = (Command){.event = event};
    command->is_timed = queue_facts(queue, &command->queue);
    if (command->is_timed && !event)
        command->event = &command->ours;
}

void command_end(Command *command, cl_int status, LaunchedShape *shape)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    open_commands--;
    if (!command->is_timed || status != CL_SUCCESS)
        return;
    pthread_once(&once, register_exit_handler);
    collect(1);

    cl_event event = *command->event;
    if (!command->ours)
        real()->clRetainEvent(event);

    uint64_t device = 0;
    Pending *entry =
        device_number(command->queue.device, &device) ? recorder_alloc(sizeof *entry) : NULL;

    recorder_lock();
    bool is_held = entry && pending_count < MAX_PENDING;
    if (is_held) {
        *entry = (Pending){event, shape, command->queue.number, device, NULL};
        list_join(&pending, (PendingList){entry, entry});
        pending_count++;
    }
    recorder_unlock();

    if (!is_held) {
        real()->clReleaseEvent(event);
        free(entry);
    }
}

/* ---- Calls after which commands have ended ---- */

cl_int clFinish(cl_command_queue command_queue)
{
    cl_int status = real()->clFinish(command_queue);
    commands_collect();
    return status;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    cl_int status = real()->clWaitForEvents(num_events, event_list);
    commands_collect();
    return status;
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    commands_collect();
    return real()->clReleaseCommandQueue(command_queue);
}
