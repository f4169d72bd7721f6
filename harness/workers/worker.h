/* A forked process that may crash or hang, and the JSON messages to and from it. A worker and
 * its children die with its parent, and whatever it prints goes to stderr. */
#pragma once

#include <cJSON.h>

#include "core/error.h"

typedef struct Worker Worker;

/* One end of the connection. */
typedef struct Channel Channel;

/* `context` points into the worker's own copy of the parent's memory as it was at the start. */
typedef void (*WorkerMain)(Channel *channel, const void *context);

Worker *worker_start(WorkerMain entry, const void *context, Error *error);

Channel *worker_channel(Worker *worker);

/* Takes `message` over. If the worker is dead, the next worker_receive() says so. */
void worker_send(Worker *worker, cJSON *message);

/* The next message, to cJSON_Delete(). NULL if the worker died or stayed silent until
 * `deadline_us` on clock_now_us(): it is then gone, and only worker_stop() is left to call. */
cJSON *worker_receive(Worker *worker, double deadline_us, Error *error);

/* Lets the worker begin to end, which takes a GPU's driver a tenth of a second. Only worker_stop()
 * is left to call. */
void worker_hang_up(Worker *worker);

/* Lets the worker end, kills it and its children if it lingers, and frees it. Accepts NULL. */
void worker_stop(Worker *worker);

/* Takes `message` over. */
void channel_send(Channel *channel, cJSON *message);

/* Waits for the next message; NULL once the parent has no more. */
cJSON *channel_receive(Channel *channel);

/* For what goes with a message and is no text, such as a binary. What is received has a NUL after
 * it, and is the caller's to free(); it is NULL if the other side is gone or `deadline_us` passes.
 */
void channel_send_bytes(Channel *channel, const void *bytes, size_t length);
char *channel_receive_bytes(Channel *channel, size_t *length, double deadline_us);
