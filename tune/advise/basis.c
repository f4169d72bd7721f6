#include "tune/advise/basis.h"

#include <inttypes.h>
#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "probes/dispatch/rate.h"
#include "report/fact.h"
#include "report/phrase.h"

static const char *const BASIS_NAMES[BASIS_KIND_COUNT] = {"measured", "extrapolated", "unknown",
                                                          "warning"};

const char ADVICE_SCOPE[] =
    "The model is for compute-bound kernels and those that stream through memory. For scattered "
    "accesses, barriers or atomics, time the kernel with `wgprobe sweep`.";

/* Where the next sentence of this kind goes. */
static char **next(Basis *basis, BasisKind kind)
{
    char **text = &basis->text[kind];
    if (*text)
        text_append(text, " ");
    return text;
}

static void add_missing(Basis *basis, const Profile *profile, const char *what, const char *probe)
{
    char **text = next(basis, BASIS_UNKNOWN);
    if (result_probe(profile->result, probe))
        text_append(text,
                    "%s: the %s probe did not settle that; repeat `wgprobe run` on an idle device.",
                    what, probe);
    else
        text_append(text, "%s: the result has no %s probe, which `wgprobe run` adds.", what, probe);
}

static void add_arithmetic(Basis *basis, const Profile *profile)
{
    const WaveModel *model = &profile->arithmetic;
    if (model->step_us_per_fma == 0) {
        add_missing(basis, profile, "The FMA rate, and so the time of arithmetic", "saturation");
        return;
    }

    text_append(next(basis, BASIS_MEASURED),
                TERMS("The FMA rate, in steps of %" PRIu64 " work-item%s."), model->items_per_step,
                plural(model->items_per_step));
    if (!model->subgroup_size)
        add_missing(basis, profile, TERMS("The sub-group size, and so the time of part of a step"),
                    "residency");
    else if (profile->subgroup_from_slowdown)
        text_append(
            next(basis, BASIS_EXTRAPOLATED),
            TERMS("Sub-groups of %" PRIu64 ", from the cost of work-groups of one work-item."),
            model->subgroup_size);
}

static void add_dispatch_and_memory(Basis *basis, const Profile *profile, Workload workload)
{
    if (profile->dispatch)
        text_append(next(basis, BASIS_MEASURED), TERMS("%s work-groups start in a microsecond."),
                    phrase_number(probe_result_value(profile->dispatch, "groups_per_us")));
    else if (workload_is_light(workload))
        add_missing(basis, profile, TERMS("The time to start work-groups"), "dispatch");

    bool lacks_copies = profile->dispatch && profile->occupancy.result && !profile->streaming.known;
    if (workload.bytes > 0 && profile->memory && !lacks_copies)
        text_append(next(basis, BASIS_MEASURED), "Memory copies %s GB/s, and a load takes %s ns.",
                    phrase_number(probe_result_value(profile->memory, "copy_bandwidth")),
                    phrase_number(probe_result_value(profile->memory, "latency")));
    else if (workload.bytes > 0)
        add_missing(basis, profile, "The memory's speed, and so the time of a streaming kernel",
                    "memory");
}

static void add_workloads(Basis *basis, const Question *question)
{
    const Workload *workloads = question->workloads;
    char **text = next(basis, BASIS_EXTRAPOLATED);
    if (question->workload_count > 1)
        text_append(
            text,
            TERMS(
                "Every time, without launch overhead, for %.0f FMAs (compute-bound) or %.0f bytes "
                "(streaming) per work-item; --fmas and --bytes describe your kernel."),
            workloads[WORKLOAD_MAIN].fmas, workloads[WORKLOAD_STREAMING].bytes);
    else
        text_append(
            text,
            TERMS(
                "Every time, without launch overhead, for %.0f FMAs and %.0f bytes per work-item."),
            workloads[WORKLOAD_MAIN].fmas, workloads[WORKLOAD_MAIN].bytes);
}

/* One is enough: what disturbs one probe of a run mostly disturbs the rest. */
static void add_warning(Basis *basis, const ProbeResult *probe)
{
    if (probe_warning(probe) && !basis->text[BASIS_WARNING])
        text_append(next(basis, BASIS_WARNING), "In the %s probe, %s.", probe->name,
                    probe_warning(probe));
}

static void add_units_and_residency(Basis *basis, const Profile *profile, const Question *question)
{
    uint64_t units = profile->arithmetic.units;
    if (units)
        text_append(next(basis, BASIS_MEASURED), TERMS("%" PRIu64 " compute unit%s."), units,
                    plural(units));
    else
        add_missing(basis, profile, TERMS("The compute units, and so occupancy, waves and times"),
                    "saturation");

    if (profile->occupancy.result)
        text_append(next(basis, BASIS_MEASURED), TERMS("The resident work-groups%s."),
                    question->registers ? "" : ", for a kernel with few registers");
    else if (units)
        add_missing(basis, profile, TERMS("The resident work-groups"), "residency");
}

void basis_add_device(Basis *basis, const Profile *profile, const Question *question)
{
    if (!profile->has_rule)
        add_missing(basis, profile, "The rule of the driver's split", "split");

    add_units_and_residency(basis, profile, question);
    if (profile->arithmetic.units && question->workloads[WORKLOAD_MAIN].fmas > 0)
        add_arithmetic(basis, profile);
    add_dispatch_and_memory(basis, profile, question->workloads[question->workload_count - 1]);
    add_workloads(basis, question);
    if (question->local_bytes > 0)
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    TERMS("That a work-group needs the same local memory at any local size."));

    add_warning(basis, profile->split);
    add_warning(basis, profile->saturation);
    add_warning(basis, profile->dispatch);
    add_warning(basis, profile->memory);
}

static void add_split(Basis *basis, const Profile *profile, const Advice *advice)
{
    const char *pick =
        profile->only_suggested ? "The occupancy API's suggestion" : "The driver's pick";

    if (advice->source == SOURCE_MEASURED)
        text_append(next(basis, BASIS_MEASURED), "%s for this very size.", pick);
    else if (advice->source == SOURCE_OTHER_KERNEL)
        text_append(next(basis, BASIS_UNKNOWN), "%s for so demanding a kernel.", pick);
    else if (advice->source == SOURCE_UNKNOWN)
        text_append(next(basis, BASIS_UNKNOWN),
                    "%s: no rule covers this size. `wgprobe run --sizes %s` measures it.", pick,
                    shape_text(advice->global).text);
    else
        text_append(next(basis, BASIS_EXTRAPOLATED), "%s, by a rule from %zu measured sizes, %s.",
                    pick, profile->launched.count,
                    advice->source == SOURCE_RULE ? "some of them larger"
                                                  : "none of them as large");

    const cJSON *kernels = profile->split ? json_get(profile->split->parameters, "kernels") : NULL;
    double heavy = json_number(json_get(kernels, "heavy"), "largest_launched");
    if (advice->driver.local.dims && (double)shape_items(advice->driver.local) > heavy)
        text_append(next(basis, BASIS_MEASURED),
                    TERMS("A kernel with many registers got no work-group over %.0f work-items."),
                    heavy);

    if (advice->driver.local.dims && profile->has_rule &&
        split_kernel_differs(profile->split, "barrier"))
        text_append(next(basis, BASIS_MEASURED),
                    "A kernel with a barrier is split otherwise: see `wgprobe show`.");
}

static bool resident_is_rounded(const LaunchPlan *plan)
{
    return !isnan(plan->occupancy) && !plan->resident.exact;
}

static void add_rows(Basis *basis, const Profile *profile)
{
    if (profile->has_row_costs)
        text_append(
            next(basis, BASIS_EXTRAPOLATED),
            "What short and unaligned rows cost, from a copy of 4-byte elements, with x along "
            "memory and no gap between the array's rows.");
    else
        text_append(next(basis, BASIS_UNKNOWN),
                    "What short and unaligned rows cost, which the memory probe of this version "
                    "measures on a GPU. Long rows are safe.");
}

void basis_add_size(Basis *basis, const Profile *profile, const Question *question,
                    const Advice *advice)
{
    add_split(basis, profile, advice);

    if (advice->reason == REASON_MEASURED && !advice->keep) {
        const Series *slowdowns = profile->slowdowns;
        size_t row = advice->slowdown_row;
        text_append(next(basis, BASIS_MEASURED),
                    TERMS("At %.0f work-items, work-groups of %.0f took %.1f times as long as "
                          "those of %.0f."),
                    series_value(slowdowns, row, "global"), series_value(slowdowns, row, "local"),
                    split_slowdown(slowdowns, row).value,
                    series_value(slowdowns, row, "padded_local"));
    }

    if (resident_is_rounded(&advice->driver) || resident_is_rounded(&advice->given) ||
        resident_is_rounded(&advice->suggested))
        text_append(
            next(basis, BASIS_EXTRAPOLATED),
            "The occupancy, from the next larger demand that was measured: it may be higher.");
    if (plan_occupancy_is_bound(&advice->given) || plan_occupancy_is_bound(&advice->suggested))
        text_append(
            next(basis, BASIS_UNKNOWN),
            TERMS("How many registers a compute unit has, and so the time of a streaming kernel "
                  "that they hold back. `wgprobe sweep` measures that time."));
    Shape local = advice_current(advice)->local;
    if (profile->dispatch && local.dims &&
        isnan(dispatch_groups_per_us(profile->dispatch, shape_items(local), question->local_bytes)))
        text_append(
            next(basis, BASIS_UNKNOWN),
            TERMS("The time to start work-groups of %s: the dispatch probe has no steady time "
                  "for so large a one."),
            shape_text(local).text);
    if (advice->suggested.predicted[question->workload_count - 1].cached)
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    "That what fits in the last cache is there already, from a launch before.");
    if (advice->global.dims > 1 && question->workloads[question->workload_count - 1].bytes > 0)
        add_rows(basis, profile);
    else if (advice->global.dims > 1 &&
             isfinite(advice->suggested.predicted[WORKLOAD_MAIN].time_us))
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    TERMS("That a work-group of several dimensions costs what as many work-items "
                          "in one do."));
}

void basis_add_groups(Basis *basis, const Profile *profile, const Question *question,
                      const GroupAdvice *advice)
{
    add_units_and_residency(basis, profile, question);
    if (advice->launch.cluster > 1 && !advice->fill.open_units)
        text_append(next(basis, BASIS_UNKNOWN),
                    "How many clusters of %" PRIu64 " run at once. The placement probe measures "
                    "sizes 2 to 8 and 16, through CUDA on a GPU that has clusters.",
                    advice->launch.cluster);
    else if (advice->launch.cluster > 1)
        text_append(
            next(basis, BASIS_MEASURED),
            TERMS("The compute units that such clusters use, which differ from card to card."));

    const Fill *fill = &advice->fill;
    if (advice->launch.cluster > 1 && fill->resident_waves.size > fill->open_units)
        text_append(
            next(basis, BASIS_EXTRAPOLATED),
            TERMS("The resident clusters, from the sets of compute units that they stay within."));

    if (fill->open_units && fill->resident.groups_per_unit && !fill->resident_waves.size)
        text_append(next(basis, BASIS_UNKNOWN),
                    TERMS("How many work-groups in clusters share a compute unit. A new `wgprobe "
                          "run` measures that."));
    else if (profile->occupancy.result && !fill->resident.exact)
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    TERMS("The resident work-groups are the fewest that the measurements allow."));
    text_append(next(basis, BASIS_EXTRAPOLATED), TERMS("That all work-groups do equal work."));
    if (isfinite(advice->time_us))
        add_workloads(basis, question);
    add_warning(basis, profile->saturation);
    add_warning(basis, profile->residency);
}

void basis_print(FILE *out, Basis *basis)
{
    for (size_t kind = 0; kind < BASIS_KIND_COUNT; kind++)
        fact_print(out, BASIS_NAMES[kind], temp_keep(basis->text[kind]));
    *basis = (Basis){0};
}

void basis_move_to_json(cJSON *object, Basis *basis)
{
    for (size_t kind = 0; kind < BASIS_KIND_COUNT; kind++)
        json_set_text(object, BASIS_NAMES[kind], temp_keep(basis->text[kind]));
    *basis = (Basis){0};
}
