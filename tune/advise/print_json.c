#include "tune/advise/print.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "report/page.h"
#include "tune/advise/basis.h"

static const char *const SOURCE_NAMES[] = {NULL, "measured", "rule", "extrapolated", NULL};
static const char *const RESOURCE_NAMES[] = {"groups", "items", "local_memory", "registers"};

static cJSON *waves_to_json(Waves waves)
{
    if (!waves.size)
        return cJSON_CreateNull();

    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "count", (double)waves.count);
    json_set_number(json, "groups_per_wave", (double)waves.size);
    json_set_number(json, "last_groups", (double)waves.last);
    json_set_number(json, "last_fill", stored_number(waves_last_fill(waves)));
    return json;
}

static cJSON *add_prediction(cJSON *json, const Prediction *predicted)
{
    json_set_number(json, "time_us", stored_number(predicted->time_us));
    json_set_text(json, "limited_by", LIMIT_NAMES[predicted->limited_by]);
    json_set_number(json, "memory_share", stored_number(predicted->memory_share));
    json_set_number(json, "arithmetic_share", stored_number(predicted->arithmetic_share));
    return json;
}

static cJSON *plan_to_json(const Profile *profile, const Question *question, const LaunchPlan *plan)
{
    if (!plan->local.dims)
        return cJSON_CreateNull();

    cJSON *json = cJSON_CreateObject();
    json_set(json, "local", shape_to_json(plan->local));
    json_set(json, "global", shape_to_json(plan->global));
    json_set_number(json, "groups", (double)plan->groups);
    json_set(json, "too_many_groups", cJSON_CreateBool(plan->too_many_groups));
    json_set(json, "unit_waves", waves_to_json(plan->unit_waves));
    json_set(json, "resident_waves", waves_to_json(plan->resident_waves));

    bool counted = !isnan(plan->occupancy);
    uint64_t resident = plan->resident.groups_per_unit * profile->occupancy.units;
    json_set_number(json, "resident_groups", counted ? (double)resident : (double)NAN);
    json_set_number(json, "occupancy", stored_number(plan->occupancy));
    json_set_number(json, "achieved_occupancy", stored_number(plan_achieved_occupancy(plan)));
    json_set_number(json, "idle_units",
                    plan->unit_waves.size ? (double)plan_idle_units(plan) : (double)NAN);
    json_set(json, "occupancy_exact", cJSON_CreateBool(plan->resident.exact));
    json_set_text(json, "occupancy_limited_by",
                  counted ? RESOURCE_NAMES[plan->resident.limit] : NULL);

    add_prediction(json, &plan->predicted[WORKLOAD_MAIN]);
    json_set(json, "streaming",
             question->workload_count > 1
                 ? add_prediction(cJSON_CreateObject(), &plan->predicted[WORKLOAD_STREAMING])
                 : cJSON_CreateNull());
    return json;
}

static cJSON *advice_to_json(const Profile *profile, const Question *question, const Advice *advice)
{
    cJSON *json = cJSON_CreateObject();
    json_set(json, "global", shape_to_json(advice->global));
    json_set(json, "driver_local", shape_to_json(advice->driver.local));
    json_set_text(json, "driver_local_basis", SOURCE_NAMES[advice->source]);
    json_set_text(json, "chosen_by",
                  profile->split ? json_text(profile->split->parameters, "chosen_by") : NULL);
    json_set(json, "suggested_local", shape_to_json(advice->suggested.local));
    json_set(json, "padded_global", shape_to_json(advice->suggested.global));
    json_set(json, "keep", cJSON_CreateBool(advice->keep));
    json_set_number(json, "gain", stored_number(advice->gains[WORKLOAD_MAIN]));
    json_set_number(json, "streaming_gain", stored_number(advice->gains[WORKLOAD_STREAMING]));

    json_set_text(json, "padding_test", advice_padding_test(profile, advice));

    json_set(json, "driver", plan_to_json(profile, question, &advice->driver));
    json_set(json, "given", plan_to_json(profile, question, &advice->given));
    json_set(json, "suggested", plan_to_json(profile, question, &advice->suggested));
    json_set_number(json, "fmas_per_item", question->workloads[WORKLOAD_MAIN].fmas);
    json_set_number(json, "bytes_per_item", question->workloads[WORKLOAD_MAIN].bytes);

    Basis basis = {0};
    basis_add_size(&basis, profile, question, advice);
    basis_add_device(&basis, profile, question);
    basis_move_to_json(json, &basis);

    json_set_text(json, "scope", ADVICE_SCOPE);
    return json;
}

void advice_print_json(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals)
{
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < globals.count; i++) {
        TempMark mark = temp_mark();
        Advice advice = advice_for(profile, question, globals.shapes[i]);
        cJSON_AddItemToArray(json, advice_to_json(profile, question, &advice));
        temp_release(mark);
    }
    page_json(out, json);
}

static cJSON *counts_to_json(WholeCounts counts)
{
    if (!counts.more)
        return cJSON_CreateNull();

    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "fewer", count_or_nan(counts.fewer));
    json_set_number(json, "more", (double)counts.more);
    return json;
}

static cJSON *group_advice_to_json(const Profile *profile, const Question *question,
                                   const GroupAdvice *advice)
{
    const Fill *fill = &advice->fill;
    bool counted = fill->open_units && (fill->resident_waves.size || advice->too_large);

    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "groups", (double)advice->launch.groups);
    json_set(json, "local", shape_to_json(question->local));
    json_set_number(json, "cluster", (double)advice->launch.cluster);
    json_set_number(json, "open_units", count_or_nan(fill->open_units));
    json_set_number(json, "idle_units", fill->open_units ? (double)fill->idle_units : (double)NAN);
    json_set_number(json, "last_wave_idle_units",
                    fill->open_units ? (double)advice->last_idle_units : (double)NAN);
    json_set_number(json, "resident_groups",
                    counted ? (double)fill->resident_waves.size : (double)NAN);
    json_set(json, "occupancy_exact", cJSON_CreateBool(fill->resident.exact));
    json_set_text(json, "occupancy_limited_by",
                  counted ? RESOURCE_NAMES[fill->resident.limit] : NULL);
    json_set(json, "resident_waves", waves_to_json(fill->resident_waves));
    json_set(json, "unit_waves", waves_to_json(fill->unit_waves));
    json_set(json, "whole_resident_waves", counts_to_json(advice->whole_resident_waves));
    json_set(json, "whole_unit_waves", counts_to_json(advice->whole_unit_waves));
    json_set_number(json, "compute_share", stored_number(advice->compute_share));
    json_set_number(json, "time_us", stored_number(advice->time_us));

    Basis basis = {0};
    basis_add_groups(&basis, profile, question, advice);
    basis_move_to_json(json, &basis);
    return json;
}

void groups_print_json(FILE *out, const Profile *profile, const Question *question, ShapeList grids)
{
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < grids.count; i++) {
        GroupAdvice advice = group_advice_for(profile, question, grids.shapes[i]);
        cJSON_AddItemToArray(json, group_advice_to_json(profile, question, &advice));
    }
    page_json(out, json);
}
