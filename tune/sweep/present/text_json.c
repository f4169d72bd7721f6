#include "tune/sweep/present/text.h"

#include <math.h>

#include "core/integers.h"
#include "report/page.h"
#include "tune/sweep/job/space.h"
#include "tune/sweep/present/launch_line.h"
#include "tune/sweep/result/wording.h"

static void set_number(cJSON *object, const char *key, double number)
{
    json_set_number(object, key, stored_number(number));
}

static void set_estimate(cJSON *object, const char *key, Estimate estimate, bool known)
{
    known = known && !isnan(estimate.value);
    cJSON *json = json_set(object, key, known ? cJSON_CreateObject() : cJSON_CreateNull());
    if (known) {
        set_number(json, "value", estimate.value);
        set_number(json, "low", estimate.low);
        set_number(json, "high", estimate.high);
    }
}

static cJSON *describe_launch(cJSON *json, SweptLaunch launch)
{
    json_set(json, "local", shape_to_json(launch.local));
    json_set(json, "grid", shape_to_json(launch.padded));
    json_set_text(json, "parameters", launch.macros);
    return json;
}

static void describe_timed(cJSON *json, const SweptShape *shape)
{
    describe_launch(json, shape->launch);
    set_estimate(json, "time_us", shape->time_us, !shape->too_short);
}

/* Where there is no winner: an array of the launches in each set, with its fastest first. One that
 * is known to agree with no other is a set by itself. */
static void describe_sets(cJSON *sets, const SweptSize *size)
{
    cJSON *numbered[MAX_SETS + 1] = {0};
    for (size_t i = 0; !size->has_winner && i < size->shape_count; i++) {
        size_t number = size->shapes[i].set <= MAX_SETS ? size->shapes[i].set : 0;
        if (!number || !numbered[number]) {
            numbered[number] = cJSON_CreateArray();
            cJSON_AddItemToArray(sets, numbered[number]);
        }
        describe_timed(json_append_object(numbered[number]), &size->shapes[i]);
    }
}

static void describe_best(cJSON *json, const ProbeResult *probe, const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    describe_timed(json, best);
    json_set_text(json, "launch", sweep_launch_code(probe, size));
    json_set_text(json, "build_options", macros_as_options(best->launch.macros));
    set_number(json, "local_bytes", (double)best->local_bytes);
    set_number(json, "registers", best->registers);
    set_number(json, "occupancy", size->resident_has_registers ? size->occupancy : (double)NAN);

    Waves waves = size->resident_waves;
    set_number(json, "resident_groups", count_or_nan(waves.size));
    set_number(json, "waves", waves.size ? (double)waves.count : (double)NAN);
    set_estimate(json, "gb_per_s", size->gb_per_s, true);
    set_number(json, "share_of_peak_bandwidth", size->share_of_bandwidth);
    set_estimate(json, "gflops", size->gflops, true);
    set_number(json, "share_of_peak_flops", size->share_of_flops);
}

static void describe_rejected(cJSON *json, const SweptSize *size)
{
    json_set(json, "global", shape_to_json(size->global));
    json_set_text(json, "hint", sweep_hint_option(size));
    set_number(json, "wrong", (double)size->wrong_count);

    cJSON *list = json_set(json, "rejected", cJSON_CreateArray());
    for (size_t i = 0; i < size->rejected_count; i++) {
        const RejectedLaunch *rejected = &size->rejected[i];
        cJSON *one = describe_launch(json_append_object(list), rejected->launch);
        json_set_text(one, "verdict", sweep_verdict_name(rejected->verdict));
        set_number(one, "argument", count_or_nan(rejected->argument));
    }
}

static void describe_size(cJSON *json, const ProbeResult *probe, const SweptSize *size)
{
    json_set_text(json, "conclusion", sweep_words_conclusion(probe, size));

    json_set(json, "global", shape_to_json(size->global));
    json_set_text(json, "checked", sweep_checked_name(size->checked));
    cJSON *best =
        json_set(json, "best", size->has_winner ? cJSON_CreateObject() : cJSON_CreateNull());
    if (size->has_winner)
        describe_best(best, probe, size);
    describe_sets(json_set(json, "sets", cJSON_CreateArray()), size);

    json_set(json, "reference", cJSON_CreateNull());
    for (size_t i = 0; i < size->shape_count; i++) {
        if (size->shapes[i].launch.is_reference)
            describe_timed(json_set(json, "reference", cJSON_CreateObject()), &size->shapes[i]);
    }

    cJSON *ties = json_set(json, "ties", cJSON_CreateArray());
    for (size_t i = 1; i < size->shape_count; i++) {
        if (size->shapes[i].tied)
            describe_launch(json_append_object(ties), size->shapes[i].launch);
    }

    cJSON *driver = json_set(json, "driver", cJSON_CreateObject());
    json_set(driver, "local", shape_to_json(size->driver_local));
    json_set_text(driver, "verdict", sweep_verdict_name(size->driver_verdict));
    set_estimate(driver, "time_us", size->driver_us, !size->driver_too_short);
    set_estimate(json, "gain", size->gain, true);

    Error unsettled;
    json_set_text(json, "cause", sweep_cause(size, &unsettled));
    set_number(json, "timed", (double)size->shape_count);
    describe_rejected(json, size);
}

void sweep_print_json(FILE *out, const Result *result, const ProbeResult *probe, const char *path)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "kernel", json_text(probe->parameters, "kernel"));
    json_set_text(json, "device", result->device.id);
    json_set_text(json, "device_name", result->device.name);
    json_set_text(json, "status", STATUS_NAMES[probe->status]);
    json_set_text(json, "reason", probe->reason);
    json_set_text(json, "result", path);

    Sweep sweep = sweep_read(probe);
    cJSON *sizes = json_set(json, "sizes", cJSON_CreateArray());
    for (size_t i = 0; i < sweep.count; i++)
        describe_size(json_append_object(sizes), probe, &sweep.sizes[i]);
    if (sweep.unsolved.global.dims)
        describe_rejected(json_set(json, "unsolved", cJSON_CreateObject()), &sweep.unsolved);

    page_json(out, json);
}
