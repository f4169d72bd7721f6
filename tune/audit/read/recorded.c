#include "tune/audit/read/recorded.h"

#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/phrase.h"

static LaunchShape shape_of(const RecordedKernel *kernel)
{
    uint32_t local_bytes = (uint32_t)min_u64(kernel->local_bytes, LOCAL_BYTES_UNKNOWN - 1);
    LaunchShape unknown = {
        .registers = (uint32_t)kernel->registers,
        .cluster =
            kernel->cluster.dims ? (uint32_t)min_u64(shape_items(kernel->cluster), UINT32_MAX) : 1,
        .least_local_bytes = local_bytes,
        .most_local_bytes = local_bytes,
        .recorded = (uint32_t)kernel->index + 1};

    Shape local = kernel->local.dims ? kernel->local : kernel->chosen_local;
    LaunchShape shape = unknown;
    for (size_t d = 0; d < MAX_DIMS && local.dims; d++) {
        uint64_t groups = divide_up(kernel->global.size[d], local.size[d]);
        if (groups > UINT32_MAX || local.size[d] > UINT32_MAX)
            return unknown;
        shape.local[d] = (uint32_t)local.size[d];
        shape.groups[d] = (uint32_t)groups;
    }
    return shape;
}

static bool add_device(const RecordedModel *model, size_t device, LaunchList *list,
                       uint32_t *number, Error *error)
{
    if (!launch_list_device(list, temp_format("%zu", device), number, error))
        return false;

    list->devices[*number].model = (TracedModel){
        .name = temp_copy(model->name),
        .units = model->units,
        .platform = text_equal(model->backend, "opencl") ? temp_copy(model->platform) : NULL};
    return true;
}

static bool read_process(const Recording *recording, const RecordedProcess *process, size_t model,
                         LaunchList *list, Error *error)
{
    uint32_t *devices = temp_array(process->device_count, sizeof *devices);
    for (size_t i = 0; i < process->device_count; i++) {
        if (process->models[i] == model &&
            !add_device(&recording->models[model], i, list, &devices[i], error))
            return false;
    }

    bool ok = true;
    for (size_t i = 0; ok && i < process->command_count; i++) {
        const RecordedCommand *command = &process->commands[i];
        if (process->models[command->device] != model)
            continue;

        TracedLaunch launch = {.device = devices[command->device],
                               .start_us = command->start_us,
                               .time_us = command->time_us};
        if (command->kernel == RECORDED_COPY) {
            ok = launch_list_add_copy(list, launch.device, launch.start_us, launch.time_us, error);
        } else {
            const RecordedKernel *kernel = recording->kernels[command->kernel];
            launch.shape = shape_of(kernel);
            ok = launch_list_name(list, kernel->symbol, &launch.name, error) &&
                 launch_list_add(list, &launch, error);
        }
    }
    launch_list_end_source(list);
    return ok;
}

static char *notes_of(const Recording *recording, size_t model, bool was_held_up)
{
    char *text = NULL;
    if (was_held_up)
        text_append(&text, " Keeping launches held the program up, so the gaps between them are "
                           "unknown; `record --no-data` shows them.");
    if (recording->stopped)
        text_append(&text, " It ended before the program did, since %s.", recording->stopped);

    for (size_t i = 0; i < recording->model_count; i++) {
        const RecordedModel *other = &recording->models[i];
        if (i != model && other->time_us > 0)
            text_append(&text, " Left out: %s on %s, for which --result must name a result.",
                        phrase_time(other->time_us), other->name);
    }
    return text ? memmove(text, text + 1, strlen(text)) : NULL;
}

bool recorded_read(const Recording *recording, size_t model, LaunchList *list, Error *error)
{
    list->recording = recording;
    for (size_t i = 0; i < recording->kernel_count; i++) {
        const RecordedKernel *kernel = recording->kernels[i];
        if (kernel->model == model)
            list->left_out += kernel->launches - kernel->timed_launches;
        list->was_held_up = list->was_held_up || kernel->kept;
    }
    list->source_note = temp_keep(notes_of(recording, model, list->was_held_up));

    for (size_t i = 0; i < recording->process_count; i++) {
        if (!read_process(recording, &recording->processes[i], model, list, error))
            return false;
    }
    return list->kernel_count > 0 || error_set(error, "it holds no launch with a valid time");
}
