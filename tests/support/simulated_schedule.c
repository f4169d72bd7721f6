/* The simulated device's dispatcher. */
#include "tests/support/simulated.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"

typedef struct {
    uint32_t dealt; /* groups that it has been given, and has not started */
    double free_at;
} Unit;

typedef struct {
    uint32_t first;
    uint32_t size;
    uint32_t turn;
} Engine;

typedef struct {
    Unit *units;
    Engine *engines;
    uint32_t engine_count;
    uint32_t turn;
    uint32_t resident;
    bool waits_for_engine;
    double now;
} Dispatcher;

void *simulated_buffer(const SimulatedLaunch *launch, size_t index)
{
    return launch->launch->args[index].as.buffer->base.handle;
}

static uint64_t subgroups_of(const SimulatedLaunch *launch)
{
    return divide_up(shape_items(launch->launch->local), launch->simulation->subgroup_size);
}

static uint64_t room_for(uint64_t capacity, uint64_t each)
{
    return capacity && each ? capacity / each : UINT32_MAX;
}

static uint64_t allocated_local_bytes(const SimulatedLaunch *launch)
{
    const Simulation *chip = launch->simulation;
    uint64_t bytes = chip->local_reserve;
    for (const Arg *arg = launch->launch->args; arg->kind != ARG_END; arg++)
        bytes += arg->kind == ARG_LOCAL ? arg->bytes : 0;

    uint64_t granule = max_u64(chip->local_granule, 1);
    while (chip->local_doubles && granule < bytes)
        granule *= 2;
    return round_up(bytes, granule);
}

uint32_t simulated_resident_groups(const SimulatedLaunch *launch, uint32_t registers)
{
    const Simulation *chip = launch->simulation;
    uint64_t subgroups = subgroups_of(launch);
    uint64_t words = round_up(registers, max_u64(chip->register_granule, 1)) * chip->subgroup_size;
    uint64_t on_each_scheduler = room_for(chip->registers / chip->schedulers, words);

    uint64_t groups = min_u64(chip->resident_groups, room_for(chip->resident_subgroups, subgroups));
    groups = min_u64(groups, room_for(chip->barriers, subgroups > 1));
    groups = min_u64(groups, room_for(chip->local_memory_bytes, allocated_local_bytes(launch)));
    return (uint32_t)min_u64(groups, on_each_scheduler * chip->schedulers / subgroups);
}

uint32_t simulated_unit_id(const SimulatedLaunch *launch, uint32_t unit)
{
    const uint32_t ids[] = {
        [UNIT_IDS_NONE] = 0,
        [UNIT_IDS_DENSE] = unit,
        [UNIT_IDS_WITH_GAPS] = unit / 7 * 16 + unit % 7,
        [UNIT_IDS_CONSTANT] = 0,
        [UNIT_IDS_OF_HALVES] = 2 * unit + (uint32_t)random_between(launch->random, 0, 1),
    };
    return ids[launch->simulation->unit_ids];
}

static Dispatcher dispatcher_new(const Simulation *chip, uint32_t resident)
{
    Dispatcher dispatcher = {.engine_count = chip->engines ? chip->engines : 1,
                             .resident = (uint32_t)max_u64(resident, 1),
                             .waits_for_engine = chip->waits_for_engine};
    dispatcher.units = alloc_array(chip->units, sizeof(Unit));
    dispatcher.engines = alloc_array(dispatcher.engine_count, sizeof(Engine));

    for (uint32_t i = 0, first = 0; i < dispatcher.engine_count; i++) {
        uint32_t size = (chip->units - first) / (dispatcher.engine_count - i);
        dispatcher.engines[i] = (Engine){.first = first, .size = size};
        first += size;
    }
    return dispatcher;
}

static uint32_t take_turn(uint32_t *turn, uint32_t count)
{
    uint32_t taken = *turn;
    *turn = taken + 1 < count ? taken + 1 : 0;
    return taken;
}

/* NULL if no unit has room. */
static Unit *next_unit(Dispatcher *dispatcher)
{
    for (uint32_t tried = 0; tried < dispatcher->engine_count; tried++) {
        Engine *engine =
            &dispatcher->engines[take_turn(&dispatcher->turn, dispatcher->engine_count)];
        for (uint32_t i = 0; i < engine->size; i++) {
            Unit *unit = &dispatcher->units[engine->first + take_turn(&engine->turn, engine->size)];
            if (unit->free_at <= dispatcher->now && unit->dealt < dispatcher->resident)
                return unit;
        }
        if (dispatcher->waits_for_engine) {
            dispatcher->turn = (uint32_t)(engine - dispatcher->engines);
            break;
        }
    }
    return NULL;
}

static double cycles_of(const SimulatedLaunch *launch, SimulatedCost cost, uint32_t groups)
{
    const Simulation *chip = launch->simulation;
    uint64_t subgroups = groups * subgroups_of(launch);
    double issue_cycles = (double)chip->subgroup_size * chip->schedulers / chip->lanes;
    double busiest =
        (double)divide_up(subgroups, chip->schedulers) * cost.instructions * issue_cycles;
    return fmax(fmax(cost.latency, busiest), (double)subgroups * cost.shared);
}

/* Starts what has been dealt, and moves on to when the next unit is free. Returns the last end. */
static double advance(Dispatcher *dispatcher, const SimulatedLaunch *launch, SimulatedCost cost)
{
    double next = HUGE_VAL;
    double last = 0;

    /* Most units have as many groups as the one before. */
    uint32_t groups = 0;
    double cycles = 0;
    for (Unit *unit = dispatcher->units; unit < dispatcher->units + launch->simulation->units;
         unit++) {
        if (unit->dealt > 0) {
            cycles = unit->dealt == groups ? cycles : cycles_of(launch, cost, unit->dealt);
            groups = unit->dealt;
            *unit = (Unit){.free_at = dispatcher->now + cycles};
        }
        if (unit->free_at > dispatcher->now && unit->free_at < next)
            next = unit->free_at;
        last = unit->free_at > last ? unit->free_at : last;
    }

    dispatcher->now = fmin(next, last);
    return last;
}

double simulated_schedule(const SimulatedLaunch *launch, SimulatedCost cost, SimulatedGroup *groups)
{
    const Simulation *chip = launch->simulation;
    uint64_t count = shape_groups(launch->launch->global, launch->launch->local);
    uint64_t batch = max_u64(chip->batch_items / shape_items(launch->launch->local),
                             max_u64(chip->batch_groups, 1));
    Dispatcher dispatcher = dispatcher_new(chip, simulated_resident_groups(launch, cost.registers));

    double end = 0;
    for (uint64_t group = 0; group < count;) {
        uint64_t first = group;
        for (Unit *unit = NULL; group < count && (unit = next_unit(&dispatcher));) {
            uint64_t taken =
                min_u64(min_u64(batch, dispatcher.resident - unit->dealt), count - group);
            for (uint64_t i = group; groups && i < group + taken; i++)
                groups[i] =
                    (SimulatedGroup){(uint32_t)(unit - dispatcher.units), dispatcher.now, 0};
            unit->dealt += (uint32_t)taken;
            group += taken;
        }

        end = advance(&dispatcher, launch, cost);
        for (uint64_t i = first; groups && i < group; i++)
            groups[i].end = dispatcher.units[groups[i].unit].free_at;
    }

    free(dispatcher.engines);
    free(dispatcher.units);
    return end;
}
