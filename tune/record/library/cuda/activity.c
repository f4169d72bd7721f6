#include "tune/record/library/cuda/activity.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "tune/record/library/cuda/functions.h"
#include "tune/record/library/devices.h"

enum {
    BUFFER_BYTES = 256 << 10, /* about 1,200 launches */
    NAME_BYTES = 256
};

static struct {
    char name[NAME_BYTES];
    int units;
} devices[MAX_RECORDED_DEVICES];

/* An entry of either table, under one of CUPTI's numbers. */
typedef struct {
    const void *number;
    LaunchedShape *shape;
    bool is_logged;
} Numbered;

static Table expected_launches;
static Table own_streams;

static pid_t starter;
static double started_s;
static _Atomic double collecting_s;

static const void *as_handle(uint32_t number)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a table's key has the size of a pointer
    return (const void *)(uintptr_t)number;
}

static void add_numbered(Table *table, uint32_t number, LaunchedShape *shape)
{
    Numbered *entry = recorder_alloc(sizeof *entry);
    if (!entry)
        return;

    *entry = (Numbered){as_handle(number), shape, false};
    recorder_lock();
    free(table_take(table, entry->number));
    if (!table_add(table, entry))
        free(entry);
    recorder_unlock();
}

/* ---- Devices and shapes ---- */

static void describe_devices(void)
{
    int count = 0;
    nvidia.cuDeviceGetCount(&count);
    for (CUdevice device = 0; device < count && device < MAX_RECORDED_DEVICES; device++) {
        nvidia.cuDeviceGetName(devices[device].name, NAME_BYTES - 1, device);
        nvidia.cuDeviceGetAttribute(&devices[device].units,
                                    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    }
}

void activity_note_devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_devices);
}

static bool device_number(uint32_t ordinal, uint64_t *number)
{
    return ordinal < MAX_RECORDED_DEVICES &&
           (device_find(ordinal, number) ||
            device_add(ordinal,
                       &(DeviceFacts){"cuda", devices[ordinal].name, "NVIDIA CUDA",
                                      (uint64_t)devices[ordinal].units},
                       number));
}

bool activity_make_key(const CudaShape *shape, ShapeKey *key)
{
    *key = (ShapeKey){shape->code, .dims = 1, .passed_local_bytes = shape->dynamic_shared_bytes};
    for (size_t d = 0; d < 3; d++) {
        if (shape->grid[d] == 0 || shape->block[d] == 0 || shape->block[d] > UINT16_MAX)
            return false;
        if (shape->grid[d] > 1 || shape->block[d] > 1)
            key->dims = d + 1;
    }

    const unsigned *cluster = shape->cluster;
    bool has_clusters = (uint64_t)cluster[0] * cluster[1] * cluster[2] > 1;
    for (size_t d = 0; d < key->dims; d++) {
        key->cluster[d] = has_clusters ? cluster[d] : 0;
        key->local[d] = shape->block[d];
        key->global[d] = (uint64_t)shape->grid[d] * shape->block[d];
    }
    return device_number((uint32_t)shape->device, &key->device);
}

/* ---- Launches that calls have told of ---- */

void activity_expect(uint32_t correlation, LaunchedShape *shape)
{
    add_numbered(&expected_launches, correlation, shape);
}

/* The record of a short kernel may arrive before the call has returned. */
void activity_settle(uint32_t correlation, bool is_queued)
{
    recorder_lock();
    Numbered *entry = table_find(&expected_launches, as_handle(correlation));
    const LaunchedShape *shape = entry && is_queued ? entry->shape : NULL;
    if (shape) {
        entry->is_logged = true;
        log_line(QUEUED_LINE, shape_number(shape));
    } else if (entry) {
        free(table_take(&expected_launches, entry->number));
    }
    recorder_unlock();
}

void activity_ignore_stream(CUcontext context, CUstream stream)
{
    uint32_t id = 0;
    if (nvidia.cuptiGetStreamIdEx(context, stream, 0, &id) == 0)
        add_numbered(&own_streams, id, NULL);
}

/* ---- Records ---- */

static LaunchedShape *shape_of_record(const CuptiKernelRecord *record)
{
    const char *name = record->name ? record->name : "";
    CudaShape told = {function_code_by_name(name),
                      (CUdevice)record->device,
                      record->grid,
                      record->block,
                      record->cluster,
                      record->dynamic_shared_bytes};
    ShapeKey key;
    if (!activity_make_key(&told, &key))
        return NULL;

    LaunchedShape *shape = shape_find(&key);
    if (shape)
        return shape;

    shape = shape_add(&key, &(ShapeFacts){name, .registers = record->registers,
                                          .local_bytes = (uint64_t)record->static_shared_bytes +
                                                         record->dynamic_shared_bytes});
    if (shape && shape_claim(shape))
        shape_not_kept(shape,
                       !nvidia.cuFuncGetParamInfo ? "that needs a driver for CUDA 12.4 or later"
                       : record->graph_node ? "it ran only in graphs, which cannot be stopped "
                                              "between two kernels"
                                            : "CUPTI did not show the call that launched it",
                       true);
    return shape;
}

static void log_kernel(const CuptiKernelRecord *record)
{
    recorder_lock();
    Numbered *expected = table_take(&expected_launches, as_handle(record->correlation));
    recorder_unlock();

    uint64_t device = 0;
    LaunchedShape *shape = expected ? expected->shape : shape_of_record(record);
    if (shape && device_number(record->device, &device)) {
        if (!expected || !expected->is_logged)
            shape_log_queued(shape);
        device_log_command(device, shape, record->stream, record->start_ns, record->end_ns);
    }
    free(expected);
}

static void log_copy(const CuptiCopyRecord *record)
{
    recorder_lock();
    bool is_ours = table_find(&own_streams, as_handle(record->stream)) != NULL;
    recorder_unlock();

    uint64_t device = 0;
    if (!is_ours && device_number(record->device, &device))
        device_log_command(device, NULL, 0, record->start_ns, record->end_ns);
}

static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records)
{
    *buffer = recorder_alloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *max_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                        size_t used_bytes)
{
    (void)bytes;
    void *record = NULL;
    while (recorder_on() && nvidia.cuptiActivityGetNextRecord(buffer, used_bytes, &record) == 0) {
        uint32_t kind = *(const uint32_t *)record;
        if (kind == CUPTI_KERNEL_RECORD)
            log_kernel(record);
        else if (kind == CUPTI_COPY_RECORD || kind == CUPTI_FILL_RECORD ||
                 kind == CUPTI_PEER_COPY_RECORD)
            log_copy(record);
    }
    free(buffer);

    recorder_lock();
    log_flush();
    recorder_unlock();

    size_t dropped = 0;
    if (nvidia.cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == 0 && dropped > 0)
        recorder_stop("CUPTI lost some launches", 0);
}

/* ---- Collecting ---- */

/* CUPTI's thread does not survive a fork. */
static void collect(uint32_t flags)
{
    if (getpid() != starter || !recorder_on())
        return;

    nvidia.cuptiActivityFlushAll(flags);
    recorder_lock();
    log_flush();
    recorder_unlock();
}

void activity_collect(void)
{
    collect(0);
}

void activity_collect_if_cheap(void)
{
    const double free_s = 0.005;
    const double share = 0.01;

    double start_s = recorder_clock_s();
    if (collecting_s > free_s + share * (start_s - started_s))
        return;

    collect(0);
    collecting_s = collecting_s + (recorder_clock_s() - start_s);
}

static void collect_at_exit(void)
{
    collect(CUPTI_FLUSH_UNFINISHED);
}

bool activity_start(void)
{
    static const int KINDS[] = {CUPTI_KERNEL_RECORD, CUPTI_COPY_RECORD, CUPTI_FILL_RECORD,
                                CUPTI_PEER_COPY_RECORD};

    starter = getpid();
    started_s = recorder_clock_s();
    bool ok = cupti_check(nvidia.cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
    for (size_t i = 0; ok && i < sizeof KINDS / sizeof *KINDS; i++)
        ok = cupti_check(nvidia.cuptiActivityEnable(KINDS[i]));
    return ok && atexit(collect_at_exit) == 0;
}
