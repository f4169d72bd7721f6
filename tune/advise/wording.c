#include "tune/advise/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/fact.h"
#include "report/phrase.h"

static const char *const RESOURCES[] = {[OCCUPANCY_GROUPS] = "work-group slots",
                                        [OCCUPANCY_ITEMS] = "work-item slots",
                                        [OCCUPANCY_LOCAL_MEMORY] = "local memory",
                                        [OCCUPANCY_REGISTERS] = "registers"};

/* Each goes on from "It is limited by". */
static const char *const CAUSES[] = {
    [LIMIT_DISPATCH] = "dispatch: its work-groups take longer to start than to do their work",
    [LIMIT_LATENCY] = "latency: too few bytes are in flight to keep the memory busy",
    [LIMIT_BANDWIDTH] = "memory bandwidth",
    [LIMIT_ARITHMETIC] = "arithmetic"};

const char *occupancy_limit_text(OccupancyLimit limit)
{
    return terms_of(RESOURCES[limit]);
}

static void add_gain(char **text, const Question *question, double gain)
{
    if (gain > plan_tolerance(question))
        text_append(text, "about %.*f times as fast", gain < 2 ? 2 : gain < 100 ? 1 : 0, gain);
    else if (gain < 1 / plan_tolerance(question))
        text_append(text, "about %.0f%% slower", 100 * (1 / gain - 1));
    else
        text_append(text, "as fast");
}

static void add_gains(char **text, const Question *question, const Advice *advice)
{
    static const char *const KINDS[] = {" for a compute-bound kernel", " for a streaming kernel"};

    const char *opening = " That is ";
    for (size_t i = 0; i < question->workload_count && i < COUNT_OF(KINDS); i++) {
        if (!isfinite(advice->gains[i]))
            continue;
        text_append(text, "%s", opening);
        add_gain(text, question, advice->gains[i]);
        text_append(text, "%s", question->workload_count > 1 ? KINDS[i] : "");
        opening = ", and ";
    }
    text_append(text, "%s", *opening == ',' ? "." : "");
}

static void add_failure(char **text, const char *subject, const Advice *advice)
{
    const LaunchPlan *plan = advice_current(advice);
    if (plan->too_large)
        text_append(text, TERMS(" %s %s: a compute unit lacks the %s for one such work-group."),
                    subject, plan->resident.exact ? "fails" : "may fail",
                    occupancy_limit_text(plan->resident.limit));
    else
        text_append(text, " %s fails: CUDA refuses a grid with more than %d in y or in z.%s",
                    subject, CUDA_MAX_GRID_SIDE,
                    advice->suggested.local.dims
                        ? ""
                        : " Put the longest side in x, or launch it in parts.");
}

/* The table tells the limit of every launch. This explains the one that the user can lift. */
static void add_cause(char **text, const char *subject, const Question *question,
                      const Advice *advice)
{
    size_t last = question->workload_count - 1;
    const LaunchPlan *plan = advice_current(advice);
    if (!plan->local.dims || plan_fails(plan)) {
        plan = &advice->suggested;
        subject = "The suggested launch";
    }

    Limit limit = plan->predicted[last].limited_by;
    if (limit == LIMIT_UNKNOWN || (last > 0 && !(advice->gains[last] > plan_tolerance(question))))
        return;

    text_append(text, " %s is%s limited by %s.", subject, last > 0 ? " then" : "",
                terms_of(CAUSES[limit]));
    if (last == 0 && (advice->suggested.predicted[last].limited_by == LIMIT_DISPATCH ||
                      (advice->suggested.predicted[last].limited_by == LIMIT_LATENCY &&
                       advice->suggested.resident_waves.count > 1)))
        text_append(text, TERMS(" To go faster still, give each work-item more elements."));
}

static void add_unknown_time(char **text, const Profile *profile, const Question *question,
                             const Advice *advice)
{
    Workload workload = question->workloads[question->workload_count - 1];
    bool lacks_dispatch = !profile->dispatch && workload_is_light(workload);
    bool lacks_memory = !profile->memory && workload.bytes > 0;
    if (!lacks_dispatch && !lacks_memory)
        return;

    text_append(text, " %s is unknown",
                question->workload_count > 1 ? "A streaming kernel's time" : "The time");
    if (advice->reason == REASON_MAY_STREAM_SLOWLY)
        text_append(text, TERMS(", but work-groups of %s may be much slower"),
                    shape_text(advice_current(advice)->local).text);
    text_append(text, ": it needs a run with the %s.",
                !lacks_memory     ? "dispatch probe"
                : !lacks_dispatch ? "memory probe"
                                  : "dispatch and memory probes");
}

static void add_short_rows(char **text, uint64_t row)
{
    /* Eight floats fill 32 bytes, the least that a GPU moves at a time. */
    const uint64_t one_transaction = 8;

    text_append(text, " If x runs along memory, rows of %" PRIu64 " %s.", row,
                row < one_transaction
                    ? "scatter the accesses, which may take several times as long"
                    : "may be slower for a stream, by how much the result does not tell");
}

/* Ends where the advice on the local size goes on. */
static void add_idle_units(char **text, const Profile *profile, const Advice *advice)
{
    const LaunchPlan *current = advice_current(advice);
    const LaunchPlan *plan = current->local.dims ? current : &advice->suggested;
    const WaveModel *model = &profile->arithmetic;
    if (2 * plan_idle_units(plan) <= model->units) {
        text_append(text, ": ");
        return;
    }

    text_append(text,
                TERMS(" leaves %" PRIu64 " of %" PRIu64 " compute units idle, with %" PRIu64
                      " work-group%s of %s."),
                plan_idle_units(plan), model->units, plan->groups, plural(plan->groups),
                shape_text(plan->local).text);

    uint64_t enough = model->units * model->items_per_step;
    if (shape_items(advice->global) < enough)
        text_append(text,
                    TERMS(" No local size fills the device: that takes %s work-items, or other "
                          "kernels beside this one. At this size, "),
                    phrase_number((double)enough));
    else
        text_append(text, " For this size, ");
}

const char *advice_verdict(const Profile *profile, const Question *question, const Advice *advice)
{
    const LaunchPlan *suggested = &advice->suggested;
    const char *subject = advice->given.local.dims  ? "Your launch"
                          : profile->only_suggested ? "CUDA's suggestion"
                                                    : "The driver's pick";

    char *text = text_format(TERMS("Global size %s"), shape_text(advice->global).text);
    add_idle_units(&text, profile, advice);
    if (!suggested->local.dims)
        text_append(&text, "no advice%s",
                    advice->reason == REASON_FAILS ? "" : ", as the result holds too little");
    else
        text_append(&text, TERMS("%s local size %s"), advice->keep ? "keep" : "use",
                    shape_text(suggested->local).text);
    if (suggested->local.dims && !shape_equal(suggested->global, advice->global))
        text_append(&text, ", padded to %s", shape_text(suggested->global).text);
    text_append(&text, ".");

    bool streaming_known = isfinite(suggested->predicted[WORKLOAD_STREAMING].time_us);
    if (advice->reason == REASON_FAILS)
        add_failure(&text, subject, advice);
    else if (advice->keep && advice->reason == REASON_MEASURED)
        text_append(&text, TERMS(" Such work-groups were not measured to be slow at arithmetic."));
    else if (advice->keep)
        text_append(&text, " No other is clearly faster%s.",
                    question->workload_count == 1 ? ""
                    : !streaming_known            ? " for a compute-bound kernel"
                    : isnan(suggested->predicted[WORKLOAD_MAIN].time_us)
                        ? " for a streaming kernel"
                        : " for both a compute-bound and a streaming kernel");
    else
        add_gains(&text, question, advice);

    if (advice->reason == REASON_PADDING)
        text_append(&text, " %s is mostly padding.", subject);
    if (advice->reason == REASON_MISALIGNED)
        text_append(
            &text,
            TERMS(" But whole sub-groups keep accesses aligned, which the times leave out."));
    if (advice->reason == REASON_SHORT_ROWS)
        add_short_rows(&text, advice_current(advice)->local.size[0]);
    add_cause(&text, subject, question, advice);
    if (plan_occupancy_is_bound(suggested))
        text_append(&text, " The result tells too little about registers to be sure.");
    add_unknown_time(&text, profile, question, advice);
    return temp_keep(text);
}

static const char *share_text(double share)
{
    return share > 0 ? percent_words(share) : NULL;
}

static const char *occupancy_text(double share, bool exact)
{
    return isnan(share) ? NULL
                        : temp_format("%s%s", exact ? "" : "at least ", percent_words(share));
}

const char *waves_count_text(Waves waves)
{
    if (!waves.size)
        return NULL;
    uint64_t hundredths = 100 * (waves.count - 1) + divide_up(100 * waves.last, waves.size);
    return temp_format("%.2f", (double)hundredths / 100);
}

static const char *time_text(const LaunchPlan *plan, size_t workload)
{
    if (plan_fails(plan))
        return plan->too_many_groups || plan->resident.exact ? "fails" : "may fail";

    double time_us = plan->predicted[workload].time_us;
    return isfinite(time_us) ? phrase_time(time_us) : NULL;
}

static const char *count_text(uint64_t count)
{
    return count ? temp_format("%" PRIu64, count) : NULL;
}

const PlanFact *plan_facts(const Question *question, const LaunchPlan *plan)
{
    const Prediction *predicted = plan->predicted;
    bool both_kinds = question->workload_count > 1;
    bool exact = plan->resident.exact;
    bool is_part_of_wave = plan->groups < plan->resident_waves.size;

    const PlanFact facts[] = {
        {TERMS("Local size"), temp_copy(shape_text(plan->local).text)},
        {both_kinds ? "Time if compute-bound" : "Time", time_text(plan, WORKLOAD_MAIN)},
        {"Time if streaming", both_kinds ? time_text(plan, WORKLOAD_STREAMING) : NULL},
        {both_kinds ? "Streaming limited by" : "Time limited by",
         LIMIT_NAMES[predicted[question->workload_count - 1].limited_by]},
        {"Memory rate, of the peak", both_kinds ? NULL : share_text(predicted->memory_share)},
        {"FMA rate, of the peak", both_kinds ? NULL : share_text(predicted->arithmetic_share)},
        {TERMS("Idle compute units"), count_text(plan_idle_units(plan))},
        {"Occupancy", occupancy_text(plan_achieved_occupancy(plan), exact || is_part_of_wave)},
        {"Occupancy of a full wave",
         is_part_of_wave ? occupancy_text(plan->occupancy, exact) : NULL},
        {"Occupancy limited by",
         isnan(plan->occupancy) ? NULL : occupancy_limit_text(plan->resident.limit)},
        {TERMS("Work-groups"), count_text(plan->groups)},
        {TERMS("Resident work-groups"), count_text(plan->resident_waves.size)},
        {"Waves", waves_count_text(plan->resident_waves)},
        {TERMS("Work-groups per compute unit"), waves_count_text(plan->unit_waves)},
        {0},
    };
    return memcpy(temp_array(1, sizeof facts), facts, sizeof facts);
}
