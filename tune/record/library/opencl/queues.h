/* The program's queues and devices, and the times of the commands that it queues.
 *
 * Every queue is made with profiling, which stays hidden from a program that did not ask for it. A
 * command's event is held until a later call finds it complete, so the program never waits for a
 * time. */
#pragma once

#include "tune/record/library/opencl/loader.h"
#include "tune/record/library/shapes.h"

typedef struct {
    cl_command_queue handle;
    cl_context context;
    cl_device_id device;
    size_t number;
    bool hides_profiling;
} QueueFacts;

/* False if the recording has stopped, or the handle is no queue. */
bool queue_facts(cl_command_queue queue, QueueFacts *facts);

/* Logs the device when it is first seen. False if the recording has stopped. */
bool device_number(cl_device_id device, uint64_t *number);

/* A command that the program is queueing. */
typedef struct {
    QueueFacts queue;
    bool is_timed;
    cl_event *event; /* to pass to the driver: the program's own, ours, or NULL */
    cl_event ours;
} Command;

/* Starts a command, which is not timed if the recording has stopped. `event` is the program's. */
void command_start(Command *command, cl_command_queue queue, cl_event *event);

/* Ends it, with the status that the driver gave. `shape` is NULL for a copy. */
void command_end(Command *command, cl_int status, LaunchedShape *shape);

/* Logs the times of the commands that have ended, after a call in which the program waited. */
void commands_collect(void);

/* Whether the calling thread can wait for a queue without the risk that the queue waits for it: no
 * user event is open, and the thread is not in an event's callback. */
bool may_wait_for_queues(void);
