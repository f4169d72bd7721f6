#include "probes/residency/residency.h"

#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/timing/cpu_load.h"
#include "probes/residency/occupancy.h"
#include "report/phrase.h"

/* A resource that runs out, as the model and as the finding "limits" name it. */
typedef struct {
    const char *name;
    const char *words;
} Limit;

static const Limit GROUP_SLOTS = {"groups", "group slots"};
static const Limit BARRIERS = {"barriers", "barriers"};
static const Limit UNKNOWN = {"unknown", "an unknown limit"};

typedef struct {
    const char *series;
    Limit limit;        /* what the sweep uses up */
    const char *column; /* the one that it varies */
    double per_unit;    /* of that column, in one of `unit` */
    const char *unit;
} SweepKind;

static const SweepKind SWEEPS[] = {
    {"by_group_size", {"items", "item slots"}, "group_size", 1, "items per group"},
    {"by_local_memory", {"local_memory", "local memory"}, "local_bytes", 1024, "KiB"},
    {"by_registers", {"registers", "registers"}, "live_values", 1, "live values"},
};
static const SweepKind *const SIZES = &SWEEPS[0];

/* NaN unless the row holds a confirmed count. */
static double groups_at(const Series *series, size_t row)
{
    uint64_t groups = whole_or_zero(series_value(series, row, "groups"));
    return count_or_nan(groups);
}

/* Other processes can keep a thread off its CPU for every wait, but cannot add one. */
static bool counts_are_confirmed(const ProbeResult *result, Error *why_not)
{
    if (series_rows(probe_result_series(result, SIZES->series)) == 0)
        return error_set(why_not, "no group size was measured");

    double cpus = probe_result_parameter(result, "allowed_cpus");
    for (const SweepKind *sweep = SWEEPS; sweep < SWEEPS + COUNT_OF(SWEEPS); sweep++) {
        const Series *series = probe_result_series(result, sweep->series);
        for (size_t row = 0; row < series_rows(series); row++) {
            if (groups_at(series, row) != cpus && !cpu_load_was_idle(result, why_not))
                return false;
            if (isnan(groups_at(series, row)))
                return error_set(why_not,
                                 "the count of live groups did not repeat at %g %s; run it again "
                                 "on an idle device",
                                 series_value(series, row, sweep->column) / sweep->per_unit,
                                 sweep->unit);
        }
    }
    return true;
}

typedef struct {
    double groups;
    double items;
} Maxima;

static Maxima maxima_of(const ProbeResult *result, const char *column)
{
    Maxima most = {NAN, NAN};
    for (const SweepKind *sweep = SWEEPS; sweep < SWEEPS + COUNT_OF(SWEEPS); sweep++) {
        const Series *series = probe_result_series(result, sweep->series);
        for (size_t row = 0; row < series_rows(series); row++) {
            double groups = series_value(series, row, column);
            uint64_t items = whole_or_zero(groups * series_value(series, row, "group_size"));
            most.groups = fmax(most.groups, groups);
            most.items = items ? fmax(most.items, (double)items) : most.items;
        }
    }
    return most;
}

/* What limits groups that need next to no local memory or registers. It is the item slots only if
 * no other size filled so many of them that one more group would have fitted. */
static const Limit *size_limit(const ProbeResult *result, const OccupancyModel *model,
                               double group_size, double groups)
{
    if (groups == probe_result_value(result, "max_groups"))
        return &GROUP_SLOTS;
    if (!model->result)
        return &UNKNOWN;

    uint64_t on_one_unit = whole_or_zero(groups) / model->units;
    if (!occupancy_has_free_slots(model, whole_or_zero(group_size), on_one_unit))
        return &SIZES->limit;
    return on_one_unit == model->barriers ? &BARRIERS : &UNKNOWN;
}

/* Lists each row's limit in the model, and says in `words` where each limit first shows. A sweep
 * asks for more of one resource, which is the limit once fewer groups fit than without it. */
static void add_sweep_limits(ProbeResult *result, const OccupancyModel *model,
                             const SweepKind *sweep, char **words)
{
    const Series *sizes = probe_result_series(result, SIZES->series);
    const Series *series = probe_result_series(result, sweep->series);
    cJSON *limits = json_set(result->model, sweep->series, cJSON_CreateArray());

    size_t start = series_find(sizes, "group_size", series_value(series, 0, "group_size"));
    double plain_groups = groups_at(sizes, start);

    for (size_t row = 0; row < series_rows(series); row++) {
        double groups = groups_at(series, row);
        const Limit *limit =
            sweep != SIZES && groups < plain_groups
                ? &sweep->limit
                : size_limit(result, model, series_value(series, row, "group_size"), groups);
        json_append_text(limits, limit->name);

        bool is_new = limit != &GROUP_SLOTS && !(*words && strstr(*words, limit->words));
        if (is_new && (sweep == SIZES || limit == &sweep->limit))
            text_append(words, "%s%s from %g %s", *words ? ", " : "group slots, then ",
                        limit->words, series_value(series, row, sweep->column) / sweep->per_unit,
                        sweep->unit);
    }
}

static void add_limits(ProbeResult *result)
{
    char *words = NULL;
    OccupancyModel model = occupancy_model_alone(result);
    result->model = alloc_checked(cJSON_CreateObject());
    for (const SweepKind *sweep = SWEEPS; sweep < SWEEPS + COUNT_OF(SWEEPS); sweep++)
        add_sweep_limits(result, &model, sweep, &words);

    finding_add_text(result, "limits", words ? temp_keep(words) : "group slots at every point");
}

static void add_misses(ProbeResult *result)
{
    double answers = 0;
    double misses = 0;
    double least_share = HUGE_VAL;
    double most_share = 0;
    for (size_t i = 0; i <= COUNT_OF(SWEEPS); i++) {
        const Series *series = probe_result_series(
            result, i < COUNT_OF(SWEEPS) ? SWEEPS[i].series : "deciding_points");
        for (size_t row = 0; row < series_rows(series); row++) {
            double reported = series_value(series, row, "reported_groups");
            answers += !isnan(reported);
            misses += fabs(reported - groups_at(series, row)) > 0;
            least_share = fmin(least_share, groups_at(series, row) / reported);
            most_share = fmax(most_share, groups_at(series, row) / reported);
        }
    }

    /* The API answers for one unit, so a miss by one factor everywhere is in the number of units.
     */
    if (misses > 1 && least_share == most_share)
        finding_add_unsettled(result, "occupancy_misses",
                              "every count is %.3g times the API's, so the number of usable units "
                              "is not the reported one",
                              most_share);
    else if (answers > 0)
        finding_add_count(result, "occupancy_misses", misses);
    else
        finding_add_unsupported(result, "occupancy_misses", "the driver has no occupancy API");
}

/* The items held up grow with the group until it has several subgroups, and then stay the same. */
static void add_subgroup_size(ProbeResult *result)
{
    const Series *series = probe_result_series(result, "lockstep");
    size_t last = series_rows(series) - 1;
    double width = (double)whole_or_zero(series_value(series, last, "most"));

    bool steady = width > 0;
    for (size_t row = 0; row < series_rows(series); row++) {
        double expected = fmin(series_value(series, row, "group_size"), width);
        steady = steady && series_value(series, row, "fewest") == expected &&
                 series_value(series, row, "most") == expected;
    }

    Finding *finding = NULL;
    if (!steady)
        finding = finding_add_unsettled(result, "subgroup_size",
                                        "a slow item holds up no steady number of others");
    else if (width < series_value(series, last, "group_size"))
        finding = finding_add_count(result, "subgroup_size", width);
    else
        finding =
            finding_add_unsettled(result, "subgroup_size", "a slow item holds up its whole group");
    finding->reported = probe_result_parameter(result, "reported_subgroup_size");
}

static bool ran_out(const ProbeResult *result, const SweepKind *sweep)
{
    const cJSON *limit = NULL;
    cJSON_ArrayForEach(limit, json_get(result->model, sweep->series))
    {
        if (text_equal(limit->valuestring, sweep->limit.name))
            return true;
    }
    return false;
}

/* What one unit has of a resource, if every rule that gives the measured counts agrees on it. */
static void add_capacity(ProbeResult *result, const char *name, OccupancyLimit resource,
                         const SweepKind *sweep)
{
    uint64_t units = whole_or_zero(probe_result_parameter(result, "units"));
    OccupancyModel model = occupancy_model(result, units);
    if (resource == OCCUPANCY_REGISTERS &&
        !(series_largest(probe_result_series(result, sweep->series), "registers") > 0))
        model.rules[resource] = occupancy_rules_by_live_values(&model);

    const AllocationRules *rules = &model.rules[resource];
    uint64_t scale = resource == OCCUPANCY_REGISTERS ? model.subgroup_size : 1;

    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (const AllocationRule *rule = rules->rules; rule < rules->rules + rules->count; rule++) {
        least = min_u64(least, rule->least_capacity * rule->parts * scale);
        most = max_u64(most, rule->most_capacity * rule->parts * scale);
    }

    if (!ran_out(result, sweep))
        finding_add_unsupported(result, name, "it limits no count of resident groups");
    else if (!model.result)
        finding_add_unsettled(result, name, "the number of compute units is not settled");
    else if (rules->count == 0)
        finding_add_unsettled(result, name, "the counts confirm no known rule of allocation");
    else if (least != most)
        finding_add_unsettled(result, name, "the counts allow any amount from %s to %s",
                              phrase_number((double)least), phrase_number((double)most));
    else
        finding_add_count(result, name, (double)least);
}

void residency_analyse(ProbeResult *result)
{
    add_subgroup_size(result);

    Error why_not;
    if (!counts_are_confirmed(result, &why_not)) {
        const char *const names[] = {
            "max_groups",        "max_items", "limits", "occupancy_misses", "local_memory_per_unit",
            "registers_per_unit"};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            finding_add_unsettled(result, names[i], "%s", why_not.message);
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", why_not.message);
        return;
    }

    Maxima measured = maxima_of(result, "groups");
    Maxima reported = maxima_of(result, "reported_groups");
    finding_add_count(result, "max_groups", measured.groups)->reported = reported.groups;
    finding_add_count(result, "max_items", measured.items)->reported = reported.items;
    add_limits(result);
    add_misses(result);

    /* A result from before the units were counted for this cannot give amounts for each. */
    if (!json_get(result->parameters, "units"))
        return;
    add_capacity(result, "local_memory_per_unit", OCCUPANCY_LOCAL_MEMORY, &SWEEPS[1]);
    add_capacity(result, "registers_per_unit", OCCUPANCY_REGISTERS, &SWEEPS[2]);
}
