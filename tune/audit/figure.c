#include "tune/audit/figure.h"

#include <math.h>
#include <stdlib.h>

#include "core/sort.h"
#include "core/temp.h"
#include "probes/memory/memory.h"
#include "report/plots/caption.h"
#include "report/plots/render.h"
#include "tune/audit/wording.h"

enum {
    MAX_MARKS = 300, /* the rest would be specks */
    MAX_NUMBERED = 5,
    WIDE_PLOT_WIDTH = 1000,
    PHONE_PLOT_WIDTH = 400,
    PHONE_FONT_SIZE = 13
};

static const Figure FIGURE = {
    .name = "audit-kernels",
    .subject = "The program's kernels on the GPU's saturation curves",
    .reading = "The curves are measured: the share of its peak that this GPU reaches with so many "
               "work-groups. Each circle is a kernel, with its time as its area, at the share that "
               "its launch is estimated to allow. A circle under the curves has work-groups that "
               "are too small. Numbers refer to the first kernels of the list below.",
};

/* A staircase's throughput, as a share of what its work-items reach on a full device. */
static void add_staircase(Layer *layer, const char *name, const Series *steps)
{
    double peak = 0;
    for (size_t row = 0; row < series_rows(steps); row++)
        peak = fmax(peak, series_value(steps, row, "groups") / series_value(steps, row, "time_us"));

    Series *curve = layer_table(layer, name, "groups,share");
    for (size_t row = 0; row < series_rows(steps); row++) {
        double groups = series_value(steps, row, "groups");
        double share = groups / series_value(steps, row, "time_us") / peak;
        if (groups >= 1 && share > 0)
            SERIES_ROW(curve, {"groups", groups}, {"share", share});
    }
}

static void add_memory(Layer *layer, const Profile *profile)
{
    const Series *rates = probe_result_series(profile->memory, "by_groups");
    double peak = probe_result_value(profile->memory, "read_bandwidth");

    Series *curve = layer_table(layer, "reads", "groups,share");
    for (size_t row = 0; row < series_rows(rates); row++) {
        double groups = series_value(rates, row, "groups");
        double share = series_value(rates, row, "gbps") / peak;
        if (series_value(rates, row, "operation") == MEMORY_READ && groups >= 1 && share > 0)
            SERIES_ROW(curve, {"groups", groups}, {"share", share});
    }
}

/* As the script numbers them. */
static double kind_of(AuditVerdict verdict)
{
    return verdict_is_misfit(verdict) ? 1 : 2 + (double)(verdict - AUDIT_TOO_SHORT);
}

static int by_time(const void *a, const void *b)
{
    return ORDER(((const Entry *)b)->judged->kernel->time_us,
                 ((const Entry *)a)->judged->kernel->time_us);
}

/* A number that would cover an earlier one moves to the right of it. */
static void add_numbers(Layer *layer, Entries blamed, double axis_doublings)
{
    const double digits_across = 40;
    const double digit_height = 0.07;

    double digit_doublings = axis_doublings / digits_across;
    Series *numbers = layer_table(layer, "numbers", "groups,share,number");
    for (size_t i = 0; i < blamed.count && i < MAX_NUMBERED; i++) {
        const JudgedKernel *at = blamed.entries[i].judged;
        double x = log2((double)at->launch.groups);
        for (size_t row = 0; row < series_rows(numbers); row++) {
            double other_x = log2(series_value(numbers, row, "groups"));
            if (fabs(x - other_x) < digit_doublings &&
                fabs(at->speed_share - series_value(numbers, row, "share")) < digit_height)
                x = other_x + digit_doublings;
        }
        if (at->speed_share > 0)
            SERIES_ROW(numbers, {"groups", exp2(x)}, {"share", at->speed_share},
                       {"number", (double)i + 1});
    }
}

static void add_kernels(Layer *layer, const Audit *audit, Entries blamed)
{
    Entry *largest = temp_array(audit->count, sizeof *largest);
    for (size_t i = 0; i < audit->count; i++)
        largest[i].judged = &audit->kernels[i];
    qsort(largest, audit->count, sizeof *largest, by_time);

    Series *marks = layer_table(layer, "kernels", "groups,share,time,kind");
    unsigned kinds = 0;
    for (size_t i = 0; i < audit->count && marks->row_count < MAX_MARKS; i++) {
        const JudgedKernel *at = largest[i].judged;
        if (!(at->speed_share > 0 && at->kernel->time_us > 0))
            continue;
        SERIES_ROW(marks, {"groups", (double)at->launch.groups}, {"share", at->speed_share},
                   {"time", at->kernel->time_us / largest->judged->kernel->time_us},
                   {"kind", kind_of(at->verdict)});
        kinds |= 1U << (unsigned)kind_of(at->verdict);
    }

    /* The axis reaches past the first waves, however few work-groups the kernels have. */
    const double least_waves = 8;
    double most_groups = fmax(series_largest(marks, "groups"),
                              least_waves * (double)audit->profile.arithmetic.units);
    add_numbers(layer, blamed, log2(most_groups));
    layer_number(layer, "kinds", kinds);
    layer_number(layer, "most_groups", most_groups);
}

static void fill(Layer *layer, const Audit *audit, Entries blamed)
{
    const ProbeResult *saturation = audit->profile.saturation;
    add_staircase(layer, "stairs", probe_result_series(saturation, "staircase"));
    add_staircase(layer, "small_stairs", probe_result_series(saturation, "staircase_small"));
    add_memory(layer, &audit->profile);
    add_kernels(layer, audit, blamed);

    layer_number(layer, "usual_size", probe_result_parameter(saturation, "group_size"));
    layer_number(layer, "small_size", probe_result_parameter(saturation, "small_group_size"));

    double misfit_us = 0;
    for (AuditVerdict verdict = 0; verdict_is_misfit(verdict); verdict++)
        misfit_us += audit->sums[verdict].time_us;
    layer_title(layer, "Badly sized launches take %s of the GPU time",
                share_text(misfit_us, audit->gpu_time_us));
    layer_height(layer, 0.45, 24);
}

bool audit_figure_put(Page *page, const Audit *audit, Entries blamed, Error *error)
{
    const Result *result = audit->profile.result;
    Layer layer = {result, audit->profile.saturation, .label.full = result->device.name,
                   .data = probe_result_new(FIGURE.name, 0)};
    fill(&layer, audit, blamed);
    Plot plot = {&FIGURE, FIGURE.name, &layer, .layer_count = 1};

    PlotStyle styles[] = {DEFAULT_STYLE, DEFAULT_STYLE};
    styles[0].theme = styles[1].theme = THEME_AUTO;
    styles[0].width = WIDE_PLOT_WIDTH;
    styles[1].width = PHONE_PLOT_WIDTH;
    styles[1].font_size = PHONE_FONT_SIZE;

    const char *svgs[COUNT_OF(styles)];
    bool drawn = plot_render_svgs(&plot, styles, COUNT_OF(styles), svgs, error);
    if (drawn) {
        page_image(page, &(Image){plot_description(&plot), .svg = svgs[0], .phone_svg = svgs[1]});
        page_text(page, BLOCK_PARAGRAPH, TONE_QUIET, "%s", terms_of(FIGURE.reading));
    } else {
        page_text(page, BLOCK_PARAGRAPH, TONE_WARNING, "Not drawn: %s.", error->message);
    }

    probe_result_free(layer.data);
    return drawn || !error->unsupported;
}
