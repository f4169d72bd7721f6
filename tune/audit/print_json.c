#include "tune/audit/print.h"

#include <math.h>

#include "core/temp.h"
#include "tune/audit/names.h"
#include "tune/audit/wording.h"

/* To the nanosecond, which is all that a trace holds. */
static void set_time(cJSON *json, const char *key, double time_us)
{
    json_set_number(json, key, round(time_us * 1000) / 1000);
}

static void set_sides(cJSON *json, const char *key, const uint32_t sides[MAX_DIMS])
{
    Shape shape = sides[0] ? shape_3d(sides[0], sides[1], sides[2]) : (Shape){0};
    json_set(json, key, shape_to_json(shape));
}

static void set_count(cJSON *json, const char *key, double count, bool known)
{
    json_set_number(json, key, known ? count : (double)NAN);
}

static cJSON *kernel_to_json(const Audit *audit, const JudgedKernel *judged)
{
    const TracedKernel *kernel = judged->kernel;
    const LaunchShape *shape = &kernel->shape;
    const Fill *fill = &judged->fill;

    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "name", name_in_full(audit->list->names[kernel->name]));
    json_set_number(json, "launches", kernel->launches);
    set_time(json, "time_us", kernel->time_us);
    set_sides(json, "local", shape->local);
    set_sides(json, "groups", shape->groups);
    set_count(json, "registers", shape->registers, shape->registers > 0);
    set_count(json, "local_memory_bytes",
              round(((double)shape->least_local_bytes + shape->most_local_bytes) / 2),
              shape->most_local_bytes != LOCAL_BYTES_UNKNOWN);
    set_count(json, "cluster", shape->cluster, shape->cluster > 0);
    set_count(json, "resident_groups", (double)fill->resident_waves.size,
              fill->resident.exact && fill->resident_waves.size > 0);

    json_set_text(json, "verdict", AUDIT_VERDICT_NAMES[judged->verdict]);
    set_time(json, "recoverable_us", judged->recoverable_us.value);
    set_time(json, "recoverable_least_us", judged->recoverable_us.low);
    set_time(json, "recoverable_most_us", judged->recoverable_us.high);
    json_set_text(json, "cause", judged_cause_text(audit, judged));
    json_set_text(json, "remedy", judged_remedy_text(audit, judged));
    json_set(json, "replay", cJSON_CreateNull());
    return json;
}

static cJSON *totals_to_json(const Audit *audit)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "device", audit->profile.result->device.name);
    json_set(json, "device_confirmed", cJSON_CreateBool(audit->model_confirmed));
    json_set_number(json, "launches", audit->launches);
    set_time(json, "gpu_time_us", audit->gpu_time_us);
    set_time(json, "resizing_saves_us", audit->resizing_saves_us);
    set_time(json, "span_us", audit->gaps.span_us);
    set_time(json, "idle_us", audit->gaps.idle_us);
    set_time(json, "pause_us", audit->gaps.pause_us);
    set_time(json, "graph_saves_us", audit->gaps.graph_saves_us);
    set_time(json, "graph_saves_most_us", audit->gaps.graph_saves_most_us);

    cJSON *notes = json_set(json, "notes", cJSON_CreateArray());
    for (const char *const *note = audit_notes(audit); *note; note++)
        json_append_text(notes, *note);
    return json;
}

/* Each kernel is printed as it is made, on a line of its own, since there may be very many. */
void audit_print_json(FILE *out, const Audit *audit)
{
    cJSON *totals = totals_to_json(audit);
    fputs("{\n", out);
    for (const cJSON *member = totals->child; member; member = member->next)
        fprintf(out, "  \"%s\": %s,\n", member->string,
                temp_keep(alloc_checked(cJSON_PrintUnformatted(member))));
    cJSON_Delete(totals);

    fputs("  \"kernels\": [\n", out);
    for (size_t i = 0; i < audit->count; i++) {
        TempMark mark = temp_mark();
        cJSON *kernel = kernel_to_json(audit, &audit->kernels[i]);
        fprintf(out, "    %s%s\n", temp_keep(alloc_checked(cJSON_PrintUnformatted(kernel))),
                i + 1 < audit->count ? "," : "");
        cJSON_Delete(kernel);
        temp_release(mark);
    }
    fputs("  ]\n}\n", out);
}
