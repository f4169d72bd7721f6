#include "tune/sweep/result/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "core/temp.h"
#include "core/vocabulary.h"
#include "report/fact.h"
#include "tune/sweep/job/argument.h"

static const char *const WHAT_HAPPENED[VERDICT_COUNT] = {
    [VERDICT_WRONG] = "left other values",
    [VERDICT_PAST_END] = "wrote outside a buffer",
    [VERDICT_BEFORE_START] = "wrote outside a buffer",
    [VERDICT_CRASHED] = "crashed",
    [VERDICT_HUNG] = "hung",
    [VERDICT_LAUNCH_ERROR] = "got an error from the driver",
    [VERDICT_BUILD_FAILED] = "did not build",
    [VERDICT_UNPROVEN] = "differed in a way that may be harmless",
};

const char *sweep_words_launch(SweptLaunch launch)
{
    if (launch.has_own_grid && launch.local.dims)
        return temp_format("%s in a grid of %s", shape_text(launch.local).text,
                           shape_text(launch.grid).text);
    return temp_format("%s%s%s",
                       launch.local.dims ? shape_text(launch.local).text : "the driver's choice",
                       *launch.macros ? " with " : "", launch.macros);
}

void launch_names_add(LaunchNames *names, SweptLaunch launch)
{
    names->count++;
    if (names->named < (*launch.macros ? 3U : 6U))
        names->text = names->named++
                          ? temp_format("%s, %s", names->text, sweep_words_launch(launch))
                          : sweep_words_launch(launch);
}

const char *launch_names_text(LaunchNames names)
{
    return names.count > names.named
               ? temp_format("%s and %zu more", names.text, names.count - names.named)
               : names.text;
}

static const char *argument_words(const ProbeResult *probe, uint64_t argument)
{
    const cJSON *names = json_get(probe->parameters, "argument_names");
    const char *name = argument > 0 && argument <= (uint64_t)cJSON_GetArraySize(names)
                           ? cJSON_GetStringValue(cJSON_GetArrayItem(names, (int)argument - 1))
                           : NULL;
    return name && *name ? temp_format("argument %" PRIu64 " (%s)", argument, name)
                         : temp_format("argument %" PRIu64, argument);
}

const char *sweep_checked_name(Checked checked)
{
    return checked == CHECKED_BY_REFERENCE   ? "reference"
           : checked == CHECKED_BY_AGREEMENT ? "agreement"
                                             : "unverified";
}

/* The options that narrow the check, as in ", with --compare 2=sum"; empty if there are none. */
static const char *comparison_words(const ProbeResult *probe)
{
    double tolerance = probe_result_parameter(probe, "tolerance");
    const char *options = isnan(tolerance) ? "" : temp_format(" --tolerance %g", tolerance);
    const cJSON *way = NULL;
    cJSON_ArrayForEach(way, json_get(probe->parameters, "compare"))
    {
        if (way->string && cJSON_IsString(way))
            options = temp_format("%s --compare %s=%s", options, way->string, way->valuestring);
    }
    return *options ? temp_format(", with%s", options) : "";
}

const char *sweep_words_checked(const ProbeResult *probe, const SweptSize *size)
{
    const char *kernel = json_text(probe->parameters, "reference_kernel");
    const char *argument = argument_words(probe, size->hint_argument);

    switch (size->checked) {
    case CHECKED_BY_REFERENCE:
        if (json_get(probe->parameters, "recorded"))
            return "against the recorded output, which says nothing of other inputs";
        return temp_format("against %s%s%s", kernel ? "the kernel " : "your launch",
                           kernel ? kernel : "", comparison_words(probe));
    case CHECKED_BY_AGREEMENT:
        return temp_format("every launch that was timed leaves the same values%s",
                           comparison_words(probe));
    case UNCHECKED_OUTPUTS_DIFFER:
        return "the launches leave other values in the buffers, and nothing shows which are right. "
               "Give the launch that you use today with --reference, or a plain kernel with "
               "--reference-kernel";
    case UNCHECKED_OUTPUTS_VARY:
        return TERMS("a launch leaves other values in the buffers from one run to the next. It has "
                     "a race, the order of its atomics shows, or it reads outside a buffer (check "
                     "their sizes and the indices in them) or local memory that it has not set. If "
                     "another launch is sound, name it with --reference");
    case UNCHECKED_ALONE:
        return "only one launch ran in full, so there is none to compare it with. If you trust it, "
               "name it with --reference; else give --reference-kernel";
    case UNCHECKED_NO_OUTPUT:
        return "the kernel changes no buffer that is compared. Check that its arguments give it "
               "work; a negative BOUND gives values of both signs";
    case UNCHECKED_NOT_FINITE:
        return temp_format(
            "nearly all that the kernel writes to %s is infinite or NaN, which would "
            "hide an error. Give its inputs a smaller BOUND, or values from a file:",
            argument);
    case UNCHECKED_CONSTANT:
        return temp_format(
            "the kernel writes one value all over %s, which would hide an error. Give "
            "its inputs another BOUND, or values from a file:",
            argument);
    default:
        return "the result does not say how the outputs were checked";
    }
}

const char *sweep_hint_option(const SweptSize *size)
{
    if (size->hint == HINT_NONE || size->hint == HINT_TOLERANCE)
        return size->hint == HINT_NONE ? NULL : "--tolerance";
    return temp_format("--compare %" PRIu64 "=%s", size->hint_argument, COMPARE_NAMES[size->hint]);
}

const char *sweep_words_hint(const ProbeResult *probe, const SweptSize *size)
{
    static const char *const CONDITIONS[HINT_COUNT] = {
        [HINT_SUM] = "holds partial sums",
        [HINT_MAX] = "holds partial maxima",
        [HINT_MIN] = "holds partial minima",
        [HINT_SORTED] = "may be in any order",
        [HINT_IGNORE] = "is only scratch space",
        [HINT_TOLERANCE] = "may differ so much by rounding, which no input could show",
    };

    return size->hint == HINT_NONE
               ? NULL
               : temp_format("If %s %s, add %s.", argument_words(probe, size->hint_argument),
                             CONDITIONS[size->hint], sweep_hint_option(size));
}

const char *sweep_verdict_name(LaunchVerdict verdict)
{
    static const char *const NAMES[VERDICT_COUNT] = {"untried",         "passed",
                                                     "refused",         "wrong_output",
                                                     "writes_past_end", "writes_before_start",
                                                     "crashed",         "hung",
                                                     "launch_error",    "build_failed",
                                                     "unproven"};
    return NAMES[verdict];
}

/* Stored values have six digits unless they are whole. */
static const char *value_words(double value)
{
    return isnan(value) ? "no finite number"
                        : temp_format("%.*g", value == floor(value) ? 15 : 6, value);
}

static const char *difference_words(const RejectedLaunch *launch, const char *argument,
                                    bool is_one_of_many)
{
    Example example = launch->example;
    if (isnan(example.element))
        return temp_format(" in %s", argument);

    const char *lead =
        launch->on_simple_input
            ? (is_one_of_many ? "In the first, on another input, " : "On another input, ")
        : is_one_of_many ? "In the first, "
                         : "";
    const char *sentence = temp_format(
        "%s%s is %s%s", lead, compare_place_words(example.by, example.element, "element", argument),
        value_words(example.found),
        example.found == example.expected ? " as expected, but for later digits"
                                          : temp_format(", not %s", value_words(example.expected)));
    return temp_format(". %c%s", toupper(*sentence), sentence + 1);
}

static const char *explanation(const ProbeResult *probe, const RejectedLaunch *first, size_t count,
                               bool all_padded)
{
    const char *crash = json_text(probe->parameters, "crash");
    const char *launch_error = json_text(probe->parameters, "launch_error");
    const char *argument = argument_words(probe, first->argument);

    switch (first->verdict) {
    case VERDICT_WRONG:
    case VERDICT_UNPROVEN:
        return difference_words(first, argument, count > 1);
    case VERDICT_PAST_END:
    case VERDICT_BEFORE_START:
        if (json_get(probe->parameters, "recorded"))
            return temp_format(", that of %s", argument);
        return temp_format(". The kernel writes %s of %s%s",
                           first->verdict == VERDICT_PAST_END ? "past the end" : "before the start",
                           argument,
                           all_padded ? " when padded: give it a guard, or leave out --pad"
                                      : ": check that buffer's size, and the shapes that it takes");
    case VERDICT_CRASHED:
        return temp_format("%s%s; check that its buffers are large enough%s, and name its shapes "
                           "with --local if it takes only some",
                           crash ? ": " : "", crash ? crash : "",
                           all_padded ? " and that it guards against padding" : "");
    case VERDICT_HUNG:
        return "; if it is only slow, raise --timeout";
    case VERDICT_LAUNCH_ERROR:
        return launch_error ? temp_format(": %s", launch_error) : "";
    default:
        return "";
    }
}

const char *sweep_words_rejected(const ProbeResult *probe, const SweptSize *size,
                                 LaunchVerdict verdict)
{
    const RejectedLaunch *first = NULL;
    LaunchNames names = {0};
    bool all_padded = true;
    for (size_t i = 0; i < size->rejected_count; i++) {
        const RejectedLaunch *rejected = &size->rejected[i];
        if (rejected->verdict == verdict) {
            first = first ? first : rejected;
            all_padded = all_padded && swept_is_padded(rejected->launch);
            launch_names_add(&names, rejected->launch);
        }
    }

    return first ? temp_format("%zu launch%s %s (%s)%s", names.count, names.count == 1 ? "" : "es",
                               WHAT_HAPPENED[verdict], launch_names_text(names),
                               explanation(probe, first, names.count, all_padded))
                 : NULL;
}

const char *sweep_words_none_right(const ProbeResult *probe, const SweptSize *size)
{
    const char *kernel = json_text(probe->parameters, "kernel");
    const char *hint = sweep_words_hint(probe, size);
    const char *text = NULL;
    for (LaunchVerdict verdict = VERDICT_WRONG; verdict < VERDICT_COUNT; verdict++) {
        const char *words = sweep_words_rejected(probe, size, verdict);
        if (words && text)
            text = temp_format("%s; %s", text, words);
        else if (words && (verdict == VERDICT_LAUNCH_ERROR || verdict == VERDICT_BUILD_FAILED))
            text = temp_format("nothing ran at %s: %s", shape_text(size->global).text, words);
        else if (words)
            text = temp_format(
                "the kernel %s %s at %s: %s", kernel,
                verdict == VERDICT_CRASHED || verdict == VERDICT_HUNG ? WHAT_HAPPENED[verdict]
                : verdict == VERDICT_UNPROVEN ? "has no launch that is known to be right"
                                              : "has no right launch",
                shape_text(size->global).text, words);
    }
    return !text ? "no launch was right" : hint ? temp_format("%s (%s)", text, hint) : text;
}

const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size)
{
    const char *never = json_text(probe->parameters, "driver_untimed");
    if (never || WHAT_HAPPENED[size->driver_verdict])
        return never ? never : temp_format("it %s", WHAT_HAPPENED[size->driver_verdict]);

    Shape grid = size->shapes[0].launch.grid;
    if (size->driver_local.dims && !shape_equal(shape_padded(grid, size->driver_local), grid) &&
        !cJSON_IsTrue(json_get(probe->parameters, "pad")))
        return TERMS("it does not divide the global size, and so needs --pad");
    return size->driver_verdict == VERDICT_UNTRIED && size->failed_count > 0
               ? "too many other launches had failed"
               : "the kernel cannot be launched with it";
}

const char *sweep_words_baseline(const SweptSize *size)
{
    return size->baseline == BASELINE_DRIVER ? "the driver's choice" : "your launch";
}

static const char *gain_words(const SweptSize *size)
{
    const char *baseline = sweep_words_baseline(size);
    if (size->baseline == BASELINE_NONE)
        return "";
    if (size->baseline_verdict >= VERDICT_WRONG)
        return temp_format("; %s %s", baseline, WHAT_HAPPENED[size->baseline_verdict]);
    if (size->shapes[0].launch.is_reference)
        return "; that is your launch, so keep it";
    if (size->baseline_is_slow && size->too_short)
        return temp_format(", over %.1f times as fast as %s", size->least_gain, baseline);
    if (size->gain.low > 1 && size->gain.value >= 1.02)
        return temp_format(", %.2f times as fast as %s", size->gain.value, baseline);
    return isnan(size->gain.value) ? "" : temp_format("; %s cannot be told from it", baseline);
}

const char *sweep_words_conclusion(const ProbeResult *probe, const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    const char *hint = sweep_words_hint(probe, size);
    const char *disturbed = probe_warning(probe) ? " (but the device was disturbed)" : "";
    ShapeText global = shape_text(size->global);
    if (!size->has_winner)
        return temp_format("At %s there is no winner: %s.%s%s", global.text,
                           sweep_words_checked(probe, size), hint ? " " : "", hint ? hint : "");
    if (size->driver_is_best)
        return temp_format(TERMS("At %s, the driver's choice is faster than any local size that "
                                 "was tried, at %s%s."),
                           global.text, time_words(estimate_exact(size->driver_us.value)),
                           disturbed);

    const char *rank =
        size->shape_count == 1
            ? "are the only right launch"
            : temp_format("%s the fastest of %zu %s", size->tie_count ? "tie for" : "are",
                          size->shape_count,
                          size->checked == CHECKED_BY_REFERENCE ? "right launches"
                                                                : "launches, which all agree");
    return temp_format(
        TERMS("At %s, work-groups of %s %s%s%s%s%s.%s"), global.text,
        sweep_words_launch(best->launch), rank, size->too_short ? "" : ", at ",
        size->too_short ? "" : time_words(estimate_exact(best->time_us.value)), gain_words(size),
        disturbed,
        json_get(probe->parameters, "recorded") ? " That holds for the recorded input." : "");
}
