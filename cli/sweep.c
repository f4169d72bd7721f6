#include "tune/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/devices.h"
#include "cli/outcome.h"
#include "cli/run_options.h"
#include "cli/sweep_recording.h"
#include "core/demangle.h"
#include "core/text.h"
#include "tune/record/folder.h"
#include "tune/sweep/present/text.h"
#include "tune/sweep/result/swept.h"

enum {
    MAX_LOCALS = 1000
};

/* The options that a job's description holds as they were given. */
static const char *const JOB_OPTIONS[] = {
    "kernel",  "global",      "arg",         "constant",
    "local",   "tune",        "define",      "where",
    "grid",    "pad",         "skip-driver", "cold",
    "cluster", "cooperative", "reference",   "reference-kernel",
    "compare", "bytes",       "flops",       "options",
    "nvcc"};

/* A path need not be UTF-8, so no text is cleaned here. */
static void describe_option(const Arguments *arguments, const char *name, cJSON *description)
{
    const Option *option = arguments->command->options;
    while (!text_equal(option->name, name))
        option++;

    Words values = option_values(arguments, name);
    if (values.count > 0)
        json_set(description, name,
                 !option->value    ? cJSON_CreateTrue()
                 : option->repeats ? cJSON_CreateStringArray(values.words, (int)values.count)
                                   : cJSON_CreateString(values.words[0]));
}

static bool read_job(const Arguments *arguments, SweepJob *job, Error *error)
{
    if (!option_given(arguments, "global"))
        return error_set(error, "sweep needs --global X[,Y[,Z]], since %s is no recording",
                         arguments->operands.words[0]);

    ShapeList globals = {0};
    double tolerance = (double)NAN;
    uint64_t seed = 1;
    bool ok = option_shapes(arguments, "global", SWEEP_MAX_SIZES, &globals, error) &&
              option_number(arguments, "tolerance", 0, 1, &tolerance, error) &&
              option_whole(arguments, "seed", 0, UINT32_MAX, &seed, error);

    Words locals = option_values(arguments, "local");
    if (!ok || locals.count > MAX_LOCALS)
        return ok && error_set(error, "--local may be given at most %d times", MAX_LOCALS);

    cJSON *description = json_temp(cJSON_CreateObject());
    json_set(description, "source", cJSON_CreateString(arguments->operands.words[0]));
    json_set_number(description, "tolerance", tolerance);
    json_set_number(description, "seed", (double)seed);
    for (size_t i = 0; i < COUNT_OF(JOB_OPTIONS); i++)
        describe_option(arguments, JOB_OPTIONS[i], description);
    if (!sweep_job_read(description, NULL, job, error))
        return false;

    for (size_t i = 0; i < locals.count; i++)
        option_note_commas("local", locals.words[i], "dimensions");
    return true;
}

/* Compilers only warn of this, and every value would then run the same code. */
static void note_overridden_macros(const SweepJob *job)
{
    for (size_t i = 0; i < job->space.macro_count; i++) {
        const char *name = job->space.macros[i].name;
        size_t line = source_line_defining(&job->source, name);
        if (line > 0)
            tell(
                "warning: line %zu of the source defines %s, so the kernel will not see the values "
                "that you give; put that line within #ifndef %s",
                line, name, name);
    }
}

static void note_fortran_order(const ArgumentList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->arguments[i].file.is_fortran_order)
            tell("warning: the array of '%s' is in Fortran order, and the kernel gets it column by "
                 "column; for rows, save numpy.ascontiguousarray() of it",
                 list->arguments[i].spec);
    }
}

static void show_progress(const DeviceRecord *device, Shape global)
{
    fprintf(stderr, "%s: %s...\n", device->id, shape_text(global).text);
}

static void show_restart(const DeviceRecord *device, const char *doing)
{
    fprintf(stderr, "%s: a fault %s; going on...\n", device->id, doing);
}

/* Cuts the log up. Tabs and the column of a caret stay as the compiler wrote them. */
static void print_log(char *log)
{
    while (log && *log) {
        char *line = strsep(&log, "\n");
        while (line) {
            const char *clean = temp_keep(text_clean(strsep(&line, "\t")));
            fprintf(stderr, "%s%c", clean, line ? '\t' : '\n');
        }
    }
}

typedef struct {
    bool json;
    VocabularyChoice vocabulary;
} Presentation;

/* The lines on stderr come before the conclusion, so that a terminal ends with the answer. */
static ExitStatus present(const RunOutput *output, const ProbeResult *probe, const char *folder,
                          Presentation how)
{
    if (how.json)
        sweep_print_json(stdout, output->result, probe, output->path);
    else
        sweep_print(stdout, output->result, probe);
    fflush(stdout);

    if (probe->status == STATUS_FAILED) {
        tell("sweep failed on %s: %s", output->result->device.id, probe->reason);
        tell("wrote %s", output->path);
        return EXIT_FOUND_FAULT;
    }

    ExitStatus status = outcome_conclude(output, 1, folder);
    if (!how.json)
        sweep_print_conclusion(stdout, probe);
    return status;
}

static ExitStatus sweep_on(const Devices *devices, const SweepParams *params, Presentation how)
{
    interruption_announce(params->folder);

    Error error;
    RunOutput output = {0};
    char *log = NULL;
    bool ran =
        sweep_run(devices->catalog, devices->selection.entries[0], params, &output, &log, &error);

    print_log(log);
    if (!ran && params->job->is_recorded)
        error_prepend(&error, "%s cannot be replayed",
                      temp_keep(demangle_name(params->job->kernel)));
    const ProbeResult *probe = result_probe(output.result, sweep_probe.name);
    vocabulary_use(vocabulary_for(how.vocabulary, &output.result, 1));
    if (probe && !ran && !how.json)
        sweep_print(stdout, output.result, probe);
    ExitStatus status =
        ran && probe ? present(&output, probe, params->folder, how) : refuse(&error);

    free(log);
    result_free(output.result);
    free(output.path);
    return status;
}

static ExitStatus sweep(const Arguments *arguments)
{
    SweepJob job = {0};
    Presentation how = {.json = option_given(arguments, "json")};

    /* A CPU reaches its peak only with the vector kernels. */
    ProbeOptions options = {.few_kernels = !option_given(arguments, "flops"), .serve = sweep_serve};
    Devices devices = {0};
    RunHeader header = {0};
    SweepParams params = {
        .header = &header,
        .job = &job,
        .folder = option_text(arguments, "output", "wgprobe-results"),
        .on_size = isatty(STDERR_FILENO) ? show_progress : NULL,
        .on_restart = isatty(STDERR_FILENO) ? show_restart : NULL,
    };

    Error error;
    bool ready = vocabulary_choice_read(arguments, &how.vocabulary, &error) &&
                 run_options_effort(arguments, &options.effort, &error) &&
                 run_options_header(arguments, &header, &error) &&
                 (path_is_recording(arguments->operands.words[0])
                      ? sweep_recording_prepare(arguments, &options, &job, &devices, &error)
                      : read_job(arguments, &job, &error) &&
                            devices_select_one(arguments, &options, source_backend(&job.source),
                                               &devices, &error)) &&
                 folder_prepare(params.folder, &error);
    params.timeout_s = devices.timeout_s;
    if (ready) {
        note_overridden_macros(&job);
        note_fortran_order(&job.arguments);
        note_fortran_order(&job.constants);
    }
    ExitStatus status = ready ? sweep_on(&devices, &params, how) : refuse(&error);

    devices_free(&devices);
    return status;
}

const Command sweep_command = {
    .name = "sweep",
    .summary = "Find the fastest launch of your own kernel that gives the right answer.",
    .operands = "SOURCE|RECORDING",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const Option[]){
            {.name = "kernel", .value = "NAME", .help = "the kernel to time", .required = true},
            {.name = "arg",
             .value = "SPEC",
             .help = "its next argument: buffer:TYPE:COUNT[:BOUND], file:TYPE:PATH, "
                     "local:TYPE:COUNT, TYPE:VALUE or struct:TYPE:VALUE,...",
             .repeats = true},
            {.name = "global",
             .value = "X[,Y[,Z]]",
             .help = "a size of the problem, and without --grid of the launch",
             .repeats = true},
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
            {.name = "reference",
             .value = "X[,Y[,Z]]|NAME=VALUE",
             .help = "the launch that you have today: its shape, and its value of each tuned "
                     "macro. It is trusted, and the gain is given against it",
             .repeats = true},
            {.name = "reference-kernel",
             .value = "NAME",
             .help = "a plain kernel in SOURCE whose output is right, with the same arguments"},
            {.name = "compare",
             .value = "ARGUMENT=HOW",
             .help = "how to compare a buffer, named by its place or parameter: sum, max, min, "
                     "sorted or ignore",
             .repeats = true},
            {.name = "tolerance",
             .value = "T",
             .help = "the relative difference allowed in floats (1e-4; for double, 1e-10)"},
            {.name = "tune",
             .value = "NAME=VALUES",
             .help = "a macro and the values to try, as in TILE=8,16,32",
             .repeats = true},
            {.name = "define",
             .value = "NAME=EXPR",
             .help = "a macro that follows the launch, as in BLOCK=lx",
             .repeats = true},
            {.name = "where",
             .value = "CONDITION",
             .help = "try only launches for which it holds, as in 'TILE*ROWS<=64'",
             .repeats = true},
            {.name = "grid",
             .value = "X[,Y[,Z]]",
             .help = "the work-items to launch, as in x,y/ROWS (the global size)"},
            {.name = "constant",
             .value = "NAME=SPEC",
             .help = "the contents of a CUDA __constant__ variable, written as for --arg",
             .repeats = true},
            {.name = "cluster",
             .value = "X[,Y[,Z]]",
             .help = "launch CUDA's blocks in clusters of this shape"},
            {.name = "cooperative",
             .help = "launch cooperatively, as a kernel with grid.sync() always is"},
            {.name = "cold", .help = "empty the cache before each timed launch"},
            {.name = "bytes",
             .value = "EXPR",
             .help = "what a launch reads and writes in all, for its share of the peak"},
            {.name = "flops", .value = "EXPR", .help = "the same for its arithmetic"},
            {.name = "json", .help = "print JSON, for scripts"},
            VOCABULARY_OPTION("the text"),
            {.name = "options", .value = "TEXT", .help = "build options, for the driver or nvcc"},
            {.name = "nvcc", .value = "PATH", .help = "the compiler for a .cu file (nvcc)"},
            {.name = "seed", .value = "N", .help = "for the buffers' random data (1)"},
            {.name = "quick", .help = "fewer shapes and samples, and no count of compute units"},
            {.name = "thorough", .help = "an exhaustive search: every shape, sampled in full"},
            {.name = "label", .value = "NAME", .help = LABEL_HELP},
            {.name = "anonymize", .help = ANONYMIZE_HELP},
            {.name = "timeout",
             .value = "SECONDS",
             .help = "the deadline for each build and each launch (120; with --thorough, 600)"},
            {0},
        },
    .details =
        "A RECORDING is the folder that `record` writes. It holds the arguments and the reference, "
        "so it needs only --kernel; --global and --local pick among that kernel's shapes. SOURCE "
        "is OpenCL C or a .bin file, or for CUDA a .cu, .ptx or .fatbin file. TYPE is an "
        "OpenCL type, such as "
        "float, uint or uchar4, or bfloat16; for a buffer of structs, list the members' types. A "
        "vector add takes --arg buffer:float:n three times, "
        "and then --arg uint:n. Buffers hold random values from 0 to below BOUND, which is 1 for "
        "floats and COUNT for integers; a file is raw or .npy. Counts, values, conditions and the "
        "sides of --local and --grid are C's arithmetic over the global size (x, y, z, and their "
        "product n), the local size (lx, ly, lz, ln) and the macros. Every launch's output is "
        "checked against a reference. With none, there is a winner only if all launches agree.",
    .run = sweep,
};
