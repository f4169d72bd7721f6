#include "tune/advise/plan.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"

/* The saturation probe's workload on a GPU, and the sum of two arrays of floats. */
const Question DEFAULT_QUESTION = {
    .cluster = 1, .workloads = {{.fmas = 65536}, {.bytes = 12}}, .workload_count = 2};

/* In order of preference. Groups of a few subgroups also suit kernels that the model does not
 * describe: smaller ones use up the group slots, and larger ones the registers. */
static const uint64_t GROUP_SIZES[] = {256, 128, 64, 512, 1024, 32, 16, 8, 4, 2, 1};

/* In one dimension, these may fill a unit better where registers or local memory run out. */
static const uint64_t SIZES_BETWEEN[] = {192, 384, 320, 160, 96, 640, 768};

typedef struct {
    /* As if the padding's items did full arithmetic: no advice relies on padding being free. */
    LaunchPlan plan;
    double cost;
    double tie_break_score;
} Candidate;

typedef struct {
    const Profile *profile;
    const Question *question;
    Shape global;
    Candidate *candidates;
    size_t count;
} Search;

/* As CUDA counts it, in whole subgroups. One group keeps a CPU's core busy, whatever its size. */
static double occupancy_share(const OccupancyModel *model, uint64_t group_size, uint64_t groups)
{
    if (model->max_groups == 1)
        return (double)groups;
    return fmin((double)(groups * round_up(group_size, model->subgroup_size)) /
                    (double)model->max_items,
                1);
}

LaunchPlan plan_launch(const Profile *profile, const Question *question, Shape global, Shape local)
{
    LaunchPlan plan = {.occupancy = (double)NAN, .predicted = {NO_PREDICTION, NO_PREDICTION}};
    if (!local.dims)
        return plan;

    plan.local = local;
    plan.global = shape_padded(global, local);
    plan.groups = shape_groups(global, local);
    plan.too_many_groups = !profile_allows_grid(profile, global, local);

    const OccupancyModel *model = &profile->occupancy;
    if (model->result) {
        plan.resident =
            occupancy_of(model, shape_items(local), question->local_bytes, question->registers);
        plan.occupancy = occupancy_share(model, shape_items(local), plan.resident.groups_per_unit);
        plan.too_large = plan.resident.groups_per_unit == 0;
    }
    if (plan_fails(&plan))
        return plan;

    ModelLaunch launch = {global, local, question->local_bytes,
                          plan.resident.groups_per_unit * model->units,
                          plan_occupancy_is_bound(&plan)};
    plan.unit_waves = waves_of(plan.groups, profile->arithmetic.units);
    plan.resident_waves = waves_of(plan.groups, launch.resident);
    for (size_t i = 0; i < question->workload_count; i++)
        plan.predicted[i] = model_predict(profile, launch, question->workloads[i]);
    return plan;
}

/* Near the memory's peak, real launches differ by about twice what the model says. */
double plan_tolerance(const Question *question)
{
    return question->workloads[WORKLOAD_MAIN].bytes > 0 ? 1.015 : 1.03;
}

bool plan_occupancy_is_bound(const LaunchPlan *plan)
{
    return !plan->resident.exact && plan->resident.limit == OCCUPANCY_REGISTERS;
}

bool plan_fails(const LaunchPlan *plan)
{
    return plan->too_many_groups || plan->too_large;
}

uint64_t plan_idle_units(const LaunchPlan *plan)
{
    return plan->unit_waves.count == 1 ? plan->unit_waves.size - plan->unit_waves.last : 0;
}

double plan_achieved_occupancy(const LaunchPlan *plan)
{
    return plan->occupancy *
           (plan->resident_waves.count == 1 ? waves_last_fill(plan->resident_waves) : 1);
}

/* Times far under the launch's own cost count as equal. Where a stream is only one of the kinds
 * that the kernel may be, all of that cost counts, so that a short one does not outweigh the other.
 */
static double time_ratio(const Profile *profile, size_t workload, double time_us, double other_us)
{
    const double unnoticed_share = 0.2;

    double overhead_us = profile->launch_overhead_us;
    if (workload == WORKLOAD_STREAMING)
        return (time_us + overhead_us) / (other_us + overhead_us);

    double least_us = unnoticed_share * overhead_us;
    return time_us < least_us && other_us < least_us ? 1 : time_us / other_us;
}

double plan_worst_ratio(const Profile *profile, const Question *question, const LaunchPlan *plan,
                        const LaunchPlan *other)
{
    double worst = (double)NAN;
    for (size_t i = 0; i < question->workload_count; i++)
        worst = fmax(
            worst, time_ratio(profile, i, plan->predicted[i].time_us, other->predicted[i].time_us));
    return worst;
}

/* Among equally fast launches, the lowest score wins: little padding, a usual size, no padding at
 * all, and then rows of 32 neighbours. Where a stream's rows start within a cache line, each row of
 * a group touches one line more, so there they are longer. */
static double tie_break_score(size_t preference, const LaunchPlan *plan, const Search *search)
{
    const double per_preference = 100;
    const double for_a_guard = 250;
    const double for_all_padding = 2000;

    const Question *question = search->question;
    Shape global = search->global;
    bool streams = question->workloads[question->workload_count - 1].bytes > 0;
    const int row_log2 = streams && global.dims > 1 && !rows_are_aligned(global) ? 7 : 5;

    /* In several dimensions, short rows scatter a real kernel's accesses. */
    const int per_halving = global.dims > 1 ? 16 : 4;

    double padding = 1 - (double)shape_items(global) / (double)shape_items(plan->global);
    int wider = ilogb((double)plan->local.size[0]) - row_log2;
    int for_shape =
        (wider < 0 ? -per_halving * wider : 2 * wider) + ilogb((double)plan->local.size[2]);
    return per_preference * (double)preference + for_shape +
           (padding > 0 ? for_a_guard + for_all_padding * padding : 0);
}

static void add_candidate(Search *search, size_t preference, Shape local)
{
    Error unfit;
    if (!profile_allows(search->profile, local, &unfit))
        return;

    /* Part of a subgroup moves part of a cache line, which the model does not see. */
    if (search->question->workloads[WORKLOAD_MAIN].bytes > 0 &&
        shape_items(local) < search->profile->occupancy.subgroup_size)
        return;

    Shape padded = shape_padded(search->global, local);
    LaunchPlan plan = plan_launch(search->profile, search->question, padded, local);

    /* Padding moves no bytes, and the array's own width tells whether its rows are aligned. */
    LaunchPlan real = plan_launch(search->profile, search->question, search->global, local);
    for (size_t w = 0; padded.dims > 1 && w < MAX_WORKLOADS; w++) {
        if (search->question->workloads[w].bytes > 0)
            plan.predicted[w] = real.predicted[w];
    }

    if (!plan_fails(&plan))
        APPEND(search->candidates, search->count) =
            (Candidate){plan, .tie_break_score = tie_break_score(preference, &plan, search)};
}

static void add_candidates(Search *search)
{
    uint32_t dims = search->global.dims;
    for (size_t i = 0; i < COUNT_OF(GROUP_SIZES); i++) {
        uint64_t size = GROUP_SIZES[i];
        for (uint64_t z = 1; z <= (dims > 2 ? size : 1); z *= 2) {
            for (uint64_t y = 1; y <= (dims > 1 ? size / z : 1); y *= 2)
                add_candidate(search, i, (Shape){dims, {size / y / z, y, z}});
        }
    }

    bool demanding = search->question->registers || search->question->local_bytes;
    for (size_t i = 0; dims == 1 && demanding && i < COUNT_OF(SIZES_BETWEEN); i++)
        add_candidate(search, COUNT_OF(GROUP_SIZES) + i, shape_1d(SIZES_BETWEEN[i]));
}

/* How far each is behind the fastest, on the workload that suits it least. */
static void cost_by_time(Search *search)
{
    LaunchPlan fastest = {.predicted = {NO_PREDICTION, NO_PREDICTION}};
    for (size_t i = 0; i < search->count; i++) {
        for (size_t w = 0; w < MAX_WORKLOADS; w++)
            fastest.predicted[w].time_us =
                fmin(fastest.predicted[w].time_us, search->candidates[i].plan.predicted[w].time_us);
    }

    for (Candidate *at = search->candidates; at && at < search->candidates + search->count; at++) {
        at->cost = plan_worst_ratio(search->profile, search->question, &at->plan, &fastest);
        for (size_t w = 0; w < MAX_WORKLOADS; w++) {
            if (isnan(at->plan.predicted[w].time_us) && !isnan(fastest.predicted[w].time_us))
                at->cost = (double)NAN;
        }
    }
}

/* Of the group size that the split probe measured to be good, the shape with the least padding. */
static void cost_by_padding(Search *search)
{
    double good = series_value(search->profile->slowdowns, 0, "padded_local");
    for (Candidate *at = search->candidates; at && at < search->candidates + search->count; at++)
        at->cost = (double)shape_items(at->plan.local) == good
                       ? (double)shape_items(at->plan.global)
                       : (double)NAN;
}

/* It has no dimensions if no launch has a cost. */
static Shape cheapest(const Profile *profile, const Question *question, Shape global,
                      void (*set_costs)(Search *))
{
    Search search = {profile, question, .global = global};
    add_candidates(&search);
    set_costs(&search);

    double least = HUGE_VAL;
    for (size_t i = 0; i < search.count; i++)
        least = fmin(least, search.candidates[i].cost);

    Candidate best = {0};
    for (size_t i = 0; i < search.count; i++) {
        const Candidate *candidate = &search.candidates[i];
        if (candidate->cost <= plan_tolerance(question) * least &&
            (!best.plan.local.dims || candidate->tie_break_score < best.tie_break_score))
            best = *candidate;
    }
    free(search.candidates);
    return best.plan.local;
}

LaunchPlan plan_best(const Profile *profile, const Question *question, Shape global)
{
    Question any_workload = DEFAULT_QUESTION;
    any_workload.local_bytes = question->local_bytes;
    any_workload.registers = question->registers;

    Shape local = cheapest(profile, question, global, cost_by_time);
    if (!local.dims)
        local = cheapest(profile, &any_workload, global, cost_by_time);
    if (!local.dims)
        local = cheapest(profile, question, global, cost_by_padding);
    return plan_launch(profile, question, global, local);
}
