#include "tune/sweep/present/text.h"

#include <inttypes.h>
#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"
#include "probes/saturation/waves_text.h"
#include "report/fact.h"
#include "report/finding_text.h"
#include "tune/sweep/result/wording.h"

enum {
    TIES_SHOWN = 8,
    RUNNERS_UP_SHOWN = 4
};

static const char *time_or_short(Estimate time_us, bool too_short)
{
    return too_short ? "too short to time" : time_words(time_us);
}

static const char *describe_best(const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    char *text = text_copy(sweep_words_launch(best->launch));
    if (!shape_equal(best->launch.padded, size->global) && !best->launch.has_own_grid)
        text_append(&text, ", %s %s", swept_is_padded(best->launch) ? "padded to" : "in a grid of",
                    shape_text(best->launch.padded).text);
    text_append(&text, ": %s", time_or_short(best->time_us, size->too_short));
    if (*best->launch.macros)
        return temp_keep(text);

    for (size_t i = 1, shown = 0; i < size->shape_count && shown < TIES_SHOWN; i++) {
        if (size->shapes[i].tied)
            text_append(&text, "%s %s", shown++ ? "," : "; tied with",
                        sweep_words_launch(size->shapes[i].launch));
    }
    if (size->tie_count > TIES_SHOWN)
        text_append(&text, " and %zu more", size->tie_count - TIES_SHOWN);
    return temp_keep(text);
}

/* With macros, a launch takes a line of its own. */
static void print_runners_up(FILE *out, const SweptSize *size)
{
    for (size_t i = 1; i < size->shape_count && i <= RUNNERS_UP_SHOWN && !size->too_short; i++) {
        const SweptShape *shape = &size->shapes[i];
        double ratio = shape->time_us.value / size->shapes[0].time_us.value;
        if (*shape->launch.macros)
            fact_print(
                out, i == 1 ? "next" : "",
                temp_format("%s: %s", sweep_words_launch(shape->launch),
                            shape->tied ? "tied" : temp_format("%.2f times as long", ratio)));
    }
}

static const char *describe_rate(Estimate rate, const char *unit, double share, const char *of_what)
{
    if (isnan(rate.value))
        return NULL;

    const char *text = temp_format("%s %s", number_text(rate.value), unit);
    return share > 0 ? temp_format("%s, %.0f%% of the %s %s measured %s", text, 100 * share,
                                   number_text(rate.value / share), unit, of_what)
                     : text;
}

static void print_rates(FILE *out, const ProbeResult *probe, const SweptSize *size)
{
    const char *text =
        describe_rate(size->gb_per_s, "GB/s", size->share_of_bandwidth, "for main memory");
    if (size->gb_per_s.low > probe_result_parameter(probe, "peak_gb_per_s") &&
        !cJSON_IsTrue(json_get(probe->parameters, "cold")))
        text = temp_format("%s; the cache serves some, which --cold prevents", text);
    fact_print(out, "  bandwidth", text);
    fact_print(out, "  arithmetic",
               describe_rate(size->gflops, "GFLOP/s", size->share_of_flops, "for float FMAs"));
}

static const char *describe_residency(const SweptSize *size)
{
    if (!size->resident_waves.size)
        return TERMS("the work-groups held at once could not be counted");

    bool exact = size->resident_has_registers;
    double registers = size->shapes[0].registers;
    char *text = text_format(TERMS("%s%" PRIu64 " such work-groups at once"),
                             exact ? "" : "at most ", size->resident_waves.size);
    if (size->cluster.dims)
        text_append(&text, ", in clusters of %s", shape_text(size->cluster).text);
    if (!isnan(size->occupancy))
        text_append(&text, ", an occupancy of %s", percent_words(size->occupancy));
    if (exact && !isnan(registers))
        text_append(&text, ", with its %.0f registers", registers);
    if (!exact)
        text_append(&text, "; the driver does not tell its registers, which may allow fewer");
    return temp_keep(text);
}

static const char *describe_gain(const SweptSize *size)
{
    if (!isnan(size->gain.value))
        return temp_format("; the best is %.2f times as fast (%.2f to %.2f)", size->gain.value,
                           size->gain.low, size->gain.high);
    return size->baseline_is_slow
               ? temp_format("; the best is over %.1f times as fast", size->least_gain)
               : "";
}

static const char *describe_reference(const SweptSize *size)
{
    for (const SweptShape *shape = size->shapes; shape < size->shapes + size->shape_count;
         shape++) {
        if (shape->launch.is_reference)
            return temp_format("%s: %s%s", sweep_words_launch(shape->launch),
                               time_or_short(shape->time_us, shape->too_short),
                               shape == size->shapes ? "" : describe_gain(size));
    }
    return size->baseline == BASELINE_REFERENCE ? "not timed: it did not pass its check" : NULL;
}

static const char *describe_driver(const ProbeResult *probe, const SweptSize *size)
{
    if (json_text(probe->parameters, "driver_untimed"))
        return temp_format("not timed: %s", sweep_why_no_driver(probe, size));

    const char *shape = size->driver_local.dims
                            ? temp_format("%s", shape_text(size->driver_local).text)
                            : "its shape is unknown";
    if (isnan(size->driver_us.value))
        return temp_format("%s; not timed: %s", shape, sweep_why_no_driver(probe, size));
    return temp_format(
        "%s: %s%s", shape, time_or_short(size->driver_us, size->driver_too_short),
        size->baseline == BASELINE_DRIVER && !size->driver_is_best ? describe_gain(size) : "");
}

static const char *describe_limit(const SweptSize *size)
{
    Waves units = size->unit_waves;
    ShapeText local = shape_text(size->shapes[0].launch.local);
    bool has_share = size->share_of_bandwidth > 0 || size->share_of_flops > 0;

    switch (size->limit) {
    case LIMIT_BANDWIDTH:
    case LIMIT_ARITHMETIC:
        return temp_format("The best launch reaches %.0f%% of the peak, so no other can gain much.",
                           100 * (size->limit == LIMIT_BANDWIDTH ? size->share_of_bandwidth
                                                                 : size->share_of_flops));
    case LIMIT_IDLE_UNITS:
        return temp_format(TERMS("Work-groups of %s leave %" PRIu64 " of %" PRIu64
                                 " compute units idle: "
                                 "share the work among more work-groups."),
                           local.text, units.size - units.last, units.size);
    case LIMIT_DISPATCH:
        return temp_format(
            TERMS("Starting as many empty work-groups takes %s: give each work-item more to "
                  "do, and launch fewer."),
            time_words(estimate_exact(size->dispatch_us)));
    case LIMIT_TAIL:
    case LIMIT_TAIL_IN_PART:
        return temp_format(
            TERMS("The launch fills %s of its waves: give it more work-items, or whole waves."),
            percent_words(size->fill));
    case LIMIT_FEW_ITEMS:
        return temp_format(
            TERMS("The launch has %s of the work-items that the device can hold, which may "
                  "be too few to hide the wait for memory."),
            percent_words(size->fill * fmin(size->occupancy, 1)));
    case LIMIT_KERNEL:
        return has_share ? TERMS("The best launch keeps every compute unit busy, yet is far from "
                                 "the peaks: look at strides, caches and the work per work-item.")
                         : TERMS("The best launch keeps every compute unit busy. Give --bytes or "
                                 "--flops to see how near it is to the peaks.");
    default:
        return "";
    }
}

static const char *describe_cause(const Sweep *sweep, const SweptSize *size)
{
    const double worth_saying = 1.15;

    Error unsettled;
    const char *cause = sweep_cause(size, &unsettled);
    if (!cause)
        return temp_format("inconclusive: %s.", unsettled.message);

    char *text = text_format("%s.", cause);
    if (size->baseline_is_slow && size->baseline == BASELINE_DRIVER)
        text_append(&text, TERMS(" Give the local size yourself."));
    text_append(&text, " %s", describe_limit(size));
    if (size->over_cheapest.value >= worth_saying)
        text_append(&text, " At best, %s costs %.2f times what it does at %s.",
                    sweep->same_work ? "the work" : "an item", size->over_cheapest.value,
                    shape_text(sweep->cheapest->global).text);
    return temp_keep(text);
}

static const char *describe_tried(const SweptSize *size)
{
    char *text = text_format("%zu launch%s", size->shape_count, size->shape_count == 1 ? "" : "es");
    for (unsigned i = 0, named = 0; i < sizeof size->restored * 8; i++) {
        if (size->restored >> i & 1)
            text_append(&text, "%s %u", named++ ? " and" : ", restoring argument", i + 1);
    }
    if (size->refused)
        text_append(&text, "; %" PRIu64 " more cannot be launched", size->refused);
    if (size->skipped)
        text_append(&text, "; %" PRIu64 " more %s", size->skipped,
                    size->failed_count > 0 ? "not tried" : "left to --thorough");
    return temp_keep(text);
}

/* Each set of launches that agree, with its fastest first; then those that are in none. */
static void print_sets(FILE *out, const SweptSize *size)
{
    for (size_t number = 1; number <= MAX_SETS + 1; number++) {
        size_t set = number % (MAX_SETS + 1);
        const SweptShape *fastest = NULL;
        LaunchNames names = {0};
        for (size_t i = 0; i < size->shape_count; i++) {
            if (size->shapes[i].set == set) {
                fastest = fastest ? fastest : &size->shapes[i];
                launch_names_add(&names, size->shapes[i].launch);
            }
        }

        const char *label = set ? temp_format("output %zu", set) : "other outputs";
        if (fastest)
            fact_print(out, label,
                       temp_format("%s: %s%s", launch_names_text(names),
                                   names.count > 1 ? "at best " : "",
                                   time_or_short(estimate_exact(fastest->time_us.value),
                                                 fastest->too_short)));
        else if (set && set == size->driver_set)
            fact_print(out, label,
                       temp_format("the driver's choice: %s",
                                   time_or_short(estimate_exact(size->driver_us.value),
                                                 size->driver_too_short)));
    }
}

static void print_winner(FILE *out, const ProbeResult *probe, const Sweep *sweep,
                         const SweptSize *size)
{
    fact_print(out, "best", describe_best(size));
    print_rates(out, probe, size);
    fact_print(out, "  resident", describe_residency(size));
    fact_print_waves(out, size->cluster.dims ? (Waves){0} : size->unit_waves, size->resident_waves);
    print_runners_up(out, size);
    fact_print(out, "your launch", describe_reference(size));
    fact_print(out, sweep->driver_chooses ? "driver" : "CUDA's hint", describe_driver(probe, size));
    fact_print(out, "why slow", describe_cause(sweep, size));
    fact_print(out, "checked", sweep_words_checked(probe, size));
}

void sweep_print_size(FILE *out, const ProbeResult *probe, const Sweep *sweep,
                      const SweptSize *size)
{
    fprintf(out, "\n%s\n", shape_text(size->global).text);
    if (size->has_winner) {
        print_winner(out, probe, sweep, size);
    } else {
        fact_print(out, "unverified", sweep_words_checked(probe, size));
        print_sets(out, size);
    }

    for (LaunchVerdict verdict = VERDICT_WRONG; verdict < VERDICT_COUNT; verdict++)
        fact_print(out,
                   verdict <= VERDICT_BEFORE_START ? "wrong"
                   : verdict == VERDICT_UNPROVEN   ? "not known"
                                                   : "failed",
                   sweep_words_rejected(probe, size, verdict));
    fact_print(out, "hint", sweep_words_hint(probe, size));
    fact_print(out, "timed", describe_tried(size));
}
