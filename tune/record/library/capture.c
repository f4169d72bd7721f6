#include "tune/record/library/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tune/record/library/regions.h"

enum {
    REASON_BYTES = 256,

    /* A kernel may wait for the host through shared memory, so no wait is endless. */
    MAX_WAIT_S = 10,
    MAX_LONG_WAITS = 3
};

typedef struct {
    bool is_sampler;
    cl_uint settings[SAMPLER_SETTINGS];
} Sampling;

struct Capture {
    LaunchCall call;
    QueueFacts queue;
    const WatchedKernel *kernel;
    LaunchedShape *shape;

    SetArgument *arguments; /* copies of the kernel's */
    Sampling *samplings;    /* by argument */
    Regions regions;

    char *source;
    char *options;
    unsigned char *binary; /* NULL where the source is all that a build needs */
    size_t binary_bytes;

    char reason[REASON_BYTES];
    bool try_again;
};

static atomic_int long_waits;

/* Sets why the launch is not kept, and is false. */
FORMAT_CHECKED(2) static bool give_up(Capture *capture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(capture->reason, sizeof capture->reason, format, arguments);
    va_end(arguments);
    return false;
}

/* The same, for a reason that may pass. */
static bool put_off(Capture *capture, const char *reason)
{
    capture->try_again = true;
    return give_up(capture, "%s", reason);
}

static bool give_up_on_files(Capture *capture)
{
    char cause[REASON_BYTES / 2];
    return errno ? give_up(capture, "its files could not be written: %s",
                           strerror_r(errno, cause, sizeof cause))
                 : give_up(capture, "the driver did not let its memory be read");
}

/* ---- Arguments ---- */

static bool copy_arguments(Capture *capture)
{
    const WatchedKernel *kernel = capture->kernel;
    size_t count = kernel->argument_count;
    if (count > MAX_KEPT_ARGUMENTS)
        return give_up(capture, "it has over %d arguments", MAX_KEPT_ARGUMENTS);

    capture->arguments = recorder_alloc(count * sizeof *capture->arguments);
    capture->samplings = recorder_alloc(count * sizeof *capture->samplings);
    bool ok = capture->arguments && capture->samplings && regions_start(&capture->regions, count);

    recorder_lock();
    for (size_t i = 0; ok && i < count; i++) {
        SetArgument *copy = &capture->arguments[i];
        *copy = kernel->arguments[i];
        capture->regions.views[i].handle = argument_memory(copy);
        const cl_uint *settings = argument_sampler(copy);
        if (settings)
            capture->samplings[i] = (Sampling){true, {settings[0], settings[1], settings[2]}};
        if (copy->value) {
            copy->value = recorder_alloc(copy->bytes);
            ok = copy->value && memcpy(copy->value, kernel->arguments[i].value, copy->bytes);
        }
    }
    bool follows_shared_pointers = kernel->follows_shared_pointers;
    recorder_unlock();

    if (!ok)
        return give_up(capture, "there was no memory left");
    return !follows_shared_pointers ||
           give_up(capture, "it follows pointers into shared virtual memory, which is not kept");
}

static bool check_argument(Capture *capture, size_t index)
{
    SetAs set_as = capture->arguments[index].set_as;
    if (set_as == SET_NEVER)
        return give_up(capture, "argument %zu was not set by clSetKernelArg", index + 1);
    if (set_as == SET_SHARED_POINTER)
        return give_up(capture, "argument %zu is shared virtual memory, which is not kept",
                       index + 1);

    cl_mem memory = capture->regions.views[index].handle;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem base = NULL;
    if (memory) {
        real()->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
        real()->clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &base,
                                   NULL);
    }
    return type == CL_MEM_OBJECT_BUFFER ||
           (type != CL_MEM_OBJECT_PIPE && type != CL_MEM_OBJECT_IMAGE1D_BUFFER && !base) ||
           give_up(capture, "argument %zu is %s, which is not kept", index + 1,
                   type == CL_MEM_OBJECT_PIPE ? "a pipe"
                                              : "an image made from a buffer or another image");
}

static bool read_arguments(Capture *capture)
{
    if (!copy_arguments(capture))
        return false;

    for (size_t i = 0; i < capture->kernel->argument_count; i++) {
        if (!check_argument(capture, i))
            return false;
    }
    return regions_find(&capture->regions) ||
           give_up(capture, "the driver did not describe its memory");
}

/* ---- Code ---- */

static bool has_global_variables(const Capture *capture)
{
    size_t bytes = 0;
    if (strstr(capture->options, "-cl-std=CL2") || strstr(capture->options, "-cl-std=CL3"))
        real()->clGetProgramBuildInfo(capture->kernel->program, capture->queue.device,
                                      CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes,
                                      &bytes, NULL);
    return bytes > 0;
}

static bool includes_files(const char *source, const char *options)
{
    for (const char *at = strchr(source, '#'); at; at = strchr(at + 1, '#')) {
        if (strncmp(at + 1 + strspn(at + 1, " \t"), "include", strlen("include")) == 0)
            return true;
    }
    return strstr(options, "-include") != NULL;
}

/* The binary is fetched only where it is needed, since PoCL compiles every kernel to give one. */
static bool read_code(Capture *capture)
{
    cl_program program = capture->kernel->program;
    capture->source = program_source(program);
    capture->options = program_options(program, capture->queue.device);
    if (!capture->source)
        capture->source = recorder_alloc(1);
    if (!capture->source || !capture->options)
        return give_up(capture, "the driver did not tell how its program was built");
    if (has_global_variables(capture))
        return give_up(capture, "its program has global variables, which are not kept");

    if (!*capture->source || includes_files(capture->source, capture->options)) {
        capture->binary = program_binary(program, capture->queue.device, &capture->binary_bytes);
        if (!capture->binary)
            return give_up(capture, "the driver did not give its program's binary");
    }
    return (strlen(capture->source) <= MAX_KEPT_CODE_BYTES &&
            capture->binary_bytes <= MAX_KEPT_CODE_BYTES) ||
           give_up(capture, "its code takes over %d MiB", MAX_KEPT_CODE_BYTES >> 20);
}

static bool write_code(Capture *capture)
{
    Path source = process_path(SOURCE_FILE, shape_number(capture->shape));
    Path binary = process_path(BINARY_FILE, shape_number(capture->shape));
    return ((!*capture->source ||
             file_write_at(&source, 0, capture->source, strlen(capture->source))) &&
            (!capture->binary ||
             file_write_at(&binary, 0, capture->binary, capture->binary_bytes))) ||
           give_up_on_files(capture);
}

/* Until the launch has run, every region may change. */
static uint64_t bytes_on_disk(const Capture *capture, bool has_run)
{
    uint64_t bytes = strlen(capture->source) + capture->binary_bytes;
    for (size_t i = 0; i < capture->regions.count; i++) {
        const Region *region = &capture->regions.all[i];
        bytes += region->bytes * (has_run && !region->changed ? 1U : 2U);
    }
    return bytes;
}

/* ---- Waiting ---- */

static double clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool wait_for(Capture *capture, cl_event event, const char *what)
{
    const struct timespec pause = {.tv_nsec = 100000};

    real()->clFlush(capture->queue.handle);
    for (double end_s = clock_s() + MAX_WAIT_S; clock_s() < end_s; nanosleep(&pause, NULL)) {
        cl_int state = -1;
        real()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                               NULL);
        if (state <= CL_COMPLETE)
            return state == CL_COMPLETE || give_up(capture, "%s failed", what);
    }
    long_waits++;
    return give_up(capture, "%s took over %d s", what, MAX_WAIT_S);
}

static bool may_wait(Capture *capture)
{
    if (long_waits >= MAX_LONG_WAITS)
        return give_up(capture, "the program had already been held up %d times for %d s",
                       MAX_LONG_WAITS, MAX_WAIT_S);
    return may_wait_for_queues() ||
           put_off(capture, "it was launched in an event's callback or while a user event was "
                            "open, when waiting for it could have hung the program");
}

/* In a queue that is out of order, a marker with a wait list does not wait for earlier commands,
 * though a barrier among them holds it back as it does the launch. */
static bool wait_for_earlier_work(Capture *capture)
{
    cl_event marker = NULL;
    if (real()->clEnqueueMarkerWithWaitList(capture->queue.handle, capture->call.wait_count,
                                            capture->call.waits, &marker) != CL_SUCCESS)
        return put_off(capture, "the driver refused its wait list");

    bool ok = wait_for(capture, marker, "the work before it");
    real()->clReleaseEvent(marker);
    return ok;
}

/* ---- The log's line ---- */

static void print_argument(const Capture *capture, size_t index, FILE *out)
{
    const SetArgument *argument = &capture->arguments[index];
    const View *view = &capture->regions.views[index];
    if (view->handle) {
        fprintf(out, "{\"memory\":%zu,\"offset\":%zu,\"bytes\":%zu}", view->region,
                view->start - capture->regions.all[view->region].start, view->bytes);
    } else if (capture->samplings[index].is_sampler) {
        const cl_uint *settings = capture->samplings[index].settings;
        fprintf(out, "{\"sampler\":[%u,%u,%u]}", settings[0], settings[1], settings[2]);
    } else if (argument->set_as == SET_WITHOUT_VALUE) {
        fprintf(out, "{\"local_bytes\":%zu}", argument->bytes);
    } else {
        fputs("{\"value\":\"", out);
        for (size_t i = 0; i < argument->bytes; i++)
            fprintf(out, "%02x", argument->value[i]);
        fputs("\"}", out);
    }
}

static void print_region(const Region *region, FILE *out)
{
    const ImageFacts *image = &region->image;
    fprintf(out, "{\"bytes\":%zu,\"changed\":%s", region->bytes,
            region->changed ? "true" : "false");
    if (image->type)
        fprintf(out, ",\"image\":[%u,%u,%u,%zu,%zu,%zu]", image->type,
                image->format.image_channel_order, image->format.image_channel_data_type,
                image->sides[0], image->sides[1], image->sides[2]);
    fputc('}', out);
}

static bool log_kept(Capture *capture)
{
    LongLine line;
    if (!long_line_start(&line))
        return give_up(capture, "there was no memory left");

    const LaunchCall *call = &capture->call;
    fprintf(line.out, "{\"kept\":%zu,\"source\":%s,\"binary\":%s", shape_number(capture->shape),
            *capture->source ? "true" : "false", capture->binary ? "true" : "false");
    long_line_text(&line, "options", capture->options);

    fputs(",\"offset\":[", line.out);
    for (size_t d = 0; d < call->dims; d++)
        fprintf(line.out, "%s%zu", d ? "," : "", call->offset ? call->offset[d] : 0);

    fputs("],\"memories\":[", line.out);
    for (size_t i = 0; i < capture->regions.count; i++) {
        fputs(i ? "," : "", line.out);
        print_region(&capture->regions.all[i], line.out);
    }

    fputs("],\"arguments\":[", line.out);
    for (size_t i = 0; i < capture->kernel->argument_count; i++) {
        fputs(i ? "," : "", line.out);
        print_argument(capture, i, line.out);
    }
    fputs("]}", line.out);

    shape_kept(capture->shape, bytes_on_disk(capture, true), &line);
    return true;
}

/* ---- The two halves ---- */

static void capture_free(Capture *capture, bool is_kept)
{
    if (!is_kept)
        shape_not_kept(capture->shape, capture->reason, capture->try_again);

    for (size_t i = 0; capture->arguments && i < capture->kernel->argument_count; i++)
        free(capture->arguments[i].value);
    free(capture->arguments);
    free(capture->samplings);
    regions_free(&capture->regions);
    free(capture->source);
    free(capture->options);
    free(capture->binary);
    free(capture);
}

static bool reserve(Capture *capture)
{
    const char *reason =
        shape_reserve(capture->shape, bytes_on_disk(capture, false), capture->regions.count);
    return !reason || put_off(capture, reason);
}

Capture *capture_start(const LaunchCall *call, const QueueFacts *queue, const WatchedKernel *kernel,
                       LaunchedShape *shape)
{
    Capture *capture = recorder_alloc(sizeof *capture);
    if (!capture)
        return NULL;

    *capture = (Capture){.call = *call, .queue = *queue, .kernel = kernel, .shape = shape};
    if (read_arguments(capture) && may_wait(capture) && read_code(capture) && reserve(capture) &&
        write_code(capture) && wait_for_earlier_work(capture) &&
        (regions_save_before(&capture->regions, queue, shape_number(shape)) ||
         give_up_on_files(capture)))
        return capture;

    capture_free(capture, false);
    return NULL;
}

void capture_end(Capture *capture, cl_event launched)
{
    bool is_kept = (launched || put_off(capture, "the driver refused it")) &&
                   wait_for(capture, launched, "it") &&
                   (regions_save_after(&capture->regions) || give_up_on_files(capture)) &&
                   log_kept(capture);
    capture_free(capture, is_kept);
}
