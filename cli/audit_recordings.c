#include "cli/audit_recordings.h"

#include <unistd.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"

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

bool audit_read_recordings(Words folders, Recording *recording, LaunchList *list,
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
