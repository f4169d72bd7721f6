#include "core/input_guard.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/alloc.h"

/* A file's identity. A new file can reuse a deleted one's inode, so the time is part of it. */
typedef struct {
    dev_t device;
    ino_t inode;
    struct timespec modified;
} Input;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool guarding;
static Input *inputs;
static size_t input_count;

static bool identify(const char *path, Input *input)
{
    struct stat status;
    if (!guarding || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;

    *input = (Input){status.st_dev, status.st_ino, status.st_mtim};
    return true;
}

void input_guard_start(void)
{
    guarding = true;
}

void input_guard_stop(void)
{
    free(inputs);
    inputs = NULL;
    input_count = 0;
    guarding = false;
}

void input_guard_add(const char *path)
{
    Input input;
    if (!identify(path, &input))
        return;

    pthread_mutex_lock(&lock);
    APPEND(inputs, input_count) = input;
    pthread_mutex_unlock(&lock);
}

bool input_guard_check(const char *path, Error *error)
{
    Input output;
    if (!identify(path, &output))
        return true;

    bool is_input = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !is_input && i < input_count; i++)
        is_input = inputs[i].device == output.device && inputs[i].inode == output.inode &&
                   inputs[i].modified.tv_sec == output.modified.tv_sec &&
                   inputs[i].modified.tv_nsec == output.modified.tv_nsec;
    pthread_mutex_unlock(&lock);

    return !is_input ||
           error_set(error, "cannot write %s: it is one of the inputs; name another output", path);
}
