#include "probes/split/ids.h"

#include <stdlib.h>

#include "cli/devices.h"
#include "cli/outcome.h"
#include "cli/run_options.h"

static bool read_launch(const Arguments *arguments, IdsLaunch *launch, Error *error)
{
    launch->pad = option_given(arguments, "pad");
    if (!option_shape(arguments, "global", &launch->global, error) ||
        !option_shape(arguments, "local", &launch->local, error) ||
        !option_offset(arguments, "offset", &launch->offset, error))
        return false;

    Shape global = launch->global;
    if (launch->pad && !launch->local.dims)
        return error_set(error, "--pad needs --local, the size to pad to a multiple of");
    if (launch->local.dims && launch->local.dims != global.dims)
        return error_set(error, "--local needs as many dimensions as --global");
    if (launch->offset.dims && launch->offset.dims != global.dims)
        return error_set(error, "--offset needs as many dimensions as --global");
    if (shape_items(global) > IDS_MAX_ITEMS || shape_items(ids_launched(launch)) > IDS_MAX_ITEMS)
        return error_set(error, "--global: %s is over the limit of %d work-items",
                         shape_text(ids_launched(launch)).text, IDS_MAX_ITEMS);

    Shape padded = launch->local.dims ? shape_padded(global, launch->local) : global;
    return launch->pad || shape_equal(padded, global) ||
           error_set(error, "--local %s does not divide --global %s; pad that to %s, or add --pad",
                     shape_text(launch->local).text, shape_text(global).text,
                     shape_text(padded).text);
}

/* Prints the ids, or with a folder saves them. */
static ExitStatus run_launch(const Devices *devices, const IdsLaunch *launch,
                             const RunHeader *header, const char *folder)
{
    Error error;
    CatalogEntry *entry = devices->selection.entries[0];
    Worker *worker = catalog_worker(devices->catalog, entry, &error);
    ProbeResult *probe = NULL;
    bool ran = worker && ids_ask(worker, entry->index, launch, devices->timeout_s,
                                 folder ? NULL : stdout, &probe, &error);
    worker_stop(worker);
    if (!ran) {
        tell("%s: %s", entry->record.id, error.message);
        return error.unsupported ? EXIT_BAD_INPUT : EXIT_FOUND_FAULT;
    }
    if (!folder)
        return EXIT_DONE;

    Result *result = result_keep(run_header_result(header, &entry->record));
    char *path = temp_own(run_header_path(header, result, folder), free);
    result_put_probe(result, probe);
    if (!run_header_save(header, result, path, &error))
        return refuse(&error);
    return outcome_conclude(&(RunOutput){result, path}, 1, folder);
}

static ExitStatus ids(const Arguments *arguments)
{
    ProbeOptions options = {.effort = EFFORT_DEFAULT, .serve = ids_serve};
    IdsLaunch launch = {0};
    Devices devices = {0};
    RunHeader header = {0};
    const char *folder = option_text(arguments, "output", NULL);

    Error error;
    bool ready = read_launch(arguments, &launch, &error) &&
                 run_options_header(arguments, &header, &error) &&
                 devices_select_one(arguments, &options, NULL, &devices, &error) &&
                 (!folder || folder_prepare(folder, &error));
    ExitStatus status = ready ? run_launch(&devices, &launch, &header, folder) : refuse(&error);

    devices_free(&devices);
    return status;
}

const Command ids_command = {
    .name = "ids",
    .summary = "Print the ids of every work-item of one launch, or save it to plot.",
    .options =
        (const Option[]){
            {"device", 'd', "DEVICE", .help = DEVICE_HELP},
            {.name = "global", .value = "X[,Y[,Z]]", .help = "the global size", .required = true},
            {.name = "local", .value = "X[,Y[,Z]]", .help = "the local size (the driver's choice)"},
            {.name = "offset", .value = "X[,Y[,Z]]", .help = "the global offset (none)"},
            {.name = "pad", .help = "round the global size up to a multiple of the local size"},
            {"output", 'o', "DIR",
             .help = "save a result for `plot` in this folder, in place of CSV"},
            {.name = "label", .value = "NAME", .help = LABEL_HELP},
            {.name = "anonymize", .help = ANONYMIZE_HELP},
            {.name = "timeout", .value = "SECONDS", .help = "the deadline for the launch (120)"},
            {0},
        },
    .details =
        "The ids are printed as CSV. To draw the launch, save it and plot that: `wgprobe ids "
        "--global 20x12 --local 8x4 --pad -o launch`, then `wgprobe plot launch -o figures`.",
    .run = ids,
};
