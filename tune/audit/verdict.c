#include "tune/audit/verdict.h"

#include <math.h>

#include "probes/dispatch/rate.h"

const char *const AUDIT_VERDICT_NAMES[AUDIT_VERDICT_COUNT] = {
    "few_groups", "tail", "dispatch", "small_groups", "too_short", "unknown", "shared", "fine"};

/* A smaller share of a kernel's time is within the model's error. */
static const double NOTABLE_LOSS = 0.1;

/* What a well-sized kernel reaches of a peak that a profiler states. */
static const double REACHABLE_SHARE = 0.9;

bool verdict_is_misfit(AuditVerdict verdict)
{
    return verdict < AUDIT_TOO_SHORT;
}

static double positive_or_nan(double value)
{
    return value > 0 ? value : (double)NAN;
}

Costs costs_read(const Profile *profile)
{
    const double bytes_per_us_per_gbps = 1e3;
    const double ns_per_us = 1e3;

    const ProbeResult *chain = result_probe(profile->result, "chain");
    return (Costs){
        positive_or_nan(probe_result_value(chain, "in_order")),
        positive_or_nan(probe_result_value(chain, "graph")),
        positive_or_nan(probe_result_value(profile->saturation, "clock_mhz")),
        bytes_per_us_per_gbps * probe_result_value(profile->memory, "copy_bandwidth"),
        bytes_per_us_per_gbps * probe_result_value(profile->memory, "write_bandwidth"),
        probe_result_value(profile->memory, "latency") / ns_per_us,
    };
}

static bool is_settled(const Profile *profile)
{
    const WaveModel *model = &profile->arithmetic;
    return model->units && model->items_per_step && model->subgroup_size;
}

bool profile_can_judge(const Profile *profile, Error *error)
{
    return is_settled(profile) ||
           error_set(error, "it does not settle the compute units and the sub-group size, which "
                            "the audit rests on; repeat `wgprobe run` on an idle device");
}

/* The product, or 0 if no device takes a launch of that size. */
static uint64_t product_of(const uint32_t sides[MAX_DIMS])
{
    double product = (double)sides[0] * sides[1] * sides[2];
    return product < 0x1p40 ? (uint64_t)product : 0;
}

static void place_on_device(const Profile *profile, const Costs *costs, JudgedKernel *judged)
{
    const TracedKernel *kernel = judged->kernel;
    const LaunchShape *shape = &kernel->shape;
    FixedLaunch launch = {product_of(shape->groups), product_of(shape->local),
                          shape->least_local_bytes, shape->registers, shape->cluster};
    if (!launch.groups || !launch.group_size || launch.group_size > WAVE_MAX_GROUP_SIZE)
        return;

    judged->launch = launch;
    if (!is_settled(profile))
        return;
    judged->fill = fill_of(profile, launch);

    /* The fill takes the least that the kernel may need. It is exact if the most gives the same. */
    Occupancy *resident = &judged->fill.resident;
    resident->exact =
        resident->exact && shape->registers && shape->most_local_bytes != LOCAL_BYTES_UNKNOWN &&
        resident->groups_per_unit == occupancy_of(&profile->occupancy, launch.group_size,
                                                  shape->most_local_bytes, launch.registers)
                                         .groups_per_unit;

    /* Nsight Compute lowers the clock, and work-groups then start more slowly. */
    double slowdown = positive_or_nan(costs->clock_mhz / kernel->counters.clock_mhz);
    judged->dispatch_us =
        (double)launch.groups * (isfinite(slowdown) ? slowdown : 1) /
        dispatch_groups_per_us(profile->dispatch, launch.group_size, launch.local_bytes);
    judged->speed_share = fill_compute_share(profile, launch, &judged->fill);
}

static void decide(JudgedKernel *judged, AuditVerdict verdict, AuditCause cause,
                   Estimate recoverable_us)
{
    judged->verdict = verdict;
    judged->cause = cause;
    judged->recoverable_us = recoverable_us;
}

static void suspect(JudgedKernel *judged, AuditCause cause, double most_us)
{
    decide(judged, AUDIT_UNKNOWN, cause, (Estimate){(double)NAN, (double)NAN, most_us});
}

/* The launches that ran alone. */
typedef struct {
    double count;
    double mean_us;
    double time_us;
    double above_launch_us; /* their time beyond the cost of a launch */
    double reducible_us;    /* the part of that which a better shape can shorten */
} AloneTimes;

static AloneTimes alone_times(const TracedKernel *kernel, const Costs *costs)
{
    /* In any shape, a kernel waits in turn for its code, its arguments and a few rounds of data. */
    const double serial_loads = 10;

    double launch_us = fmax(costs->launch_us, 0);
    double floor_us = launch_us + serial_loads * fmax(costs->load_us, 0);
    AloneTimes alone = {.count = time_bins_count(&kernel->alone),
                        .time_us = time_bins_above_us(&kernel->alone, 0),
                        .above_launch_us = time_bins_above_us(&kernel->alone, launch_us),
                        .reducible_us = time_bins_above_us(&kernel->alone, floor_us)};
    alone.mean_us = alone.time_us / alone.count;
    return alone;
}

/* One launch in place of many saves what even a graph spends on each. */
static void judge_too_short(const Costs *costs, AloneTimes alone, JudgedKernel *judged)
{
    double most_us = (alone.count - 1) * alone.mean_us;
    double each_us = isnan(costs->graph_us) ? alone.mean_us / 2 : costs->graph_us;
    decide(judged, AUDIT_TOO_SHORT, CAUSE_TOO_SHORT,
           (Estimate){fmin((alone.count - 1) * each_us, most_us), 0, most_us});
}

/* The share of the time that the memory needs for one of the usual streams, which copy or add
 * elements of up to 16 bytes or only write them: the largest share that is possible. */
static double usual_memory_share(const Costs *costs, double items_per_us)
{
    static const double COPIED_BYTES[] = {2, 4, 6, 8, 12, 16, 24, 32, 48};
    static const double WRITTEN_BYTES[] = {1, 2, 4, 8, 16};
    const double possible = 1.05;

    double most = (double)NAN;
    for (size_t i = 0; i < COUNT_OF(COPIED_BYTES); i++) {
        double share = COPIED_BYTES[i] * items_per_us / costs->bytes_per_us;
        most = share < possible ? fmax(most, share) : most;
    }
    for (size_t i = 0; i < COUNT_OF(WRITTEN_BYTES); i++) {
        double share = WRITTEN_BYTES[i] * items_per_us / costs->written_bytes_per_us;
        most = share < possible ? fmax(most, share) : most;
    }
    return most;
}

/* The time of a launch whose work-groups start at the device's rate says nothing of its work, but
 * that it is shorter. It is taken to be a stream: the widest of the usual ones that fits. Returns
 * false if the launch is not bound by dispatch. */
static bool judge_dispatch(const Profile *profile, const Costs *costs, AloneTimes alone,
                           JudgedKernel *judged)
{
    const double bound_from = 0.85;
    const double surely_bound_from = 0.96;
    const double impossible_from = 1.3;
    const double usual_item_bytes = 12;

    /* A kernel's own start and end take about what a step of a graph does. */
    double ratio = (judged->dispatch_us + fmax(costs->graph_us, 0)) / alone.mean_us;
    if (ratio >= impossible_from) {
        suspect(judged, CAUSE_TOO_FAST, (double)NAN);
        return true;
    }

    FixedLaunch launch = judged->launch;
    bool is_small = launch.group_size < profile->arithmetic.subgroup_size;
    if (!(ratio >= (is_small ? surely_bound_from : bound_from)))
        return false;

    /* A stream may be at the memory's peak and near the dispatch rate at once. */
    double items_per_us = (double)launch.groups * (double)launch.group_size / alone.mean_us;
    double least_loss = 1 - usual_memory_share(costs, items_per_us);
    if (ratio < surely_bound_from || (least_loss < NOTABLE_LOSS && !is_small)) {
        suspect(judged, CAUSE_DISPATCH, alone.above_launch_us);
        return !(judged->kernel->counters.memory_share > (1 - NOTABLE_LOSS) * REACHABLE_SHARE);
    }

    double share_per_byte = items_per_us / costs->bytes_per_us;
    double item_bytes = usual_item_bytes;
    while (item_bytes * share_per_byte > bound_from)
        item_bytes /= 2;

    double loss = isnan(share_per_byte) ? 0.5 : 1 - item_bytes * share_per_byte;
    judged->speed_share = 1 - loss;
    decide(judged, is_small ? AUDIT_SMALL_GROUPS : AUDIT_DISPATCH,
           is_small ? CAUSE_SMALL_GROUPS : CAUSE_DISPATCH,
           estimate_scaled((Estimate){loss, fmin(fmax(least_loss, 0), loss), 1},
                           alone.above_launch_us));
    return true;
}

/* The share of its time that the launch loses. A trace does not tell what kind of kernel it is, so
 * this is the middle one of three kinds, with the least and the most. Counters narrow that. */
static Estimate shape_loss(const Profile *profile, const JudgedKernel *judged)
{
    const Counters *counters = &judged->kernel->counters;
    double compute = 1 - judged->speed_share;
    double latency = 1 - fill_latency_share(profile, judged->launch, &judged->fill);
    double stream = 1 - (isnan(counters->memory_share)
                             ? fill_stream_share(profile, judged->launch, &judged->fill)
                             : counters->memory_share / REACHABLE_SHARE);

    double least = fmin(compute, fmax(stream, 0));
    double most = fmax(compute, latency);
    double middle = isnan(counters->memory_share) ? fmin(fmax(compute, stream), most) : compute;

    /* The counters take an instruction for the work of a whole sub-group. */
    double working_share = counters->compute_share * fill_lane_share(profile, judged->launch);
    double room = 1 - fmax(working_share, counters->memory_share) / REACHABLE_SHARE;
    return (Estimate){fmin(middle, room), fmin(least, room), fmin(most, room)};
}

static AuditCause cause_of_loss(const Profile *profile, const JudgedKernel *judged)
{
    const WaveModel *model = &profile->arithmetic;
    FixedLaunch launch = judged->launch;
    const Fill *fill = &judged->fill;
    bool is_even = fill->unit_waves.last == fill->unit_waves.size;

    if (launch.groups == 1 && launch.group_size == 1)
        return CAUSE_ONE_ITEM;
    if (launch.groups == fill->open_units && launch.group_size < model->items_per_step)
        return CAUSE_THIN_PERSISTENT;
    if (launch.groups < fill->open_units)
        return CAUSE_FEW_GROUPS;
    if (launch.group_size < model->subgroup_size)
        return CAUSE_SMALL_GROUPS;
    if (launch.groups * launch.group_size < model->units * model->items_per_step)
        return is_even ? CAUSE_THIN_PERSISTENT : CAUSE_FEW_GROUPS;
    if (fill->resident.exact &&
        fill->resident.groups_per_unit * launch.group_size < model->items_per_step)
        return CAUSE_LOW_RESIDENCY;

    double lane_share = fill_lane_share(profile, launch);
    if (lane_share < judged->speed_share / lane_share)
        return CAUSE_PART_SUBGROUP;
    return is_even ? CAUSE_PERSISTENT : CAUSE_TAIL;
}

/* For a launch that keeps the units in use. One work-group on each is taken to be by design. */
static void judge_occupancy(const Profile *profile, AloneTimes alone, double most_loss,
                            JudgedKernel *judged)
{
    /* From this share of a full wave, even a loop that waits for each load loses under a quarter.
     */
    const double enough_of_a_wave = 0.4;

    const Fill *fill = &judged->fill;
    if (judged->launch.groups == fill->open_units)
        decide(judged, AUDIT_FINE, CAUSE_PERSISTENT, estimate_exact(0));
    else if (fill_latency_share(profile, judged->launch, fill) < enough_of_a_wave &&
             most_loss * alone.reducible_us >= NOTABLE_LOSS * alone.time_us)
        suspect(judged, CAUSE_LOW_OCCUPANCY, most_loss * alone.time_us);
    else
        decide(judged, AUDIT_FINE, CAUSE_FILLS, estimate_exact(0));
}

static void judge_shape(const Profile *profile, AloneTimes alone, JudgedKernel *judged)
{
    /* A tail that costs a compute-bound kernel this much is worth removing from any kernel.
     * Libraries launch many short streams of any size, so theirs count only where work-groups wait
     * their turn. */
    const double glaring_tail = 0.25;

    const Estimate nothing = estimate_exact(0);
    AuditCause cause = cause_of_loss(profile, judged);
    Estimate loss = shape_loss(profile, judged);
    Estimate loss_us = estimate_scaled(loss, alone.reducible_us);
    loss_us.high = loss.high * alone.time_us;
    double notable_us = NOTABLE_LOSS * alone.time_us;

    bool is_glaring = cause == CAUSE_TAIL && loss_us.value >= glaring_tail * alone.time_us &&
                      (judged->origin == ORIGIN_USER || judged->fill.resident_waves.count > 1);
    bool is_sure = loss_us.low >= notable_us || cause == CAUSE_SMALL_GROUPS || is_glaring;
    if (cause == CAUSE_PERSISTENT || judged->speed_share > 1 - NOTABLE_LOSS)
        judge_occupancy(profile, alone, loss.high, judged);
    else if (loss.value < NOTABLE_LOSS)
        decide(judged, AUDIT_FINE, CAUSE_NEAR_PEAK, nothing);
    else if (loss.high * alone.reducible_us < notable_us)
        decide(judged, AUDIT_FINE, CAUSE_LITTLE_TO_GAIN, nothing);
    else if (cause > CAUSE_TOO_SHORT || !is_sure || loss_us.value < notable_us)
        suspect(judged, cause, loss_us.high);
    else
        decide(judged,
               cause == CAUSE_FEW_GROUPS ? AUDIT_FEW_GROUPS
               : cause == CAUSE_TAIL     ? AUDIT_TAIL
                                         : AUDIT_SMALL_GROUPS,
               cause, loss_us);
}

JudgedKernel judge_kernel(const Profile *profile, const Costs *costs, const TracedKernel *kernel,
                          KernelOrigin origin)
{
    JudgedKernel judged = {kernel, origin, .dispatch_us = (double)NAN, .speed_share = (double)NAN};
    place_on_device(profile, costs, &judged);
    AloneTimes alone = alone_times(kernel, costs);

    if (origin == ORIGIN_COMMUNICATION)
        decide(&judged, AUDIT_SHARED, CAUSE_COMMUNICATION, NO_ESTIMATE);
    else if (alone.count == 0 || 2 * alone.time_us < kernel->time_us)
        decide(&judged, AUDIT_SHARED, CAUSE_OVERLAP, NO_ESTIMATE);
    else if (costs->launch_us > 0 && alone.above_launch_us <= NOTABLE_LOSS * alone.time_us &&
             alone.mean_us < costs->launch_us)
        judge_too_short(costs, alone, &judged);
    else if (!judged.launch.groups)
        suspect(&judged, CAUSE_NO_SHAPE, (double)NAN);
    else if (!is_settled(profile))
        suspect(&judged, CAUSE_UNSETTLED, (double)NAN);
    else if (isnan(judged.speed_share))
        suspect(&judged, CAUSE_UNMEASURED, (double)NAN);
    else if (judged.fill.unit_waves.count == 1 || !judge_dispatch(profile, costs, alone, &judged))
        judge_shape(profile, alone, &judged);

    if (judged.verdict == AUDIT_FINE && isnan(judged.dispatch_us) &&
        judged.fill.resident_waves.count != 1)
        suspect(&judged, CAUSE_UNMEASURED, (double)NAN);
    return judged;
}
