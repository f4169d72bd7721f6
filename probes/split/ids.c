#include "probes/split/ids.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/clock.h"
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

ItemIds *ids_record(Program *program, Queue *queue, const IdsLaunch *asked, Error *error)
{
    uint64_t count = shape_items(asked->global);
    Kernel *kernel = kernel_create(program, "record_ids", error);
    Buffer *buffer =
        kernel ? buffer_create(program->base.device, count * sizeof(ItemIds), error) : NULL;
    if (!buffer)
        return NULL;

    Launch launch = {kernel, asked->global, asked->local, asked->offset,
                     .args = {arg_buffer(buffer)}};
    for (size_t d = 0; d < MAX_DIMS; d++) {
        launch.args[1 + d] = arg_uint((uint32_t)asked->global.size[d]);
        launch.args[1 + MAX_DIMS + d] = arg_uint((uint32_t)asked->offset.size[d]);
    }

    ItemIds *ids = alloc_array(count, sizeof *ids);
    if (buffer_clear(queue, buffer, error) && queue_launch(queue, &launch, error) &&
        buffer_read(queue, buffer, ids, buffer->bytes, error) && decode(ids, count, error))
        return ids;

    free(ids);
    return NULL;
}

static void print_row(FILE *out, const IdsLaunch *launch, uint64_t item, const ItemIds *ids)
{
    for (size_t d = 0; d < MAX_DIMS; d++) {
        fprintf(out, "%" PRIu64 ",", item % launch->global.size[d] + launch->offset.size[d]);
        item /= launch->global.size[d];
    }
    fprintf(out, "%u,%u,%u,%u,%u,%u\n", ids->local[0], ids->local[1], ids->local[2], ids->group[0],
            ids->group[1], ids->group[2]);
}

static void send_rows(Channel *channel, const IdsLaunch *launch, const ItemIds *ids)
{
    uint64_t count = shape_items(launch->global);

    for (uint64_t first = 0; first < count; first += ROWS_PER_MESSAGE) {
        char *text = NULL;
        size_t length = 0;
        FILE *out = alloc_checked(open_memstream(&text, &length));
        if (first == 0)
            fputs(HEADER, out);
        for (uint64_t i = first; i < count && i < first + ROWS_PER_MESSAGE; i++)
            print_row(out, launch, i, &ids[i]);
        fclose(out);

        cJSON *message = cJSON_CreateObject();
        cJSON_AddStringToObject(message, "text", text);
        channel_send(channel, message);
        free(text);
    }
}

static ItemIds *record_on(const DeviceInfo *info, const IdsLaunch *launch, Error *error)
{
    Device *device = device_open(info, error);
    Queue *queue = device ? queue_create(device, (QueueParams){0}, error) : NULL;
    Program *program =
        queue ? program_build(device, &(ProgramParams){.source = &split_program}, error) : NULL;
    ItemIds *ids = program ? ids_record(program, queue, launch, error) : NULL;

    device_close(device);
    return ids;
}

void ids_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
               const cJSON *request)
{
    (void)options;
    Error error;
    IdsLaunch launch = {0};
    const char *local = json_text(request, "local");
    const char *offset = json_text(request, "offset");
    bool read = shape_parse(json_text(request, "global"), &launch.global, &error) &&
                (!*local || shape_parse(local, &launch.local, &error)) &&
                (!*offset || shape_parse_offset(offset, &launch.offset, &error));

    ItemIds *ids = read ? record_on(info, &launch, &error) : NULL;
    cJSON *last = cJSON_CreateObject();
    if (ids)
        send_rows(channel, &launch, ids);
    else
        json_set_text(last, error.unsupported ? "refused" : "failed", error.message);

    channel_send(channel, last);
    free(ids);
}

bool ids_print(Worker *worker, size_t device_index, const IdsLaunch *launch, double timeout_s,
               FILE *out, Error *error)
{
    cJSON *request = cJSON_CreateObject();
    json_set_number(request, "device", (double)device_index);
    json_set_text(request, "global", shape_text(launch->global).text);
    json_set_text(request, "local", shape_text(launch->local).text);
    json_set_text(request, "offset", shape_text(launch->offset).text);
    worker_send(worker, request);

    cJSON *message = NULL;
    do {
        cJSON_Delete(message);
        message = worker_receive(worker, clock_now_us() + timeout_s * US_PER_SECOND, error);
    } while (json_text(message, "text") && fputs(json_text(message, "text"), out) != EOF);

    bool ok = message != NULL;
    if (json_text(message, "refused"))
        ok = error_unsupported(error, "the driver refused the launch: %s",
                               json_text(message, "refused"));
    else if (json_text(message, "failed"))
        ok = error_set(error, "%s", json_text(message, "failed"));
    cJSON_Delete(message);
    return ok;
}
