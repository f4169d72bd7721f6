/* One interface to OpenCL and CUDA, in OpenCL's words. Only a worker process may call it, since it
 * loads drivers.
 *
 * Programs, kernels, buffers, queues, events and graphs belong to their device: they last until
 * device_release_since() or device_close(), so a probe needs no clean-up code. What a device lacks
 * fails with error->unsupported set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/files.h"
#include "core/json.h"
#include "core/shape.h"

typedef struct Backend Backend;
typedef struct Device Device;

/* Every backend, built or not, in the order that they are listed. Ends in NULL. */
extern const Backend *const BACKENDS[];

/* These four load no driver, so any process may call them. */
const char *backend_name(const Backend *backend);

/* Sets the environment that its drivers should run in, where the user has not. */
void backend_configure(const Backend *backend);

/* The driver libraries that backend_list() would load together. */
TextList backend_drivers(const Backend *backend);

/* Restricts this process to one of those libraries, or to one of DeviceList.hidden. */
void backend_isolate(const Backend *backend, const char *driver);

/* ---- Devices ---- */

typedef enum {
    DEVICE_GPU,
    DEVICE_CPU,
    DEVICE_OTHER
} DeviceType;

/* As the driver reports them; 0 if it does not. They may bound a search, but never decide a
 * finding. */
typedef struct {
    uint64_t compute_units;
    uint64_t max_group_size;
    uint64_t max_local_size[MAX_DIMS];
    uint64_t local_memory_bytes; /* the most that one group may have */
    uint64_t global_memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t cache_bytes; /* L2 in CUDA; in OpenCL the driver picks the level, often not the last */
    uint64_t clock_mhz;
    uint64_t subgroup_size;
    uint64_t cuda_architecture; /* 90 for sm_90 */
    uint64_t max_sub_devices;
    uint64_t vendor_id; /* OpenCL's, which tells what the driver counts as a compute unit */
} DeviceLimits;

typedef struct {
    bool chooses_local_size; /* else a launch without one is padded to the suggested size */
    bool non_uniform_groups;
    bool out_of_order_queue;
    bool cooperative_launch;
    bool clusters;
    bool graphs;
    bool integrated; /* it shares the host's memory */
    bool sub_devices;
    bool dependent_launch;   /* see Launch.starts_early */
    bool launch_from_device; /* worth trying a program whose kernels launch kernels */
    bool ptx;                /* worth trying a program with -DNVIDIA_PTX (see prelude.cl) */
} DeviceFeatures;

typedef struct {
    bool is_instance;
    char *card_uuid;       /* NULL if NVML does not tell */
    char *card_name;       /* NULL if NVML does not tell */
    size_t card_instances; /* how many the card has that this process may use; 0 if not known */
} MigInstance;

/* Whether CUDA's Multi-Process Service shares the device with other processes. */
typedef enum {
    MPS_UNKNOWN,
    MPS_OFF,
    MPS_ON
} MpsState;

typedef struct DeviceInfo {
    const Backend *backend;
    size_t index; /* in the backend's list */
    size_t index_in_platform;

    /* These three are the driver's texts, cleaned and trimmed. */
    char *name;
    char *platform;
    char *driver;
    char *uuid;             /* NULL where the driver gives none */
    char *pci;              /* NULL where the driver gives none */
    char *unusable;         /* why device_open() will refuse it, or NULL */
    bool needs_other_build; /* that refusal is a failure, since the device itself lacks nothing */
    uint64_t whole_units;   /* for a part of a card, the whole card's compute units; else 0 */
    DeviceType type;
    DeviceLimits limits;
    DeviceFeatures features;
    MigInstance mig;
    MpsState mps;
    void *handle; /* the backend's own */
} DeviceInfo;

/* Temporary (see temp.h), with all its texts. */
typedef struct {
    DeviceInfo *devices;
    size_t count;
    TextList notes;       /* why the backend, or one of its platforms, offers nothing */
    TextList hidden;      /* devices that a process sees only after backend_isolate() */
    const char *left_out; /* sentences that name the devices which cannot be reached, or NULL */
} DeviceList;

/* Never fails: what went wrong is in the notes. */
DeviceList backend_list(const Backend *backend);

/* Turns each device into a part of itself with this many compute units, or marks it unusable.
 * 0 leaves them whole. */
void device_list_restrict(DeviceList *list, uint64_t units);

/* The object that core/device_record.h reads, less its "id". */
cJSON *device_info_to_json(const DeviceInfo *info);

/* `info` must outlive the device. */
Device *device_open(const DeviceInfo *info, Error *error);
void device_close(Device *device);
const DeviceInfo *device_info(const Device *device);

/* The host's clock, for all timing of this device. */
double device_host_clock_us(const Device *device);

/* ---- Resources ---- */

typedef enum {
    RESOURCE_PROGRAM,
    RESOURCE_KERNEL,
    RESOURCE_BUFFER,
    RESOURCE_QUEUE,
    RESOURCE_EVENT,
    RESOURCE_GRAPH,
    RESOURCE_SAMPLER,
    RESOURCE_PINNED,
} ResourceKind;

/* The first member of each kind. Probes do not look inside. */
typedef struct Resource {
    Device *device;
    ResourceKind kind;
    void *handle;
    uint64_t serial;
    struct Resource *older;
    struct Resource *newer;
} Resource;

/* Frees one early: resource_release(&buffer->base). No queued work may still use it. */
void resource_release(Resource *resource);

/* Waits for the queues made since device_mark(), and frees all that was made since. */
uint64_t device_mark(const Device *device);
void device_release_since(Device *device, uint64_t mark);

/* ---- Programs and kernels ---- */

/* The build makes one, named NAME_program, from each kernel file. */
typedef struct ProgramSource {
    const char *name;
    const char *opencl_text;
    const void *cuda_image; /* a fatbin, a cubin or PTX; NULL in a build without CUDA */
} ProgramSource;

typedef struct {
    const ProgramSource *source;
    const char *opencl_options; /* may be NULL; CUDA images are already compiled */
    bool non_uniform_groups;    /* let the driver choose them */
    const void *opencl_binary;  /* from program_binary(), in place of the text; may be NULL */
    size_t opencl_binary_bytes;
    char **log; /* if not NULL, gets the whole log of a failed build, to free() */
} ProgramParams;

typedef struct {
    Resource base;
    ProgramParams ahead; /* with no source, unless programs_build_ahead() made it */
} Program;

/* As the driver reports them. */
typedef struct {
    uint64_t max_group_size;
    uint64_t preferred_multiple;
    uint64_t local_memory_bytes;
    uint64_t private_memory_bytes;
    uint64_t registers; /* 0 if not reported */
} KernelLimits;

typedef struct {
    Resource base;
    KernelLimits limits;
    uint64_t proven_group_size; /* the backend's own: the largest that it has seen run */
} Kernel;

Program *program_build(Device *device, const ProgramParams *params, Error *error);

/* Builds these in a thread each, from their source and options alone, which must outlive the
 * device. program_build() then hands them out; one that failed, it builds again. */
void programs_build_ahead(Device *device, const ProgramParams *params, size_t count);

Kernel *kernel_create(Program *program, const char *name, Error *error);

/* For another process to load on the same device; to free(). OpenCL only. */
void *program_binary(const Program *program, size_t *bytes, Error *error);

/* Without asking the driver for its limits: for timing the creation alone. */
Kernel *kernel_create_bare(Program *program, const char *name, Error *error);

/* ---- Queues, events and buffers ---- */

typedef struct {
    bool timed; /* for queue_run() to give device times; it slows every launch a little */
    bool out_of_order;
    uint32_t priority; /* from 1, the lowest, to device_priority_count(); 0 for the default */
} QueueParams;

typedef struct {
    Resource base;
    QueueParams params;
} Queue;

/* Stands for the end of the latest launch that signalled it. */
typedef struct {
    Resource base;
} Event;

typedef struct {
    Resource base;
    size_t bytes;
} Buffer;

/* How many queue priorities the driver offers; 0 for none. */
uint32_t device_priority_count(Device *device);

Queue *queue_create(Device *device, QueueParams params, Error *error);
Event *event_create(Device *device, Error *error);

/* The contents are undefined at first. */
Buffer *buffer_create(Device *device, size_t bytes, Error *error);

/* These three wait for the queue's earlier work and their own. The queue must be in order. */
bool buffer_write(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error);
bool buffer_read(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);
bool buffer_clear(Queue *queue, Buffer *buffer, Error *error);

/* A CUDA program's __constant__ or __device__ variable, as a buffer. The program must outlive it.
 */
Buffer *program_variable(const Program *program, const char *name, Error *error);

/* What a kernel's pointer to its start holds; 0 where the backend does not tell. */
uint64_t buffer_address(const Buffer *buffer);

/* Queued like a launch. */
bool buffer_copy(Queue *queue, const Buffer *from, Buffer *to, size_t bytes, Error *error);

/* Host memory that the driver has locked in place, so that the device copies it directly. */
typedef struct {
    Resource base;
    size_t bytes;
    void *memory;
} Pinned;

Pinned *pinned_create(Device *device, size_t bytes, Error *error);

/* These two are queued like a launch. The host's memory, pinned or not, must be left alone until
 * the queue has finished. */
bool buffer_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error);
bool buffer_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error);

/* ---- Launches ---- */

typedef enum {
    ARG_END,
    ARG_BUFFER,
    ARG_VALUE,
    ARG_LOCAL
} ArgKind;

typedef struct {
    ArgKind kind;
    size_t bytes;
    union {
        const Buffer *buffer;
        uint32_t u32;
        float f32;
        uint64_t u64;
        double f64;
        const void *large; /* a value of over 8 bytes; read when the launch is queued */
    } as;
} Arg;

Arg arg_buffer(const Buffer *buffer);
Arg arg_uint(uint32_t value);
Arg arg_float(float value);

/* A __local pointer parameter in OpenCL. In CUDA it is dynamic shared memory, and no parameter. */
Arg arg_local(size_t bytes);

/* The arguments that a Launch holds in itself. */
enum {
    MAX_ARGS = 32
};

/* What a kernel declares, for checking arguments that come from a user. */
typedef struct {
    ArgKind kind;  /* ARG_END if not reported */
    size_t bytes;  /* of a value or pointer; 0 if not reported */
    char type[64]; /* "float*", "uint" or a name of the user's; empty if not reported */
    char name[64];
} KernelParameter;

typedef struct {
    size_t count;
    KernelParameter *parameters; /* free() it */
    Shape required_local;        /* three dimensions, or none if the kernel takes any */
} KernelSignature;

/* OpenCL describes parameters only if the program was built with -cl-kernel-arg-info. */
bool kernel_signature(const Kernel *kernel, KernelSignature *signature, Error *error);

/* The program's kernels as "a;b", to free(); NULL where the driver does not tell. */
char *program_kernel_names(const Program *program);

typedef struct {
    Kernel *kernel;
    Shape global;       /* a multiple of `local`, where that is given */
    Shape local;        /* with no dimensions: see DeviceFeatures.chooses_local_size */
    Shape offset;       /* seen only by kernels declared WITH_OFFSET */
    Arg args[MAX_ARGS]; /* up to the first ARG_END */
    const Event *after; /* may be NULL, like the next */
    Event *signal;
    Shape cluster; /* the groups in a cluster, by dimension; with no dimensions for no clusters */
    bool cooperative;

    /* `local` need not divide `global`: the program was built for non-uniform groups. */
    bool non_uniform;

    /* For a kernel that may have over MAX_ARGS arguments: this list, which ends in ARG_END, takes
     * the place of `args`. May be NULL. */
    const Arg *long_args;

    /* CUDA's programmatic dependent launch: it may start before the queue's previous kernel has
     * ended, and must itself wait for that kernel's output. */
    bool starts_early;
} Launch;

/* The argument at this index; NULL at the end of the list. */
const Arg *launch_arg(const Launch *launch, size_t index);

/* The local memory that the arguments give each group. */
uint64_t launch_passed_local_bytes(const Launch *launch);

/* Queues the launch. A local size or local memory that the driver refuses is `unsupported`. */
bool queue_launch(Queue *queue, const Launch *launch, Error *error);

/* Sends queued work to the device without waiting for it. */
bool queue_flush(Queue *queue, Error *error);
bool queue_finish(Queue *queue, Error *error);

typedef struct {
    double host_us;
    double device_us; /* unchecked; NaN if the queue is not timed or the driver refuses */
} LaunchTimes;

/* Launches on an idle queue and waits. `signal` must be NULL. */
bool queue_run(Queue *queue, const Launch *launch, LaunchTimes *times, Error *error);

/* What the driver suggests for this launch, through CUDA's occupancy API or
 * cl_khr_suggested_local_work_size. */
bool launch_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error);

/* How many groups of this launch the driver says one unit holds at once. */
bool launch_occupancy(const Launch *launch, uint32_t *groups_per_unit, Error *error);

/* How many clusters of this launch the driver says the whole device holds at once. */
bool launch_resident_clusters(const Launch *launch, uint32_t *clusters, Error *error);

/* ---- Graphs ---- */

typedef struct {
    Resource base;
} Graph;

/* Records the launches, in order, without running them. Each needs its local size. */
Graph *graph_record(Queue *queue, const Launch *launches, size_t count, Error *error);
bool graph_launch(Queue *queue, const Graph *graph, Error *error);
