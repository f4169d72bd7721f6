/* The library's entry point, and the calls of the program that it watches. */
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "tune/record/library/cuda/activity.h"
#include "tune/record/library/cuda/capture.h"

typedef enum {
    CALL_UNWATCHED,
    CALL_WAITS,
    CALL_ENDS_CONTEXT,

    /* The rest are watched only where launches are kept. */
    CALL_LAUNCHES,
    CALL_LAUNCHES_COOPERATIVELY,
    CALL_LAUNCHES_EXTENDED,
    CALL_LOADS_MODULE,
    CALL_STARTS_GRAPH,
    CALL_ENDS_GRAPH
} CallKind;

/* Each name stands for its later versions too, and for those with a default stream per thread. */
static const struct {
    const char *name;
    CallKind kind;
} WATCHED_CALLS[] = {
    {"cuCtxSynchronize", CALL_WAITS},
    {"cuStreamSynchronize", CALL_WAITS},
    {"cuEventSynchronize", CALL_WAITS},
    {"cuMemcpyDtoH", CALL_WAITS},
    {"cuCtxDestroy", CALL_ENDS_CONTEXT},
    {"cuDevicePrimaryCtxReset", CALL_ENDS_CONTEXT},
    {"cuLaunchKernel", CALL_LAUNCHES},
    {"cuLaunchCooperativeKernel", CALL_LAUNCHES_COOPERATIVELY},
    {"cuLaunchKernelEx", CALL_LAUNCHES_EXTENDED},
    {"cuModuleLoad", CALL_LOADS_MODULE},
    {"cuModuleLoadData", CALL_LOADS_MODULE},
    {"cuModuleLoadDataEx", CALL_LOADS_MODULE},
    {"cuModuleLoadFatBinary", CALL_LOADS_MODULE},
    {"cuStreamBeginCapture", CALL_STARTS_GRAPH},
    {"cuStreamBeginCaptureToGraph", CALL_STARTS_GRAPH},
    {"cuStreamEndCapture", CALL_ENDS_GRAPH},
};

enum {
    MAX_CALL_ID = 2048
};

static struct {
    CallKind kind;
    bool has_stream_per_thread;
} calls[MAX_CALL_ID];

static atomic_int open_graphs; /* that streams are capturing */

static _Thread_local bool is_in_callback;
static _Thread_local Capture *open_capture;

/* ---- Launches ---- */

static void read_extended(const CuptiExtendedLaunch *given, LaunchCall *call)
{
    const CUlaunchConfig *config = given->config;
    if (!config)
        return;

    call->launch = (CuptiLaunch){given->function,
                                 {config->gridDimX, config->gridDimY, config->gridDimZ},
                                 {config->blockDimX, config->blockDimY, config->blockDimZ},
                                 config->sharedMemBytes,
                                 config->hStream,
                                 given->values,
                                 given->extra};
    for (unsigned i = 0; config->attrs && i < config->numAttrs; i++) {
        const CUlaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
            call->is_cooperative = attribute->value.cooperative;
        else if (attribute->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(call->cluster, &attribute->value.clusterDim, sizeof call->cluster);
    }
}

static bool read_launch(const CuptiCall *told, uint32_t id, LaunchCall *call)
{
    CallKind kind = calls[id].kind;
    *call = (LaunchCall){.context = told->context,
                         .is_cooperative = kind == CALL_LAUNCHES_COOPERATIVELY};
    if (kind == CALL_LAUNCHES_EXTENDED)
        read_extended(told->parameters, call);
    else
        memcpy(&call->launch, told->parameters,
               call->is_cooperative ? offsetof(CuptiLaunch, extra) : sizeof(CuptiLaunch));

    call->names_stream = call->launch.stream != NULL;
    if (!call->launch.stream && calls[id].has_stream_per_thread)
        call->launch.stream = CU_STREAM_PER_THREAD;
    if (!call->launch.function || !call->context ||
        !function_find(call->launch.function, call->context, &call->function))
        return false;

    if (!call->cluster[0])
        memcpy(call->cluster, call->function.cluster, sizeof call->cluster);
    return true;
}

static LaunchedShape *find_shape(const LaunchCall *call)
{
    const Function *function = &call->function;
    const CuptiLaunch *launch = &call->launch;
    CudaShape told = {function->code, function->device, launch->grid,
                      launch->block,  call->cluster,    launch->shared_bytes};
    ShapeKey key;
    if (!activity_make_key(&told, &key))
        return NULL;

    LaunchedShape *shape = shape_find(&key);
    return shape ? shape
                 : shape_add(&key, &(ShapeFacts){function->name, .registers = function->registers,
                                                 .local_bytes = (uint64_t)function->shared_bytes +
                                                                launch->shared_bytes});
}

/* Such a launch does not run now. */
static bool goes_into_graph(const LaunchCall *call)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return open_graphs > 0 &&
           (nvidia.cuStreamIsCapturing(call->launch.stream, &status) != CUDA_SUCCESS ||
            status != CU_STREAM_CAPTURE_STATUS_NONE);
}

static void before_launch(const CuptiCall *told, uint32_t id)
{
    LaunchCall call;
    LaunchedShape *shape =
        read_launch(told, id, &call) && !goes_into_graph(&call) ? find_shape(&call) : NULL;
    if (!shape)
        return;

    activity_expect(told->correlation, shape);
    if (!shape_claim(shape))
        return;
    if (open_graphs > 0)
        shape_not_kept(shape, "a graph was being captured, which waiting could have spoiled", true);
    else
        open_capture = capture_start(&call, shape);
}

static void after_launch(const CuptiCall *told)
{
    bool is_queued = *told->result == CUDA_SUCCESS;
    activity_settle(told->correlation, is_queued);
    if (!open_capture)
        return;

    capture_end(open_capture, is_queued);
    open_capture = NULL;
}

/* ---- Callbacks ---- */

static void before_call(const CuptiCall *told, uint32_t id)
{
    CallKind kind = calls[id].kind;
    if (kind == CALL_ENDS_CONTEXT)
        activity_collect();
    else if (kind == CALL_LOADS_MODULE)
        module_load_starts();
    else if (kind == CALL_STARTS_GRAPH)
        open_graphs++;
    else if (kind >= CALL_LAUNCHES && kind <= CALL_LAUNCHES_EXTENDED)
        before_launch(told, id);
}

static void after_call(const CuptiCall *told, uint32_t id)
{
    CallKind kind = calls[id].kind;
    CUresult result = *told->result;
    if (kind == CALL_WAITS)
        activity_collect_if_cheap();
    else if (kind == CALL_LOADS_MODULE && result == CUDA_SUCCESS)
        module_load_ends(**(CUmodule *const *)told->parameters);
    else if ((kind == CALL_STARTS_GRAPH && result != CUDA_SUCCESS) ||
             (kind == CALL_ENDS_GRAPH &&
              (result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
               result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)))
        open_graphs--;
    else if (kind >= CALL_LAUNCHES && kind <= CALL_LAUNCHES_EXTENDED)
        after_launch(told);
}

static void on_resource(uint32_t id, const CuptiResource *resource)
{
    if (id == CUPTI_CONTEXT_CREATED)
        activity_note_devices();
    else if (id == CUPTI_MODULE_LOADED)
        module_note_loaded(resource);
    else if (id == CUPTI_MODULE_UNLOADING)
        module_note_unloading(resource);
}

/* A capture that is open when the recording stops must still be ended. */
static void on_callback(void *unused, int domain, uint32_t id, const void *data)
{
    (void)unused;
    if (!recorder_on() && !open_capture)
        return;

    int program_errno = errno;
    if (domain == CUPTI_RESOURCES) {
        on_resource(id, data);
    } else if (domain == CUPTI_DRIVER_CALLS && id < MAX_CALL_ID && !is_in_callback) {
        is_in_callback = true;
        (((const CuptiCall *)data)->is_exit ? after_call : before_call)(data, id);
        is_in_callback = false;
    }
    errno = program_errno;
}

static CallKind kind_of(const char *name)
{
    size_t length = strcspn(name, "_");
    for (size_t i = 0; i < sizeof WATCHED_CALLS / sizeof *WATCHED_CALLS; i++) {
        if (strncmp(name, WATCHED_CALLS[i].name, length) == 0 && !WATCHED_CALLS[i].name[length])
            return WATCHED_CALLS[i].kind;
    }
    return CALL_UNWATCHED;
}

static bool subscribe(void)
{
    bool keeps = recorder_limit() > 0 && nvidia.cuFuncGetParamInfo;
    void *subscriber = NULL;
    bool ok = cupti_check(nvidia.cuptiSubscribe(&subscriber, on_callback, NULL));

    const uint32_t resources[] = {CUPTI_CONTEXT_CREATED, CUPTI_MODULE_LOADED,
                                  CUPTI_MODULE_UNLOADING};
    for (size_t i = 0; ok && i < (keeps ? sizeof resources / sizeof *resources : 1); i++)
        ok = cupti_check(nvidia.cuptiEnableCallback(1, subscriber, CUPTI_RESOURCES, resources[i]));

    for (uint32_t id = 1; ok && id < MAX_CALL_ID; id++) {
        const char *name = NULL;
        if (nvidia.cuptiGetCallbackName(CUPTI_DRIVER_CALLS, id, &name) != 0 || !name)
            continue;

        calls[id].kind = kind_of(name);
        calls[id].has_stream_per_thread = strstr(name, "_ptsz") != NULL;
        if (calls[id].kind != CALL_UNWATCHED && (keeps || calls[id].kind < CALL_LAUNCHES))
            ok = cupti_check(nvidia.cuptiEnableCallback(1, subscriber, CUPTI_DRIVER_CALLS, id));
    }
    return ok;
}

/* CUDA's driver calls this as it starts, in the library that CUDA_INJECTION64_PATH names. Whatever
 * happens here, the program goes on. */
__attribute__((visibility("default"))) int InitializeInjection(void);

int InitializeInjection(void)
{
    static atomic_flag is_started = ATOMIC_FLAG_INIT;

    int program_errno = errno;
    if (recorder_on() && !atomic_flag_test_and_set(&is_started) && nvidia_load() && subscribe())
        activity_start();
    errno = program_errno;
    return 1;
}
