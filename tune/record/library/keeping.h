/* What keeping a launch whole has in common on every API: waiting, room, files, and the reason if
 * it fails. Each function that returns false has set that reason. */
#pragma once

#include "tune/record/library/shapes.h"

/* Memory goes to the disk in pieces of this size, so keeping a launch needs little of the host's.
 */
#define CHUNK_BYTES ((size_t)4 << 20)

/* Starts with a shape that shape_claim() gave. */
typedef struct {
    LaunchedShape *shape;
    char reason[256];
    bool try_again;
} Keeping;

/* These two only set the reason. The second is for one that may pass. */
bool keeping_give_up(Keeping *keeping, const char *format, ...) FORMAT_CHECKED(2);
bool keeping_put_off(Keeping *keeping, const char *reason);

/* The same after a failure of which errno tells the cause; that is 0 if it lay with the driver. */
bool keeping_give_up_on_files(Keeping *keeping);

/* As shape_reserve(). */
bool keeping_reserve(Keeping *keeping, uint64_t bytes, size_t memory_count);

/* Logs the reason, and deletes the files. */
void keeping_abandon(const Keeping *keeping);

/* False once the program has been held up for too long. */
bool keeping_may_wait(Keeping *keeping);

typedef enum {
    WORK_RUNNING,
    WORK_DONE,
    WORK_FAILED
} WorkState;

/* Asks about the event until its work has ended. A kernel may wait for the host through shared
 * memory, so this gives up after some seconds. `what` names the work in the reason. */
bool keeping_wait(Keeping *keeping, WorkState (*ask)(void *event), void *event, const char *what);

/* Sets *differs if the file does not hold the chunk at this offset. `chunk` has room for twice
 * CHUNK_BYTES. It sets errno, and no reason, if it fails. */
bool chunk_compare(const Path *path, uint64_t offset, char *chunk, size_t bytes, bool *differs);

/* Prints an argument that is a value. */
void print_value(FILE *out, const unsigned char *value, size_t bytes);
