#include "tune/audit/print.h"

#include <math.h>

#include "report/record.h"
#include "tune/audit/names.h"
#include "tune/audit/replays.h"
#include "tune/audit/wording.h"

/* To the nanosecond, which is all that a trace holds. */
static void set_time(Record *record, const char *key, double time_us)
{
    record_number(record, KEY(key), round(time_us * 1000) / 1000);
}

static void set_sides(Record *record, const char *key, const uint32_t sides[MAX_DIMS])
{
    Shape shape = sides[0] ? shape_3d(sides[0], sides[1], sides[2]) : (Shape){0};
    record_json(record, key, shape_to_json(shape));
}

static void set_count(Record *record, const char *key, double count, bool known)
{
    record_number(record, KEY(key), known ? count : (double)NAN);
}

static void add_kernel(Record *record, size_t index, const void *context)
{
    const Audit *audit = context;
    const JudgedKernel *judged = &audit->kernels[index];
    const TracedKernel *kernel = judged->kernel;
    const LaunchShape *shape = &kernel->shape;
    const Fill *fill = &judged->fill;

    record_text(record, KEY("name"), name_in_full(audit->list->names[kernel->name]));
    record_number(record, KEY("launches"), kernel->launches);
    set_time(record, "time_us", kernel->time_us);
    set_sides(record, "local", shape->local);
    set_sides(record, "groups", shape->groups);
    set_count(record, "registers", shape->registers, shape->registers > 0);
    set_count(record, "local_memory_bytes",
              round(((double)shape->least_local_bytes + shape->most_local_bytes) / 2),
              shape->most_local_bytes != LOCAL_BYTES_UNKNOWN);
    set_count(record, "cluster", shape->cluster, shape->cluster > 0);
    set_count(record, "resident_groups", (double)fill->resident_waves.size,
              fill->resident.exact && fill->resident_waves.size > 0);

    record_text(record, KEY("verdict"), AUDIT_VERDICT_NAMES[judged->verdict]);
    set_time(record, "recoverable_us", judged->recoverable_us.value);
    set_time(record, "recoverable_least_us", judged->recoverable_us.low);
    set_time(record, "recoverable_most_us", judged->recoverable_us.high);
    record_text(record, KEY("cause"), judged_cause_text(audit, judged));
    record_text(record, KEY("remedy"), judged_remedy_text(audit, judged));
    replays_add_kernel(record, audit, index);
}

static void add_totals(Record *record, const Audit *audit)
{
    record_text(record, KEY("device"), audit->profile.result->device.name);
    record_json(record, "device_confirmed", cJSON_CreateBool(audit->model_confirmed));
    record_number(record, KEY("launches"), audit->launches);
    set_time(record, "gpu_time_us", audit->gpu_time_us);
    set_time(record, "gpu_time_after_us",
             audit->replays ? replays_time_after_us(audit) : (double)NAN);
    set_time(record, "resizing_saves_us", audit->resizing_saves_us.value);
    set_time(record, "span_us", audit->gaps.span_us);
    set_time(record, "idle_us", audit->gaps.idle_us);
    set_time(record, "pause_us", audit->gaps.pause_us);
    set_time(record, "graph_saves_us", audit->gaps.graph_saves_us);
    set_time(record, "graph_saves_most_us", audit->gaps.graph_saves_most_us);

    Record notes = record_list(record, "notes");
    for (const char *const *note = audit_notes(audit); *note; note++)
        record_append_text(&notes, *note);
}

void audit_print_json(FILE *out, const Audit *audit)
{
    Record record = record_begin(out, FORMAT_JSON, NULL);
    add_totals(&record, audit);
    record_end_with_list(&record, "kernels", audit->count, add_kernel, audit);
}
