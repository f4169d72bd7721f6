#include "tune/record/library/opencl/capture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tune/record/library/opencl/regions.h"

typedef struct {
    bool is_sampler;
    cl_uint settings[SAMPLER_SETTINGS];
} Sampling;

struct Capture {
    LaunchCall call;
    QueueFacts queue;
    const WatchedKernel *kernel;
    Keeping keeping;

    SetArgument *arguments; /* copies of the kernel's */
    Sampling *samplings;    /* by argument */
    Regions regions;

    char *source;
    char *options;
    unsigned char *binary; /* NULL where the source is all that a build needs */
    size_t binary_bytes;
};

/* ---- Arguments ---- */

static bool copy_arguments(Capture *capture)
{
    const WatchedKernel *kernel = capture->kernel;
    size_t count = kernel->argument_count;
    if (count > MAX_KEPT_ARGUMENTS)
        return keeping_give_up(&capture->keeping, "it has over %d arguments", MAX_KEPT_ARGUMENTS);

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
        return keeping_give_up(&capture->keeping, "there was no memory left");
    return !follows_shared_pointers ||
           keeping_give_up(&capture->keeping,
                           "it follows pointers into shared virtual memory, which is not kept");
}

static bool check_argument(Capture *capture, size_t index)
{
    SetAs set_as = capture->arguments[index].set_as;
    if (set_as == SET_NEVER)
        return keeping_give_up(&capture->keeping, "argument %zu was not set by clSetKernelArg",
                               index + 1);
    if (set_as == SET_SHARED_POINTER)
        return keeping_give_up(&capture->keeping,
                               "argument %zu is shared virtual memory, which is not kept",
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
           keeping_give_up(&capture->keeping, "argument %zu is %s, which is not kept", index + 1,
                           type == CL_MEM_OBJECT_PIPE
                               ? "a pipe"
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
           keeping_give_up(&capture->keeping, "the driver did not describe its memory");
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
        return keeping_give_up(&capture->keeping,
                               "the driver did not tell how its program was built");
    if (has_global_variables(capture))
        return keeping_give_up(&capture->keeping,
                               "its program has global variables, which are not kept");

    if (!*capture->source || includes_files(capture->source, capture->options)) {
        capture->binary = program_binary(program, capture->queue.device, &capture->binary_bytes);
        if (!capture->binary)
            return keeping_give_up(&capture->keeping,
                                   "the driver did not give its program's binary");
    }
    return (strlen(capture->source) <= MAX_KEPT_CODE_BYTES &&
            capture->binary_bytes <= MAX_KEPT_CODE_BYTES) ||
           keeping_give_up(&capture->keeping, "its code takes over %d MiB",
                           MAX_KEPT_CODE_BYTES >> 20);
}

static bool write_code(Capture *capture)
{
    Path source = process_path(SOURCE_FILE, shape_number(capture->keeping.shape));
    Path binary = process_path(BINARY_FILE, shape_number(capture->keeping.shape));
    return ((!*capture->source ||
             file_write_at(&source, 0, capture->source, strlen(capture->source))) &&
            (!capture->binary ||
             file_write_at(&binary, 0, capture->binary, capture->binary_bytes))) ||
           keeping_give_up_on_files(&capture->keeping);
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

static WorkState ask_event(void *event)
{
    cl_int state = -1;
    real()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE ? WORK_RUNNING : state == CL_COMPLETE ? WORK_DONE : WORK_FAILED;
}

static bool wait_for(Capture *capture, cl_event event, const char *what)
{
    real()->clFlush(capture->queue.handle);
    return keeping_wait(&capture->keeping, ask_event, event, what);
}

static bool may_wait(Capture *capture)
{
    return keeping_may_wait(&capture->keeping) &&
           (may_wait_for_queues() ||
            keeping_put_off(&capture->keeping,
                            "it was launched in an event's callback or while a user event was "
                            "open, when waiting for it could have hung the program"));
}

/* In a queue that is out of order, a marker with a wait list does not wait for earlier commands,
 * though a barrier among them holds it back as it does the launch. */
static bool wait_for_earlier_work(Capture *capture)
{
    cl_event marker = NULL;
    if (real()->clEnqueueMarkerWithWaitList(capture->queue.handle, capture->call.wait_count,
                                            capture->call.waits, &marker) != CL_SUCCESS)
        return keeping_put_off(&capture->keeping, "the driver refused its wait list");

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
        print_value(out, argument->value, argument->bytes);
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
        return keeping_give_up(&capture->keeping, "there was no memory left");

    const LaunchCall *call = &capture->call;
    fprintf(line.out, "{\"kept\":%zu,\"source\":%s,\"binary\":%s",
            shape_number(capture->keeping.shape), *capture->source ? "true" : "false",
            capture->binary ? "true" : "false");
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

    shape_kept(capture->keeping.shape, bytes_on_disk(capture, true), &line);
    return true;
}

/* ---- The two halves ---- */

static void capture_free(Capture *capture, bool is_kept)
{
    if (!is_kept)
        keeping_abandon(&capture->keeping);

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

Capture *capture_start(const LaunchCall *call, const QueueFacts *queue, const WatchedKernel *kernel,
                       LaunchedShape *shape)
{
    Capture *capture = recorder_alloc(sizeof *capture);
    if (!capture)
        return NULL;

    *capture = (Capture){.call = *call, .queue = *queue, .kernel = kernel, .keeping.shape = shape};
    if (read_arguments(capture) && may_wait(capture) && read_code(capture) &&
        keeping_reserve(&capture->keeping, bytes_on_disk(capture, false), capture->regions.count) &&
        write_code(capture) && wait_for_earlier_work(capture) &&
        (regions_save_before(&capture->regions, queue, shape_number(shape)) ||
         keeping_give_up_on_files(&capture->keeping)))
        return capture;

    capture_free(capture, false);
    return NULL;
}

void capture_end(Capture *capture, cl_event launched)
{
    bool is_kept =
        (launched || keeping_put_off(&capture->keeping, "the driver refused it")) &&
        wait_for(capture, launched, "it") &&
        (regions_save_after(&capture->regions) || keeping_give_up_on_files(&capture->keeping)) &&
        log_kept(capture);
    capture_free(capture, is_kept);
}
