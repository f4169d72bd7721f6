#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/audit_result.h"
#include "core/demangle.h"
#include "core/temp.h"
#include "tune/audit/read/recorded.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"
#include "tune/record/watch.h"

#define DEFAULT_FOLDER "wgprobe-recording"
#define DEFAULT_LIMIT_MIB 2048
#define AS_TEXT(number) #number
#define NUMBER_TEXT(macro) AS_TEXT(macro)

static bool read_options(const Arguments *arguments, WatchParams *params, Error *error)
{
    const uint64_t most_mib = UINT64_C(1) << 30;

    Words kernels = option_values(arguments, "kernel");
    bool keeps = !option_given(arguments, "no-data");
    if (!keeps && (kernels.count > 0 || option_given(arguments, "limit")))
        return error_set(error, "--no-data keeps no launch, so it takes no --kernel or --limit");

    uint64_t limit_mib = DEFAULT_LIMIT_MIB;
    if (!option_whole(arguments, "limit", 1, most_mib, &limit_mib, error))
        return false;
    params->limit_bytes = keeps ? limit_mib << 20 : 0;

    /* The libraries have no demangler, so they know a C++ kernel by the last part of its name. */
    params->kernels = kernels.count > 0 ? "," : "";
    for (size_t i = 0; i < kernels.count; i++)
        temp_append(&params->kernels, "%s,", demangled_base(kernels.words[i]));

    const char **words = temp_array(arguments->operands.count + 1, sizeof *words);
    memcpy(words, arguments->operands.words, arguments->operands.count * sizeof *words);
    params->words = words;
    return true;
}

static void tell_unseen_kernels(Words names, const Recording *recording)
{
    for (size_t n = 0; n < names.count; n++) {
        bool is_seen = false;
        for (size_t i = 0; !is_seen && i < recording->kernel_count; i++)
            is_seen = recorded_is_called(recording->kernels[i], names.words[n]);
        if (!is_seen)
            tell("--kernel %s: the program launched no kernel of that name", names.words[n]);
    }
}

static void tell_contents(const char *path, const Recording *recording)
{
    uint64_t launches = 0;
    size_t shapes = 0;
    size_t kept = 0;
    const RecordedKernel *missed = NULL;
    for (size_t i = 0; i < recording->kernel_count; i++) {
        const RecordedKernel *kernel = recording->kernels[i];
        launches += kernel->launches;
        shapes += kernel->launches > 0;
        kept += kernel->kept != NULL;
        if (kernel->launches && !kernel->kept && kernel->not_kept &&
            (!missed || kernel->time_us > missed->time_us))
            missed = kernel;
    }

    tell("recorded %" PRIu64 " launch%s of %zu kernel%s in %s, and kept %zu whole", launches,
         launches == 1 ? "" : "es", shapes, shapes == 1 ? "" : "s and shapes", path, kept);
    if (missed)
        tell("the costliest that is not kept is %s: %s", demangled_base(missed->name),
             missed->not_kept);
}

static void probe_models(const Arguments *arguments, const char *folder, const Recording *recording)
{
    const char *results_folder = temp_format("%s/" RESULTS_FOLDER_NAME, folder);
    umask(077);

    for (size_t model = 0; model < recording->model_count; model++) {
        LaunchList list = {0};
        ResultList results = {0};
        Error error;
        if (recording->models[model].time_us > 0 &&
            !(recorded_read(recording, model, &list, &error) &&
              folder_prepare(results_folder, &error) &&
              audit_probe_device(arguments, &list, results_folder, &results, &error)))
            tell("%s is not probed: %s", recording->models[model].name, error.message);
    }

    /* This fails unless it is empty. */
    rmdir(results_folder);
}

/* Whoever sent one of these wants the whole command to end. */
static bool was_told_to_end(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGTERM || number == SIGHUP || number == SIGKILL || number == SIGQUIT;
}

static const char *why_nothing_was_seen(const WatchParams *params)
{
    if (!params->opencl_library)
        return "the program launched no CUDA kernel, and this wgprobe has no library for OpenCL";
    if (!params->cuda_library)
        return "the program launched no OpenCL kernel, and this wgprobe has no library for CUDA";
    if (getenv("CUDA_INJECTION64_PATH"))
        return "the program launched no OpenCL kernel, and CUDA_INJECTION64_PATH gives CUDA's "
               "launches to another tool";
    return "the program launched no OpenCL or CUDA kernel";
}

/* Nothing here changes the exit status, which is the program's. */
static void finish(const Arguments *arguments, const WatchParams *params, bool is_new, int status)
{
    const char *path = option_text(arguments, "output", DEFAULT_FOLDER);
    signal(SIGPIPE, SIG_IGN);
    recording_close(params->folder);

    Recording recording = {0};
    Error error;
    bool is_read = recording_read(params->folder, &recording, &error);
    if (recording.stopped && (!is_read || recording.process_count > 0))
        tell("the recording ended before the program did, since %s", recording.stopped);

    if (!is_read) {
        tell("%s", error.message);
    } else if (recording.process_count == 0) {
        tell("there is no recording, since %s",
             recording.stopped ? recording.stopped : why_nothing_was_seen(params));
        recording_discard(params->folder, is_new);
    } else {
        tell_contents(path, &recording);
        tell_unseen_kernels(option_values(arguments, "kernel"), &recording);
        if (!option_given(arguments, "no-probe") && !was_told_to_end(status))
            probe_models(arguments, params->folder, &recording);
    }
    recording_free(&recording);
}

static ExitStatus record(const Arguments *arguments)
{
    WatchParams params = {0};
    Error error;
    if (!read_options(arguments, &params, &error))
        return refuse(&error);

    bool is_new = false;
    params.cuda_library = watch_find_library("cuda", &error);
    params.opencl_library = watch_find_library("opencl", &error);
    params.folder = params.opencl_library || params.cuda_library
                        ? recording_create(option_text(arguments, "output", DEFAULT_FOLDER),
                                           params.limit_bytes, &is_new, &error)
                        : NULL;
    if (!params.folder)
        return refuse(&error);

    int status = 0;
    if (watch_program(&params, &status, &error)) {
        finish(arguments, &params, is_new, status);
    } else {
        tell("%s", error.message);
        recording_discard(params.folder, is_new);
    }
    return (ExitStatus)watch_end_alike(status);
}

const Command record_command = {
    .name = "record",
    .summary = "Run a CUDA or OpenCL program, and record its launches for audit.",
    .operands = "PROGRAM [ARGUMENT]...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .operands_end_options = true,
    .options =
        (const Option[]){
            {"output", 'o', "DIR",
             .help = "a new or empty folder for the recording (" DEFAULT_FOLDER ")"},
            {"kernel", 'k', "NAME", .help = "keep whole launches of this kernel only",
             .repeats = true},
            {"limit", 0, "MIB",
             .help = "the disk that whole launches may take (" NUMBER_TEXT(DEFAULT_LIMIT_MIB) ")"},
            {.name = "no-data", .help = "only list the launches: keep no code, values or memory"},
            {.name = "no-probe", .help = "do not probe the device after the program has ended"},
            {.name = "quick", .help = "probe it with fewer samples"},
            {0},
        },
    .details =
        "Every launch is listed with its shape and time, and one of each kernel and shape is kept "
        "whole: its code, its arguments, and its memory before and after. So only its owner may "
        "read a recording. The program needs no change, and the exit status is its own. A CUDA "
        "program "
        "needs CUPTI, which comes with the CUDA toolkit and with PyTorch.",
    .run = record,
};
