#include "cli/audit_result.h"

#include <string.h>

#include "cli/devices.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/workers/runner.h"
#include "probes/probes.h"
#include "tune/audit/model_match.h"

static const char *const NEEDED_PROBES[] = {"saturation", "dispatch", "residency",
                                            "placement",  "memory",   "chain"};

/* Higher is better, and 0 is another model. Only CUDA shows registers, clusters and graphs, but a
 * recording is best judged through the driver that it ran on. */
static int suitability(const LaunchList *list, const DeviceRecord *device)
{
    const TracedModel *traced = NULL;
    Match match = model_match(list, device, &traced);
    if (match == MATCH_NO)
        return 0;
    return 2 * (int)match + (traced && traced->platform
                                 ? text_equal(device->backend, "opencl") &&
                                       text_equal(device->platform, traced->platform)
                                 : text_equal(device->backend, "cuda"));
}

static const char *traced_text(const LaunchList *list)
{
    const TracedDevice *device = list->devices;
    while (!device->ran_kernels)
        device++;
    return model_text(&device->model);
}

Result *audit_pick_result(const LaunchList *list, ResultList results, Error *error)
{
    Result *best = results.results[0];
    for (size_t i = 1; i < results.count; i++) {
        Result *other = results.results[i];
        int lead = suitability(list, &other->device) - suitability(list, &best->device);
        if (lead > 0 || (lead == 0 && strcmp(other->started, best->started) > 0))
            best = other;
    }
    if (results.count == 1 || suitability(list, &best->device) > 0)
        return best;

    error_set(error, "the trace was taken on %s, and none of the %zu results is of that model",
              traced_text(list), results.count);
    return NULL;
}

static CatalogEntry *find_device(const LaunchList *list, Catalog *catalog, Error *error)
{
    CatalogEntry *best = NULL;
    int best_score = 0;
    const char *rival = NULL;
    for (CatalogEntry *at = catalog->entries; at && at < catalog->entries + catalog->count; at++) {
        int score = at->record.unusable ? 0 : suitability(list, &at->record);
        if (score > best_score) {
            best = at;
            best_score = score;
            rival = NULL;
        } else if (best && score == best_score && !text_equal(at->record.name, best->record.name)) {
            rival = at->record.name;
        }
    }

    if (!best)
        error_set(error,
                  "the trace was taken on %s, and this machine has none. Run `wgprobe run` where "
                  "there is one, and name its result with --result",
                  traced_text(list));
    else if (rival)
        error_set(error,
                  "the trace does not tell whether it was taken on %s or on %s. Run `wgprobe run "
                  "--device` on the right one, and name its result with --result",
                  best->record.name, rival);
    return rival ? NULL : best;
}

static bool run_probes(const Arguments *arguments, Catalog *catalog, CatalogEntry *entry,
                       const char *folder, ResultList *results, Error *error)
{
    const double timeout_s = 120;

    const Probe *probes[COUNT_OF(NEEDED_PROBES)];
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        probes[i] = probe_find(PROBES, NEEDED_PROBES[i]);

    tell("probing %s (%s), which should be idle; %s", entry->record.id, entry->record.name,
         folder ? "--no-probe skips this" : "--result takes a stored result instead");
    RunHeader header = run_header_new(arguments->all);
    RunParams params = {&header, probes, COUNT_OF(probes), folder, .timeout_s = timeout_s};
    RunOutput output = {0};
    bool ok = runner_run(catalog, (Selection){&entry, 1}, &params, &output, error);

    if (output.result)
        TEMP_APPEND(results->results, results->count) = output.result;
    return ok;
}

bool audit_probe_device(const Arguments *arguments, const LaunchList *list, const char *folder,
                        ResultList *results, Error *error)
{
    ProbeOptions options = {.probes = PROBES,
                            .effort =
                                option_given(arguments, "quick") ? EFFORT_QUICK : EFFORT_DEFAULT};
    Catalog *catalog =
        catalog_list(&(CatalogParams){.options = &options, .timeout_s = LISTING_TIMEOUT_S});
    CatalogEntry *entry = find_device(list, catalog, error);
    bool ok = entry && run_probes(arguments, catalog, entry, folder, results, error);
    catalog_free(catalog);
    return ok;
}
