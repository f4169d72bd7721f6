#include "advise/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "advise/basis.h"
#include "core/text.h"
#include "probes/saturation/waves_text.h"
#include "report/fact.h"
#include "report/table.h"

static char *describe_plan(const LaunchPlan *plan, Shape global)
{
    char *text = text_format("local size %s", shape_text(plan->local).text);
    if (!shape_equal(plan->global, global))
        text_append(&text, ", global size padded to %s", shape_text(plan->global).text);
    text_append(&text, ": %" PRIu64 " group%s", plan->groups, plan->groups == 1 ? "" : "s");
    if (plan->too_many_groups)
        text_append(&text, ", which CUDA refuses: a grid has at most %d in y and in z",
                    CUDA_MAX_GRID_SIDE);
    else if (isfinite(plan->time_us))
        text_append(&text, ", about %s", time_words(estimate_exact(plan->time_us)).text);
    return text;
}

static void print_plan(FILE *out, const char *label, const LaunchPlan *plan, Shape global)
{
    fact_print(out, label, describe_plan(plan, global));
    if (plan->unit_waves.size || plan->resident_waves.size)
        fact_print_waves(out, plan->unit_waves, plan->resident_waves);
}

/* "{1920, 1080}" between the given brackets, to free(). */
static char *list_sizes(const char *open, Shape shape, const char *close)
{
    char *text = text_copy(open);
    for (size_t d = 0; d < shape.dims; d++)
        text_append(&text, "%s%" PRIu64, d ? ", " : "", shape.size[d]);
    text_append(&text, "%s", close);
    return text;
}

static void print_launch_code(FILE *out, const Profile *profile, const LaunchPlan *plan)
{
    bool cuda = profile->cuda;
    Shape outer = plan->global;
    for (size_t d = 0; cuda && d < outer.dims; d++)
        outer.size[d] /= plan->local.size[d];

    char *first = list_sizes(cuda ? "dim3 grid(" : "size_t global[] = {", outer, cuda ? ")" : "}");
    char *second = list_sizes(cuda ? "block(" : "local[] = {", plan->local, cuda ? ")" : "}");
    fprintf(out, "\n    %s, %s;\n", first, second);
    free(first);
    free(second);

    if (cuda)
        fputs("    kernel<<<grid, block>>>(...);\n\n", out);
    else
        fprintf(out,
                "    clEnqueueNDRangeKernel(queue, kernel, %" PRIu32
                ", NULL, global, local, 0, NULL, NULL);\n\n",
                outer.dims);
}

static void print_guard(FILE *out, const Profile *profile, const Advice *advice)
{
    char *test = advice_padding_test(profile, advice);
    if (!test)
        return;

    fact_print(
        out, "guard",
        text_copy("the padding must do nothing, so start the kernel with the lines below. "
                  "A kernel with a barrier must not return early, since every item of a "
                  "group has to reach it: guard its accesses with `if (!padding)` instead."));
    fprintf(out, "\n    const bool padding = %s;\n    if (padding) return;\n\n", test);
    free(test);
}

static char *describe_gain(const Advice *advice)
{
    if (advice_current(advice)->too_many_groups)
        return NULL;
    if (!isfinite(advice->gain))
        return text_copy("unknown");

    bool leaner =
        shape_items(advice->suggested.global) < shape_items(advice_current(advice)->global);
    return text_format("about %.*f times as fast as %s%s", advice->gain < 2 ? 2 : 1, advice->gain,
                       advice->given.local.dims ? "your launch" : "that pick",
                       leaner ? ", with less padding" : "");
}

static void print_suggestion(FILE *out, const Profile *profile, const Advice *advice)
{
    if (!advice->suggested.local.dims) {
        fact_print(out, "advice",
                   text_copy(advice_current(advice)->too_many_groups
                                 ? "put the longest side in x, or launch it in parts"
                                 : "none: the result holds too little"));
        return;
    }

    if (advice->keep) {
        fact_print(out, "advice",
                   text_copy(isfinite(advice->suggested.time_us)
                                 ? "keep it: no other local size is clearly faster"
                                 : "keep it: such groups were not measured to be slow"));
    } else {
        print_plan(out, "use instead", &advice->suggested, advice->global);
        fact_print(out, "gain", describe_gain(advice));
    }

    print_launch_code(out, profile, &advice->suggested);
    print_guard(out, profile, advice);
}

static void print_basis(FILE *out, Basis *basis)
{
    for (size_t kind = 0; kind < BASIS_KIND_COUNT; kind++)
        fact_print(out, BASIS_NAMES[kind], text_copy(basis->text[kind]));
    basis_free(basis);
}

static void print_size(FILE *out, const Profile *profile, const Advice *advice)
{
    const char *chooser = profile->only_suggested ? "CUDA suggests" : "driver picks";

    fprintf(out, "\nGlobal size %s\n", shape_text(advice->global).text);
    if (advice->driver.local.dims)
        print_plan(out, chooser, &advice->driver, advice->global);
    else
        fact_print(out, chooser, text_copy("unknown"));
    if (advice->given.local.dims)
        print_plan(out, "your launch", &advice->given, advice->global);
    print_suggestion(out, profile, advice);

    Basis basis = {0};
    basis_add_size(&basis, profile, advice);
    print_basis(out, &basis);
}

void advice_print_text(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals)
{
    const DeviceRecord *device = &profile->result->device;
    char *heading =
        text_format("%s (%s)", device->name, *device->id ? device->id : device->backend);
    if (profile->only_suggested)
        text_append(&heading, ". CUDA picks no local size; its occupancy API suggests one.");
    text_wrap(out, heading, 0, TERMINAL_WIDTH);
    free(heading);

    for (size_t i = 0; i < globals.count; i++) {
        Advice advice = advice_for(profile, question, globals.shapes[i]);
        print_size(out, profile, &advice);
    }

    fputs("\nFor every size\n", out);
    Basis basis = {0};
    basis_add_device(&basis, profile, question);
    print_basis(out, &basis);

    fputc('\n', out);
    text_wrap(out, ADVICE_SCOPE, 0, TERMINAL_WIDTH);
}
