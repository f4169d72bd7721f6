#include "tune/record/library/keeping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_WAIT_S = 10,
    MAX_LONG_WAITS = 3
};

static atomic_int long_waits;

bool keeping_give_up(Keeping *keeping, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(keeping->reason, sizeof keeping->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool keeping_put_off(Keeping *keeping, const char *reason)
{
    keeping->try_again = true;
    return keeping_give_up(keeping, "%s", reason);
}

bool keeping_give_up_on_files(Keeping *keeping)
{
    char cause[sizeof keeping->reason / 2];
    return errno ? keeping_give_up(keeping, "its files could not be written: %s",
                                   strerror_r(errno, cause, sizeof cause))
                 : keeping_give_up(keeping, "the driver did not let its memory be read");
}

bool keeping_reserve(Keeping *keeping, uint64_t bytes, size_t memory_count)
{
    const char *reason = shape_reserve(keeping->shape, bytes, memory_count);
    return !reason || keeping_put_off(keeping, reason);
}

void keeping_abandon(const Keeping *keeping)
{
    shape_not_kept(keeping->shape, keeping->reason, keeping->try_again);
}

bool keeping_may_wait(Keeping *keeping)
{
    return long_waits < MAX_LONG_WAITS ||
           keeping_give_up(keeping, "the program had already been held up %d times for %d s",
                           MAX_LONG_WAITS, MAX_WAIT_S);
}

bool keeping_wait(Keeping *keeping, WorkState (*ask)(void *event), void *event, const char *what)
{
    const struct timespec pause = {.tv_nsec = 100000};

    for (double end_s = recorder_clock_s() + MAX_WAIT_S; recorder_clock_s() < end_s;
         nanosleep(&pause, NULL)) {
        WorkState state = ask(event);
        if (state != WORK_RUNNING)
            return state == WORK_DONE || keeping_give_up(keeping, "%s failed", what);
    }
    long_waits++;
    return keeping_give_up(keeping, "%s took over %d s", what, MAX_WAIT_S);
}

bool chunk_compare(const Path *path, uint64_t offset, char *chunk, size_t bytes, bool *differs)
{
    int file = open(path->text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;

    char *saved = chunk + CHUNK_BYTES;
    if (pread(file, saved, bytes, (off_t)offset) != (ssize_t)bytes ||
        memcmp(saved, chunk, bytes) != 0)
        *differs = true;
    close(file);
    return true;
}

void print_value(FILE *out, const unsigned char *value, size_t bytes)
{
    fputs("{\"value\":\"", out);
    for (size_t i = 0; i < bytes; i++)
        fprintf(out, "%02x", value[i]);
    fputs("\"}", out);
}
