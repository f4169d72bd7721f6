#include "advise/basis.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"
#include "report/finding_text.h"

const char *const BASIS_NAMES[BASIS_KIND_COUNT] = {"measured", "extrapolated", "unknown",
                                                   "warning"};

const char ADVICE_SCOPE[] =
    "The model is for compute-bound kernels. No model predicts one that waits for memory: measure "
    "that with `wgprobe sweep`.";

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
    const ProbeResult *stored = result_probe(profile->result, probe);
    char **text = next(basis, BASIS_UNKNOWN);
    if (stored)
        text_append(text, "%s: the %s probe did not settle that.", what, probe);
    else
        text_append(text, "%s: the result has no %s probe, which `wgprobe run` adds.", what, probe);
}

static void add_model(Basis *basis, const Profile *profile, const Question *question)
{
    const WaveModel *model = &profile->model;
    if (!model->units) {
        add_missing(basis, profile, "The compute units, and so waves and times", "saturation");
        return;
    }

    text_append(next(basis, BASIS_MEASURED), "%" PRIu64 " compute unit%s.", model->units,
                model->units == 1 ? "" : "s");
    if (model->step_us_per_fma == 0) {
        add_missing(basis, profile, "A unit's speed, and so the times", "saturation");
        return;
    }

    text_append(next(basis, BASIS_MEASURED), "A unit's FMA rate, in steps of %" PRIu64 " item%s.",
                model->items_per_step, model->items_per_step == 1 ? "" : "s");
    text_append(next(basis, BASIS_EXTRAPOLATED),
                "Every time and gain, for a kernel of %.0f FMAs per item, without launch overhead.",
                question->fmas);

    if (!model->subgroup_size)
        add_missing(basis, profile, "The subgroup size, and so the time of part of a step",
                    "residency");
    else if (profile->subgroup_from_slowdown)
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    "Subgroups of %" PRIu64 ", from the cost of groups of one item.",
                    model->subgroup_size);
    else if (model->subgroup_size > 1)
        text_append(next(basis, BASIS_MEASURED), "Subgroups of %" PRIu64 " items.",
                    model->subgroup_size);
}

static void add_warning(Basis *basis, const ProbeResult *probe)
{
    if (probe_warning(probe))
        text_append(next(basis, BASIS_WARNING), "In the %s probe, %s.", probe->name,
                    probe_warning(probe));
}

void basis_add_device(Basis *basis, const Profile *profile, const Question *question)
{
    if (!profile->has_rule)
        add_missing(basis, profile, "The rule of the driver's split", "split");

    add_model(basis, profile, question);

    if (profile->residency)
        text_append(next(basis, BASIS_MEASURED),
                    "The resident groups, of a kernel with few registers.");
    else
        add_missing(basis, profile, "The resident groups", "residency");

    add_warning(basis, profile->split);
    add_warning(basis, profile->saturation);
}

static void add_split(Basis *basis, const Profile *profile, const Advice *advice)
{
    double misses = probe_result_value(profile->split, "rule_misses");

    if (advice->source == SOURCE_MEASURED)
        text_append(next(basis, BASIS_MEASURED), "The split of this very size.");
    else if (advice->source == SOURCE_UNKNOWN)
        text_append(next(basis, BASIS_UNKNOWN),
                    "The driver's pick: no rule covers this size. `wgprobe run --sizes %s` "
                    "measures it.",
                    shape_text(advice->global).text);
    else
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    "The split, by a rule that missed %.0f of %zu measured sizes, %s.",
                    isnan(misses) ? 0 : misses, profile->launched.count,
                    advice->source == SOURCE_RULE ? "some of them larger"
                                                  : "none of them as large");

    const cJSON *kernels = profile->split ? json_get(profile->split->parameters, "kernels") : NULL;
    double heavy = json_number(json_get(kernels, "heavy"), "largest_launched");
    if (advice->driver.local.dims && (double)shape_items(advice->driver.local) > heavy)
        text_append(next(basis, BASIS_MEASURED),
                    "A kernel with many registers got no group over %.0f items.", heavy);

    if (advice->driver.local.dims && profile->has_rule &&
        split_kernel_differs(profile->split, "barrier"))
        text_append(next(basis, BASIS_MEASURED),
                    "A kernel with a barrier is split otherwise: see `wgprobe show`.");
}

static bool resident_is_rounded(const LaunchPlan *plan)
{
    return plan->resident_waves.size && !plan->resident_exact;
}

void basis_add_size(Basis *basis, const Profile *profile, const Advice *advice)
{
    add_split(basis, profile, advice);

    if (advice->measured_slow) {
        const Series *slowdowns = probe_result_series(profile->split, "price");
        size_t row = advice->slowdown_row;
        text_append(next(basis, BASIS_MEASURED),
                    "At %.0f items, groups of %.0f took %.1f times as long as groups of %.0f.",
                    series_value(slowdowns, row, "global"), series_value(slowdowns, row, "local"),
                    split_price_slowdown(slowdowns, row).value,
                    series_value(slowdowns, row, "padded_local"));
    }

    if (resident_is_rounded(&advice->driver) || resident_is_rounded(&advice->given) ||
        resident_is_rounded(&advice->suggested))
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    "The resident groups, from the next larger demand that was measured.");
    if (advice->global.dims > 1 && isfinite(advice->suggested.time_us))
        text_append(next(basis, BASIS_EXTRAPOLATED),
                    "That a group of several dimensions costs what as many items in one do.");
}

void basis_free(Basis *basis)
{
    for (size_t i = 0; i < BASIS_KIND_COUNT; i++)
        free(basis->text[i]);
}
