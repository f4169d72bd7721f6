#include "tests/support/simulated_memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double argument(const SimulatedLaunch *launch, size_t index)
{
    return launch->launch->args[index].as.u32;
}

static double run_stream(const SimulatedLaunch *launch)
{
    Memory *memory = launch->simulation->context;
    MemoryOperation operation = launch->kernel[0] == 'r'   ? MEMORY_READ
                                : launch->kernel[0] == 'w' ? MEMORY_WRITE
                                                           : MEMORY_COPY;
    double item_bytes = strtod(strchr(launch->kernel, '_') + 1, NULL);
    double groups = (double)shape_groups(launch->launch->global, launch->launch->local);
    double group_bytes = item_bytes * (double)launch->launch->local.size[0];
    double turns = argument(launch, 5);
    double units = launch->simulation->units;
    double resident = fmin(groups, units * simulated_resident_groups(launch, 32));

    uint32_t *tally = simulated_buffer(launch, 1);
    tally[0] += (uint32_t)(turns * groups / (argument(launch, 7) + 1));
    tally[1] += memory->drops_writes && operation == MEMORY_READ && argument(launch, 6) != 0;
    tally[3] = (uint32_t)fmax(tally[3], resident);
    memory->lapped = false;
    memory->largest_buffer =
        fmax(memory->largest_buffer, (double)launch->launch->args[0].as.buffer->bytes);

    double both_ways = operation == MEMORY_COPY ? 2 : 1;
    double bytes = groups * group_bytes * turns * both_ways;
    double region_bytes = (argument(launch, 4) + 1) * fmin(item_bytes, 16) * both_ways;
    double cache_bytes = fmax(memory->caches[1].bytes, memory->caches[2].bytes);

    /* What does not stay in the cache goes through the memory. */
    double memory_bytes = bytes;
    if (region_bytes <= cache_bytes)
        memory_bytes = memory->flushes ? fmin(bytes, region_bytes) : 0;
    else if (memory->writes_back && operation != MEMORY_READ)
        memory_bytes -= cache_bytes / both_ways;

    /* Little's law, under the limits of the busy units and of the cache. */
    double gbps = fmin(resident * group_bytes * both_ways / memory->latency_ns,
                       fmin(fmin(groups, units) * memory->unit_gbps, 2 * memory->gbps[operation]));
    return fmax(bytes / gbps, memory_bytes / memory->gbps[operation]) / 1e3 * launch->clock_mhz;
}

/* Each item loads eight words, and the memory delivers every sector that holds one. */
static double run_strided(const SimulatedLaunch *launch)
{
    const Memory *memory = launch->simulation->context;
    double groups = (double)shape_groups(launch->launch->global, launch->launch->local);
    double words = 8 * (double)launch->launch->global.size[0];
    double bytes = words * fmin(4 * argument(launch, 8), fmax(memory->sector_bytes, 32));
    double gbps = fmin(memory->gbps[MEMORY_READ], launch->simulation->units * memory->unit_gbps);

    uint32_t *tally = simulated_buffer(launch, 1);
    tally[0] += (uint32_t)(groups / (argument(launch, 7) + 1));
    return bytes / gbps / 1e3 * launch->clock_mhz;
}

/* Memory moves in sectors of 32 bytes, and a row that starts within one touches one more. */
static double run_rows(const SimulatedLaunch *launch)
{
    const Memory *memory = launch->simulation->context;
    double row_bytes = 4 * (double)launch->launch->local.size[0];
    double moved_bytes = fmax(row_bytes, 32) + (fmod(argument(launch, 3), 8) == 0 ? 0 : 32);
    double bytes = 8 * (argument(launch, 4) + 1) * moved_bytes / row_bytes;

    uint32_t *tally = simulated_buffer(launch, 1);
    tally[0]++;
    return bytes / memory->gbps[MEMORY_COPY] / 1e3 * launch->clock_mhz;
}

static double load_ns(const Memory *memory, double footprint)
{
    double latency_ns = memory->latency_ns;
    for (size_t i = COUNT_OF(memory->caches); memory->lapped && i-- > 0;) {
        Level cache = memory->caches[i];
        double hits = footprint <= cache.bytes ? 1 : memory->keeps_share * cache.bytes / footprint;
        latency_ns += hits * (cache.latency_ns - latency_ns);
    }
    return latency_ns * (memory->tlb_bytes > 0 && footprint > memory->tlb_bytes ? 1.5 : 1);
}

static double run_chase(const SimulatedLaunch *launch)
{
    Memory *memory = launch->simulation->context;
    double links = ldexp(argument(launch, 3), (int)argument(launch, 2));
    double touched = argument(launch, 5) * 128 * (double)launch->launch->local.size[0];
    double loads = 32 * argument(launch, 6);
    memory->lapped = (memory->lapped && !memory->flushes) || touched >= 128 * links;

    double chase_ns = loads * load_ns(memory, 128 * links) *
                      (1 + launch->simulation->noise * random_unit(launch->random));
    uint32_t *out = simulated_buffer(launch, 1);
    out[0] = (uint32_t)fmod(argument(launch, 4) + loads - memory->skips_loads, links);
    out[1] = (uint32_t)argument(launch, 6);

    double touch_cycles = fmin(touched, 128 * links) / memory->unit_gbps / 1e3 * launch->clock_mhz;
    double cycles = touch_cycles + chase_ns / 1e3 * launch->clock_mhz;
    out[2] =
        (uint32_t)(simulated_clock_ns(launch, cycles) - simulated_clock_ns(launch, touch_cycles));
    return cycles;
}

static double run_link(const SimulatedLaunch *launch)
{
    return (double)launch->launch->global.size[0] / 10;
}

const SimulatedKernel SIMULATED_MEMORY_KERNELS[] = {
    {"read_strided", run_strided}, {"read_", run_stream},
    {"write_", run_stream},        {"copy_", run_stream},
    {"chase", run_chase},          {"link_chain", run_link},
    {"move_rows", run_rows},       {0},
};
