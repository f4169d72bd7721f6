#include "harness/workers/runner.h"

#include <sched.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/result_order.h"
#include "harness/timing/cpu_quota.h"
#include "harness/workers/set_runner.h"

/* The probes of one device. */
typedef struct {
    Catalog *catalog;
    CatalogEntry *entry;
    const RunParams *params;
    Worker *worker; /* NULL after a fault: its driver may be poisoned */
    Error no_worker;
    double started_us;
} DeviceRun;

static void drop_worker(DeviceRun *run)
{
    worker_stop(run->worker);
    run->worker = NULL;
}

/* Starts a worker if there is none, and takes the request. */
static void send_request(DeviceRun *run, cJSON *request)
{
    run->started_us = clock_now_us();
    if (!run->worker)
        run->worker = catalog_worker(run->catalog, run->entry, &run->no_worker);

    json_set_number(request, "device", (double)run->entry->index);
    if (run->worker)
        worker_send(run->worker, request);
    else
        cJSON_Delete(request);
}

static cJSON *receive_reply(DeviceRun *run, Error *error)
{
    if (run->worker)
        return worker_receive(run->worker, clock_now_us() + run->params->timeout_s * US_PER_SECOND,
                              error);

    *error = run->no_worker;
    return NULL;
}

/* Has the worker build all the probes' kernels at once. If that fails, the next builds them one
 * by one, and so shows which probe is at fault. */
static void prepare_worker(DeviceRun *run)
{
    cJSON *request = cJSON_CreateObject();
    cJSON *names = json_set(request, "prepare_for", cJSON_CreateArray());
    for (size_t i = 0; i < run->params->probe_count; i++)
        json_append_text(names, run->params->probes[i]->name);
    send_request(run, request);

    Error ignored;
    cJSON *reply = receive_reply(run, &ignored);
    if (!cJSON_IsTrue(reply))
        drop_worker(run);
    cJSON_Delete(reply);
}

static void start_probe(DeviceRun *run, const Probe *probe)
{
    if (run->params->on_probe)
        run->params->on_probe(&run->entry->record, probe);

    cJSON *request = cJSON_CreateObject();
    json_set_text(request, "probe", probe->name);
    send_request(run, request);
}

static ProbeResult *finish_probe(DeviceRun *run, const Probe *probe)
{
    Error error;
    cJSON *reply = receive_reply(run, &error);
    ProbeResult *result = reply ? probe_result_from_json(probe->name, probe, reply, &error) : NULL;
    cJSON_Delete(reply);

    if (!result) {
        result = probe_result_of(probe);
        result->seconds = (clock_now_us() - run->started_us) / US_PER_SECOND;
        probe_result_set_status(result, STATUS_FAILED, "%s", error.message);
    }
    if (result->status == STATUS_FAILED)
        drop_worker(run);
    return result;
}

/* The probes of one device, in the order to run them. Ends in NULL. */
static const Probe **running_order(const RunParams *params)
{
    const Probe **order = temp_array(params->probe_count + 1, sizeof(const Probe *));
    size_t count = 0;
    for (int alters = 0; alters <= 1; alters++) {
        for (size_t i = 0; i < params->probe_count; i++) {
            const Probe *probe = params->probes[i];
            if (!probe->measure_set && probe->alters_device == alters)
                order[count++] = probe;
        }
    }
    return order;
}

/* A result lists its probes in the order that they were given, whichever ran first. */
static void add_in_order(Result *result, ProbeResult *probe, const RunParams *params)
{
    result_put_probe(result, probe);

    cJSON *order = json_set(result->document, "order", cJSON_CreateArray());
    for (size_t i = 0; i < params->probe_count; i++)
        json_set_text(json_append_object(order), "probe", params->probes[i]->name);
    result_order_restore(result);
}

/* For this process beside a worker and its driver's threads, which a GPU's launches wait for. */
static bool has_spare_cpus(void)
{
    const int enough = 4;

    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) >= enough &&
           cpu_quota("") >= enough;
}

/* Leaves the worker closing the device. */
static bool run_device(DeviceRun *run, RunOutput *output, Error *error)
{
    const RunParams *params = run->params;
    const CatalogEntry *entry = run->entry;
    output->result = result_keep(run_header_result(params->header, &entry->record));
    if (params->folder)
        output->path =
            temp_own(run_header_path(params->header, output->result, params->folder), free);

    const Probe **order = running_order(params);
    bool is_gpu = device_is_gpu(&entry->record);
    bool saves_meanwhile = is_gpu && has_spare_cpus();
    if (is_gpu && *order)
        prepare_worker(run);

    bool saved = true;
    bool started = false;
    bool again = false; /* the probe at `i` was inconclusive at its first try */
    for (size_t i = 0; saved && order[i];) {
        if (!started)
            start_probe(run, order[i]);
        ProbeResult *result = finish_probe(run, order[i]);
        again = !again && result->status == STATUS_INCONCLUSIVE;
        add_in_order(output->result, result, params);

        i += again ? 0 : 1;
        started = saves_meanwhile && run->worker && order[i];
        if (started)
            start_probe(run, order[i]);
        else if (run->worker && !order[i])
            worker_hang_up(run->worker);
        saved =
            !output->path || run_header_save(params->header, output->result, output->path, error);
    }
    return saved;
}

bool runner_run(Catalog *catalog, Selection selection, const RunParams *params, RunOutput *outputs,
                Error *error)
{
    DeviceRun run = {catalog, .params = params};
    bool saved = true;
    for (size_t i = 0; saved && i < selection.count; i++) {
        drop_worker(&run);
        run.entry = selection.entries[i];
        saved = run_device(&run, &outputs[i], error);
    }

    /* A lone device is not opened again, so it may go on closing. */
    if (selection.count > 1 || catalog->options->sub_devices)
        drop_worker(&run);

    for (size_t i = 0; saved && i < params->probe_count; i++) {
        const Probe *probe = params->probes[i];
        saved = !probe->measure_set ||
                set_runner_run(catalog, selection, probe, params, outputs, error);
    }

    drop_worker(&run);
    return saved;
}
