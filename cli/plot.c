#include "cli/inputs.h"
#include "cli/plot_options.h"
#include "core/text.h"
#include "report/document/ratios.h"
#include "report/plots/render.h"

enum {
    SUBJECT_COLUMN = 26
};

typedef struct {
    TextList picks;     /* figures and probes that --figure names */
    const char *folder; /* NULL: list the figures instead */
    PlotStyle style;
    bool verbose;
    PlotInputs inputs;
    size_t done;

    /* The names of the figures that were not drawn, and of those that lack only some results. */
    TextList left_out;
    TextList incomplete;
} Job;

static bool is_picked(TextList picks, const Probe *probe, const Figure *figure)
{
    return picks.count == 0 || text_list_has(picks, figure->name) ||
           text_list_has(picks, probe->name);
}

static bool check_pick(const char *pick, Error *error)
{
    if (text_equal(pick, RATIOS_FIGURE.name))
        return true;

    for (ProbeList probe = known_probes(); *probe; probe++) {
        for (const Figure *figure = (*probe)->figures; figure->name; figure++) {
            if (is_picked((TextList){&pick, 1}, *probe, figure))
                return true;
        }
    }
    return error_set(error, "there is no figure '%.100s'; `wgprobe plot --list` names them", pick);
}

static void list_figure(const Figure *figure, bool left_out)
{
    const char *remark = left_out ? " (has nothing to say here: drawn only by name)" : "";
    printf("%-*s ", SUBJECT_COLUMN - 1, figure->name);
    text_wrap(stdout, temp_format("%s%s", terms_of(figure->subject), remark), SUBJECT_COLUMN,
              TERMINAL_WIDTH);
}

/* A plot that gnuplot cannot draw is skipped; false is for what would stop every other too. */
static bool draw(Job *job, const Plot *plot, Error *error)
{
    size_t length = 0;
    const char *image = plot_render(plot, &job->style, &length, error);
    if (!image && error->unsupported)
        return false;
    if (!image) {
        bool ranged = job->style.x_range.given || job->style.y_range.given;
        tell("skipped %s: %s%s", plot->name, error->message,
             ranged ? " (does the range hold any of its data?)" : "");
        return true;
    }

    const char *path =
        path_join(job->folder, temp_join(plot->name, ".", IMAGE_FORMAT_NAMES[job->style.format]));
    if ((job->done == 0 && !folder_prepare(job->folder, error)) ||
        !plot_save_sources(plot, &job->style, job->folder, error) ||
        !file_write(path, image, length, error))
        return false;

    puts(temp_keep(text_clean(path)));
    job->done++;
    return true;
}

/* A figure that was asked for by name gets its reasons; the others are named together at the end.
 */
static void account_for(Job *job, const Figure *figure, const PlotList *list)
{
    if (!job->verbose && !text_list_has(job->picks, figure->name)) {
        if (list->skipped_count + list->left_out_count > 0)
            text_list_add(list->count > 0 ? &job->incomplete : &job->left_out, figure->name);
        return;
    }

    for (size_t i = 0; i < list->skipped_count; i++)
        tell("skipped %s for %s", figure->name, list->skipped[i]);
    for (size_t i = 0; i < list->left_out_count; i++)
        tell("left out %s for %s; `-f %s` draws it", figure->name, list->left_out[i], figure->name);
}

static const char *figures_text(TextList names)
{
    const size_t most_named = 6;

    if (names.count <= most_named)
        return text_list_joined(names);
    return temp_format("%s and %zu more", text_list_joined((TextList){names.texts, most_named - 1}),
                       names.count - (most_named - 1));
}

static void tell_left_out(const Job *job)
{
    const char *text = figures_text(job->left_out);
    if (job->incomplete.count > 0)
        text = temp_join(text, ", and ",
                         temp_format("some results from %s", figures_text(job->incomplete)));
    if (text)
        tell("left out %s; --verbose says why", text);
}

static bool do_figure(Job *job, const Figure *figure, PlotList list, Error *error)
{
    if (!job->folder) {
        if (list.count > 0 || list.left_out_count > 0 || job->inputs.count == 0)
            list_figure(figure, list.count == 0 && list.left_out_count > 0);
        return true;
    }

    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        TempMark mark = temp_mark();
        ok = draw(job, &list.plots[i], error);
        temp_release(mark);
    }
    if (ok)
        account_for(job, figure, &list);
    return ok;
}

static bool do_ratios(Job *job, Error *error)
{
    bool by_name = text_list_has(job->picks, RATIOS_FIGURE.name);
    bool by_default = job->picks.count == 0 && job->inputs.count != 1;
    return !(by_name || by_default) ||
           do_figure(job, &RATIOS_FIGURE, ratios_plot(job->inputs, &job->style), error);
}

static bool do_figures(Job *job, Error *error)
{
    if (!do_ratios(job, error))
        return false;

    for (ProbeList probe = known_probes(); *probe; probe++) {
        for (const Figure *figure = (*probe)->figures; figure->name; figure++) {
            bool leave_out = !text_list_has(job->picks, figure->name);
            if (is_picked(job->picks, *probe, figure) &&
                !do_figure(job, figure, plot_list_make(*probe, figure, job->inputs, leave_out),
                           error))
                return false;
        }
    }

    tell_left_out(job);
    return !job->folder || job->done > 0 ||
           error_set(error, "nothing was drawn; `wgprobe plot --list FILE` names the figures "
                            "that a result has");
}

static bool read_job(const Arguments *arguments, Job *job, Error *error)
{
    bool listing = option_given(arguments, "list");
    Words picks = option_values(arguments, "figure");
    job->picks = (TextList){picks.words, picks.count};
    job->verbose = option_given(arguments, "verbose");
    job->folder = listing ? NULL : option_text(arguments, "output", "");

    if (!listing && arguments->operands.count == 0)
        return error_set(error, "name the result files to plot; see `wgprobe plot --help`");
    if (!listing && !*job->folder)
        return error_set(error, "name the folder for the plots with -o");
    for (size_t i = 0; i < picks.count; i++) {
        if (!check_pick(picks.words[i], error))
            return false;
    }
    return plot_style_read(arguments, &job->style, error) &&
           plot_inputs_load(arguments, &job->inputs, error);
}

static ExitStatus plot(const Arguments *arguments)
{
    Error error;
    Job job = {0};
    if (!read_job(arguments, &job, &error))
        return refuse(&error);

    bool ok = do_figures(&job, &error);
    return ok ? EXIT_DONE : refuse(&error);
}

const Command plot_command = {
    .name = "plot",
    .summary = "Draw results as figures for documentation.",
    .operands = "FILE...",
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {"output", 'o', "DIR", .help = "the folder for the plots"},
            {"format", 0, "FORMAT", .help = "svg (default), png or pdf",
             .choices = IMAGE_FORMAT_NAMES},
            {"list", .help = "name the figures, or those that the given results have"},
            {"figure", 'f', "NAME", "draw only this figure, or this probe's", .repeats = true},
            {"x-range", 0, "LOW:HIGH", .help = "in the axis's units; either end may be left out"},
            {"y-range", 0, "LOW:HIGH", .help = "the same for the vertical axis"},
            {"title", 0, "TEXT", .help = "in place of the finding; empty for no heading"},
            LEGEND_OPTION,
            {"size", 0, "WIDTH[xHEIGHT]", .help = "in pixels (default 800, and a height to suit)"},
            {"font-size", 0, "PIXELS", .help = "of the labels (14 to 16, to suit the width)"},
            {"theme", 0, "THEME",
             .help = "light (default), dark, or auto: an SVG that follows its reader's setting",
             .choices = THEME_NAMES},
            {"vocabulary", 0, "WORDS",
             .help = "opencl (default: work-group, compute unit) or cuda (block, SM)",
             .choices = VOCABULARY_NAMES},
            {"verbose", .help = "say why each figure or result was left out"},
            {0},
        },
    .details =
        "Up to 32 results are drawn over each other; a map gets a file for each. For 2 to 8, "
        "key-ratios sets their key findings against the first's. A "
        "figure that has nothing to say for a device is drawn only if --figure names it. Beside "
        "each plot lie its gnuplot script (.gp) and data (.dat), to restyle and run again. "
        "The plots' paths go to stdout. Needs gnuplot.",
    .run = plot,
};
