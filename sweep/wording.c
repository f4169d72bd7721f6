#include "sweep/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/fact.h"

enum {
    SHAPES_LISTED = 6,
    TUNINGS_LISTED = 3
};

static const char *kernel_name(const ProbeResult *probe)
{
    const char *name = json_text(probe->parameters, "kernel");
    return name ? name : "kernel";
}

bool sweep_is_cuda(const ProbeResult *probe)
{
    return text_equal(json_text(probe->parameters, "chosen_by"), "occupancy_api");
}

char *sweep_words_launch(SweptLaunch launch)
{
    return text_format("%s%s%s",
                       launch.local.dims ? shape_text(launch.local).text : "the driver's choice",
                       *launch.macros ? " with " : "", launch.macros);
}

const char *sweep_checked_name(Checked checked)
{
    return checked == CHECKED_BY_REFERENCE   ? "reference"
           : checked == CHECKED_BY_AGREEMENT ? "agreement"
                                             : "unverified";
}

char *sweep_words_checked(const ProbeResult *probe, const SweptSize *size)
{
    const char *kernel = json_text(probe->parameters, "reference_kernel");
    const char *shape = json_text(probe->parameters, "reference");

    switch (size->checked) {
    case CHECKED_BY_REFERENCE:
        return kernel ? text_format("against the kernel %s", kernel)
                      : text_format("against work-groups of %s", shape ? shape : "a trusted shape");
    case CHECKED_BY_AGREEMENT:
        return size->wrong_count == 0
                   ? text_copy("every launch that was timed leaves the same values")
                   : text_copy("against the largest set of launches that agree; to be sure that "
                               "they are right, give --reference or --reference-kernel");
    case UNCHECKED_OUTPUTS_DIFFER:
        return text_copy("different shapes leave other values in the buffers, so check that the "
                         "best computes what you want. Sums by work-group differ harmlessly; "
                         "otherwise give --reference, --reference-kernel or a wider --tolerance");
    case UNCHECKED_OUTPUTS_VARY:
        return text_copy(
            "a launch leaves other values in the buffers from one run to the next: the kernel has "
            "a race in that shape, or the order of its atomics shows. Give --reference or "
            "--reference-kernel, or for mere rounding a wider --tolerance");
    case UNCHECKED_ALONE:
        return text_copy("only one launch ran in full, so there is none to compare it with; give "
                         "--reference-kernel");
    case UNCHECKED_NO_OUTPUT:
        return text_copy("the kernel changes no buffer, or writes only NaN; check that its "
                         "arguments give it work, and suit it");
    default:
        return text_copy("the result does not say how the outputs were checked");
    }
}

const char *sweep_verdict_name(LaunchVerdict verdict)
{
    static const char *const NAMES[VERDICT_COUNT] = {"untried",         "passed",
                                                     "refused",         "wrong_output",
                                                     "writes_past_end", "writes_before_start",
                                                     "crashed",         "hung",
                                                     "launch_error",    "build_failed"};
    return NAMES[verdict];
}

static char *argument_words(const ProbeResult *probe, uint64_t argument)
{
    const cJSON *names = json_get(probe->parameters, "argument_names");
    const char *name = argument > 0 && argument <= (uint64_t)cJSON_GetArraySize(names)
                           ? cJSON_GetStringValue(cJSON_GetArrayItem(names, (int)argument - 1))
                           : NULL;
    return name && *name ? text_format("argument %" PRIu64 " (%s)", argument, name)
                         : text_format("argument %" PRIu64, argument);
}

/* The launches of one size that share a verdict. */
typedef struct {
    const RejectedLaunch *first;
    size_t count;
    bool all_padded;
    char *list;
} Rejections;

static Rejections gather(const SweptSize *size, LaunchVerdict verdict)
{
    Rejections found = {.all_padded = true};
    size_t listed = 0;
    for (size_t i = 0; i < size->rejected_count; i++) {
        const RejectedLaunch *rejected = &size->rejected[i];
        if (rejected->verdict != verdict)
            continue;

        found.first = found.count++ ? found.first : rejected;
        found.all_padded = found.all_padded && swept_is_padded(rejected->launch);
        if (listed < (*rejected->launch.macros ? TUNINGS_LISTED : SHAPES_LISTED)) {
            char *words = sweep_words_launch(rejected->launch);
            text_append(&found.list, "%s%s", listed++ ? ", " : "", words);
            free(words);
        }
    }
    if (found.count > listed)
        text_append(&found.list, " and %zu more", found.count - listed);
    return found;
}

/* Stored values have six digits unless they are whole. */
static void append_value(char **text, double value)
{
    if (isnan(value))
        text_append(text, "no finite number");
    else
        text_append(text, "%.*g", value == floor(value) ? 15 : 6, value);
}

static void append_explanation(char **text, const ProbeResult *probe, const Rejections *found)
{
    const RejectedLaunch *first = found->first;
    const char *crash = json_text(probe->parameters, "crash");
    const char *launch_error = json_text(probe->parameters, "launch_error");
    char *argument = argument_words(probe, first->argument);

    if (first->verdict == VERDICT_WRONG && isnan(first->element)) {
        text_append(text, " in %s", argument);
    } else if (first->verdict == VERDICT_WRONG) {
        text_append(text, ". %slement %.0f of %s is ", found->count > 1 ? "In the first, e" : "E",
                    first->element, argument);
        append_value(text, first->found);
        if (first->found == first->expected) {
            text_append(text, " as expected, but for later digits");
        } else {
            text_append(text, ", not ");
            append_value(text, first->expected);
        }
    } else if (first->verdict <= VERDICT_BEFORE_START) {
        text_append(text, ". The kernel writes %s of %s%s",
                    first->verdict == VERDICT_PAST_END ? "past the end" : "before the start",
                    argument,
                    found->all_padded ? " when padded: give it a guard, or leave out --pad"
                                      : ": check that buffer's size, and the shapes that it takes");
    } else if (first->verdict == VERDICT_CRASHED) {
        text_append(text,
                    "%s%s; check that its buffers are large enough%s, and name its shapes "
                    "with --local if it takes only some",
                    crash ? ": " : "", crash ? crash : "",
                    found->all_padded ? " and that it guards against padding" : "");
    } else if (first->verdict == VERDICT_HUNG) {
        text_append(text, "; if it is only slow, raise --timeout");
    } else if (first->verdict == VERDICT_LAUNCH_ERROR && launch_error) {
        text_append(text, ": %s", launch_error);
    }
    free(argument);
}

static const char *const WHAT_HAPPENED[VERDICT_COUNT] = {
    [VERDICT_WRONG] = "left other values",
    [VERDICT_PAST_END] = "wrote outside a buffer",
    [VERDICT_BEFORE_START] = "wrote outside a buffer",
    [VERDICT_CRASHED] = "crashed",
    [VERDICT_HUNG] = "hung",
    [VERDICT_LAUNCH_ERROR] = "got an error from the driver",
    [VERDICT_BUILD_FAILED] = "did not build",
};

char *sweep_words_rejected(const ProbeResult *probe, const SweptSize *size, LaunchVerdict verdict)
{
    Rejections found = gather(size, verdict);
    if (!found.first)
        return NULL;

    char *text = text_format("%zu launch%s %s (%s)", found.count, found.count == 1 ? "" : "es",
                             WHAT_HAPPENED[verdict], found.list);
    append_explanation(&text, probe, &found);
    free(found.list);
    return text;
}

char *sweep_words_none_right(const ProbeResult *probe, const SweptSize *size)
{
    char *text = NULL;
    for (LaunchVerdict verdict = VERDICT_WRONG; verdict < VERDICT_COUNT; verdict++) {
        char *words = sweep_words_rejected(probe, size, verdict);
        if (words && text)
            text_append(&text, "; %s", words);
        else if (words && verdict >= VERDICT_LAUNCH_ERROR)
            text = text_format("nothing ran at %s: %s", shape_text(size->global).text, words);
        else if (words)
            text = text_format("the kernel %s %s at %s: %s", kernel_name(probe),
                               verdict == VERDICT_CRASHED || verdict == VERDICT_HUNG
                                   ? WHAT_HAPPENED[verdict]
                                   : "has no right launch",
                               shape_text(size->global).text, words);
        free(words);
    }
    return text ? text : text_copy("no launch was right");
}

const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size)
{
    static const char *const REJECTED[VERDICT_COUNT] = {
        [VERDICT_WRONG] = "it gives a wrong answer",
        [VERDICT_PAST_END] = "it writes past the end of a buffer",
        [VERDICT_BEFORE_START] = "it writes before the start of a buffer",
        [VERDICT_CRASHED] = "it crashes",
        [VERDICT_HUNG] = "it hangs",
        [VERDICT_LAUNCH_ERROR] = "the driver gives an error for it",
    };

    const char *never = json_text(probe->parameters, "driver_untimed");
    if (never || REJECTED[size->driver_verdict])
        return never ? never : REJECTED[size->driver_verdict];

    SweptLaunch launch = {size->driver_local, size->shapes[0].launch.grid, ""};
    if (swept_is_padded(launch) && !cJSON_IsTrue(json_get(probe->parameters, "pad")))
        return "it does not divide the global size, and so needs --pad";
    return size->driver_verdict == VERDICT_UNTRIED && size->rejected_count > size->wrong_count
               ? "too many other launches had failed"
               : "the kernel cannot be launched with it";
}

char *sweep_words_conclusion(const ProbeResult *probe, const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    bool verified = checked_is_verified(size->checked);
    const char *chooser = sweep_is_cuda(probe) ? "CUDA's hint" : "the driver's choice";

    char *launch = sweep_words_launch(best->launch);
    char *text = text_format("%s %s, work-groups of %s ", verified ? "At" : "Unverified: at",
                             shape_text(size->global).text, launch);
    free(launch);

    if (size->shape_count == 1)
        text_append(&text, "are the only %s", verified ? "right launch" : "launch that was timed");
    else
        text_append(&text, "%s the fastest of %zu %slaunches", size->tie_count ? "tie for" : "are",
                    size->shape_count, verified ? "right " : "");
    if (!size->too_short)
        text_append(&text, ", at %s", time_words(estimate_exact(best->time_us.value)).text);

    if (size->driver_verdict >= VERDICT_WRONG)
        text_append(&text, "; %s %s", chooser, WHAT_HAPPENED[size->driver_verdict]);
    else if (size->split_is_slow && size->too_short)
        text_append(&text, ", over %.1f times as fast as %s", size->least_gain, chooser);
    else if (size->gain.low > 1 && size->gain.value >= 1.02)
        text_append(&text, ", %.2f times as fast as %s", size->gain.value, chooser);
    else if (!isnan(size->gain.value))
        text_append(&text, "; %s cannot be told from it", chooser);
    if (probe_warning(probe))
        text_append(&text, " (but the device was disturbed)");
    if (checked_outputs_differ(size->checked))
        text_append(&text, "; outputs differ between launches, so this one may be wrong");
    text_append(&text, ".");
    return text;
}

char *sweep_launch_line(const ProbeResult *probe, const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape local = best->launch.local;
    Shape padded = shape_padded(best->launch.grid, local);

    if (!sweep_is_cuda(probe)) {
        char *line =
            text_format("clEnqueueNDRangeKernel(queue, kernel, %" PRIu32 ", NULL, ", local.dims);
        shape_append_list(&line, "(size_t[]){", padded, "}, ");
        shape_append_list(&line, "(size_t[]){", local, "}, 0, NULL, NULL);");
        return line;
    }

    Shape groups = shape_grid(padded, local);
    bool flat = local.dims == 1;
    char *line = text_format("%s<<<", kernel_name(probe));
    shape_append_list(&line, flat ? "" : "dim3(", groups, flat ? ", " : "), ");
    shape_append_list(&line, flat ? "" : "dim3(", local, flat ? "" : ")");
    if (best->local_bytes)
        text_append(&line, ", %" PRIu64, best->local_bytes);
    text_append(&line, ">>>(...);");
    return line;
}
