#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/devices.h"
#include "cli/outcome.h"
#include "cli/run_options.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/workers/runner.h"
#include "probes/probes.h"

enum {
    MAX_EXPECTED_GPUS = 1024,
    MAX_UNITS = 1 << 20
};

static bool refuse_probe(const char *name, Error *error)
{
    TextList known = {0};
    for (ProbeList probe = PROBES; *probe; probe++)
        text_list_add(&known, (*probe)->name);
    return error_set(error, "unknown probe '%.100s'; choose from %s", name,
                     text_list_joined(known));
}

/* Probes run in their own order, each once, however they were named. */
static bool choose_probes(const Arguments *arguments, RunParams *params, Error *error)
{
    Words lists = option_values(arguments, "probes");
    TextList named = {0};
    for (size_t i = 0; i < lists.count; i++) {
        for (char *rest = temp_copy(lists.words[i]); rest;) {
            const char *name = text_trim(strsep(&rest, ","));
            if (!probe_find(PROBES, name))
                return refuse_probe(name, error);
            text_list_add(&named, name);
        }
    }

    const Probe **chosen = NULL;
    for (ProbeList probe = PROBES; *probe; probe++) {
        if (lists.count == 0 || text_list_has(named, (*probe)->name))
            TEMP_APPEND(chosen, params->probe_count) = *probe;
    }
    params->probes = chosen;
    return true;
}

static bool read_sizes(const Arguments *arguments, ShapeList *sizes, Error *error)
{
    Words lists = option_values(arguments, "sizes");
    for (size_t i = 0; i < lists.count; i++) {
        if (!shape_list_parse(lists.words[i], MAX_USER_SIZES, sizes, error))
            return error_wrap(error, "--sizes");
        option_note_commas("sizes", lists.words[i], "sizes");
    }

    for (size_t i = 0; i < sizes->count; i++) {
        if (shape_items(sizes->shapes[i]) > MAX_CHECKED_ITEMS)
            return error_set(error, "--sizes: %s is over the limit of %d work-items",
                             shape_text(sizes->shapes[i]).text, MAX_CHECKED_ITEMS);
    }
    return true;
}

static bool read_sub_devices(const Arguments *arguments, ProbeOptions *options, Error *error)
{
    const char *text = option_text(arguments, "sub-devices", NULL);
    if (!text)
        return true;

    Shape parts;
    if (!shape_parse(text, &parts, error) || parts.dims > 2 || parts.size[0] < 2)
        return error_set(
            error,
            "--sub-devices takes a count of 2 or more, or COUNTxUNITS such as 2x1; not '%.100s'",
            text);

    options->sub_devices = parts.size[0];
    options->sub_device_units = parts.dims == 2 ? parts.size[1] : 0;
    return true;
}

static bool read_options(const Arguments *arguments, ProbeOptions *options, Error *error)
{
    return run_options_effort(arguments, &options->effort, error) &&
           read_sizes(arguments, &options->sizes, error) &&
           read_sub_devices(arguments, options, error) &&
           option_whole(arguments, "units", 1, MAX_UNITS, &options->units, error) &&
           (!options->units || !options->sub_devices ||
            error_set(error, "--units and --sub-devices exclude each other; give one"));
}

/* With --units, every selected device must be able to give such a part. */
static bool check_parts(Selection selection, uint64_t units, Error *error)
{
    for (size_t i = 0; units && i < selection.count; i++) {
        const DeviceRecord *device = &selection.entries[i]->record;
        if (device->unusable)
            return error_set(error, "--units %" PRIu64 " on %s (%s): %s%s", units, device->id,
                             device->name, device->unusable,
                             selection.count > 1 ? "; choose the others with --device" : "");
    }
    return true;
}

static void show_progress(const DeviceRecord *device, const Probe *probe)
{
    fprintf(stderr, "%s: %s...\n", device->id, probe->name);
}

static ExitStatus run_on(const Devices *devices, RunParams params, VocabularyChoice vocabulary)
{
    params.timeout_s = devices->timeout_s;
    params.on_probe = isatty(STDERR_FILENO) ? show_progress : NULL;
    interruption_announce(params.folder);

    Error error;
    size_t count = devices->selection.count;
    RunOutput *outputs = temp_array(count, sizeof *outputs);
    bool saved = runner_run(devices->catalog, devices->selection, &params, outputs, &error);
    outcome_print(outputs, count, vocabulary);
    if (saved)
        return outcome_conclude(outputs, count, params.folder);

    tell("%s (what was saved before is kept)", error.message);
    return EXIT_BAD_INPUT;
}

static ExitStatus run(const Arguments *arguments)
{
    ProbeOptions options = {.probes = PROBES};
    Devices devices = {0};
    RunHeader header = {0};
    RunParams params = {&header, .folder = option_text(arguments, "output", "wgprobe-results")};
    VocabularyChoice vocabulary = {0};
    uint64_t gpus = 0;

    Error error;
    bool ready = read_options(arguments, &options, &error) &&
                 run_options_header(arguments, &header, &error) &&
                 option_whole(arguments, "expect-gpus", 1, MAX_EXPECTED_GPUS, &gpus, &error) &&
                 vocabulary_choice_read(arguments, &vocabulary, &error) &&
                 choose_probes(arguments, &params, &error) &&
                 devices_select(arguments, &options, &devices, &error) &&
                 check_parts(devices.selection, options.units, &error);

    /* The cards that are left are still measured, so that `fleet` can name the one that is gone. */
    bool complete = ready && selection_has_gpus(devices.selection, gpus, &error);
    ready = ready && (complete || selection_count_gpus(devices.selection) > 0) &&
            folder_prepare(params.folder, &error);

    ExitStatus status = ready ? run_on(&devices, params, vocabulary) : refuse(&error);
    if (ready && !complete) {
        tell("%s", error.message);
        status = status == EXIT_DONE ? EXIT_FOUND_FAULT : status;
    }

    devices_free(&devices);

    return status;
}

const Command run_command = {
    .name = "run",
    .summary = "Probe devices, and write a result file for each.",
    .options =
        (const Option[]){
            {"device", 'd', "DEVICE", DEVICE_HELP " (every GPU; with none, the CPU)",
             .repeats = true},
            {"probes", 'p', "PROBE,", "the probes to run (all)", .repeats = true},
            {"output", 'o', "DIR", .help = "the folder for the results (wgprobe-results)"},
            {.name = "quick", .help = "fewer sizes and samples"},
            {.name = "thorough", .help = "every size to 65,536, and every group count"},
            {.name = "sizes",
             .value = "LIST",
             .help = "more global sizes for the split probe: 1000,1-64,256-4096:256,1920x1080",
             .repeats = true},
            {.name = "units",
             .value = "N",
             .help = "run on a part of each device, of N compute units: a CUDA green context or "
                     "an OpenCL sub-device"},
            {.name = "sub-devices",
             .value = "N[xUNITS]",
             .help = "run the multi probe on N parts of each device, of UNITS compute units each "
                     "(equal shares)"},
            {.name = "label", .value = "NAME", .help = LABEL_HELP},
            {.name = "anonymize", .help = ANONYMIZE_HELP},
            {.name = "expect-gpus",
             .value = "N",
             .help = "fail with fewer than N physical GPUs, and never fall back to the CPU"},
            {.name = "timeout",
             .value = "SECONDS",
             .help = "the deadline for each probe (120; with --thorough, 600)"},
            VOCABULARY_OPTION("the summary"),
            {0},
        },
    .details = "On a terminal it ends with a summary of each card. When the output goes to a pipe "
               "or a file, it lists every finding by name, as `wgprobe show` does.",
    .run = run,
};
