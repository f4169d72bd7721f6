/* Latency: one item follows a chain of links, scattered over a footprint that doubles until no
 * cache helps. As a control, the same chain is followed after it was evicted: that tells a
 * cache's edge from a TLB's, which raises both.
 *
 * The item's group first loads the whole chain in the same order, which leaves the caches as a
 * lap would. On a GPU both happen in one launch, since some drivers empty the caches between
 * two: NVIDIA's kernels read a clock, and elsewhere a launch that only laps is subtracted. */
#include "probes/memory/streams.h"

#include <math.h>

#include "core/integers.h"

/* As in kernel.cl. */
enum {
    SLOT_BYTES = 128,
    SECTOR_BYTES = 32,
    TOUCHES_PER_TURN = 4,
    LOADS_PER_ROUND = 32
};

typedef struct {
    uint32_t last_link;
    uint32_t rounds_done;
    uint32_t time_ns;
    uint32_t touched;
} ChaseOutput;

enum {
    SAMPLES = 5,
    QUICK_SAMPLES = 3,
    MIN_ROUNDS = 16, /* enough loads to average over near and far lines */
    MAX_ROUNDS = 30000,
    LINKS_PER_LAUNCH = 1 << 19,

    FIRST_BYTES = 4 << 10, /* a quarter of the smallest first cache */
    /* A smaller chain has too few links for each evicted sample to get fresh ones. */
    FIRST_EVICTED_BYTES = 1 << 20,
    TOUCH_SAMPLES = 4,
    EDGE_BISECTIONS = 3
};

/* How the time of the chase is told from that of touching the chain before it. */
typedef enum {
    TIMED_IN_KERNEL,     /* the kernel reads a clock */
    TIMED_BY_DIFFERENCE, /* a launch that only touches is subtracted from one that does both */
    TIMED_BY_LAUNCH      /* the chase is a launch of its own */
} ChaseTiming;

/* For the parameter "latency_clock". */
static const char *const TIMING_NAMES[] = {"kernel", "difference", "launch"};

typedef struct {
    Streamer *streamer;
    ChaseTiming timing;
    Kernel *link_kernel;
    Kernel *chase_kernel;
    Buffer *output;
    Series *series;

    uint64_t bytes;
    uint32_t next_link; /* each sample goes on where the last one ended */
    uint32_t rounds;
    bool touches;
    double touch_us; /* what touching the chain takes, as last timed */
} Chain;

static uint32_t links_of(const Chain *chain)
{
    return (uint32_t)(chain->bytes / SLOT_BYTES);
}

/* The links are `stripes << bits`, with an odd number of stripes. */
static uint32_t bits_of(const Chain *chain)
{
    return (uint32_t)__builtin_ctz(links_of(chain));
}

static bool link_chain(Chain *chain, uint64_t bytes, Error *error)
{
    chain->bytes = bytes;
    chain->next_link = 0;

    uint32_t links = links_of(chain);
    uint32_t bits = bits_of(chain);
    uint64_t group_size = min_u64(streamer_usual_group(chain->streamer), 1u << bits);
    for (uint32_t first = 0; first < links; first += LINKS_PER_LAUNCH) {
        Launch launch = {
            chain->link_kernel,
            shape_1d(min_u64(links - first, LINKS_PER_LAUNCH)),
            shape_1d(group_size),
            .args = {arg_buffer(chain->streamer->data), arg_uint(bits), arg_uint(links >> bits),
                     arg_uint(first)},
        };
        double time_us = 0;
        if (!sampler_time_launch(chain->streamer->lab->sampler, &launch, &time_us, error))
            return false;
    }
    return true;
}

static bool launch_chase(const Chain *chain, uint64_t touch_bytes, uint32_t rounds, double *time_us,
                         Error *error)
{
    uint64_t group_size = touch_bytes ? chain->streamer->largest_group : 1;
    uint64_t turn_bytes = group_size * TOUCHES_PER_TURN * SECTOR_BYTES;
    Launch launch = {
        chain->chase_kernel,
        shape_1d(group_size),
        shape_1d(group_size),
        .args = {arg_buffer(chain->streamer->data), arg_buffer(chain->output),
                 arg_uint(bits_of(chain)), arg_uint(links_of(chain) >> bits_of(chain)),
                 arg_uint(chain->next_link), arg_uint((uint32_t)divide_up(touch_bytes, turn_bytes)),
                 arg_uint(rounds)},
    };
    return sampler_time_launch(chain->streamer->lab->sampler, &launch, time_us, error);
}

/* A GPU touches and chases in one launch, since some drivers empty its caches between two. A CPU's
 * caches are never emptied, and it takes too long over a large chain for a difference to be read.
 */
static bool sample_chase(void *context, size_t index, double *time_us, Error *error)
{
    (void)index;
    Chain *chain = context;
    const Lab *lab = chain->streamer->lab;
    bool apart =
        chain->touches && chain->timing == TIMED_BY_LAUNCH && chain->bytes > CHEAP_TOUCH_BYTES;

    ChaseOutput output;
    if ((apart && !launch_chase(chain, chain->bytes, 0, &chain->touch_us, error)) ||
        !launch_chase(chain, chain->touches && !apart ? chain->bytes : 0, chain->rounds, time_us,
                      error) ||
        !buffer_read(lab->queue, chain->output, &output, sizeof output, error))
        return false;

    uint32_t walked = chain->next_link + chain->rounds * LOADS_PER_ROUND;
    chain->next_link = (uint32_t)(walked % max_u64(links_of(chain), 1));
    if (output.last_link != chain->next_link || output.rounds_done != chain->rounds)
        return error_set(error, "the chain of dependent loads ended at the wrong link");

    if (chain->timing == TIMED_IN_KERNEL) {
        chain->touch_us = *time_us - output.time_ns / 1e3;
        *time_us = output.time_ns / 1e3;
    } else if (chain->timing == TIMED_BY_DIFFERENCE) {
        *time_us -= chain->touch_us;
    }
    return true;
}

/* Sets `touch_us` to the fastest of a few launches that only touch the chain, less the overhead. */
static bool time_touch(Chain *chain, Error *error)
{
    double fastest_us = HUGE_VAL;
    for (int sample = 0; sample < TOUCH_SAMPLES; sample++) {
        double time_us = 0;
        if (!launch_chase(chain, chain->bytes, 0, &time_us, error))
            return false;
        fastest_us = fmin(fastest_us, time_us);
    }

    chain->touch_us = fmax(fastest_us - sampler_overhead_us(chain->streamer->lab->sampler), 0);
    return true;
}

/* One item needs no time to spread over the device, so half the usual launch will do. In a
 * difference, the chase must also outweigh the noise of the touch. */
static double chase_target_us(const Chain *chain)
{
    const double touches = 2;

    const Sampler *sampler = chain->streamer->lab->sampler;
    double outweighing_us = fmin(touches * chain->touch_us, sampler_limit_us(sampler) / 2);
    return fmax(sampler_target_us(sampler) / 2,
                chain->timing == TIMED_BY_DIFFERENCE ? outweighing_us : 0);
}

/* The rounds for a sample of the target length, given that the present rounds took `time_us`. */
static uint32_t choose_rounds(const Chain *chain, double time_us)
{
    /* The overhead is too uncertain to take more than this share off, and keep the launch short. */
    const double most_overhead = 0.875;

    /* A short chase is lost in the noise of a long touch, so it grows in steps of at most this. */
    const double most_growth = 8;

    if (chain->timing != TIMED_IN_KERNEL)
        time_us -=
            fmin(sampler_overhead_us(chain->streamer->lab->sampler), most_overhead * time_us);
    double growth = chase_target_us(chain) / time_us;
    if (chain->timing == TIMED_BY_DIFFERENCE && !(growth > 0 && growth < most_growth))
        growth = most_growth;
    double rounds = fmin(chain->rounds * growth, MAX_ROUNDS);

    /* After eviction, every sample needs links that none has loaded. */
    if (!chain->touches)
        rounds = fmin(rounds, (double)links_of(chain) / LOADS_PER_ROUND / (SAMPLES + 2));
    return (uint32_t)fmax(rounds, MIN_ROUNDS);
}

static bool calibrate_chase(Chain *chain, Error *error)
{
    const int most_steps = 6;

    bool subtracts = chain->touches && chain->timing == TIMED_BY_DIFFERENCE;
    chain->rounds = MIN_ROUNDS;
    chain->touch_us = 0;
    if (subtracts && !time_touch(chain, error))
        return false;

    for (int step = 0; step < (subtracts ? most_steps : 1); step++) {
        double time_us = 0;
        if (!sample_chase(chain, 0, &time_us, error))
            return false;

        uint32_t before = chain->rounds;
        chain->rounds = choose_rounds(chain, time_us);
        if (step > 0 && chain->rounds < 2 * before && before < 2 * chain->rounds)
            break;
    }
    return true;
}

static bool time_loads(Chain *chain, bool touches, Estimate *latency_ns, Error *error)
{
    Sampler *sampler = chain->streamer->lab->sampler;
    chain->touches = touches;
    if (!calibrate_chase(chain, error))
        return false;

    bool quick = chain->streamer->lab->options->effort == EFFORT_QUICK;
    Sampling sampling = {.min_rounds = quick ? QUICK_SAMPLES : SAMPLES};
    Timing timing;
    if (!sampler_measure(sampler, sample_chase, chain, 1, sampling, &timing, error))
        return false;

    Estimate chase_us = chain->timing == TIMED_IN_KERNEL ? timing.median_us
                                                         : streamer_net_us(chain->streamer, timing);
    *latency_ns = estimate_scaled(chase_us, 1e3 / (chain->rounds * LOADS_PER_ROUND));
    return true;
}

/* Eviction takes the page tables out of the caches too. Touching the chain's tail brings them back,
 * since it is scattered over all the pages, and the samples end before they reach it. */
static bool evict(Chain *chain, Error *error)
{
    const uint32_t tail_share = 8;

    double time_us = 0;
    Chain tail = *chain;
    tail.next_link = links_of(chain) - links_of(chain) / tail_share;
    return streamer_evict(chain->streamer, error) &&
           launch_chase(&tail, chain->bytes / tail_share, 0, &time_us, error);
}

/* `helped` tells whether a cache made the loads faster; it is true where that is unknown. */
static bool add_footprint(Chain *chain, uint64_t bytes, bool with_control, bool *helped,
                          Error *error)
{
    Estimate evicted = NO_ESTIMATE;
    Estimate lapped;
    if (!link_chain(chain, bytes, error) ||
        (with_control && !(evict(chain, error) && time_loads(chain, false, &evicted, error))) ||
        !time_loads(chain, true, &lapped, error))
        return false;

    SERIES_ROW(chain->series, {"bytes", (double)bytes}, ESTIMATE_CELLS("latency_ns", lapped),
               {"evicted_ns", evicted.value}, {"evicted_low", evicted.low},
               {"evicted_high", evicted.high});
    *helped = isnan(lapped.value + evicted.value) || memory_cache_helps(lapped, evicted);
    return true;
}

static bool narrow_edge(Chain *chain, const ProbeResult *result, FindCache find, Error *error)
{
    Error why_not;
    CacheLevel cache;
    for (int i = 0; i < EDGE_BISECTIONS && find(result, &cache, &why_not); i++) {
        bool helped = false;
        uint64_t middle = (uint64_t)(cache.bytes.low + cache.bytes.high) / 2;
        if (!add_footprint(chain, middle, false, &helped, error))
            return false;
    }
    return true;
}

/* A cache in two partitions has a second plateau, from its edge to nearly twice that. */
static bool sample_far_cache(Chain *chain, const ProbeResult *result, Error *error)
{
    static const double OVER_EDGE[] = {1.25, 1.45, 1.65};

    Error why_not;
    CacheLevel cache;
    if (!memory_last_cache(result, &cache, &why_not))
        return true;

    uint64_t granule = power_of_two_at_most((uint64_t)cache.bytes.value) / 16;
    for (size_t i = 0; i < COUNT_OF(OVER_EDGE); i++) {
        bool helped = false;
        uint64_t bytes = round_up((uint64_t)(OVER_EDGE[i] * cache.bytes.value), granule);
        bool is_new =
            series_find(chain->series, "bytes", (double)bytes) == chain->series->row_count;
        if (is_new && bytes <= chain->streamer->data->bytes / 2 &&
            !add_footprint(chain, bytes, false, &helped, error))
            return false;
    }
    return true;
}

bool memory_measure_latency(Streamer *streamer, ProbeResult *result, Error *error)
{
    const Lab *lab = streamer->lab;
    Chain chain = {streamer, .series = probe_add_series(result, "latency")};
    if (!(chain.link_kernel = kernel_create(streamer->program, "link_chain", error)) ||
        !(chain.chase_kernel = kernel_create(streamer->program, "chase", error)) ||
        !(chain.output = buffer_create(lab->device, sizeof(ChaseOutput), error)))
        return false;

    chain.timing = lab->info->type == DEVICE_CPU ? TIMED_BY_LAUNCH : TIMED_BY_DIFFERENCE;
    if (streamer->has_ptx)
        chain.timing = TIMED_IN_KERNEL;
    json_set_text(result->parameters, "latency_clock", TIMING_NAMES[chain.timing]);

    bool helped = true;
    int unhelped = 0;
    for (uint64_t bytes = FIRST_BYTES; bytes <= streamer->data->bytes / 2 && unhelped < 2 &&
                                       2 * chain.touch_us <= sampler_limit_us(lab->sampler);
         bytes *= 2) {
        if (!add_footprint(&chain, bytes, bytes >= FIRST_EVICTED_BYTES, &helped, error))
            return false;
        unhelped = helped ? 0 : unhelped + 1;
    }

    return narrow_edge(&chain, result, memory_last_cache, error) &&
           narrow_edge(&chain, result, memory_first_cache, error) &&
           (lab->info->type == DEVICE_CPU || sample_far_cache(&chain, result, error));
}
