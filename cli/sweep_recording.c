#include "cli/sweep_recording.h"

#include <math.h>
#include <string.h>

#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/replay/job.h"
#include "tune/replay/replay.h"

/* The recording settles what these would. */
static const char *const SOURCE_OPTIONS[] = {
    "arg",        "constant",    "tune",      "define",           "where", "grid",    "pad",
    "cluster",    "cooperative", "reference", "reference-kernel", "nvcc",  "options", "seed",
    "skip-driver"};

static bool check_options(const Arguments *arguments, Shape *global, Shape *local, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(SOURCE_OPTIONS); i++) {
        if (option_given(arguments, SOURCE_OPTIONS[i]))
            return error_set(error, "--%s is for a source; a recording holds the whole launch",
                             SOURCE_OPTIONS[i]);
    }
    if (option_values(arguments, "global").count > 1 || option_values(arguments, "local").count > 1)
        return error_set(error, "--global and --local pick one recorded launch; give each once");
    return option_shape(arguments, "global", global, error) &&
           option_shape(arguments, "local", local, error);
}

static bool refuse_name(const Recording *recording, const char *name, Error *error)
{
    const size_t most_listed = 12;

    const char *list = NULL;
    size_t listed = 0;
    for (size_t i = 0; i < recording->kernel_count && listed <= most_listed; i++) {
        const RecordedKernel *kernel = recording->kernels[i];
        if (recorded_is_called(kernel, name))
            return error_set(error, "%s was not launched in that shape, but for one at %s", name,
                             recorded_shape_text(kernel));
        const char *base = demangled_base(kernel->name);
        if (!list || !strstr(temp_format(", %s,", list), temp_format(", %s,", base)))
            list = temp_join(list, ", ", listed++ < most_listed ? base : "and more");
    }
    return error_set(error, "the recording has no kernel '%.100s'; it has %s", name,
                     list ? list : "none");
}

/* The costliest shape that is kept, or else the costliest. */
static const RecordedKernel *pick_kernel(const Recording *recording, const char *name, Shape global,
                                         Shape local, Error *error)
{
    const RecordedKernel *best = NULL;
    size_t count = 0;
    for (size_t i = 0; i < recording->kernel_count; i++) {
        const RecordedKernel *kernel = recording->kernels[i];
        if (!recorded_is_called(kernel, name) || kernel->launches == 0 ||
            (global.dims && !shape_equal(kernel->global, global)) ||
            (local.dims && !shape_equal(kernel->local, local)))
            continue;

        count++;
        if (!best || (!kernel->kept == !best->kept ? kernel->time_us > best->time_us : !best->kept))
            best = kernel;
    }

    if (!best)
        refuse_name(recording, name, error);
    else if (count > 1)
        tell("of the %zu shapes of %s, this is %s%s; --global and --local pick another", count,
             name, text_equal(best->name, name) ? "" : temp_format("%s, ", best->name),
             recorded_shape_text(best));
    return best;
}

static bool read_job(const Arguments *arguments, const RecordedKernel *kernel, SweepJob *job,
                     Error *error)
{
    double tolerance = (double)NAN;
    if (!option_number(arguments, "tolerance", 0, 1, &tolerance, error))
        return false;

    cJSON *description = replay_job_describe(kernel, error);
    if (!description)
        return error_wrap(error, "%s cannot be replayed", kernel->name);

    json_set_number(description, "tolerance", tolerance);
    json_set(description, "cold", cJSON_CreateBool(option_given(arguments, "cold")));
    json_set_text(description, "bytes", option_text(arguments, "bytes", NULL));
    json_set_text(description, "flops", option_text(arguments, "flops", NULL));
    cJSON *comparisons = json_set(description, "compare", cJSON_CreateArray());
    Words given = option_values(arguments, "compare");
    for (size_t i = 0; i < given.count; i++)
        json_append_text(comparisons, given.words[i]);
    return sweep_job_read(description, NULL, job, error);
}

static bool select_device(const Arguments *arguments, const ProbeOptions *options,
                          const RecordedModel *model, Devices *devices, Error *error)
{
    replay_apply_settings(replay_note_settings());
    if (option_given(arguments, "device"))
        return devices_select_one(arguments, options, model->backend, devices, error);
    if (!devices_list(arguments, options, model->backend, devices, error))
        return false;

    CatalogEntry *entry = replay_find_device(devices->catalog, model, error);
    if (entry)
        TEMP_APPEND(devices->selection.entries, devices->selection.count) = entry;
    return entry || error_set(error, "%s; --device names another", error->message);
}

bool sweep_recording_prepare(const Arguments *arguments, const ProbeOptions *options, SweepJob *job,
                             Devices *devices, Error *error)
{
    Shape global = {0};
    Shape local = {0};
    Recording recording = {0};
    const RecordedKernel *kernel =
        check_options(arguments, &global, &local, error) &&
                recording_read(arguments->operands.words[0], &recording, error)
            ? pick_kernel(&recording, option_text(arguments, "kernel", ""), global, local, error)
            : NULL;

    bool ok = kernel && read_job(arguments, kernel, job, error) &&
              select_device(arguments, options, &recording.models[kernel->model], devices, error);
    if (ok && !option_given(arguments, "timeout"))
        devices->timeout_s = replay_timeout_s(kernel);
    recording_free(&recording);
    return ok;
}
