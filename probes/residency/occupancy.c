#include "probes/residency/occupancy.h"

#include <math.h>

#include "core/integers.h"

/* Far above any real count or size, and small enough that products do not overflow. */
static const uint64_t MAX_VALUE = UINT64_C(1) << 26;

/* The rules that GPUs are known to follow, less their capacity. The first that fits is taken, so
 * the most common comes first. NVIDIA keeps 1 KiB for each group, and its OpenCL a little more. */
static const OccupancyPool SUBGROUP_RULES[] = {{0, 1, 0, 1}};
static const OccupancyPool LOCAL_MEMORY_RULES[] = {
    {0, 1, 0, 256}, {0, 1, 1024, 128}, {0, 1, 1024 + 16, 128}, {0, 1, 16, 256}};
static const OccupancyPool REGISTER_RULES[] = {
    {0, 4, 0, 8}, {0, 2, 0, 8}, {0, 4, 0, 4}, {0, 4, 0, 16}, {0, 1, 0, 8}};

static const char *const SWEEPS[] = {[OCCUPANCY_ITEMS] = "by_group_size",
                                     [OCCUPANCY_LOCAL_MEMORY] = "by_local_memory",
                                     [OCCUPANCY_REGISTERS] = "by_registers"};

/* A group asks `takers` times for `amount` of a resource. */
typedef struct {
    uint64_t amount;
    uint64_t takers;
} Need;

typedef struct {
    Need need;
    uint64_t group_size;
    uint64_t groups; /* on one unit */
} Row;

static uint64_t cell(const Series *series, size_t row, const char *column)
{
    return min_u64(whole_or_zero(series_value(series, row, column)), MAX_VALUE);
}

/* `amount` is bytes or registers. */
static Need need_of(const OccupancyModel *model, OccupancyLimit resource, uint64_t group_size,
                    uint64_t amount)
{
    uint64_t subgroups = max_u64(divide_up(group_size, model->subgroup_size), 1);
    if (resource == OCCUPANCY_ITEMS)
        return (Need){subgroups, 1};
    return (Need){min_u64(amount, MAX_VALUE), resource == OCCUPANCY_REGISTERS ? subgroups : 1};
}

static Row row_at(const OccupancyModel *model, OccupancyLimit resource, size_t row)
{
    const Series *series = probe_result_series(model->result, SWEEPS[resource]);
    uint64_t size = cell(series, row, "group_size");
    uint64_t amount =
        cell(series, row, resource == OCCUPANCY_REGISTERS ? "registers" : "local_bytes");
    return (Row){need_of(model, resource, size, amount), size,
                 cell(series, row, "groups") / model->units};
}

static size_t row_count(const OccupancyModel *model, OccupancyLimit resource)
{
    return series_rows(probe_result_series(model->result, SWEEPS[resource]));
}

static uint64_t allocation(OccupancyPool pool, Need need)
{
    return round_up(need.amount + pool.reserve, pool.grain);
}

/* The least capacity that holds this many groups. */
static uint64_t capacity_for(OccupancyPool pool, Need need, uint64_t groups)
{
    return divide_up(groups * need.takers, pool.parts) * allocation(pool, need);
}

/* Capacities are round numbers: this is the multiple of the highest power of two in the range. */
static uint64_t roundest(uint64_t low, uint64_t high)
{
    uint64_t step = MAX_VALUE;
    while (round_up(low, step) > high)
        step /= 2;
    return round_up(low, step);
}

/* Each count bounds the capacity from below. Where nothing else explains why there was no room
 * for one group more, it bounds it from above too. */
static OccupancyPool fit_rule(const OccupancyModel *model, OccupancyLimit resource,
                              OccupancyPool rule)
{
    uint64_t low = 1;
    uint64_t high = UINT64_MAX;
    for (size_t i = 0; i < row_count(model, resource); i++) {
        Row row = row_at(model, resource, i);
        if (row.need.amount == 0 || row.groups == 0)
            return rule;

        uint64_t otherwise = resource == OCCUPANCY_ITEMS
                                 ? model->max_groups
                                 : occupancy_of(model, row.group_size, 0, 0).groups_per_unit;
        low = max_u64(low, capacity_for(rule, row.need, row.groups));
        if (row.groups < otherwise)
            high = min_u64(high, capacity_for(rule, row.need, row.groups + 1) - 1);
    }

    if (low <= high && high < MAX_VALUE)
        rule.capacity = roundest(low, high);
    return rule;
}

static OccupancyPool fit(const OccupancyModel *model, OccupancyLimit resource,
                         const OccupancyPool *rules, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        OccupancyPool pool = fit_rule(model, resource, rules[i]);
        if (pool.capacity > 0)
            return pool;
    }
    return (OccupancyPool){0};
}

OccupancyModel occupancy_model(const ProbeResult *residency, uint64_t units)
{
    /* No run has as many, and fitting is quadratic. */
    const size_t max_rows = 256;

    uint64_t groups = whole_or_zero(probe_result_value(residency, "max_groups"));
    uint64_t items = whole_or_zero(probe_result_value(residency, "max_items"));
    uint64_t subgroup_size = whole_or_zero(probe_result_value(residency, "subgroup_size"));
    if (units == 0 || groups < units || items < units || groups > MAX_VALUE)
        return (OccupancyModel){0};

    OccupancyModel model = {residency, units, max_u64(subgroup_size, 1), groups / units,
                            .max_items = items / units};
    for (OccupancyLimit resource = OCCUPANCY_ITEMS; resource <= OCCUPANCY_REGISTERS; resource++) {
        if (row_count(&model, resource) > max_rows)
            return (OccupancyModel){0};
    }

    model.subgroups = fit(&model, OCCUPANCY_ITEMS, SUBGROUP_RULES, COUNT_OF(SUBGROUP_RULES));
    model.local_memory =
        fit(&model, OCCUPANCY_LOCAL_MEMORY, LOCAL_MEMORY_RULES, COUNT_OF(LOCAL_MEMORY_RULES));
    model.registers = fit(&model, OCCUPANCY_REGISTERS, REGISTER_RULES, COUNT_OF(REGISTER_RULES));
    return model;
}

/* From the first row that asked for as much, and clears `exact` unless it asked for just that. A
 * row in which the resource did not run out sets no limit. */
static uint64_t groups_by_rows(const OccupancyModel *model, OccupancyLimit resource, Need need,
                               bool *exact)
{
    const Series *series = probe_result_series(model->result, SWEEPS[resource]);
    size_t rows = row_count(model, resource);

    for (size_t i = 0; i < rows; i++) {
        Row row = row_at(model, resource, i);

        /* An item needs at least as many registers as it holds values. */
        uint64_t asked = row.need.amount ? row.need.amount : cell(series, i, "live_values");
        if (asked < need.amount && i + 1 < rows)
            continue;

        if (asked >= need.amount && row.groups >= row_at(model, resource, 0).groups)
            return resource == OCCUPANCY_ITEMS ? row.groups : UINT64_MAX;

        *exact = *exact && row.need.amount == need.amount && row.need.takers == need.takers;
        uint64_t takers = row.groups * row.need.takers;
        if (asked < need.amount)
            takers = max_u64(takers * asked / need.amount, 1);
        return takers / need.takers;
    }

    *exact = false;
    return UINT64_MAX;
}

Occupancy occupancy_of(const OccupancyModel *model, uint64_t group_size, uint64_t local_bytes,
                       uint64_t registers)
{
    if (!model->result)
        return (Occupancy){0};

    const uint64_t amounts[] = {0, group_size, local_bytes, registers};
    const OccupancyPool pools[] = {{0}, model->subgroups, model->local_memory, model->registers};

    Occupancy occupancy = {model->max_groups, OCCUPANCY_GROUPS, true};
    for (OccupancyLimit resource = OCCUPANCY_ITEMS; resource <= OCCUPANCY_REGISTERS; resource++) {
        if (amounts[resource] == 0)
            continue;

        OccupancyPool pool = pools[resource];
        Need need = need_of(model, resource, group_size, amounts[resource]);
        uint64_t groups = pool.capacity
                              ? pool.capacity / allocation(pool, need) * pool.parts / need.takers
                              : groups_by_rows(model, resource, need, &occupancy.exact);
        if (groups < occupancy.groups_per_unit) {
            occupancy.groups_per_unit = groups;
            occupancy.limit = resource;
        }
    }
    return occupancy;
}
