#include "tune/sweep/compile/builders.h"

#include <math.h>

#include "core/clock.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/cpu_quota.h"
#include "harness/workers/device_worker.h"

/* An OpenCL builder must open the device, which takes the time of a few builds and, on a GPU, some
 * hundred megabytes of its memory. */
enum {
    MAX_BUILDERS = 32,
    MAX_OPENCL_BUILDERS = 8,
    MIN_BUILDS_PER_OPENCL_BUILDER = 3
};

static bool is_opencl(const Builders *builders)
{
    return builders->job->source.language == LANGUAGE_OPENCL;
}

static size_t builder_count(const Builders *builders, size_t builds)
{
    double cpus = fmin(cpu_load_since(cpu_load_start()).allowed_cpus, cpu_quota(""));
    size_t count = (size_t)fmax(1, fmin(cpus, MAX_BUILDERS));
    if (is_opencl(builders))
        return min_u64(min_u64(count, MAX_OPENCL_BUILDERS), builds / MIN_BUILDS_PER_OPENCL_BUILDER);
    return builders->job->source.language == LANGUAGE_PTX ? 0 : min_u64(count, builds);
}

static void nvcc_builder_main(Channel *channel, const void *unused)
{
    (void)unused;
    build_serve(channel, NULL, json_temp(channel_receive(channel)));
}

/* For the builds at `first`, and at every `stride` after it. */
static Worker *start_builder(const Builders *builders, size_t first, size_t stride, Error *error)
{
    const CatalogEntry *entry = builders->entry;
    DeviceWorkerParams params = {entry->backend, entry->driver, builders->catalog->options};
    Worker *worker = is_opencl(builders) ? worker_start(device_worker_main, &params, error)
                                         : worker_start(nvcc_builder_main, NULL, error);
    if (!worker)
        return NULL;

    cJSON *request = cJSON_CreateObject();
    json_set_number(request, "device", (double)entry->index);
    json_set_number(request, "architecture",
                    json_number(entry->record.reported, "cuda_architecture"));
    cJSON *list = json_set(request, "build", cJSON_CreateArray());
    for (size_t i = first; i < builders->kept_count; i += stride)
        cJSON_AddItemToArray(list, cJSON_CreateString(builders->kept[i].macros));
    sweep_job_send(worker_channel(worker), request, builders->job, false);
    return worker;
}

/* A device worker sends its listing first. */
static Build receive_build(const Builders *builders, Worker *worker, Error *error)
{
    for (;;) {
        double deadline_us = clock_now_us() + builders->timeout_s * US_PER_SECOND;
        cJSON *message = worker_receive(worker, deadline_us, error);
        if (!json_get(message, "devices"))
            return build_receive(worker_channel(worker), message, deadline_us);
        cJSON_Delete(message);
    }
}

static const KeptBuild *find(const Builders *builders, const char *macros)
{
    for (size_t i = 0; i < builders->kept_count; i++) {
        if (text_equal(builders->kept[i].macros, macros))
            return &builders->kept[i];
    }
    return NULL;
}

void builders_build(Builders *builders, const cJSON *all_macros)
{
    size_t first = builders->kept_count;
    const cJSON *macros = NULL;
    cJSON_ArrayForEach(macros, all_macros)
    {
        if (cJSON_IsString(macros) && !find(builders, macros->valuestring))
            TEMP_APPEND(builders->kept, builders->kept_count).macros =
                temp_copy(macros->valuestring);
    }

    Error error;
    Worker *workers[MAX_BUILDERS] = {0};
    size_t count = builder_count(builders, builders->kept_count - first);
    for (size_t i = 0; i < count; i++)
        workers[i] = start_builder(builders, first + i, count, &error);

    for (size_t i = first; count > 0 && i < builders->kept_count; i++) {
        Worker **worker = &workers[(i - first) % count];
        if (!*worker)
            *worker = start_builder(builders, i, count, &error);

        Build *build = &builders->kept[i].build;
        *build = *worker ? receive_build(builders, *worker, &error) : (Build){0};
        if (!build->report) {
            error_prepend(&error, "building the kernel");
            build->report = json_temp(cJSON_CreateObject());
            json_set_text(build->report, "error", error.message);
            worker_stop(*worker);
            *worker = NULL;
        }
    }

    for (size_t i = 0; i < count; i++)
        worker_stop(workers[i]);
}

const Build *builders_find(const Builders *builders, const char *macros)
{
    static const Build NONE = {0};

    const KeptBuild *kept = find(builders, macros);
    return kept ? &kept->build : &NONE;
}
