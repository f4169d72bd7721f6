#include "tune/audit/wording.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "report/fact.h"
#include "report/phrase.h"
#include "tune/advise/groups.h"
#include "tune/audit/names.h"

const char *duration_text(double time_us)
{
    return temp_format("%s", phrase_time(time_us));
}

const char *share_text(double part, double whole)
{
    double share = whole > 0 ? part / whole : 0;
    return share > 0 && share < 0.005 ? "under 1%" : temp_format("%s", percent_words(share));
}

const char *least_saving_text(Estimate saving_us)
{
    if (saving_us.low < saving_us.value / 10)
        return ", unless memory is the limit";
    if (saving_us.low < saving_us.value / 2)
        return temp_format(", or as little as %s, depending on the kernel",
                           duration_text(saving_us.low));
    return "";
}

static const char *count_text(uint64_t count)
{
    return temp_format("%s", phrase_number((double)count));
}

const char *verdict_label(AuditVerdict verdict)
{
    static const char *const LABELS[AUDIT_VERDICT_COUNT] = {
        [AUDIT_FEW_GROUPS] = "too few work-groups",
        [AUDIT_TAIL] = "a tail",
        [AUDIT_DISPATCH] = "bound by dispatch",
        [AUDIT_SMALL_GROUPS] = "work-groups under a sub-group",
        [AUDIT_TOO_SHORT] = "too short for a launch",
        [AUDIT_UNKNOWN] = "cannot tell",
        [AUDIT_SHARED] = "shared the GPU",
        [AUDIT_FINE] = "fine"};
    return terms_of(LABELS[verdict]);
}

static const char *sides_text(const uint32_t sides[MAX_DIMS])
{
    uint32_t dims = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;
    return dims == 1
               ? count_text(sides[0])
               : temp_format("%s", shape_text((Shape){dims, {sides[0], sides[1], sides[2]}}).text);
}

const char *judged_shape_text(const JudgedKernel *judged)
{
    const LaunchShape *shape = &judged->kernel->shape;
    if (!judged->launch.groups)
        return "unknown shape";

    return temp_format(TERMS("%s work-group%s of %s%s"), sides_text(shape->groups),
                       plural(judged->launch.groups), sides_text(shape->local),
                       shape->cluster > 1 ? temp_format(" in clusters of %u", shape->cluster) : "");
}

static const char *few_groups_text(const Audit *audit, const JudgedKernel *judged)
{
    const WaveModel *model = &audit->profile.arithmetic;
    FixedLaunch launch = judged->launch;
    if (launch.groups < judged->fill.open_units)
        return temp_format(TERMS("It leaves %" PRIu64 " of %" PRIu64 " compute units idle"),
                           judged->fill.idle_units, model->units);
    return temp_format(TERMS("It has %s work-items, and it takes %s to keep the GPU busy"),
                       count_text(launch.groups * launch.group_size),
                       count_text(model->units * model->items_per_step));
}

static const char *tail_text(const Audit *audit, const JudgedKernel *judged)
{
    Waves waves = judged->fill.unit_waves;
    uint64_t units = audit->profile.arithmetic.units;
    return temp_format(
        TERMS("%s%" PRIu64 " compute unit%s get%s %" PRIu64
              " work-groups and the rest fewer, so %" PRIu64 " of %" PRIu64 " are idle at the end"),
        waves.size < units
            ? temp_format(TERMS("Such clusters use %" PRIu64 " compute units. Of these, "),
                          waves.size)
            : "",
        waves.last, plural(waves.last), waves.last == 1 ? "s" : "", waves.count, units - waves.last,
        units);
}

/* With no full stop. */
static const char *cause_clause(const Audit *audit, const JudgedKernel *judged)
{
    const TracedKernel *kernel = judged->kernel;
    const char *each = duration_text(kernel->time_us / kernel->launches);
    uint64_t subgroup_size = audit->profile.arithmetic.subgroup_size;

    switch (judged->cause) {
    case CAUSE_FEW_GROUPS:
        return few_groups_text(audit, judged);
    case CAUSE_TAIL:
        return tail_text(audit, judged);
    case CAUSE_DISPATCH:
        return temp_format(TERMS("Starting its work-groups takes %s, and a launch %s in all"),
                           duration_text(judged->dispatch_us), each);
    case CAUSE_SMALL_GROUPS:
        return temp_format(
            TERMS("Its work-groups use %" PRIu64 " of a sub-group's %" PRIu64 " lanes"),
            judged->launch.group_size, subgroup_size);
    case CAUSE_PART_SUBGROUP:
        return temp_format(TERMS("Its work-groups use %" PRIu64 " of their sub-groups' %" PRIu64
                                 " lanes, which slows a kernel that is bound by arithmetic"),
                           judged->launch.group_size,
                           round_up(judged->launch.group_size, subgroup_size));
    case CAUSE_TOO_SHORT:
        return temp_format("It runs for %s, and a launch costs %s", each,
                           duration_text(audit->costs.launch_us));
    case CAUSE_NO_SHAPE:
        return kernel->shape.recorded
                   ? TERMS("The driver chose its work-groups, and does not tell which")
                   : "The trace does not hold its shape";
    case CAUSE_ONE_ITEM:
        return TERMS("It has one work-item, so it may be serial by design, or wait for something");
    case CAUSE_THIN_PERSISTENT:
        return TERMS(
            "It gives each compute unit too few work-items to keep it busy, but evenly, as "
            "a persistent kernel may on purpose");
    case CAUSE_LOW_RESIDENCY:
        return TERMS(
            "Its local memory or registers leave a compute unit too few work-items to keep "
            "it busy, which may be the price of its method");
    case CAUSE_LOW_OCCUPANCY:
        return temp_format(TERMS("It launches %s of the %s work-groups that fit at once, which "
                                 "slows a kernel that waits for its loads"),
                           count_text(judged->launch.groups),
                           count_text(judged->fill.resident_waves.size));
    case CAUSE_UNMEASURED:
        return judged->fill.open_units
                   ? TERMS("The result does not tell how fast such work-groups start")
                   : "The result does not tell how many such clusters run at once";
    case CAUSE_UNSETTLED:
        return TERMS("The result does not settle the compute units and the sub-group size; repeat "
                     "`wgprobe run` on an idle device");
    case CAUSE_TOO_FAST:
        return temp_format(TERMS("It runs for %s, though by the result its work-groups need %s to "
                                 "start, so the result does not describe this launch"),
                           each, duration_text(judged->dispatch_us));
    case CAUSE_COMMUNICATION:
        return TERMS("Its name is that of an exchange between GPUs, which takes few work-groups");
    case CAUSE_OVERLAP:
        return "Other kernels ran beside it, so it did not have to fill the GPU";
    case CAUSE_PERSISTENT:
        return TERMS("It has one work-group on each compute unit, as a persistent kernel does");
    case CAUSE_NEAR_PEAK:
        return "By the profiler's counters it runs near the GPU's peak";
    case CAUSE_LITTLE_TO_GAIN:
        return "It does not fill the GPU, but so little of its time is lost that resizing hardly "
               "pays";
    case CAUSE_FILLS:
        break;
    }
    return TERMS("Its work-groups keep nearly every compute unit in use");
}

const char *judged_cause_text(const Audit *audit, const JudgedKernel *judged)
{
    const char *clause = cause_clause(audit, judged);
    bool is_fault = judged->cause < CAUSE_TOO_SHORT;
    if (is_fault && judged->verdict == AUDIT_UNKNOWN)
        return temp_format("%s, but it may keep the memory busy all the same.", clause);
    return temp_format("%s.", clause);
}

static const char *tail_remedy(const JudgedKernel *judged)
{
    WholeCounts even = whole_counts(judged->launch.groups, judged->fill.unit_waves);
    return temp_format(TERMS("Divide the same work among %s or %s work-groups, or among many more "
                             "and smaller ones."),
                       count_text(even.fewer), count_text(even.more));
}

static const char *few_groups_remedy(const Audit *audit, const JudgedKernel *judged)
{
    const Fill *fill = &judged->fill;
    uint64_t enough =
        divide_up(audit->profile.arithmetic.items_per_step, judged->launch.group_size) *
        fill->open_units;
    uint64_t resident = fill->resident.exact ? fill->resident_waves.size : 0;
    if (resident <= enough)
        return temp_format(TERMS("Divide its work among at least %s work-groups."),
                           count_text(enough));
    return temp_format(
        TERMS("Divide its work among %s work-groups, which fit at once, or at least %s."),
        count_text(resident), count_text(enough));
}

const char *judged_remedy_text(const Audit *audit, const JudgedKernel *judged)
{
    /* The size that `advise` prefers. */
    const uint64_t usual_size = 256;

    bool of_library = judged->origin == ORIGIN_LIBRARY;
    if (judged->cause == CAUSE_TOO_SHORT)
        return of_library ? "Fuse it with its neighbours, as torch.compile does, or give each call "
                            "more work."
                          : "Merge its launches, or fuse it with its neighbours.";
    if (judged->cause == CAUSE_PART_SUBGROUP && !of_library)
        return temp_format(TERMS("Make the work-group size a multiple of %" PRIu64 "."),
                           audit->profile.arithmetic.subgroup_size);
    if (judged->cause == CAUSE_LOW_OCCUPANCY && !of_library)
        return temp_format(TERMS("If it does, divide its work among %s work-groups."),
                           count_text(judged->fill.resident_waves.size));
    if (judged->cause > CAUSE_TOO_SHORT)
        return NULL;

    if (of_library && judged->cause == CAUSE_FEW_GROUPS)
        return TERMS(
            "A library sizes this launch, so try a larger batch or layer, another layout, or "
            "other work beside it on a second queue.");
    if (of_library)
        return "A library sizes this launch, so try other tensor sizes or layouts, or another of "
               "its algorithms.";
    if (judged->cause == CAUSE_FEW_GROUPS)
        return few_groups_remedy(audit, judged);
    if (judged->cause == CAUSE_TAIL)
        return tail_remedy(judged);
    return judged->launch.group_size < usual_size
               ? temp_format(TERMS("Launch the same work-items in work-groups of %" PRIu64 "."),
                             usual_size)
               : TERMS("Give each work-item more elements, and launch fewer work-groups.");
}
