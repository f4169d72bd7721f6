#include "probes/split/ids.h"

#include "cli/devices.h"

static bool read_launch(const Arguments *arguments, IdsLaunch *launch, Error *error)
{
    const char *offset = option_text(arguments, "offset", NULL);
    if (!option_shape(arguments, "global", &launch->global, error) ||
        !option_shape(arguments, "local", &launch->local, error))
        return false;
    if (offset && !shape_parse_offset(offset, &launch->offset, error))
        return error_wrap(error, "--offset");

    Shape global = launch->global;
    if (shape_items(global) > IDS_MAX_ITEMS)
        return error_set(error, "--global: %s is over the limit of %d work-items",
                         shape_text(global).text, IDS_MAX_ITEMS);
    if (launch->local.dims && launch->local.dims != global.dims)
        return error_set(error, "--local needs as many dimensions as --global");
    if (launch->offset.dims && launch->offset.dims != global.dims)
        return error_set(error, "--offset needs as many dimensions as --global");

    Shape padded = launch->local.dims ? shape_padded(global, launch->local) : global;
    return shape_equal(padded, global) ||
           error_set(error, "--local %s does not divide --global %s; pad that to %s",
                     shape_text(launch->local).text, shape_text(global).text,
                     shape_text(padded).text);
}

static ExitStatus print_ids(const Devices *devices, const IdsLaunch *launch)
{
    Error error;
    CatalogEntry *entry = devices->selection.entries[0];
    Worker *worker = catalog_worker(devices->catalog, entry, &error);
    bool ok = worker && ids_print(worker, entry->index, launch, devices->timeout_s, stdout, &error);
    worker_stop(worker);
    if (ok)
        return EXIT_DONE;

    tell("%s: %s", entry->record.id, error.message);
    return error.unsupported ? EXIT_BAD_INPUT : EXIT_FOUND_FAULT;
}

static ExitStatus ids(const Arguments *arguments)
{
    ProbeOptions options = {.effort = EFFORT_DEFAULT, .serve = ids_serve};
    IdsLaunch launch = {0};
    Devices devices = {0};

    Error error;
    bool ready = read_launch(arguments, &launch, &error) &&
                 devices_select_one(arguments, &options, NULL, &devices, &error);
    ExitStatus status = ready ? print_ids(&devices, &launch) : refuse(&error);

    devices_free(&devices);
    return status;
}

const Command ids_command = {
    .name = "ids",
    .summary = "Print the ids of every work-item of one launch, as CSV.",
    .options =
        (const Option[]){
            {"device", 'd', "DEVICE", .help = DEVICE_HELP},
            {.name = "global", .value = "X[,Y[,Z]]", .help = "the global size", .required = true},
            {.name = "local", .value = "X[,Y[,Z]]", .help = "the local size (the driver's choice)"},
            {.name = "offset", .value = "X[,Y[,Z]]", .help = "the global offset (none)"},
            {.name = "timeout", .value = "SECONDS", .help = "the deadline for the launch (120)"},
            {0},
        },
    .run = ids,
};
