/* Time uploads and downloads against their size, from pageable and from pinned memory. Then time
 * long runs of pinned transfers: each way, both ways at once, and beside a kernel that fills the
 * device. All times are on the host's clock, from the first call until all queues have finished. */
#include "probes/transfer/transfer.h"

#include <math.h>

#include "backends/pci_link.h"
#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/loop.h"
#include "harness/timing/variants.h"
#include "probes/saturation/saturation.h"

enum {
    /* Pinning takes far longer than a transfer, so long runs repeat a transfer of this size. */
    LARGEST_BYTES = 16 << 20,
    PAGE_WORDS = 1024,
    MAX_REPEATS = 64,
    SAMPLES = 5,

    /* Pageable memory goes through the CPU's cache, which takes a few passes to settle. */
    PAGEABLE_WARM_UPS = 4
};

static const size_t SIZES[] = {4,         4 << 10, 16 << 10, 64 << 10,
                               256 << 10, 1 << 20, 4 << 20,  LARGEST_BYTES};

/* The length of a run, of which the first call and the wait take tens of microseconds. */
static const double RUN_US = 1200;

/* Host memory and a buffer of LARGEST_BYTES each, and a queue for transfers between them. */
typedef struct {
    uint32_t *host;
    Buffer *buffer;
    Queue *queue;
    uint32_t key; /* of the marks that were last made */
} Route;

/* What is timed together. Any of the three may be NULL. */
typedef struct {
    const Route *up;
    const Route *down;
    const WorkJob *job;
    size_t bytes;
    size_t repeats;
} Run;

typedef struct {
    Lab *lab;
    ProbeResult *result;
    uint32_t last_key;
    size_t warm_ups; /* untimed runs before each measurement */
    Run run;         /* the one that is being timed */
} Experiment;

/* ---- Marks, which prove that the data arrived: the last word of every page ---- */

static uint32_t mark_of(uint32_t key, size_t word)
{
    return key ? key * 0x9E3779B1u + (uint32_t)word : 0;
}

/* A key of 0 wipes them. */
static void set_marks(const Route *route, uint32_t key)
{
    for (size_t word = PAGE_WORDS - 1; word < LARGEST_BYTES / sizeof(uint32_t); word += PAGE_WORDS)
        route->host[word] = mark_of(key, word);
}

static void renew_marks(Experiment *experiment, Route *route)
{
    route->key = ++experiment->last_key;
    set_marks(route, route->key);
}

static bool check_marks(const Route *route, Error *error)
{
    for (size_t word = PAGE_WORDS - 1; word < LARGEST_BYTES / sizeof(uint32_t);
         word += PAGE_WORDS) {
        if (route->host[word] != mark_of(route->key, word))
            return error_set(error, "a download gave other values than were uploaded");
    }
    return true;
}

static bool check_uploaded(const Route *route, Error *error)
{
    set_marks(route, 0);
    return buffer_read(route->queue, route->buffer, route->host, LARGEST_BYTES, error) &&
           check_marks(route, error);
}

/* ---- Timing ---- */

static bool start_run(Lab *lab, Run run, Error *error)
{
    if (run.job) {
        Launch launch = work_launch(lab->work, run.job);
        work_expect(lab->work, run.job);
        if (!queue_launch(lab->queue, &launch, error) || !queue_flush(lab->queue, error))
            return false;
    }

    const Route *up = run.up;
    const Route *down = run.down;
    for (size_t i = 0; i < run.repeats; i++) {
        if ((up && !buffer_upload(up->queue, up->buffer, up->host, run.bytes, error)) ||
            (down && !buffer_download(down->queue, down->buffer, down->host, run.bytes, error)))
            return false;

        /* A driver may hold one queue's work back while the other is waited for. */
        if (up && down && !(queue_flush(up->queue, error) && queue_flush(down->queue, error)))
            return false;
    }
    return true;
}

static bool try_run(void *context, size_t index, double *time_us, Error *error)
{
    (void)index;
    const Experiment *experiment = context;
    Lab *lab = experiment->lab;
    Run run = experiment->run;

    double started_us = device_host_clock_us(lab->device);
    bool ok = start_run(lab, run, error) && (!run.up || queue_finish(run.up->queue, error)) &&
              (!run.down || queue_finish(run.down->queue, error)) &&
              (!run.job || queue_finish(lab->queue, error));
    *time_us = device_host_clock_us(lab->device) - started_us;
    return ok;
}

static bool add_run(Experiment *experiment, Run run, Series *series, Error *error)
{
    experiment->run = run;

    double unused_us = 0;
    for (size_t i = 0; i < experiment->warm_ups; i++) {
        if (!try_run(experiment, 0, &unused_us, error))
            return false;
    }

    Timing timing;
    Sampling sampling = {.budget_ms = 0.5, .min_rounds = SAMPLES, .outlasts_outliers = true};
    if (!sampler_measure(experiment->lab->sampler, try_run, experiment, 1, sampling, &timing,
                         error))
        return false;

    size_t transfers = run.repeats * ((run.up != NULL) + (size_t)(run.down != NULL));
    SERIES_ROW(series, {"bytes", (double)run.bytes}, {"transfers", (double)transfers},
               TIME_CELLS(timing.median_us));
    return true;
}

static bool add_series(Experiment *experiment, Run run, const char *name, Error *error)
{
    return add_run(experiment, run, probe_add_series(experiment->result, name), error);
}

static bool add_sizes(Experiment *experiment, Run run, const char *name, Error *error)
{
    Series *series = probe_add_series(experiment->result, name);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        run.bytes = SIZES[i];
        run.repeats = 1;
        if (!add_run(experiment, run, series, error))
            return false;
    }
    return true;
}

/* ---- The experiments ---- */

/* The downloads bring back what the uploads left. */
static bool measure_sizes(Experiment *experiment, Route *route, const char *uploads,
                          const char *downloads, Error *error)
{
    renew_marks(experiment, route);
    if (!add_sizes(experiment, (Run){.up = route}, uploads, error))
        return false;

    set_marks(route, 0);
    return add_sizes(experiment, (Run){.down = route}, downloads, error) &&
           check_marks(route, error);
}

static double last_time_us(const Experiment *experiment, const char *name)
{
    const Series *series = probe_result_series(experiment->result, name);
    return series_value(series, series_rows(series) - 1, "time_us");
}

static void note_link(const Experiment *experiment)
{
    const char *address = experiment->lab->info->pci;
    if (!address)
        return;

    PciLink link = pci_link_read(path_join("/sys/bus/pci/devices", address));
    probe_result_set_parameter(experiment->result, "link_gigatransfers", link.gigatransfers);
    probe_result_set_parameter(experiment->result, "link_lanes", link.lanes);
}

static bool measure_runs(Experiment *experiment, Route *one, Route *other, size_t repeats,
                         Error *error)
{
    Run up = {.up = one, .bytes = LARGEST_BYTES, .repeats = repeats};
    Run down = {.down = one, .bytes = LARGEST_BYTES, .repeats = repeats};
    Run both = {other, one, .bytes = LARGEST_BYTES, .repeats = repeats};

    renew_marks(experiment, one);
    if (!add_series(experiment, up, "upload_run", error))
        return false;
    note_link(experiment);

    set_marks(one, 0);
    if (!add_series(experiment, down, "download_run", error) || !check_marks(one, error))
        return false;

    set_marks(one, 0);
    renew_marks(experiment, other);
    return add_series(experiment, both, "duplex_run", error) && check_marks(one, error) &&
           check_uploaded(other, error);
}

/* The kernel takes as long as the uploads, and leaves no compute unit free to do them. */
static bool measure_overlap(Experiment *experiment, Route *route, size_t repeats, Error *error)
{
    Lab *lab = experiment->lab;
    uint64_t units = 0;
    if (!saturation_units(lab, &units, error))
        return false;

    WorkJob job = {.kind = WORK_FMA};
    Launch full = loop_filling_launch(lab, work_launch(lab->work, &job).kernel);
    job.items = shape_items(full.global);
    job.group_size = shape_items(full.local);

    double target_us = fmin(last_time_us(experiment, "upload_run"), sampler_limit_us(lab->sampler));
    Run both = {route, .job = &job, .bytes = LARGEST_BYTES, .repeats = repeats};
    renew_marks(experiment, route);
    return work_calibrate(lab->work, &job, target_us, error) && work_begin(lab->work, error) &&
           add_series(experiment, (Run){.job = &job}, "kernel_alone", error) &&
           add_series(experiment, both, "kernel_and_upload", error) &&
           work_verify(lab->work, error) && check_uploaded(route, error);
}

static bool open_route(Lab *lab, void *host, Route *route, Error *error)
{
    *route = (Route){.host = host};
    return (route->buffer = buffer_create(lab->device, LARGEST_BYTES, error)) &&
           (route->queue = queue_create(lab->device, (QueueParams){0}, error));
}

static bool measure_pinned(Experiment *experiment, Route one, Error *error)
{
    Lab *lab = experiment->lab;
    if (transfer_shares_memory(experiment->result))
        return error_unsupported(error, "the device shares the host's memory, so no link lies "
                                        "between them");

    Route other;
    Pinned *pinned = pinned_create(lab->device, (size_t)2 * LARGEST_BYTES, error);
    if (!pinned || !open_route(lab, (char *)pinned->memory + LARGEST_BYTES, &other, error))
        return false;

    one.host = pinned->memory;
    experiment->warm_ups = 1;
    if (!measure_sizes(experiment, &one, "upload", "download", error))
        return false;

    size_t repeats = (size_t)fmin(ceil(RUN_US / last_time_us(experiment, "upload")), MAX_REPEATS);
    return measure_runs(experiment, &one, &other, repeats, error) &&
           measure_overlap(experiment, &one, repeats, error);
}

bool transfer_measure(Lab *lab, ProbeResult *result, Error *error)
{
    Experiment experiment = {.lab = lab, .result = result, .warm_ups = PAGEABLE_WARM_UPS};
    probe_result_set_parameter(result, "shares_host_memory",
                               lab->info->type == DEVICE_CPU || lab->info->features.integrated);

    Route route;
    if (!open_route(lab, temp_array(LARGEST_BYTES, 1), &route, error) ||
        !measure_sizes(&experiment, &route, "pageable_upload", "pageable_download", error))
        return false;

    return measure_pinned(&experiment, route, error) || variant_skip(result, "pinned", error);
}
