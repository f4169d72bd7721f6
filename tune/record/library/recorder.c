#include "tune/record/library/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    LOG_BUFFER_BYTES = 32 << 10,
    SHORT_LINE_BYTES = 256,
    FILE_NAME_BYTES = 64
};

static struct {
    char folder[PATH_MAX - 2 * FILE_NAME_BYTES];
    char *kernels;
    uint64_t limit;
} settings;

static atomic_bool is_on;
static pthread_once_t settings_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Those of the thread that holds the lock, which gets them back when it lets go. */
static int holder_cancel_state;
static int holder_errno;

/* It is over 1 only in a signal's handler that interrupted us, and calls exit() or the driver. */
static _Thread_local volatile sig_atomic_t lock_depth;

static struct {
    char folder[FILE_NAME_BYTES]; /* the process's; empty until it is made */
    char buffer[LOG_BUFFER_BYTES];
    size_t buffered;
    uint64_t written;
} log_file;

void recorder_lock(void)
{
    if (lock_depth++ > 0) {
        recorder_stop("a signal's handler interrupted the recording", 0);
        return;
    }

    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&lock);
    holder_cancel_state = cancel_state;
    holder_errno = errno;
}

void recorder_unlock(void)
{
    if (lock_depth == 1) {
        int cancel_state = holder_cancel_state;
        errno = holder_errno;
        pthread_mutex_unlock(&lock);
        pthread_setcancelstate(cancel_state, NULL);
    }
    lock_depth--;
}

/* The log and the unfinished launches are the parent's, and no driver survives a fork. A child of a
 * process that has launched nothing starts a log of its own. */
static void after_fork_in_child(void)
{
    if (log_file.folder[0])
        is_on = false;
    recorder_unlock();
}

static void read_settings(void)
{
    const char *folder = getenv(FOLDER_VARIABLE);
    const char *limit = getenv(LIMIT_VARIABLE);
    const char *kernels = getenv(KERNELS_VARIABLE);
    if (!folder || !limit || strlen(folder) >= sizeof settings.folder)
        return;

    memcpy(settings.folder, folder, strlen(folder));
    settings.limit = strtoull(limit, NULL, 10);
    settings.kernels = strdup(kernels ? kernels : "");
    is_on = settings.kernels &&
            pthread_atfork(recorder_lock, recorder_unlock, after_fork_in_child) == 0;
}

/* The program may clear its environment before its first call, or make that call from a constructor
 * that runs before this one. */
__attribute__((constructor)) static void read_settings_once(void)
{
    pthread_once(&settings_once, read_settings);
}

bool recorder_on(void)
{
    read_settings_once();
    return is_on;
}

void recorder_stop(const char *reason, int error_number)
{
    if (!atomic_exchange(&is_on, false))
        return;

    char cause[STOPPED_FILE_BYTES / 2];
    char text[STOPPED_FILE_BYTES];
    int length = snprintf(text, sizeof text, "%.200s%s%.50s", reason, error_number ? ": " : "",
                          error_number ? strerror_r(error_number, cause, sizeof cause) : "");
    memset(text + length, ' ', sizeof text - (size_t)length);

    Path path = recording_path(STOPPED_FILE);
    file_write_at(&path, 0, text, sizeof text);
}

void *recorder_alloc(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        recorder_stop("there was no memory left", 0);
    return memory;
}

uint64_t recorder_limit(void)
{
    return settings.limit;
}

bool recorder_wants_kernel(const char *name)
{
    for (const char *comma = settings.kernels; *comma && comma[1]; comma = strchr(comma + 1, ',')) {
        size_t length = strcspn(comma + 1, ",");
        if (!comma[1 + length])
            break;

        /* C++ spells each part of a name after its length. */
        char part[SHORT_LINE_BYTES];
        snprintf(part, sizeof part, "%zu%.*s", length, (int)length, comma + 1);
        if ((strncmp(comma + 1, name, length) == 0 && !name[length]) ||
            (strncmp(name, "_Z", 2) == 0 && strstr(name, part)))
            return true;
    }
    return !*settings.kernels;
}

double recorder_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint64_t hash_more(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

/* ---- Files ---- */

Path recording_path(const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%.*s", settings.folder, FILE_NAME_BYTES, name);
    return path;
}

Path process_path(const char *format, ...)
{
    char name[FILE_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s/%s", settings.folder, log_file.folder, name);
    return path;
}

bool file_write_at(const Path *path, uint64_t offset, const void *bytes, size_t length)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + length > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }

    int file = open(path->text, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0)
        return false;

    size_t done = 0;
    while (done < length) {
        ssize_t step =
            pwrite(file, (const char *)bytes + done, length - done, (off_t)(offset + done));
        if (step < 0 && errno != EINTR)
            break;
        done += step > 0 ? (size_t)step : 0;
    }
    return close(file) == 0 && done == length;
}

/* ---- The log ---- */

/* A process id alone is not unique: it outlasts an exec, and containers repeat it. */
static bool make_process_folder(void)
{
    char name[FILE_NAME_BYTES];
    snprintf(name, sizeof name, PROCESS_PREFIX "%ld-XXXXXX", (long)getpid());
    Path path = recording_path(name);
    if (!mkdtemp(path.text))
        return false;

    memcpy(log_file.folder, strrchr(path.text, '/') + 1, strlen(name));
    return true;
}

static void log_write(const char *text, size_t length)
{
    if (!is_on || length == 0)
        return;
    if (log_file.written + length > MAX_LOG_BYTES) {
        recorder_stop("the list of launches reached its limit of 1 GiB", 0);
        return;
    }

    bool has_folder = log_file.folder[0] || make_process_folder();
    Path path = process_path(LOG_FILE);
    if (!has_folder || !file_write_at(&path, log_file.written, text, length))
        recorder_stop("the list of launches could not be written", errno);
    log_file.written += length;
}

void log_flush(void)
{
    log_write(log_file.buffer, log_file.buffered);
    log_file.buffered = 0;
}

void log_line(const char *format, ...)
{
    if (log_file.buffered + SHORT_LINE_BYTES > sizeof log_file.buffer)
        log_flush();

    va_list arguments;
    va_start(arguments, format);
    int length =
        vsnprintf(log_file.buffer + log_file.buffered, SHORT_LINE_BYTES, format, arguments);
    va_end(arguments);
    if (length > 0 && length < SHORT_LINE_BYTES)
        log_file.buffered += (size_t)length;
}

bool long_line_start(LongLine *line)
{
    *line = (LongLine){0};
    line->out = open_memstream(&line->text, &line->length);
    if (!line->out)
        recorder_stop("there was no memory left", 0);
    return line->out != NULL;
}

void long_line_log(LongLine *line)
{
    bool is_whole = fputc('\n', line->out) != EOF && !ferror(line->out);
    if (fclose(line->out) != 0 || !is_whole)
        recorder_stop("there was no memory left", 0);
    else if (line->length > MAX_LOG_LINE_BYTES)
        recorder_stop("a kernel's name, options and arguments take over 1 MiB", 0);

    log_flush();
    log_write(line->text, line->length);
    free(line->text);
}

void long_line_text(LongLine *line, const char *key, const char *text)
{
    fprintf(line->out, ",\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(line->out, "\\u%04x", *at);
        else
            fputc(*at, line->out);
    }
    fputc('"', line->out);
}

/* ---- Tables ---- */

static int by_handle(const void *a, const void *b)
{
    uintptr_t first = 0;
    uintptr_t second = 0;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return (first > second) - (first < second);
}

void *table_find(const Table *table, const void *handle)
{
    void **node = tfind(&handle, table, by_handle);
    return node ? *node : NULL;
}

void *table_take(Table *table, const void *handle)
{
    void *entry = table_find(table, handle);
    if (entry)
        tdelete(&handle, table, by_handle);
    return entry;
}

bool table_add(Table *table, void *entry)
{
    if (tsearch(entry, table, by_handle))
        return true;
    recorder_stop("there was no memory left", 0);
    return false;
}
