#include "probes/split/ids.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/text_stream.h"
#include "probes/split/split.h"

enum {
    ROWS_PER_MESSAGE = 16384
};

static const char HEADER[] =
    "global_x,global_y,global_z,local_x,local_y,local_z,group_x,group_y,group_z\n";

/* The kernel writes each id plus one. */
static bool decode(ItemIds *ids, uint64_t count, Error *error)
{
    for (uint64_t i = 0; i < count; i++) {
        for (size_t d = 0; d < MAX_DIMS; d++) {
            if (ids[i].local[d]-- == 0 || ids[i].group[d]-- == 0)
                return error_set(error, "work-item %" PRIu64 " did not run, or had a wrong id", i);
        }
    }
    return true;
}

static Launch make_launch(Kernel *kernel, const Buffer *ids, const IdsLaunch *asked)
{
    Shape global = ids_launched(asked);
    Launch launch = {kernel, global, asked->local, asked->offset, .args = {arg_buffer(ids)}};
    for (size_t d = 0; d < MAX_DIMS; d++) {
        launch.args[1 + d] = arg_uint((uint32_t)global.size[d]);
        launch.args[1 + MAX_DIMS + d] = arg_uint((uint32_t)asked->offset.size[d]);
    }
    return launch;
}

ItemIds *ids_record(Program *program, Queue *queue, const IdsLaunch *asked, Error *error)
{
    uint64_t count = shape_items(ids_launched(asked));
    Kernel *kernel = kernel_create(program, "record_ids", error);
    Buffer *buffer =
        kernel ? buffer_create(program->base.device, count * sizeof(ItemIds), error) : NULL;
    if (!buffer)
        return NULL;

    Launch launch = make_launch(kernel, buffer, asked);
    ItemIds *ids = temp_array(count, sizeof *ids);
    bool ok = buffer_clear(queue, buffer, error) && queue_launch(queue, &launch, error) &&
              buffer_read(queue, buffer, ids, buffer->bytes, error) && decode(ids, count, error);
    return ok ? ids : NULL;
}

static void print_row(FILE *out, const IdsLaunch *launch, uint64_t item, const ItemIds *ids)
{
    Shape launched = ids_launched(launch);
    for (size_t d = 0; d < MAX_DIMS; d++) {
        fprintf(out, "%" PRIu64 ",", item % launched.size[d] + launch->offset.size[d]);
        item /= launched.size[d];
    }
    fprintf(out, "%u,%u,%u,%u,%u,%u\n", ids->local[0], ids->local[1], ids->local[2], ids->group[0],
            ids->group[1], ids->group[2]);
}

static void send_rows(Channel *channel, const IdsLaunch *launch, const ItemIds *ids)
{
    uint64_t count = shape_items(ids_launched(launch));

    for (uint64_t first = 0; first < count; first += ROWS_PER_MESSAGE) {
        TextStream stream;
        FILE *out = text_stream_open(&stream);
        if (first == 0)
            fputs(HEADER, out);
        for (uint64_t i = first; i < count && i < first + ROWS_PER_MESSAGE; i++)
            print_row(out, launch, i, &ids[i]);
        char *text = text_stream_close(&stream);

        cJSON *message = cJSON_CreateObject();
        cJSON_AddStringToObject(message, "text", text);
        channel_send(channel, message);
        free(text);
    }
}

/* Sets the suggested local size and its padding, as CUDA's backend would do unseen. */
static bool pad_to_suggested(Program *program, Queue *queue, IdsLaunch *asked, Error *error)
{
    Kernel *kernel = kernel_create(program, "record_ids", error);
    Buffer *unused = kernel ? buffer_create(program->base.device, sizeof(ItemIds), error) : NULL;
    if (!unused)
        return false;

    Launch launch = make_launch(kernel, unused, asked);
    if (!launch_suggested_local(queue, &launch, &asked->local, error))
        return false;

    asked->pad = true;
    return shape_items(ids_launched(asked)) <= IDS_MAX_ITEMS ||
           error_unsupported(error, "padded to %s, the launch is over the limit of %d work-items",
                             shape_text(ids_launched(asked)).text, IDS_MAX_ITEMS);
}

static ItemIds *record_on(const DeviceInfo *info, IdsLaunch *launch, bool suggested, Error *error)
{
    Device *device = device_open(info, error);
    Queue *queue = device ? queue_create(device, (QueueParams){0}, error) : NULL;
    Program *program =
        queue ? program_build(device, &(ProgramParams){.source = &split_program}, error) : NULL;
    bool ready = program && (!suggested || pad_to_suggested(program, queue, launch, error));
    ItemIds *ids = ready ? ids_record(program, queue, launch, error) : NULL;
    if (ready && !ids && error->unsupported)
        error_wrap(error, "the driver refused the launch");

    device_close(device);
    return ids;
}

static bool read_request(const cJSON *request, IdsLaunch *launch, Error *error)
{
    const char *local = json_text(request, "local");
    const char *offset = json_text(request, "offset");
    launch->pad = cJSON_IsTrue(json_get(request, "pad"));
    return shape_parse(json_text(request, "global"), &launch->global, error) &&
           (!*local || shape_parse(local, &launch->local, error)) &&
           (!*offset || shape_parse_offset(offset, &launch->offset, error));
}

void ids_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
               const cJSON *request)
{
    (void)options;
    Error error;
    IdsLaunch launch = {0};
    bool read = read_request(request, &launch, &error);
    bool save = cJSON_IsTrue(json_get(request, "save"));
    bool suggested = save && !launch.local.dims && !info->features.chooses_local_size;
    const char *chosen_by = launch.local.dims ? "user" : suggested ? "occupancy_api" : "driver";

    ItemIds *ids = read ? record_on(info, &launch, suggested, &error) : NULL;
    ProbeResult *result = ids && save ? ids_result(&launch, chosen_by, ids, &error) : NULL;
    cJSON *last = cJSON_CreateObject();
    if (result)
        json_set(last, "result", probe_result_to_json(result));
    else if (ids && !save)
        send_rows(channel, &launch, ids);
    else
        json_set_text(last, error.unsupported ? "refused" : "failed", error.message);

    channel_send(channel, last);
    probe_result_free(result);
}

bool ids_ask(Worker *worker, size_t device_index, const IdsLaunch *launch, double timeout_s,
             FILE *out, ProbeResult **result, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    json_set_number(request, "device", (double)device_index);
    json_set_text(request, "global", shape_text(launch->global).text);
    json_set_text(request, "local", shape_text(launch->local).text);
    json_set_text(request, "offset", shape_text(launch->offset).text);
    json_set(request, "pad", cJSON_CreateBool(launch->pad));
    json_set(request, "save", cJSON_CreateBool(!out));
    worker_send(worker, request);

    cJSON *message = NULL;
    do {
        cJSON_Delete(message);
        message = worker_receive(worker, clock_now_us() + timeout_s * US_PER_SECOND, error);
    } while (out && json_text(message, "text") && fputs(json_text(message, "text"), out) != EOF);

    bool ok = message != NULL;
    if (json_text(message, "refused"))
        ok = error_unsupported(error, "%s", json_text(message, "refused"));
    else if (json_text(message, "failed"))
        ok = error_set(error, "%s", json_text(message, "failed"));
    else if (ok && !out)
        *result =
            probe_result_from_json(ids_probe.name, &ids_probe, json_get(message, "result"), error);

    cJSON_Delete(message);
    return ok && (out || *result);
}
