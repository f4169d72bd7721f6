#include "harness/workers/runner.h"

#include "core/clock.h"
#include "harness/workers/set_runner.h"

static ProbeResult *ask_worker(Worker *worker, const CatalogEntry *entry, const Probe *probe,
                               double timeout_s, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    json_set_number(request, "device", (double)entry->index);
    json_set_text(request, "probe", probe->name);
    worker_send(worker, request);

    cJSON *reply = worker_receive(worker, clock_now_us() + timeout_s * US_PER_SECOND, error);
    ProbeResult *result = reply ? probe_result_from_json(probe->name, probe, reply, error) : NULL;
    cJSON_Delete(reply);
    return result;
}

/* Starts *worker if there is none, and drops it after a fault: its driver may be poisoned. */
static ProbeResult *run_probe(Catalog *catalog, CatalogEntry *entry, const Probe *probe,
                              double timeout_s, Worker **worker)
{
    double started_us = clock_now_us();

    Error error;
    if (!*worker)
        *worker = catalog_worker(catalog, entry, &error);

    ProbeResult *result = *worker ? ask_worker(*worker, entry, probe, timeout_s, &error) : NULL;
    if (!result) {
        result = probe_result_of(probe);
        result->seconds = (clock_now_us() - started_us) / US_PER_SECOND;
        probe_result_set_status(result, STATUS_FAILED, "%s", error.message);
    }

    if (result->status == STATUS_FAILED) {
        worker_stop(*worker);
        *worker = NULL;
    }
    return result;
}

static bool run_device(Catalog *catalog, CatalogEntry *entry, const RunParams *params,
                       RunOutput *output, Error *error)
{
    output->result = run_header_result(params->header, &entry->record);
    output->path = run_header_path(params->header, output->result, params->folder);

    Worker *worker = NULL;
    bool saved = true;
    for (size_t i = 0; saved && i < params->probe_count; i++) {
        const Probe *probe = params->probes[i];
        if (probe->measure_set)
            continue;
        if (params->on_probe)
            params->on_probe(&entry->record, probe);

        result_put_probe(output->result,
                         run_probe(catalog, entry, probe, params->timeout_s, &worker));
        saved = run_header_save(params->header, output->result, output->path, error);
    }

    worker_stop(worker);
    return saved;
}

bool runner_run(Catalog *catalog, Selection selection, const RunParams *params, RunOutput *outputs,
                Error *error)
{
    for (size_t i = 0; i < selection.count; i++) {
        if (!run_device(catalog, selection.entries[i], params, &outputs[i], error))
            return false;
    }

    for (size_t i = 0; i < params->probe_count; i++) {
        const Probe *probe = params->probes[i];
        if (probe->measure_set &&
            !set_runner_run(catalog, selection, probe, params, outputs, error))
            return false;
    }
    return true;
}
