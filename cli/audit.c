
#include "cli/audit_recordings.h"
#include "cli/audit_result.h"
#include "cli/devices.h"
#include "cli/inputs.h"
#include "cli/outcome.h"
#include "cli/summary.h"
#include "core/input_guard.h"
#include "core/temp.h"
#include "core/text_stream.h"
#include "tune/audit/print.h"
#include "tune/audit/read/trace.h"
#include "tune/audit/replays.h"
#include "tune/record/folder.h"
#include "tune/sweep/sweep.h"

static bool check_page_path(const char *path, Error *error)
{
    return !path ||
           (input_guard_check(path, error) &&
            (path_has_ending(path, ".html") || path_has_ending(path, ".htm") ||
             error_set(error, "-o takes the file for the page, such as audit.html; not '%.200s'",
                       path)));
}

static bool read_traces(Words paths, LaunchList *list, Error *error)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (path_is_recording(paths.words[i]))
            return error_set(error, "%s is a folder; audit recordings and traces separately",
                             paths.words[i]);
        if (!trace_read(paths.words[i], list, error))
            return false;
    }
    return true;
}

static bool write_page(const Audit *audit, const char *path, Error *error)
{
    TextStream stream;
    bool ok = audit_print_html(text_stream_open(&stream), audit, error);
    const char *page = temp_keep(text_stream_close(&stream));

    return ok && outcome_write_page(path, page, error);
}

static void show_progress(const RecordedKernel *kernel)
{
    tell("replaying %s, %s", kernel->name, recorded_shape_text(kernel));
}

static bool replay(const Arguments *arguments, ProgramSettings settings, Audit *audit, Error *error)
{
    ProbeOptions options = {.effort =
                                option_given(arguments, "quick") ? EFFORT_QUICK : EFFORT_DEFAULT,
                            .few_kernels = true,
                            .serve = sweep_serve};
    RunHeader header = run_header_new(arguments->all);
    Devices devices = {0};

    replay_apply_settings(settings);
    bool ok = devices_list(arguments, &options, "opencl", &devices, error) &&
              audit_replay(audit, devices.catalog, &header, show_progress, error);
    devices_free(&devices);
    return ok;
}

static bool print_audit(const Arguments *arguments, const LaunchList *list, Result *result,
                        ProgramSettings settings, VocabularyChoice choice, Error *error)
{
    const char *page_path = option_text(arguments, "output", NULL);
    vocabulary_use(vocabulary_for(choice, &result, 1));

    Audit audit;
    bool ok = (audit_make(list, result, &audit, error) ||
               error_wrap(error, "%s", result->path ? result->path : "the probes' result")) &&
              (!option_given(arguments, "sweep") || replay(arguments, settings, &audit, error)) &&
              (!page_path || write_page(&audit, page_path, error));
    if (ok && option_given(arguments, "json"))
        audit_print_json(stdout, &audit);
    else if (ok)
        audit_print_text(stdout, &audit);

    return ok;
}

static ExitStatus audit(const Arguments *arguments)
{
    VocabularyChoice choice;
    ResultList results = {0};
    LaunchList list = {0};
    Recording recording = {0};
    Words operands = arguments->operands;
    bool is_recording = path_is_recording(operands.words[0]);
    ProgramSettings settings = replay_note_settings();

    Error error;
    bool ok =
        vocabulary_choice_read(arguments, &choice, &error) &&
        check_page_path(option_text(arguments, "output", NULL), &error) &&
        (is_recording || !option_given(arguments, "sweep") ||
         error_set(
             &error,
             "--sweep needs a folder from `wgprobe record`; a trace holds no code or data")) &&
        inputs_load(option_values(arguments, "result"), &results, &error) &&
        (is_recording ? audit_read_recordings(operands, &recording, &list, &results, &error)
                      : read_traces(operands, &list, &error)) &&
        (results.count > 0 || audit_probe_device(arguments, &list, NULL, &results, &error));
    Result *result = ok ? audit_pick_result(&list, results, &error) : NULL;
    ok = result && print_audit(arguments, &list, result, settings, choice, &error);

    recording_free(&recording);
    return ok ? EXIT_DONE : refuse(&error);
}

const Command audit_command = {
    .name = "audit",
    .summary = "Find the launches in a recording or a trace that fit the GPU badly.",
    .operands = "RECORDING|TRACE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {"result", 'r', "FILE",
             .help = "a result of `run` on the trace's model of GPU, or a folder that holds one "
                     "(the recording's own, or probe this machine's)"},
            {"output", 'o', "PAGE", .help = "also write an HTML page with a figure; needs gnuplot"},
            {.name = "sweep",
             .help = "replay a recording's kernels in other shapes, and give the measured gains"},
            {.name = "quick", .help = "fewer samples and shapes, in probing and replaying"},
            {.name = "json", .help = "print an object with every kernel"},
            VOCABULARY_OPTION("the text"),
            {0},
        },
    .details =
        "A RECORDING is the folder that `record` writes. A TRACE is what PyTorch's "
        "export_chrome_trace() writes, or the CSV of `nsys stats "
        "--report "
        "cuda_gpu_trace`, `ncu --csv` or `rocprofv3 --kernel-trace`; it may be gzipped. Several "
        "traces, such as the ranks of one job, are summed. Kernels are ranked by the time that "
        "resizing might save, which is an estimate; `sweep` measures a kernel.",
    .run = audit,
};
