/* An OpenCL program to record. Each argument names a scenario; it runs them in turn, and prints
 * what they computed. With OPENS_LOADER it links no loader, and opens one at run time. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CL/cl.h>

#ifdef OPENS_LOADER
typedef void (*Function)(void);

static Function find(const char *name)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    dlerror();
    void *address = loader ? dlsym(loader, name) : NULL;
    if (!address || dlerror())
        abort();

    Function function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}
#define CL(name) ((__typeof__(&cl##name))find("cl" #name))
#else
#define CL(name) cl##name
#endif

enum {
    COUNT = 4096,
    BYTES = COUNT * sizeof(cl_uint)
};

static const char SOURCE[] =
    "kernel void add(global const uint *in, global uint *out, uint more)\n"
    "{ size_t i = get_global_id(0); out[i] = in[i] + more; }\n"
    "kernel void slow(global const uint *in, global uint *out, uint steps)\n"
    "{ uint x = in[get_global_id(0)]; for (uint i = 0; i < steps; i++) x = x * 3 + i;\n"
    "  out[get_global_id(0)] = x; }\n";

static cl_device_id devices[2];
static cl_uint device_count;
static cl_context context;
static cl_program program;
static cl_command_queue queue;

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", status);
        abort();
    }
}

static void start(void)
{
    cl_platform_id platform = NULL;
    check(CL(GetPlatformIDs)(1, &platform, NULL));
    check(CL(GetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 2, devices, &device_count));
    context = CL(CreateContext)(NULL, device_count, devices, NULL, NULL, NULL);
    queue = CL(CreateCommandQueue)(context, devices[0], 0, NULL);
    program = CL(CreateProgramWithSource)(context, 1, (const char *[]){SOURCE}, NULL, NULL);
    check(CL(BuildProgram)(program, 0, NULL, "-DUNUSED=1", NULL, NULL));
}

/* It holds 0, 1, 2 and so on. */
static cl_mem new_buffer(cl_mem_flags flags, size_t count)
{
    cl_uint *values = calloc(count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (cl_uint)i;
    cl_mem buffer = CL(CreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values,
                                     values, NULL);
    free(values);
    return buffer;
}

static cl_kernel new_kernel(const char *name, cl_mem in, cl_mem out, cl_uint value)
{
    cl_kernel kernel = CL(CreateKernel)(program, name, NULL);
    check(CL(SetKernelArg)(kernel, 0, sizeof(cl_mem), &in));
    check(CL(SetKernelArg)(kernel, 1, sizeof(cl_mem), &out));
    check(CL(SetKernelArg)(kernel, 2, sizeof value, &value));
    return kernel;
}

/* A `local` of 0 leaves the choice to the driver. */
static void launch(cl_command_queue on, cl_kernel kernel, size_t global, size_t local)
{
    check(CL(EnqueueNDRangeKernel)(on, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL,
                                   NULL));
}

static void print_sum(cl_command_queue on, cl_mem buffer)
{
    cl_uint values[COUNT];
    check(CL(EnqueueReadBuffer)(on, buffer, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
    cl_uint sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum = sum * 31 + values[i];
    printf("%u\n", sum);
    fflush(stdout);
}

static void repeat_on(cl_command_queue on, size_t times)
{
    cl_mem buffer = new_buffer(0, COUNT);
    cl_kernel kernel = new_kernel("add", buffer, buffer, 1);
    for (size_t i = 0; i < times; i++)
        launch(on, kernel, COUNT, 64);
    print_sum(on, buffer);
    check(CL(ReleaseKernel)(kernel));
    check(CL(ReleaseMemObject)(buffer));
}

static void plain(void)
{
    cl_mem out = new_buffer(0, COUNT);
    cl_kernel kernel = new_kernel("add", new_buffer(CL_MEM_HOST_NO_ACCESS, COUNT), out, 7);
    for (size_t i = 0; i < 3; i++)
        launch(queue, kernel, COUNT, 64);
    launch(queue, kernel, COUNT, 0);
    launch(queue, new_kernel("slow", out, out, 100), COUNT, 32);
    print_sum(queue, out);
}

static void many(void)
{
    repeat_on(queue, 2000);
}

static void *repeat_on_own_queue(void *device)
{
    repeat_on(CL(CreateCommandQueueWithProperties)(context, device, NULL, NULL), 50);
    return NULL;
}

static void threads(void)
{
    pthread_t started[4];
    for (size_t i = 0; i < 4; i++)
        pthread_create(&started[i], NULL, repeat_on_own_queue, devices[i % device_count]);
    for (size_t i = 0; i < 4; i++)
        pthread_join(started[i], NULL);
}

/* The child ends through exit(), with launches of its parent still in the library's buffer. */
static void forks(void)
{
    cl_mem buffer = new_buffer(0, COUNT);
    launch(queue, new_kernel("add", buffer, buffer, 1), COUNT, 64);
    pid_t child = fork();
    if (child == 0)
        exit(0);
    waitpid(child, NULL, 0);
    print_sum(queue, buffer);
}

static void crash(void)
{
    /* PoCL's compiler has set a handler. */
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

/* A write past this size raises SIGXFSZ, which ends the program. */
static void limits(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
}

/* What a program can learn of the profiling that it did not ask for, and of its own mistakes. */
static void asks(void)
{
    const cl_queue_properties given[] = {CL_QUEUE_PROPERTIES,
                                         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queues[] = {
        queue, CL(CreateCommandQueueWithProperties)(context, devices[0], given, NULL),
        CL(CreateCommandQueue)(context, devices[0], CL_QUEUE_PROFILING_ENABLE, NULL)};
    cl_mem buffer = new_buffer(0, COUNT);
    cl_kernel kernel = new_kernel("add", buffer, buffer, 1);

    for (size_t i = 0; i < 3; i++) {
        cl_event event = NULL;
        cl_ulong flags = 0;
        cl_ulong time_ns = 0;
        check(CL(EnqueueTask)(queues[i], kernel, 0, NULL, &event));
        check(CL(WaitForEvents)(1, &event));
        check(CL(GetCommandQueueInfo)(queues[i], CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
        printf("%d %d\n", (int)flags,
               CL(GetEventProfilingInfo)(event, CL_PROFILING_COMMAND_END, 8, &time_ns, NULL));
    }
    printf("%d\n", CL(EnqueueNDRangeKernel)(queue, kernel, 1, NULL, (size_t[]){COUNT},
                                            (size_t[]){1 << 30}, 0, NULL, NULL));
    printf("%d\n", CL(EnqueueNDRangeKernel)(NULL, NULL, 9, NULL, NULL, NULL, 0, NULL, NULL));
}

static void gated(void)
{
    cl_event gate = CL(CreateUserEvent)(context, NULL);
    cl_mem buffer = new_buffer(0, COUNT);
    check(CL(EnqueueNDRangeKernel)(queue, new_kernel("add", buffer, buffer, 1), 1, NULL,
                                   (size_t[]){COUNT}, (size_t[]){16}, 1, &gate, NULL));
    check(CL(SetUserEventStatus)(gate, CL_COMPLETE));
    print_sum(queue, buffer);
}

static atomic_bool has_called_back;

static void CL_CALLBACK launch_again(cl_event event, cl_int status, void *kernel)
{
    (void)event;
    check(status);
    launch(queue, kernel, COUNT, 8);
    has_called_back = true;
}

static void callback(void)
{
    cl_event event = NULL;
    cl_mem buffer = new_buffer(0, COUNT);
    check(CL(EnqueueMarkerWithWaitList)(queue, 0, NULL, &event));
    check(CL(SetEventCallback)(event, CL_COMPLETE, launch_again,
                               new_kernel("add", buffer, buffer, 1)));
    check(CL(Flush)(queue));
    while (!has_called_back)
        usleep(1000);
    print_sum(queue, buffer);
}

static cl_mem part(cl_mem whole, size_t start)
{
    return CL(CreateSubBuffer)(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                               &(cl_buffer_region){start, BYTES}, NULL);
}

/* Sub-buffers that lie apart, and then two that overlap, though not where they are used. */
static void parts(void)
{
    cl_mem whole = new_buffer(0, (size_t)4 * COUNT);
    cl_mem last = part(whole, (size_t)3 * BYTES);
    launch(queue, new_kernel("add", part(whole, BYTES), last, 5), COUNT, 64);
    launch(queue, new_kernel("add", last, part(whole, 5 * BYTES / 2), 5), COUNT / 2, 64);
    print_sum(queue, last);
}

/* A cheap kernel comes first, and a limit of 1 MiB holds only one of the two. */
static void costly(void)
{
    const size_t count = 100000;
    cl_mem buffer = new_buffer(0, count);
    launch(queue, new_kernel("add", buffer, buffer, 1), 64, 64);
    cl_kernel slow = new_kernel("slow", buffer, buffer, 1000);
    for (size_t i = 0; i < 8; i++) {
        launch(queue, slow, COUNT, 32);
        check(CL(Finish)(queue));
    }
    print_sum(queue, buffer);
}

/* As a daemon does. The file that it opens next must hold only what the program wrote. */
static void closes(void)
{
    for (int file = 3; file < 256; file++)
        close(file);
    FILE *own = fopen("own.txt", "we");
    repeat_on(queue, 3);
    if (!own || fputs("mine", own) == EOF || fclose(own) != 0)
        abort();
}

static void exit_now(int number)
{
    exit(number); // NOLINT(bugprone-signal-handler, cert-sig30-c): as many programs do
}

/* The library waits for this file while it holds its lock, so the signal arrives there. */
static void exits(void)
{
    char path[PATH_MAX];
    const char *folder = getenv("WGPROBE_RECORD_FOLDER");
    snprintf(path, sizeof path, "%s/room", folder ? folder : "none");
    int room = open(path, O_RDONLY | O_CLOEXEC);
    if (room >= 0)
        flock(room, LOCK_EX);

    cl_mem buffer = new_buffer(0, COUNT);
    cl_kernel kernel = new_kernel("add", buffer, buffer, 1);
    signal(SIGALRM, exit_now);
    ualarm(500000, 0);
    if (room >= 0)
        launch(queue, kernel, COUNT, 4);
    pause();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } SCENARIOS[] = {{"plain", plain},       {"many", many},     {"threads", threads},
                     {"forks", forks},       {"crash", crash},   {"asks", asks},
                     {"gated", gated},       {"parts", parts},   {"costly", costly},
                     {"callback", callback}, {"closes", closes}, {"limits", limits},
                     {"exits", exits}};

    start();
    for (int i = 1; i < argc; i++) {
        for (size_t s = 0; s < sizeof SCENARIOS / sizeof *SCENARIOS; s++) {
            if (strcmp(argv[i], SCENARIOS[s].name) == 0)
                SCENARIOS[s].run();
        }
    }
    puts("done");
    return 0;
}
