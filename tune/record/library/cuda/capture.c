#include "tune/record/library/cuda/capture.h"

#include <stdlib.h>
#include <string.h>

#include "tune/record/library/cuda/activity.h"
#include "tune/record/library/cuda/memories.h"

enum {
    MAX_PARAMETER_BYTES = 32 << 10 /* CUDA's limit */
};

struct Capture {
    LaunchCall call;
    Keeping keeping;
    Memories memories;
    CUstreamCaptureMode mode; /* the thread's own, while ours is in force */

    struct {
        size_t offset;
        size_t bytes;
    } parameters[MAX_KEPT_ARGUMENTS];
    size_t parameter_count;
    unsigned char values[MAX_PARAMETER_BYTES];
};

/* ---- Arguments ---- */

/* A launch may pass all its values in one block, among its `extra` options. */
static const unsigned char *find_block(void *const *extra, size_t *bytes)
{
    const unsigned char *block = NULL;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
            block = extra[1];
        else if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT)
            memcpy(bytes, extra[1], sizeof *bytes);
    }
    return block;
}

static bool read_arguments(Capture *capture)
{
    const CuptiLaunch *launch = &capture->call.launch;
    size_t block_bytes = 0;
    const unsigned char *block = find_block(launch->extra, &block_bytes);

    size_t offset = 0;
    size_t bytes = 0;
    for (size_t i = 0; nvidia.cuFuncGetParamInfo(capture->call.function.handle, i, &offset,
                                                 &bytes) == CUDA_SUCCESS;
         i++) {
        if (i + 1 == MAX_KEPT_ARGUMENTS || bytes == 0 || offset + bytes > MAX_PARAMETER_BYTES)
            return keeping_give_up(&capture->keeping, "its arguments are too many or too large");

        /* The block may end before a struct's last padding. */
        unsigned char *value = capture->values + offset;
        if (launch->values && launch->values[i])
            memcpy(value, launch->values[i], bytes);
        else if (block && offset < block_bytes)
            memcpy(value, block + offset,
                   bytes < block_bytes - offset ? bytes : block_bytes - offset);
        else
            return keeping_put_off(&capture->keeping, "the launch did not give its arguments");

        capture->parameters[i].offset = offset;
        capture->parameters[i].bytes = bytes;
        capture->parameter_count++;
        if (!memories_add_argument(&capture->memories, value, bytes, i + 1))
            return false;
    }
    return capture->parameter_count > 0 || block_bytes == 0 ||
           keeping_give_up(&capture->keeping, "the driver did not describe its parameters");
}

/* ---- Waiting ---- */

static WorkState ask_event(void *event)
{
    CUresult status = nvidia.cuEventQuery(event);
    return status == CUDA_ERROR_NOT_READY ? WORK_RUNNING
           : status == CUDA_SUCCESS       ? WORK_DONE
                                          : WORK_FAILED;
}

/* An event in the default stream also follows the work of other streams, as a launch there does. */
static bool wait_for_stream(Capture *capture, const char *what)
{
    CUevent event = NULL;
    bool ok = (nvidia.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS &&
               nvidia.cuEventRecord(event, capture->call.launch.stream) == CUDA_SUCCESS)
                  ? keeping_wait(&capture->keeping, ask_event, event, what)
                  : keeping_give_up(&capture->keeping, "%s failed", what);
    if (event)
        nvidia.cuEventDestroy_v2(event);
    return ok;
}

/* ---- Files ---- */

/* Until the launch has run, every memory may change. */
static uint64_t bytes_on_disk(const Capture *capture, bool has_run)
{
    uint64_t bytes = capture->call.function.cubin.bytes;
    for (size_t i = 0; i < capture->memories.count; i++) {
        const Memory *memory = &capture->memories.all[i];
        bytes += memory->bytes * (has_run && !memory->changed ? 1U : 2U);
    }
    return bytes;
}

/* The kernels' times decide which of them gives way. They are collected only then, since that also
 * prints what kernels have printed. */
static bool reserve_room(Capture *capture)
{
    uint64_t bytes = bytes_on_disk(capture, false);
    if (!shapes_have_room(bytes))
        activity_collect();
    return keeping_reserve(&capture->keeping, bytes, capture->memories.count);
}

static bool write_code(Capture *capture)
{
    Cubin cubin = capture->call.function.cubin;
    Path path = process_path(BINARY_FILE, shape_number(capture->keeping.shape));
    return file_write_at(&path, 0, cubin.start, cubin.bytes) ||
           keeping_give_up_on_files(&capture->keeping);
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_memories(const Memories *memories, LongLine *line)
{
    for (const Memory *at = memories->all; at < memories->all + memories->count; at++) {
        fprintf(line->out, "%s{\"bytes\":%zu,\"changed\":%s,\"address\":%llu,\"linked\":%s",
                at > memories->all ? "," : "", at->bytes, truth(at->changed), at->address,
                truth(at->is_linked));
        if (at->variable)
            long_line_text(line, "variable", at->variable);
        fputc('}', line->out);
    }
}

static void print_arguments(const Capture *capture, FILE *out)
{
    for (size_t i = 0; i < capture->parameter_count; i++) {
        const unsigned char *value = capture->values + capture->parameters[i].offset;
        size_t bytes = capture->parameters[i].bytes;
        size_t offset = 0;
        const Memory *target = memories_find_target(&capture->memories, value, bytes, &offset);

        fputs(i ? "," : "", out);
        if (target)
            fprintf(out, "{\"memory\":%td,\"offset\":%zu,\"bytes\":%zu}",
                    target - capture->memories.all, offset, target->bytes - offset);
        else
            print_value(out, value, bytes);
    }
    if (capture->call.launch.shared_bytes)
        fprintf(out, "%s{\"local_bytes\":%u}", capture->parameter_count ? "," : "",
                capture->call.launch.shared_bytes);
}

static bool log_kept(Capture *capture)
{
    LongLine line;
    if (!long_line_start(&line))
        return keeping_give_up(&capture->keeping, "there was no memory left");

    const Function *function = &capture->call.function;
    fprintf(line.out, "{\"kept\":%zu,\"binary\":true,\"cooperative\":%s,\"counts_threads\":%s",
            shape_number(capture->keeping.shape), truth(capture->call.is_cooperative),
            truth(cubin_counts_threads(function->cubin, function->name)));
    fprintf(line.out, ",\"names_stream\":%s,\"memories\":[", truth(capture->call.names_stream));
    print_memories(&capture->memories, &line);
    fputs("],\"arguments\":[", line.out);
    print_arguments(capture, line.out);
    fputs("]}", line.out);

    shape_kept(capture->keeping.shape, bytes_on_disk(capture, true), &line);
    return true;
}

/* ---- The two halves ---- */

static void capture_free(Capture *capture, bool is_kept)
{
    if (!is_kept)
        keeping_abandon(&capture->keeping);
    memories_free(&capture->memories);
    nvidia.cuThreadExchangeStreamCaptureMode(&capture->mode);
    free(capture);
}

static bool may_keep(Capture *capture)
{
    const Function *function = &capture->call.function;
    if (!function->cubin.bytes)
        return keeping_give_up(&capture->keeping, "%s", function->no_cubin);
    if (strstr(function->name, "ncclDevKernel") || strstr(function->name, "ncclKernel"))
        return keeping_give_up(&capture->keeping, "NCCL's kernels wait for other devices");
    return keeping_may_wait(&capture->keeping);
}

Capture *capture_start(const LaunchCall *call, LaunchedShape *shape)
{
    Capture *capture = recorder_alloc(sizeof *capture);
    if (!capture)
        return NULL;

    /* In any other mode, our calls would spoil a graph that another thread starts to capture. */
    capture->mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    nvidia.cuThreadExchangeStreamCaptureMode(&capture->mode);
    capture->call = *call;
    capture->keeping.shape = shape;

    Memories *memories = &capture->memories;
    if (may_keep(capture) &&
        memories_start(memories, &capture->keeping, &call->function, call->context) &&
        read_arguments(capture) && wait_for_stream(capture, "the work before it") &&
        memories_follow_pointers(memories) && reserve_room(capture) && write_code(capture) &&
        memories_save_before(memories))
        return capture;

    capture_free(capture, false);
    return NULL;
}

void capture_end(Capture *capture, bool is_queued)
{
    bool is_kept = (is_queued || keeping_put_off(&capture->keeping, "the driver refused it")) &&
                   wait_for_stream(capture, "it") && memories_save_after(&capture->memories) &&
                   log_kept(capture);
    capture_free(capture, is_kept);
}
