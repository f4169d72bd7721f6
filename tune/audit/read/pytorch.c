/* The Chrome trace of PyTorch's profiler. On CUDA a kernel's event holds its shape. On ROCm the
 * shape is on the event of the call that launched it, which has the same correlation number. */
#include "tune/audit/read/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/sort.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/audit/read/chrome_events.h"

enum {
    MAX_ROCM_LAUNCHES = 1 << 22
};

/* Both of these start with the correlation number, by which they are sorted and found. */
typedef struct {
    uint64_t correlation;
    LaunchShape shape;
} RocmCall;

typedef struct {
    uint64_t correlation;
    uint32_t name;
    uint32_t device;
    double start_us;
    double time_us;
} RocmKernel;

typedef struct {
    char *id;
    char *name;
    uint64_t units;
} Properties;

typedef struct {
    LaunchList *list;
    bool saw_kernel;
    bool has_origin;
    long double origin_us; /* a double cannot hold nanoseconds since 1970 */

    Properties *devices;
    size_t device_count;
    RocmCall *calls;
    size_t call_count;
    RocmKernel *kernels;
    size_t kernel_count;
} Reading;

static double number_of(const ChromeEvent *event, size_t member)
{
    char *end = NULL;
    double number = strtod(event->members[member], &end);
    return *event->members[member] && !*end ? number : (double)NAN;
}

static uint32_t count_of(const ChromeEvent *event, size_t member, uint32_t otherwise)
{
    double number = number_of(event, member);
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : otherwise;
}

static LaunchShape shape_of(const ChromeEvent *event)
{
    LaunchShape shape = {.registers = count_of(event, MEMBER_REGISTERS, 0),
                         .least_local_bytes = count_of(event, MEMBER_LOCAL_BYTES, 0),
                         .most_local_bytes =
                             count_of(event, MEMBER_LOCAL_BYTES, LOCAL_BYTES_UNKNOWN)};

    for (size_t d = 0; d < MAX_DIMS; d++) {
        shape.groups[d] = count_of(event, MEMBER_GROUPS + d, d > 0);
        shape.local[d] = count_of(event, MEMBER_LOCAL + d, d > 0);
        if (!shape.groups[d] || !shape.local[d])
            return (LaunchShape){.most_local_bytes = LOCAL_BYTES_UNKNOWN};
    }
    return shape;
}

static bool has_room(size_t count, Error *error)
{
    return count < MAX_ROCM_LAUNCHES ||
           error_set(error, "it holds over %d launches on ROCm; trace fewer steps",
                     MAX_ROCM_LAUNCHES);
}

static bool add_rocm_call(Reading *reading, const ChromeEvent *event, Error *error)
{
    LaunchShape shape = shape_of(event);
    const char *call = event->members[MEMBER_NAME];

    /* These two calls take the grid in work-items. */
    bool in_items = text_equal(call, "hipExtModuleLaunchKernel") ||
                    text_equal(call, "hipHccModuleLaunchKernel");
    for (size_t d = 0; in_items && shape.local[0] && d < MAX_DIMS; d++)
        shape.groups[d] = (uint32_t)divide_up(shape.groups[d], shape.local[d]);

    /* The call knows only the local memory that it adds to the kernel's own. */
    shape.most_local_bytes = LOCAL_BYTES_UNKNOWN;
    shape.cluster = 1;
    APPEND(reading->calls, reading->call_count) =
        (RocmCall){strtoull(event->members[MEMBER_CORRELATION], NULL, 10), shape};
    return has_room(reading->call_count, error);
}

/* A launch with no valid time gets NaN for it, and the list counts it as left out. */
static bool read_place(Reading *reading, const ChromeEvent *event, TracedLaunch *launch,
                       Error *error)
{
    char *end = NULL;
    const char *start = event->members[MEMBER_START];
    long double start_us = strtold(start, &end);
    double time_us = number_of(event, MEMBER_DURATION);

    /* The profiler writes zeros for a launch whose record it lost. */
    bool valid = *start && !*end && isfinite((double)start_us) && (start_us != 0 || time_us > 0);
    if (valid && !reading->has_origin) {
        reading->origin_us = start_us;
        reading->has_origin = true;
    }
    launch->start_us = valid ? (double)(start_us - reading->origin_us) : 0;
    launch->time_us = valid ? time_us : (double)NAN;

    const char *device = event->members[MEMBER_DEVICE];
    return launch_list_device(reading->list, *device ? device : event->members[MEMBER_PROCESS],
                              &launch->device, error);
}

/* Where a trace has no device properties, its "blocks per SM" still tell the number of units. */
static void infer_units(const ChromeEvent *event, const LaunchShape *shape, TracedModel *model)
{
    const double enough_digits = 0.1;

    double per_unit = number_of(event, MEMBER_GROUPS_PER_UNIT);
    double groups = (double)shape->groups[0] * shape->groups[1] * shape->groups[2];
    double units = groups / per_unit;
    if (per_unit >= enough_digits && fabs(units - round(units)) < 0.01)
        model->units = whole_or_zero(round(units));
}

static bool add_kernel(Reading *reading, const ChromeEvent *event, Error *error)
{
    TracedLaunch launch = {.shape = shape_of(event)};
    reading->saw_kernel = true;
    if (!read_place(reading, event, &launch, error) ||
        !launch_list_name(reading->list, event->members[MEMBER_NAME], &launch.name, error))
        return false;

    TracedModel *model = &reading->list->devices[launch.device].model;
    if (*event->members[MEMBER_GROUPS_PER_UNIT] && !model->units) {
        model->vendor = VENDOR_NVIDIA;
        infer_units(event, &launch.shape, model);
    }

    /* Later versions copy a ROCm call's grid to its kernel, and still only the call tells what the
     * grid counts. */
    if (launch.shape.local[0] && !*event->members[MEMBER_KIND])
        return launch_list_add(reading->list, &launch, error);

    APPEND(reading->kernels, reading->kernel_count) =
        (RocmKernel){strtoull(event->members[MEMBER_CORRELATION], NULL, 10), launch.name,
                     launch.device, launch.start_us, launch.time_us};
    return has_room(reading->kernel_count, error);
}

static bool add_event(void *context, const ChromeEvent *event, Error *error)
{
    Reading *reading = context;
    const char *name = event->members[MEMBER_NAME];
    const char *category = event->members[MEMBER_CATEGORY];

    if (event->is_device && reading->device_count < MAX_TRACED_DEVICES)
        TEMP_APPEND(reading->devices, reading->device_count) =
            (Properties){temp_copy(event->members[MEMBER_ID]), temp_copy(name),
                         count_of(event, MEMBER_UNITS, 0)};
    if (strcasecmp(category, "kernel") == 0)
        return add_kernel(reading, event, error);
    if (*event->members[MEMBER_GROUPS] && strncmp(name, "hip", 3) == 0)
        return add_rocm_call(reading, event, error);

    TracedLaunch copy = {0};
    return !csv_heading_matches("gpu_memcpy|gpu_memset|Memcpy|Memset", category,
                                strlen(category)) ||
           (read_place(reading, event, &copy, error) &&
            launch_list_add_copy(reading->list, copy.device, copy.start_us, copy.time_us, error));
}

static int by_correlation(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* A kernel whose call is not in the trace, as in a graph, keeps its time and has no shape. */
static bool join_rocm_calls(Reading *reading, Error *error)
{
    sort_array(reading->calls, reading->call_count, sizeof *reading->calls, by_correlation);

    for (size_t i = 0; i < reading->kernel_count; i++) {
        const RocmKernel *kernel = &reading->kernels[i];
        const RocmCall *call = reading->calls ? bsearch(kernel, reading->calls, reading->call_count,
                                                        sizeof *call, by_correlation)
                                              : NULL;
        TracedLaunch launch = {kernel->name, kernel->device,
                               call ? call->shape
                                    : (LaunchShape){.most_local_bytes = LOCAL_BYTES_UNKNOWN},
                               kernel->start_us, .time_us = kernel->time_us};
        if (call)
            reading->list->devices[kernel->device].model.vendor = VENDOR_AMD;
        if (!launch_list_add(reading->list, &launch, error))
            return false;
    }
    return true;
}

/* ROCm's events number the devices otherwise than its properties do, so there the properties hold
 * only if all are of one model. */
static const Properties *properties_of(const Reading *reading, const TracedDevice *device)
{
    const Properties *only_model = reading->devices;
    for (size_t i = 0; i < reading->device_count; i++) {
        const Properties *properties = &reading->devices[i];
        if (device->model.vendor != VENDOR_AMD && text_equal(properties->id, device->key))
            return properties;
        if (!text_equal(properties->name, reading->devices->name))
            only_model = NULL;
    }
    return only_model;
}

static void name_devices(const Reading *reading)
{
    LaunchList *list = reading->list;
    for (size_t i = list->first_open_device; i < list->device_count; i++) {
        TracedModel *model = &list->devices[i].model;
        const Properties *properties = properties_of(reading, &list->devices[i]);
        if (!properties)
            continue;

        model->name = *properties->name ? properties->name : NULL;
        model->units = properties->units ? properties->units : model->units;
        if (strstr(properties->name, "AMD"))
            model->vendor = VENDOR_AMD;
    }
}

bool pytorch_read(Source *source, LaunchList *list, Error *error)
{
    Reading reading = {.list = list};
    bool ok = chrome_events_read(source, add_event, &reading, error) &&
              (reading.saw_kernel ||
               error_set(error, "it holds no kernel. Profile with ProfilerActivity.CUDA among the "
                                "activities, and with the model on the GPU")) &&
              join_rocm_calls(&reading, error);
    if (ok)
        name_devices(&reading);

    free(reading.calls);
    free(reading.kernels);
    return ok;
}
