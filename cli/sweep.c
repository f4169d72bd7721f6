#include "sweep/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/devices.h"
#include "cli/interruption.h"
#include "cli/outcome.h"
#include "cli/run_options.h"
#include "core/text.h"
#include "sweep/series.h"
#include "sweep/text.h"

enum {
    MAX_LOCALS = 1000
};

static bool read_job(const Arguments *arguments, SweepJob *job, Error *error)
{
    *job = (SweepJob){
        .kernel = option_text(arguments, "kernel", NULL),
        .build_options = option_text(arguments, "options", ""),
        .nvcc = option_text(arguments, "nvcc", "nvcc"),
        .pad = option_given(arguments, "pad"),
        .skip_driver = option_given(arguments, "skip-driver"),
        .seed = 1,
    };

    Words specs = option_values(arguments, "arg");
    for (size_t i = 0; i < specs.count; i++) {
        if (!argument_list_add(&job->arguments, specs.words[i], error))
            return false;
    }
    return option_shapes(arguments, "global", SWEEP_MAX_SIZES, &job->globals, error) &&
           option_shapes(arguments, "local", MAX_LOCALS, &job->locals, error) &&
           option_whole(arguments, "seed", 0, UINT32_MAX, &job->seed, error) &&
           sweep_job_check(job, error) &&
           source_read(arguments->operands.words[0], &job->source, error);
}

static void show_progress(const DeviceRecord *device, Shape global)
{
    fprintf(stderr, "%s: %s...\n", device->id, shape_text(global).text);
}

/* Cuts the log up. Tabs and the column of a caret stay as the compiler wrote them. */
static void print_log(char *log)
{
    while (log && *log) {
        char *line = strsep(&log, "\n");
        while (line) {
            char *clean = text_clean(strsep(&line, "\t"));
            fprintf(stderr, "%s%c", clean, line ? '\t' : '\n');
            free(clean);
        }
    }
}

static ExitStatus sweep_on(const Devices *devices, const SweepParams *params)
{
    interruption_announce(params->folder);

    Error error;
    RunOutput output = {0};
    char *log = NULL;
    bool ran =
        sweep_run(devices->catalog, devices->selection.entries[0], params, &output, &log, &error);

    print_log(log);
    const ProbeResult *probe = result_probe(output.result, sweep_probe.name);
    if (probe)
        sweep_print(stdout, output.result, probe);
    ExitStatus status = ran ? outcome_conclude(&output, 1, params->folder) : refuse(&error);

    free(log);
    result_free(output.result);
    free(output.path);
    return status;
}

static ExitStatus sweep(const Arguments *arguments)
{
    SweepJob job = {0};
    ProbeOptions options = {.few_kernels = true, .serve = sweep_serve, .job = &job};
    Devices devices = {0};
    RunHeader header = {0};
    SweepParams params = {
        .header = &header,
        .job = &job,
        .folder = option_text(arguments, "output", "wgprobe-results"),
        .on_size = isatty(STDERR_FILENO) ? show_progress : NULL,
    };

    Error error;
    bool ready =
        run_options_effort(arguments, &options.effort, &error) &&
        run_options_header(arguments, &header, &error) && read_job(arguments, &job, &error) &&
        devices_select_one(arguments, &options, source_backend(&job.source), &devices, &error) &&
        folder_prepare(params.folder, &error);
    params.timeout_s = devices.timeout_s;
    ExitStatus status = ready ? sweep_on(&devices, &params) : refuse(&error);

    devices_free(&devices);
    sweep_job_free(&job);
    return status;
}

const Command sweep_command = {
    .name = "sweep",
    .summary = "Time your own kernel in every local shape, and tell why a size is slow.",
    .operands = "SOURCE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const Option[]){
            {.name = "kernel", .value = "NAME", .help = "the kernel to time", .required = true},
            {.name = "arg",
             .value = "SPEC",
             .help = "its next argument: buffer:TYPE:COUNT[:BOUND], local:TYPE:COUNT or TYPE:VALUE",
             .repeats = true},
            {.name = "global",
             .value = "X[,Y[,Z]]",
             .help = "a global size",
             .repeats = true,
             .required = true},
            {"device", 'd', "DEVICE", .help = DEVICE_HELP " (the first GPU that runs SOURCE)"},
            {"output", 'o', "DIR", .help = "the folder for the result (wgprobe-results)"},
            {.name = "pad",
             .help = "also try shapes that do not divide the size; the kernel must have a guard"},
            {.name = "local",
             .value = "X[,Y[,Z]]",
             .help = "a shape to try, in place of all legal ones",
             .repeats = true},
            {.name = "skip-driver",
             .help = "leave out the driver's choice, for a kernel that takes only some shapes"},
            {.name = "options", .value = "TEXT", .help = "build options, for the driver or nvcc"},
            {.name = "nvcc", .value = "PATH", .help = "the compiler for a .cu file (nvcc)"},
            {.name = "seed", .value = "N", .help = "for the buffers' random data (1)"},
            {.name = "quick", .help = "fewer shapes and samples, and no count of compute units"},
            {.name = "thorough", .help = "an exhaustive search: every shape, sampled in full"},
            {.name = "label", .value = "NAME", .help = LABEL_HELP},
            {.name = "anonymize", .help = ANONYMIZE_HELP},
            {.name = "timeout",
             .value = "SECONDS",
             .help = "the deadline for the build, and for each launch (120; with --thorough, 600)"},
            {0},
        },
    .details =
        "SOURCE is OpenCL C, or for CUDA a .cu or .ptx file. TYPE is an OpenCL type, such as "
        "float, uint or uchar4. COUNT, BOUND and VALUE are arithmetic over the global size "
        "(x, y, z, and their product n) and, except in a buffer, the local size (lx, ly, lz, "
        "ln). A vector add takes --arg buffer:float:n three times, and then --arg uint:n. "
        "Buffers hold random values from 0 to below BOUND, which is 1 for floats and COUNT "
        "for integers.",
    .run = sweep,
};
