#include "probes/residency/deciding_point.h"

enum {
    WORD_BYTES = 4
};

/* With 120 values an item needs 129 to 144 registers. A register file in two parts then holds 14
 * warps and one in four parts 12, which fewer values may not show. */
static const uint32_t DECIDING_LIVE_VALUES[] = {32, 120, 128};

static bool is_measured(const OccupancyModel *model, const char *sweep, const char *column,
                        uint64_t value)
{
    const Series *swept = probe_result_series(model->result, sweep);
    const Series *points = probe_result_series(model->result, "deciding_points");
    return series_find(swept, column, (double)value) < series_rows(swept) ||
           series_find(points, column, (double)value) < series_rows(points);
}

static bool is_new_size(const OccupancyModel *model, uint64_t bytes)
{
    const Series *sweep = probe_result_series(model->result, "by_local_memory");
    return bytes > WORD_BYTES && (double)bytes <= series_largest(sweep, "local_bytes") &&
           !is_measured(model, "by_local_memory", "local_bytes", bytes);
}

/* An edge is the most local memory at which some number of groups fit. Rules that differ at any
 * size differ just past an edge of the one that holds fewer there. Returns 0 if they all agree. */
static uint64_t disputed_bytes(const OccupancyModel *model, uint64_t group_size,
                               uint64_t most_groups)
{
    const AllocationRules *rules = &model->rules[OCCUPANCY_LOCAL_MEMORY];
    for (uint64_t groups = most_groups; groups > 0; groups--) {
        for (size_t i = 0; i < rules->count; i++) {
            uint64_t bytes = allocation_largest_amount(rules->rules[i], groups) + WORD_BYTES;
            if (!occupancy_of(model, group_size, bytes, 0).exact && is_new_size(model, bytes))
                return bytes;
        }
    }
    return 0;
}

/* The chip may follow no known rule, so the one that is left must also predict both sides of
 * several edges. Returns 0 once it has. */
static uint64_t untested_bytes(const OccupancyModel *model, uint64_t most_groups)
{
    const AllocationRules *rules = &model->rules[OCCUPANCY_LOCAL_MEMORY];
    for (uint64_t groups = most_groups; rules->count > 0 && groups > 0; groups = (groups - 1) / 2) {
        uint64_t edge = allocation_largest_amount(rules->rules[0], groups);
        for (uint64_t bytes = edge; bytes <= edge + WORD_BYTES; bytes += WORD_BYTES) {
            if (is_new_size(model, bytes))
                return bytes;
        }
    }
    return 0;
}

bool deciding_point_next(const OccupancyModel *model, uint64_t group_size, Demand *demand)
{
    uint64_t most_groups = occupancy_of(model, group_size, 0, 0).groups_per_unit;
    uint64_t bytes = disputed_bytes(model, group_size, most_groups);
    *demand = (Demand){group_size, bytes ? bytes : untested_bytes(model, most_groups), 1};
    if (demand->local_bytes > 0)
        return true;

    for (size_t i = 0; i < COUNT_OF(DECIDING_LIVE_VALUES); i++) {
        demand->live_values = DECIDING_LIVE_VALUES[i];
        if (model->rules[OCCUPANCY_REGISTERS].count > 1 &&
            !is_measured(model, "by_registers", "live_values", demand->live_values))
            return true;
    }
    return false;
}
