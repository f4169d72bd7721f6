#include "report/document/report.h"

#include <string.h>

#include "cli/outcome.h"
#include "cli/plot_options.h"
#include "cli/summary.h"

enum {
    AS_HTML,
    AS_MARKDOWN
};

static const char *const REPORT_FORMATS[] = {"html", "markdown", NULL};

static bool read_options(const Arguments *arguments, const char *path, ReportOptions *options,
                         Error *error)
{
    size_t format = path_has_ending(path, ".md") ? AS_MARKDOWN : AS_HTML;
    size_t theme = THEME_AUTO;
    if (!option_choice(arguments, "format", REPORT_FORMATS, &format, error) ||
        !option_choice(arguments, "theme", THEME_NAMES, &theme, error))
        return false;

    if (format == AS_HTML && theme != THEME_AUTO)
        return error_set(error, "an HTML report follows its reader's theme; leave out --theme");
    if (path_has_ending(path, ".pdf"))
        return error_set(error, "a report is HTML or Markdown; for a PDF, write report.html and "
                                "print it from a browser");
    if (!*basename(path) || path_has_ending(path, ".json"))
        return error_set(error, "-o takes the file for the report, such as report.%s; not '%.200s'",
                         format == AS_HTML ? "html" : "md", path);

    options->format = format == AS_HTML ? FORMAT_HTML : FORMAT_MARKDOWN;
    options->title = option_text(arguments, "title", "");
    options->style = DEFAULT_STYLE;
    options->style.theme = (Theme)theme;
    return true;
}

static ExitStatus report(const Arguments *arguments)
{
    Error error;
    ReportOptions options = {0};
    VocabularyChoice choice;
    PlotInputs inputs;
    const char *path = option_text(arguments, "output", NULL);
    if (!read_options(arguments, path, &options, &error) ||
        !vocabulary_choice_read(arguments, &choice, &error) ||
        !plot_inputs_load(arguments, &inputs, &error))
        return refuse(&error);

    vocabulary_use(vocabulary_for(choice, inputs.results, inputs.count));
    Notes advice = launch_advice(inputs.results, inputs.count);
    options.advice = &advice;

    options.image_folder = temp_format("%.*s-figures", (int)(path_ending(path) - path), path);
    const char *page = report_write(&options, inputs, &error);
    return page && outcome_write_page(path, page, &error) ? EXIT_DONE : refuse(&error);
}

const Command report_command = {
    .name = "report",
    .summary = "Write one page on a device, or on several side by side.",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {"output", 'o', "FILE", "the page to write", .required = true},
            {"format", 0, "FORMAT", .help = "html (default) or markdown (default for a .md file)",
             .choices = REPORT_FORMATS},
            {"title", 0, "TEXT", .help = "in place of the device's name"},
            LEGEND_OPTION,
            VOCABULARY_OPTION("the page"),
            {"theme", 0, "THEME",
             .help = "of a Markdown page's images: auto (default), light or dark",
             .choices = THEME_NAMES},
            {0},
        },
    .details =
        "The key findings and figures come first, and then a section for each probe. An HTML "
        "report is one file that needs no network. A Markdown page NAME.md has its images in "
        "the folder NAME-figures. With 2 to 32 results, each is judged against the first. "
        "Needs gnuplot.",
    .run = report,
};
