
#include <unistd.h>

#include "cli/audit_result.h"
#include "cli/devices.h"
#include "cli/inputs.h"
#include "cli/outcome.h"
#include "cli/summary.h"
#include "core/demangle.h"
#include "core/input_guard.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "core/text_stream.h"
#include "tune/audit/print.h"
#include "tune/audit/read/recorded.h"
#include "tune/audit/read/trace.h"
#include "tune/audit/replays.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"
#include "tune/sweep/sweep.h"

static bool check_page_path(const char *path, Error *error)
{
    return !path ||
           (input_guard_check(path, error) &&
            (path_has_ending(path, ".html") || path_has_ending(path, ".htm") ||
             error_set(error, "-o takes the file for the page, such as audit.html; not '%.200s'",
                       path)));
}

static bool is_of_model(const Result *result, const RecordedModel *model)
{
    return text_equal(result->device.name, model->name) &&
           whole_or_zero(json_number(result->device.reported, "compute_units")) == model->units;
}

static size_t pick_model(const Recording *recording, ResultList results)
{
    size_t best = 0;
    bool best_has_result = false;
    for (size_t i = 0; i < recording->model_count; i++) {
        const RecordedModel *model = &recording->models[i];
        bool has_result = false;
        for (size_t r = 0; r < results.count && model->time_us > 0; r++)
            has_result = has_result || is_of_model(results.results[r], model);

        if (has_result > best_has_result ||
            (has_result == best_has_result && model->time_us > recording->models[best].time_us)) {
            best = i;
            best_has_result = has_result;
        }
    }
    return best;
}

/* A recording is of use without them, so results that do not load are only mentioned. */
static void load_own_results(const char *folder, const RecordedModel *model, ResultList *results)
{
    const char *path = temp_format("%s/" RESULTS_FOLDER_NAME, folder);
    ResultList own;
    Error error;
    if (access(path, F_OK) != 0)
        return;
    if (!inputs_load((Words){&path, 1}, &own, &error)) {
        tell("%s", error.message);
        return;
    }

    for (size_t i = 0; i < own.count; i++) {
        if (is_of_model(own.results[i], model))
            TEMP_APPEND(results->results, results->count) = own.results[i];
    }
}

/* Reads the recordings, and lists the launches on one model: that of a result, or else the one with
 * the most time. Unless there are results already, it loads those of that model that the recordings
 * hold. */
static bool read_recordings(Words folders, Recording *recording, LaunchList *list,
                            ResultList *results, Error *error)
{
    for (size_t i = 0; i < folders.count; i++) {
        if (!path_is_recording(folders.words[i]))
            return error_set(error, "%s is no folder; audit recordings and traces separately",
                             folders.words[i]);
        if (!recording_read(folders.words[i], recording, error))
            return false;
    }

    size_t model = pick_model(recording, *results);
    if (!recorded_read(recording, model, list, error))
        return error_wrap(error, "%s", folders.words[0]);

    bool has_results = results->count > 0;
    for (size_t i = 0; !has_results && i < folders.count; i++)
        load_own_results(folders.words[i], &recording->models[model], results);
    return true;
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
    tell("replaying %s, %s", demangled_base(kernel->name), recorded_shape_text(kernel));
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
    bool ok =
        devices_list(arguments, &options, audit_recorded_model(audit)->backend, &devices, error) &&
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
    bool ok = vocabulary_choice_read(arguments, &choice, &error) &&
              check_page_path(option_text(arguments, "output", NULL), &error) &&
              (is_recording || !option_given(arguments, "sweep") ||
               error_set(&error, "--sweep needs a folder from `wgprobe record`, and %s is none",
                         operands.words[0])) &&
              inputs_load(option_values(arguments, "result"), &results, &error) &&
              (is_recording ? read_recordings(operands, &recording, &list, &results, &error)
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
