#include "probes/memory/streams.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/builtins.h"
#include "probes/memory/pass.h"

extern const ProgramSource memory_program;

static const uint64_t MIB = 1 << 20;

enum {
    LARGEST_GROUP_SIZE = 1024,
    LARGEST_TILE_BYTES = LARGEST_GROUP_SIZE * WIDEST_GPU_ITEM_BYTES, /* a CPU's is as large */
    MAX_TURNS = 30000,

    /* Even the slowest GPU moves this much well within its watchdog. */
    PIECE_BYTES = 64 << 20
};

uint64_t streamer_usual_group(const Streamer *streamer)
{
    return min_u64(streamer->largest_group, USUAL_GROUP_SIZE);
}

/* Covers a part of the buffer that holds, or gets, the plain pattern. */
static bool sweep(Streamer *streamer, MemoryOperation operation, uint64_t start_bytes,
                  uint64_t bytes, Error *error)
{
    Stream stream = {operation, streamer->widest_item_bytes, streamer_usual_group(streamer),
                     .region_bytes = streamer->data->bytes};
    Pass pass = {stream, .amount = 1};
    pass.amount = divide_up(min_u64(bytes, PIECE_BYTES), pass_bytes(&pass));

    for (uint64_t done = 0; done < bytes; done += pass_bytes(&pass)) {
        double time_us = 0;
        pass.start_bytes = start_bytes + done;
        if (!pass_run(streamer, &pass, &time_us, error))
            return false;
    }
    return true;
}

bool streamer_fill(Streamer *streamer, uint64_t bytes, Error *error)
{
    return sweep(streamer, MEMORY_WRITE, 0, bytes, error);
}

bool streamer_evict(Streamer *streamer, Error *error)
{
    uint64_t half = streamer->data->bytes / 2;
    return sweep(streamer, MEMORY_READ, half, half, error);
}

/* ---- Opening ---- */

/* The widest kernels need the most registers. With no turns they touch no data. */
static bool find_largest_group(Streamer *streamer, Error *error)
{
    const Lab *lab = streamer->lab;
    const Kernel *kernel = stream_kernel(
        streamer, (Stream){MEMORY_READ, .item_bytes = streamer->widest_item_bytes}, error);
    if (!kernel)
        return false;

    uint64_t cap = lab->info->type == DEVICE_CPU ? USUAL_GROUP_SIZE : LARGEST_GROUP_SIZE;
    streamer->largest_group =
        power_of_two_at_most(min_u64(lab_reported_group_size(lab, kernel), cap));
    streamer->data = streamer->tally;

    for (MemoryOperation operation = 0; operation < MEMORY_OPERATION_COUNT;) {
        double time_us = 0;
        Pass pass = {.stream = {operation, streamer->widest_item_bytes, streamer->largest_group, 1,
                                .region_bytes = MIB}};
        if (pass_run(streamer, &pass, &time_us, error))
            operation++;
        else if (error->unsupported && streamer->largest_group > 1)
            streamer->largest_group /= 2;
        else
            return false;
    }
    return true;
}

/* The largest last-level caches are about a hundredth of their card's memory, and not every driver
 * reports them. A CPU pays for each new page, so it gets less. */
static uint64_t wanted_bytes(const Lab *lab)
{
    const DeviceLimits *limits = &lab->info->limits;
    uint64_t bytes = max_u64(limits->global_memory_bytes / 8, 256 * MIB);
    if (lab->info->type == DEVICE_CPU && lab->options->effort == EFFORT_QUICK)
        bytes = 128 * MIB;
    else if (lab->info->type == DEVICE_CPU)
        bytes = max_u64(min_u64(8 * limits->cache_bytes, 1024 * MIB), 256 * MIB);

    uint64_t allowed = min_u64(limits->global_memory_bytes / 4, limits->max_buffer_bytes);
    return power_of_two_at_most(min_u64(min_u64(bytes, 2048 * MIB), allowed));
}

/* Drivers may allocate at first use, so the fill may be what finds too little memory. */
static bool allocate(Streamer *streamer, Error *error)
{
    const Lab *lab = streamer->lab;
    uint64_t wanted = wanted_bytes(lab);
    uint64_t least = min_u64(wanted, max_u64(4 * lab->info->limits.cache_bytes, 256 * MIB));
    if (wanted < 32 * MIB)
        return error_unsupported(error, "the device reports too little memory to outgrow a cache");

    uint64_t bytes = wanted;
    for (; bytes >= least; bytes /= 2) {
        streamer->data = buffer_create(lab->device, bytes, error);
        if (streamer->data && tally_clear(streamer, error) && streamer_fill(streamer, bytes, error))
            return true;
        if (streamer->data)
            resource_release(&streamer->data->base);
    }

    error->unsupported = true;
    return error_wrap(error, "it takes %" PRIu64 " MiB of free memory to outgrow the cache",
                      2 * bytes / MIB);
}

bool streamer_open(Streamer *streamer, Lab *lab, Error *error)
{
    bool on_cpu = lab->info->type == DEVICE_CPU;
    *streamer = (Streamer){
        .lab = lab, .widest_item_bytes = on_cpu ? WIDEST_CPU_ITEM_BYTES : WIDEST_GPU_ITEM_BYTES};

    streamer->program = builtins_build_ptx_or_cpu(lab, &memory_program, &streamer->has_ptx, error);
    streamer->tally = streamer->program ? buffer_create(lab->device, sizeof(Tally), error) : NULL;
    return streamer->tally && tally_clear(streamer, error) && find_largest_group(streamer, error) &&
           allocate(streamer, error);
}

/* ---- Timing ---- */

Estimate streamer_net_us(const Streamer *streamer, Timing timing)
{
    const Sampler *sampler = streamer->lab->sampler;
    Estimate net_us = sampler_less_overhead(sampler, timing).median_us;
    return net_us.value > sampler_overhead_us(sampler) ? net_us : NO_ESTIMATE;
}

typedef struct {
    Streamer *streamer;
    Pass *passes;
} Passes;

/* Runs the pass on the next part of its region. Each write leaves values of its own. */
static bool run_next(Streamer *streamer, Pass *pass, double *time_us, Error *error)
{
    pass->start_bytes = streamer->cursor_bytes % pass->stream.region_bytes;
    pass->key = pass->stream.operation == MEMORY_READ ? 0 : ++streamer->last_key;
    streamer->cursor_bytes +=
        round_up(pass_bytes(pass) * max_u64(pass->stream.stride, 1), LARGEST_TILE_BYTES);
    return pass_run(streamer, pass, time_us, error);
}

static bool try_amount(void *context, size_t amount, double *time_us, Error *error)
{
    const Passes *one = context;
    one->passes->amount = amount;
    return run_next(one->streamer, one->passes, time_us, error);
}

static bool try_pass(void *context, size_t index, double *time_us, Error *error)
{
    const Passes *all = context;
    return run_next(all->streamer, &all->passes[index], time_us, error);
}

/* A GPU writes its cache's dirty lines back after a kernel has ended, outside the kernel's time.
 * A shorter launch leaves as many, so the difference between the two is what reached the memory. */
static bool has_control(const Streamer *streamer, Stream stream)
{
    return stream.operation != MEMORY_READ && streamer->lab->info->type != DEVICE_CPU;
}

/* Sizes the pass, and reads back what its last launch wrote. */
static bool prepare(Streamer *streamer, Pass *pass, double target_us, StreamRate *rate,
                    Error *error)
{
    uint64_t half = streamer->data->bytes / 2;
    bool copies = pass->stream.operation == MEMORY_COPY;
    pass->target_bytes = copies ? half : 0;
    if (!pass->stream.region_bytes)
        pass->stream.region_bytes = copies ? half : 2 * half;

    uint32_t amount = 0;
    uint32_t most = pass->stream.groups
                        ? MAX_TURNS
                        : INT32_MAX / GROUPS_PER_BATCH / (uint32_t)pass->stream.group_size;
    Tally tally;
    if (!sampler_calibrate(streamer->lab->sampler, try_amount, &(Passes){streamer, pass}, target_us,
                           most, &amount, error) ||
        !tally_check(streamer, &tally, error))
        return false;

    Pass check = *pass;
    pass->amount = has_control(streamer, pass->stream) ? max_u64(amount, CONTROL_SHARE) : amount;
    rate->groups = pass_groups(pass);
    rate->resident_groups = pass->stream.groups ? (double)tally.most_alive : (double)NAN;
    if (pass->stream.operation == MEMORY_READ)
        return true;

    double time_us = 0;
    check.stream.operation = MEMORY_READ;
    return pass_run(streamer, &check, &time_us, error) && tally_check(streamer, &tally, error);
}

static Estimate rate_gbps(Stream stream, uint64_t bytes, Estimate time_us)
{
    const double bytes_per_us_in_gbps = 1e-3;

    double moved = (double)bytes * (stream.operation == MEMORY_COPY ? 2 : 1);
    return estimate_ratio(estimate_exact(moved * bytes_per_us_in_gbps), time_us);
}

bool streamer_measure(Streamer *streamer, const Stream *streams, size_t count, double target_us,
                      StreamRate *rates, Error *error)
{
    /* The controls, if there are any, follow the streams in the same order. */
    bool controlled = count > 0 && has_control(streamer, streams[0]);
    Pass *passes = temp_array(2 * count, sizeof *passes);
    Timing *timings = temp_array(2 * count, sizeof *timings);

    Tally tally;
    if (!tally_check(streamer, &tally, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        passes[i].stream = streams[i];
        if (!prepare(streamer, &passes[i], target_us, &rates[i], error))
            return false;
        passes[count + i] = passes[i];
        passes[count + i].amount = controlled ? passes[i].amount / CONTROL_SHARE : 0;
    }

    Sampling sampling = {.budget_ms = 2, .outlasts_outliers = controlled};
    if (!sampler_measure(streamer->lab->sampler, try_pass, &(Passes){streamer, passes},
                         controlled ? 2 * count : count, sampling, timings, error) ||
        !tally_check(streamer, &tally, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        Estimate time_us = streamer_net_us(streamer, timings[i]);
        if (controlled && !isnan(time_us.value))
            time_us = estimate_difference(timings[i].median_us, timings[count + i].median_us);

        uint64_t bytes = pass_bytes(&passes[i]) - pass_bytes(&passes[count + i]);
        rates[i].gbps = time_us.low > 0 ? rate_gbps(streams[i], bytes, time_us) : NO_ESTIMATE;
    }

    return true;
}
