#include "harness/workers/set_runner.h"

#include <string.h>

#include "backends/device_set.h"
#include "core/clock.h"
#include "core/text.h"
#include "harness/timing/probe_run.h"
#include "harness/workers/catalog.h"

typedef struct {
    const Probe *probe;
    const ProbeOptions *options;

    /* Two or more, listed with the same drivers; or one, to be split as the options say. */
    Selection members;
} SetWorkerParams;

typedef struct {
    DeviceList *lists; /* one for each member; empty if an earlier member has the same backend */
    DeviceList parts;
    const DeviceInfo **infos;
    size_t count;
    cJSON *names;
} Members;

static const DeviceInfo *find_device(const SetWorkerParams *params, size_t member, Members *found,
                                     Error *error)
{
    Selection members = params->members;
    const CatalogEntry *entry = members.entries[member];
    size_t first = 0;
    while (members.entries[first]->backend != entry->backend)
        first++;

    if (first == member && entry->driver)
        backend_isolate(entry->backend, entry->driver);
    if (first == member) {
        found->lists[first] = backend_list(entry->backend);
        device_list_restrict(&found->lists[first], params->options->units);
    }

    /* If a card dropped out since the first listing, another now has its index. */
    const DeviceList *list = &found->lists[first];
    const DeviceInfo *info = entry->index < list->count ? &list->devices[entry->index] : NULL;
    if (info && text_equal(info->name, entry->record.name) &&
        text_equal(info->uuid, entry->record.uuid) && text_equal(info->pci, entry->record.pci))
        return info;

    error_set(error, "the driver no longer lists %s", entry->record.id);
    return NULL;
}

static void add_member(Members *found, const DeviceInfo *info, const char *id)
{
    TEMP_APPEND(found->infos, found->count) = info;

    cJSON *json = json_append_object(found->names);
    json_set_text(json, "id", id);
    json_set_text(json, "name", info->name);
    json_set_number(json, "reported_units", (double)info->limits.compute_units);
}

static bool find_members(const SetWorkerParams *params, Members *found, Error *error)
{
    const ProbeOptions *options = params->options;
    for (size_t i = 0; i < params->members.count; i++) {
        const char *id = params->members.entries[i]->record.id;
        const DeviceInfo *info = find_device(params, i, found, error);
        if (!info)
            return false;

        if (!options->sub_devices)
            add_member(found, info, id);
        else if (!device_partition(info, options->sub_devices, options->sub_device_units,
                                   &found->parts, error))
            return false;

        for (size_t part = 0; part < found->parts.count; part++)
            add_member(found, &found->parts.devices[part], temp_format("%s/%zu", id, part));
    }
    return true;
}

/* A WorkerMain, for a SetWorkerParams. It loads every driver that the devices need, runs the probe,
 * and sends the probe's object, as in a result file. */
static void set_worker_main(Channel *channel, const void *context)
{
    const SetWorkerParams *params = context;
    const Probe *probe = params->probe;
    ProbeResult *result = probe_result_of(probe);
    Members found = {
        .lists = temp_array(params->members.count, sizeof(DeviceList)),
        .names = json_set(result->parameters, "members", cJSON_CreateArray()),
    };

    Error error;
    if (find_members(params, &found, &error) &&
        probe->measure_set(&(DeviceSet){found.infos, found.count, params->options}, result, &error))
        probe->analyse(result);
    else
        probe_result_fail(result, &error);

    channel_send(channel, probe_result_to_json(result));
    probe_result_free(result);
}

/* How well an entry suits the set of `own`. */
static int rank(const CatalogEntry *entry, const CatalogEntry *own)
{
    return (entry == own) + (entry->backend == own->backend);
}

Selection set_for_device(Selection selection, size_t index)
{
    const CatalogEntry *own = selection.entries[index];
    Selection set = {0};

    for (size_t i = 0; i < selection.count; i++) {
        CatalogEntry *entry = selection.entries[i];
        bool has_better = false;
        for (size_t j = 0; j < selection.count; j++) {
            const CatalogEntry *other = selection.entries[j];
            bool same_card =
                other == entry || device_record_same_card(&other->record, &entry->record);
            int lead = rank(other, own) - rank(entry, own);
            has_better = has_better || (same_card && (lead > 0 || (lead == 0 && j < i)));
        }
        if (!has_better)
            TEMP_APPEND(set.entries, set.count) = entry;
    }
    return set;
}

/* With sub-devices, each device is a set by itself. */
static Selection choose_set(const ProbeOptions *options, Selection selection, size_t index)
{
    if (options->sub_devices)
        return set_for_device((Selection){&selection.entries[index], 1}, 0);
    return set_for_device(selection, index);
}

static bool can_run(const ProbeOptions *options, Selection selection, Selection set, Error *error)
{
    if (set.count == 1 && !options->sub_devices) {
        bool splits = cJSON_IsTrue(json_get(set.entries[0]->record.reported, "sub_devices"));
        return error_unsupported(error, "it needs two devices%s; select more with --device%s",
                                 selection.count > 1 ? ", and those selected are one card" : "",
                                 splits ? ", or split this one with --sub-devices 2" : "");
    }

    for (size_t i = 0; i < set.count; i++) {
        for (size_t j = 0; j < i; j++) {
            const CatalogEntry *a = set.entries[j];
            const CatalogEntry *b = set.entries[i];
            bool must_agree = a->backend == b->backend || a->hidden || b->hidden;
            if (must_agree && !text_equal(a->driver, b->driver))
                return error_unsupported(
                    error, "no one process can use both %s and %s; see `wgprobe list`",
                    a->record.id, b->record.id);
        }
    }
    return true;
}

static ProbeResult *ask_worker(const SetWorkerParams *params, double timeout_s, Error *error)
{
    Worker *worker = worker_start(set_worker_main, params, error);
    if (!worker)
        return NULL;

    cJSON *reply = worker_receive(worker, clock_now_us() + timeout_s * US_PER_SECOND, error);
    ProbeResult *result =
        reply ? probe_result_from_json(params->probe->name, params->probe, reply, error) : NULL;
    cJSON_Delete(reply);
    worker_stop(worker);
    return result;
}

static ProbeResult *run_set(Selection selection, const SetWorkerParams *work, double timeout_s)
{
    double started_us = clock_now_us();

    Error error;
    ProbeResult *result = can_run(work->options, selection, work->members, &error)
                              ? ask_worker(work, timeout_s, &error)
                              : NULL;
    if (!result) {
        result = probe_result_of(work->probe);
        probe_result_fail(result, &error);
    }
    result->seconds = (clock_now_us() - started_us) / US_PER_SECOND;
    return result;
}

static ProbeResult *run_set_with_retry(Selection selection, const SetWorkerParams *work,
                                       double timeout_s)
{
    ProbeResult *result = run_set(selection, work, timeout_s);
    if (result->status != STATUS_INCONCLUSIVE)
        return result;

    probe_result_free(result);
    return run_set(selection, work, timeout_s);
}

/* The result of an earlier device that has the same set, as a copy; or NULL. */
static ProbeResult *find_earlier(const SetWorkerParams *work, Selection selection, size_t index,
                                 const RunOutput *outputs)
{
    for (size_t i = 0; i < index; i++) {
        Selection set = choose_set(work->options, selection, i);
        bool same = set.count == work->members.count &&
                    !memcmp(set.entries, work->members.entries, set.count * sizeof(CatalogEntry *));
        if (!same)
            continue;

        /* It was written from a result, so it reads. */
        Error ignored;
        cJSON *json = probe_result_to_json(result_probe(outputs[i].result, work->probe->name));
        ProbeResult *copy = probe_result_from_json(work->probe->name, work->probe, json, &ignored);
        cJSON_Delete(json);
        return copy;
    }
    return NULL;
}

bool set_runner_run(const Catalog *catalog, Selection selection, const Probe *probe,
                    const RunParams *params, RunOutput *outputs, Error *error)
{
    for (size_t i = 0; i < selection.count; i++) {
        if (params->on_probe)
            params->on_probe(&selection.entries[i]->record, probe);

        SetWorkerParams work = {probe, catalog->options,
                                choose_set(catalog->options, selection, i)};
        ProbeResult *result = find_earlier(&work, selection, i, outputs);
        result_put_probe(outputs[i].result,
                         result ? result : run_set_with_retry(selection, &work, params->timeout_s));

        if (!run_header_save(params->header, outputs[i].result, outputs[i].path, error))
            return false;
    }
    return true;
}
