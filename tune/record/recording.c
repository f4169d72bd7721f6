#include "tune/record/recording.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/alloc.h"
#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"

/* These bound the memory that reading takes, over all processes. */
enum {
    MAX_COMMANDS = 32 << 20,
    MAX_TEXT_BYTES = 256 << 20, /* of the lines that are no launch or copy */
    MAX_HEADER_BYTES = 64 << 10
};

static const double NS_PER_US = 1000;

/* A later line may drop a kept launch, so a kernel gets one only at the end of the log. */
typedef struct {
    RecordedKernel *kernel;
    uint32_t device;
    KeptLaunch *kept;
} LoggedShape;

typedef struct {
    Recording *recording;
    RecordedProcess *process;
    const char *folder;
    LoggedShape *shapes;
    size_t shape_count;
} Log;

/* ---- Lines ---- */

static bool expect_next(const cJSON *line, const char *key, size_t count, size_t most, Error *error)
{
    if (count == most)
        return error_set(error, "a process may have at most %zu of \"%s\"", most, key);
    return json_number(line, key) == (double)count ||
           error_set(error, "the next \"%s\" must be number %zu", key, count);
}

static bool expect_earlier(const cJSON *line, const char *key, size_t count, size_t *number,
                           Error *error)
{
    uint64_t value = 0;
    if (!line_whole(line, key, MAX_LOGGED_NUMBER, &value, error))
        return false;
    *number = value;
    return value < count || error_set(error, "\"%s\" names what no earlier line describes", key);
}

static bool read_device(Log *log, const cJSON *line, Error *error)
{
    Recording *recording = log->recording;
    uint64_t units = 0;
    if (!expect_next(line, "device", log->process->device_count, MAX_RECORDED_DEVICES, error) ||
        !json_expect(line, "backend", cJSON_String, error) ||
        !json_expect(line, "name", cJSON_String, error) ||
        !json_expect(line, "platform", cJSON_String, error) ||
        !line_whole(line, "units", UINT32_MAX, &units, error))
        return false;

    const char *backend = json_text(line, "backend");
    const char *name = text_trim(temp_copy(json_text(line, "name")));
    const char *platform = text_trim(temp_copy(json_text(line, "platform")));
    size_t index = 0;
    for (; index < recording->model_count; index++) {
        const RecordedModel *model = &recording->models[index];
        if (text_equal(model->backend, backend) && text_equal(model->name, name) &&
            text_equal(model->platform, platform) && model->units == units)
            break;
    }
    if (index == MAX_RECORDED_DEVICES)
        return error_set(error, "there may be at most %d models of device", MAX_RECORDED_DEVICES);

    if (index == recording->model_count)
        TEMP_APPEND(recording->models, recording->model_count) =
            (RecordedModel){temp_copy(backend), name, platform, units, 0};
    TEMP_APPEND(log->process->models, log->process->device_count) = index;
    return true;
}

static bool read_local(const cJSON *line, const char *key, Shape global, Shape *local, Error *error)
{
    return !json_get(line, key) ||
           (line_sides(line, key, 1, local, error) &&
            (local->dims == global.dims || error_set(error, "\"%s\" has other dimensions", key)));
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const RecordedKernel *)a)->key, ((const RecordedKernel *)b)->key);
}

static bool read_shape(Log *log, const cJSON *line, Error *error)
{
    Recording *recording = log->recording;
    RecordedKernel read = {.index = recording->kernel_count};
    size_t device = 0;
    if (!expect_next(line, "shape", log->shape_count, MAX_RECORDED_SHAPES, error) ||
        !expect_earlier(line, "on", log->process->device_count, &device, error) ||
        !json_expect(line, "name", cJSON_String, error) ||
        !json_expect(line, "code", cJSON_String, error) ||
        !line_sides(line, "global", 1, &read.global, error) ||
        !read_local(line, "local", read.global, &read.local, error) ||
        !read_local(line, "chosen_local", read.global, &read.chosen_local, error) ||
        !read_local(line, "cluster", read.global, &read.cluster, error) ||
        !line_whole(line, "local_bytes", MAX_LOGGED_NUMBER, &read.local_bytes, error) ||
        (json_get(line, "registers") &&
         !line_whole(line, "registers", UINT32_MAX, &read.registers, error)))
        return false;

    read.model = log->process->models[device];
    read.is_cuda = text_equal(recording->models[read.model].backend, "cuda");
    if (read.is_cuda && !read.local.dims)
        return error_set(error, "a CUDA launch needs its \"local\"");

    read.key =
        temp_format("%zu %s %s %s %" PRIu64 " %s %s", read.model, shape_text(read.global).text,
                    read.local.dims ? shape_text(read.local).text : "",
                    read.cluster.dims ? shape_text(read.cluster).text : "", read.local_bytes,
                    json_text(line, "code"), json_text(line, "name"));

    RecordedKernel **node = tfind(&read, &recording->kernel_index, by_key);
    if (!node) {
        RecordedKernel *kernel = temp_array(1, sizeof *kernel);
        *kernel = read;
        kernel->symbol = temp_copy(json_text(line, "name"));
        kernel->name = temp_keep(demangle_name(kernel->symbol));
        TEMP_APPEND(recording->kernels, recording->kernel_count) = kernel;
        node = alloc_checked(tsearch(kernel, &recording->kernel_index, by_key));
    }
    TEMP_APPEND(log->shapes, log->shape_count) = (LoggedShape){*node, (uint32_t)device, NULL};
    return true;
}

static bool add_command(Log *log, const cJSON *line, RecordedCommand *command, Error *error)
{
    uint64_t time_ns = 0;
    double start_ns = json_number(line, "start_ns");
    if (!line_whole(line, "time_ns", MAX_LOGGED_NUMBER, &time_ns, error))
        return false;
    if (isnan(start_ns))
        return error_set(error, "\"start_ns\" must be a number");
    if (log->recording->command_count++ == MAX_COMMANDS)
        return error_set(error, "there may be at most %d launches and copies", MAX_COMMANDS);

    command->start_us = start_ns / NS_PER_US;
    command->time_us = (double)time_ns / NS_PER_US;
    APPEND(log->process->commands, log->process->command_count) = *command;
    return true;
}

static bool read_copy(Log *log, const cJSON *line, Error *error)
{
    size_t device = 0;
    return expect_earlier(line, "copy", log->process->device_count, &device, error) &&
           add_command(log, line, &(RecordedCommand){RECORDED_COPY, (uint32_t)device, 0, 0}, error);
}

/* A line about a shape, whose number is the value of `kind`. */
static bool read_event(Log *log, const cJSON *line, const char *kind, Error *error)
{
    size_t number = 0;
    if (!expect_earlier(line, kind, log->shape_count, &number, error))
        return false;

    LoggedShape *shape = &log->shapes[number];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `number` is below `shape_count`.
    RecordedKernel *kernel = shape->kernel;
    if (text_equal(kind, "queued")) {
        kernel->launches++;
        return true;
    }
    if (text_equal(kind, "ran")) {
        RecordedCommand command = {(uint32_t)kernel->index, shape->device, 0, 0};
        if (!add_command(log, line, &command, error))
            return false;
        kernel->time_us += command.time_us;
        log->recording->models[kernel->model].time_us += command.time_us;
        return ++kernel->timed_launches <= kernel->launches ||
               error_set(error, "a launch ran that was never queued");
    }

    shape->kept = NULL;
    if (text_equal(kind, "kept")) {
        shape->kept = kept_read(line, log->folder, number, kernel->global.dims, error);
        return shape->kept != NULL;
    }
    kernel->not_kept = temp_copy(json_text(line, "reason"));
    return json_expect(line, "reason", cJSON_String, error);
}

/* The first key tells the kind. A later release may add kinds, which this one passes over. */
static bool read_line(Log *log, const cJSON *line, size_t bytes, Error *error)
{
    if (!cJSON_IsObject(line) || !line->child)
        return error_set(error, "it is not an object with members");

    const char *kind = line->child->string;
    if (text_equal(kind, "queued") || text_equal(kind, "ran"))
        return read_event(log, line, kind, error);
    if (text_equal(kind, "copy"))
        return read_copy(log, line, error);

    log->recording->text_bytes += bytes;
    if (log->recording->text_bytes > MAX_TEXT_BYTES)
        return error_set(error, "kernels and arguments take over %d MiB", MAX_TEXT_BYTES >> 20);
    if (text_equal(kind, "kept") || text_equal(kind, "not_kept"))
        return read_event(log, line, kind, error);
    if (text_equal(kind, "device"))
        return read_device(log, line, error);
    return !text_equal(kind, "shape") || read_shape(log, line, error);
}

/* ---- Files ---- */

static bool read_lines(Log *log, FILE *file, Error *error)
{
    static char text[MAX_LOG_LINE_BYTES + 1];
    for (size_t number = 1; fgets(text, MAX_LOG_LINE_BYTES + 1, file); number++) {
        size_t length = strlen(text);
        bool is_whole = length > 0 && text[length - 1] == '\n';
        if (!is_whole && feof(file))
            break;
        if (!is_whole)
            return error_set(error, "line %zu is too long, or is not text", number);

        cJSON *line = json_parse(text, length, error);
        bool ok = line && read_line(log, line, length, error);
        cJSON_Delete(line);
        if (!ok)
            return error_wrap(error, "line %zu", number);
    }
    return !ferror(file) || error_set(error, "%s", strerror(errno));
}

static bool read_process(const char *folder, Recording *recording, Error *error)
{
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_set(error, "%s is not a plain folder", folder);

    /* A full disk can leave a process with no log. */
    const char *path = temp_format("%s/" LOG_FILE, folder);
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return true;

    uint64_t bytes = 0;
    FILE *file = recording_open_file(path, &bytes, error);
    if (!file)
        return false;

    Log log = {recording, &TEMP_APPEND(recording->processes, recording->process_count), folder,
               NULL, 0};
    bool ok = (bytes <= MAX_LOG_BYTES || error_set(error, "it is larger than 1 GiB")) &&
              read_lines(&log, file, error);
    fclose(file);

    for (const LoggedShape *at = log.shapes; at && at < log.shapes + log.shape_count; at++)
        at->kernel->kept = at->kernel->kept ? at->kernel->kept : at->kept;
    return ok || error_wrap(error, "%s", path);
}

static bool read_header(const char *folder, Error *error)
{
    const char *path = temp_format("%s/" HEADER_FILE, folder);
    struct stat status;
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return error_set(error, "%s is a folder, but no recording: it has no " HEADER_FILE, folder);

    size_t length = 0;
    const char *text = temp_keep(recording_read_file(path, MAX_HEADER_BYTES, &length, error));
    if (!text)
        return false;

    cJSON *header = json_temp(json_parse(text, length, error));
    double version = json_number(header, "version");
    bool ok = header &&
              ((text_equal(json_text(header, "format"), RECORDING_FORMAT) && version >= 1) ||
               error_set(error, "it does not describe a recording")) &&
              (version <= RECORDING_VERSION ||
               error_set(error, "its format is version %g, and this wgprobe reads up to %d",
                         version, RECORDING_VERSION));
    return ok || error_wrap(error, "%s", path);
}

static bool read_stopped(const char *folder, Recording *recording, Error *error)
{
    size_t length = 0;
    const char *text = temp_keep(recording_read_file(temp_format("%s/" STOPPED_FILE, folder),
                                                     MAX_HEADER_BYTES, &length, error));
    const char *reason = text ? text_trim(temp_copy(temp_keep(text_clean(text)))) : "";
    if (*reason && !recording->stopped)
        recording->stopped = reason;
    return text != NULL;
}

static int is_process(const struct dirent *entry)
{
    return strncmp(entry->d_name, PROCESS_PREFIX, strlen(PROCESS_PREFIX)) == 0;
}

bool recording_read(const char *folder, Recording *recording, Error *error)
{
    if (!read_header(folder, error) || !read_stopped(folder, recording, error))
        return false;

    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_process, versionsort);
    bool ok = count >= 0 || error_set(error, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        ok = ok && read_process(temp_format("%s/%s", folder, entries[i]->d_name), recording, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static void leave_alone(void *kernel)
{
    (void)kernel;
}

void recording_free(Recording *recording)
{
    for (size_t i = 0; i < recording->process_count; i++)
        free(recording->processes[i].commands);
    tdestroy(recording->kernel_index, leave_alone);
}

bool recorded_is_called(const RecordedKernel *kernel, const char *name)
{
    return text_equal(kernel->symbol, name) || demangled_closeness(kernel->name, name) > 0;
}

const char *recorded_shape_text(const RecordedKernel *kernel)
{
    return recorded_other_shape_text(kernel, kernel->global, kernel->local);
}

const char *recorded_other_shape_text(const RecordedKernel *kernel, Shape global, Shape local)
{
    if (!local.dims)
        return temp_format("%s with the driver's choice", shape_text(global).text);
    if (!kernel->is_cuda)
        return temp_format("%s in work-groups of %s", shape_text(global).text,
                           shape_text(local).text);

    Shape grid = shape_grid(shape_padded(global, local), local);
    return temp_format("%s block%s of %s", shape_text(grid).text, plural(shape_items(grid)),
                       shape_text(local).text);
}
