#include "probes/residency/occupancy.h"

#include "core/integers.h"

/* Far above any real count or size, and small enough that products do not overflow. */
static const uint64_t MAX_VALUE = UINT64_C(1) << 26;

/* No run has as many in one series, and fitting is quadratic. */
static const size_t MAX_ROWS = 256;

static const char *const SWEEPS[] = {[OCCUPANCY_ITEMS] = "by_group_size",
                                     [OCCUPANCY_LOCAL_MEMORY] = "by_local_memory",
                                     [OCCUPANCY_REGISTERS] = "by_registers"};

/* One count, as evidence about one resource. */
typedef struct {
    Requests requests; /* the amount is 0 where the driver did not report the registers */
    uint64_t live_values;
    uint64_t group_size;
    uint64_t groups; /* on one unit; 0 if the count was not confirmed, or is of another resource */
} Row;

static uint64_t cell(const Series *series, size_t row, const char *column)
{
    return min_u64(whole_or_zero(series_value(series, row, column)), MAX_VALUE);
}

static uint64_t subgroups_of(const OccupancyModel *model, uint64_t group_size)
{
    return max_u64(divide_up(min_u64(group_size, MAX_VALUE), model->subgroup_size), 1);
}

/* `amount` is bytes or registers. */
static Requests requests_of(const OccupancyModel *model, OccupancyLimit resource,
                            uint64_t group_size, uint64_t amount)
{
    uint64_t subgroups = subgroups_of(model, group_size);
    if (resource == OCCUPANCY_ITEMS)
        return (Requests){subgroups, 1};
    return (Requests){min_u64(amount, MAX_VALUE), resource == OCCUPANCY_REGISTERS ? subgroups : 1};
}

/* A resource's rows are those of its sweep, followed by the deciding points. */
static size_t row_count(const OccupancyModel *model, OccupancyLimit resource)
{
    size_t deciding = series_rows(probe_result_series(model->result, "deciding_points"));
    return series_rows(probe_result_series(model->result, SWEEPS[resource])) +
           (resource == OCCUPANCY_ITEMS ? 0 : deciding);
}

static Row row_at(const OccupancyModel *model, OccupancyLimit resource, size_t row)
{
    const Series *series = probe_result_series(model->result, SWEEPS[resource]);
    if (row >= series_rows(series)) {
        row -= series_rows(series);
        series = probe_result_series(model->result, "deciding_points");
        if ((cell(series, row, "local_bytes") > 0) != (resource == OCCUPANCY_LOCAL_MEMORY))
            return (Row){0};
    }

    uint64_t size = cell(series, row, "group_size");
    uint64_t amount =
        cell(series, row, resource == OCCUPANCY_REGISTERS ? "registers" : "local_bytes");
    return (Row){requests_of(model, resource, size, amount), cell(series, row, "live_values"), size,
                 cell(series, row, "groups") / model->units};
}

static uint64_t group_slots(const OccupancyModel *model, uint64_t group_size)
{
    return model->barriers && subgroups_of(model, group_size) > 1 ? model->barriers
                                                                  : model->max_groups;
}

/* The most groups that the resource alone would allow in the row. That is the row's count if
 * nothing else explains why there was no room for one group more. */
static uint64_t most_allowed(const OccupancyModel *model, OccupancyLimit resource, Row row)
{
    uint64_t otherwise = group_slots(model, row.group_size);
    if (resource != OCCUPANCY_ITEMS) {
        const Series *sizes = probe_result_series(model->result, SWEEPS[OCCUPANCY_ITEMS]);
        size_t plain = series_find(sizes, "group_size", (double)row.group_size);
        otherwise = cell(sizes, plain, "groups") / model->units;
    }
    return row.groups < otherwise ? row.groups : ALLOCATION_UNLIMITED;
}

/* The rules that give every count. A resource that never ran out shows none. */
static AllocationRules fit(const OccupancyModel *model, OccupancyLimit resource,
                           AllocationRules rules)
{
    bool ran_out = false;
    for (size_t i = 0; i < row_count(model, resource); i++) {
        Row row = row_at(model, resource, i);
        if (row.groups == 0 || row.requests.amount == 0)
            continue;

        GroupRange groups = {row.groups, most_allowed(model, resource, row)};
        allocation_narrow(&rules, row.requests, groups);
        ran_out = ran_out || groups.most == row.groups;
    }
    return ran_out ? rules : (AllocationRules){0};
}

static bool may_give(const OccupancyModel *model, AllocationRule rule, Row row)
{
    /* An item has the values that it holds, and up to this many registers for all else. */
    const uint64_t most_spare = 32;

    for (uint64_t spare = 1; spare <= most_spare; spare++) {
        AllocationRules rules = {{rule}, 1};
        allocation_narrow(&rules, (Requests){row.live_values + spare, row.requests.count},
                          (GroupRange){row.groups, most_allowed(model, OCCUPANCY_REGISTERS, row)});
        if (rules.count > 0)
            return true;
    }
    return false;
}

AllocationRules occupancy_rules_by_live_values(const OccupancyModel *model)
{
    /* One count can be explained by chance. */
    const size_t least_limited_rows = 2;

    AllocationRules known = allocation_of_registers(model->subgroup_size);
    AllocationRules kept = {0};
    for (size_t k = 0; k < known.count; k++) {
        bool fits = true;
        size_t limited = 0;
        for (size_t i = 0; i < row_count(model, OCCUPANCY_REGISTERS); i++) {
            Row row = row_at(model, OCCUPANCY_REGISTERS, i);
            if (row.groups == 0)
                continue;
            fits = fits && may_give(model, known.rules[k], row);
            limited += most_allowed(model, OCCUPANCY_REGISTERS, row) == row.groups;
        }
        if (fits && limited >= least_limited_rows)
            kept.rules[kept.count++] = known.rules[k];
    }
    return kept;
}

bool occupancy_has_free_slots(const OccupancyModel *model, uint64_t group_size, uint64_t groups)
{
    return model->result && (groups + 1) * subgroups_of(model, group_size) <=
                                model->max_items / model->subgroup_size;
}

/* The smallest groups of several subgroups are the ones that would run out of barriers. */
static uint64_t find_barriers(const OccupancyModel *model)
{
    for (size_t i = 0; i < row_count(model, OCCUPANCY_ITEMS); i++) {
        Row row = row_at(model, OCCUPANCY_ITEMS, i);
        if (row.requests.amount > 1)
            return row.groups < model->max_groups &&
                           occupancy_has_free_slots(model, row.group_size, row.groups)
                       ? row.groups
                       : 0;
    }
    return 0;
}

OccupancyModel occupancy_model(const ProbeResult *residency, uint64_t units)
{
    uint64_t groups = whole_or_zero(probe_result_value(residency, "max_groups"));
    uint64_t items = whole_or_zero(probe_result_value(residency, "max_items"));
    uint64_t subgroup_size = whole_or_zero(probe_result_value(residency, "subgroup_size"));
    if (units == 0 || groups < units || items < units || groups > MAX_VALUE)
        return (OccupancyModel){0};

    OccupancyModel model = {residency, units, max_u64(subgroup_size, 1), groups / units,
                            .max_items = items / units};
    for (OccupancyLimit resource = OCCUPANCY_ITEMS; resource <= OCCUPANCY_REGISTERS; resource++) {
        if (row_count(&model, resource) > MAX_ROWS)
            return (OccupancyModel){0};
    }

    model.barriers = find_barriers(&model);
    model.rules[OCCUPANCY_ITEMS] = fit(&model, OCCUPANCY_ITEMS, allocation_of_subgroups());
    model.rules[OCCUPANCY_LOCAL_MEMORY] =
        fit(&model, OCCUPANCY_LOCAL_MEMORY, allocation_of_local_memory());
    model.rules[OCCUPANCY_REGISTERS] =
        fit(&model, OCCUPANCY_REGISTERS, allocation_of_registers(subgroup_size));
    return model;
}

OccupancyModel occupancy_model_alone(const ProbeResult *residency)
{
    uint64_t units = 0;
    for (OccupancyLimit resource = OCCUPANCY_ITEMS; resource <= OCCUPANCY_REGISTERS; resource++) {
        const Series *series = probe_result_series(residency, SWEEPS[resource]);
        for (size_t row = 0; row < series_rows(series); row++)
            units = common_divisor(cell(series, row, "groups"), units);
    }
    return occupancy_model(residency, units);
}

/* Without a rule: at least as many groups fit as in a row that asked for as much or more, and at
 * most as many as in one that asked for as much or less. Past the last row, the count is scaled. */
static GroupRange groups_by_rows(const OccupancyModel *model, OccupancyLimit resource,
                                 Requests wanted)
{
    /* Each of a unit's four schedulers has registers of its own, and hands out up to 24 at once. */
    uint64_t parts = resource == OCCUPANCY_REGISTERS ? 4 : 1;
    uint64_t granule = resource == OCCUPANCY_REGISTERS ? 24 : 0;

    GroupRange groups = {0, ALLOCATION_UNLIMITED};
    uint64_t scaled = ALLOCATION_UNLIMITED;
    bool covered = false;

    for (size_t i = 0; i < row_count(model, resource); i++) {
        Row row = row_at(model, resource, i);
        if (row.groups == 0)
            continue;

        /* An item needs at least as many registers as it holds values. */
        uint64_t asked = row.requests.amount ? row.requests.amount : row.live_values;
        uint64_t served = min_u64(row.groups * row.requests.count, MAX_VALUE);
        if (asked >= wanted.amount) {
            groups.least = max_u64(groups.least, served / wanted.count);
            covered = true;
        } else if (i < series_rows(probe_result_series(model->result, SWEEPS[resource]))) {
            scaled = max_u64(served * asked / (wanted.amount + granule) / parts * parts, 1) /
                     wanted.count;
        }

        if (row.requests.amount > 0 && asked <= wanted.amount && row.requests.count == wanted.count)
            groups.most = min_u64(groups.most, most_allowed(model, resource, row));
    }
    return covered ? groups : (GroupRange){scaled, groups.most};
}

/* A CPU runs a group's items one after another, so they do not share its registers. */
static bool holds_any_size(const OccupancyModel *model)
{
    size_t rows = row_count(model, OCCUPANCY_ITEMS);
    return rows > 1 && row_at(model, OCCUPANCY_ITEMS, rows - 1).groups == model->max_groups;
}

Occupancy occupancy_of(const OccupancyModel *model, uint64_t group_size, uint64_t local_bytes,
                       uint64_t registers)
{
    if (!model->result)
        return (Occupancy){0};

    const uint64_t amounts[] = {0, group_size, local_bytes,
                                registers && holds_any_size(model) ? 0 : registers};
    Occupancy occupancy = {group_slots(model, group_size), OCCUPANCY_GROUPS, true};
    uint64_t most = occupancy.groups_per_unit;

    for (OccupancyLimit resource = OCCUPANCY_ITEMS; resource <= OCCUPANCY_REGISTERS; resource++) {
        if (amounts[resource] == 0)
            continue;

        Requests requests = requests_of(model, resource, group_size, amounts[resource]);
        GroupRange groups = model->rules[resource].count
                                ? allocation_groups(&model->rules[resource], requests)
                                : groups_by_rows(model, resource, requests);
        if (groups.least < occupancy.groups_per_unit) {
            occupancy.groups_per_unit = groups.least;
            occupancy.limit = resource;
        }

        /* A resource that was never measured sets no limit, and leaves none certain. */
        occupancy.exact = occupancy.exact && groups.least != ALLOCATION_UNLIMITED;
        most = min_u64(most, groups.most);
    }

    occupancy.exact = occupancy.exact && occupancy.groups_per_unit == most;
    return occupancy;
}
