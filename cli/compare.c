#include "cli/inputs.h"
#include "cli/judging.h"
#include "report/compare/print.h"

/* Each is in memory whole, and adds two columns. */
enum {
    MAX_COMPARED = 64
};

static bool check_count(Words operands, Error *error)
{
    TextList paths;
    if (!inputs_paths(operands, &paths, error))
        return false;
    if (paths.count < 2)
        return error_set(error, "compare needs two results or more; `wgprobe show` prints one");
    return paths.count <= MAX_COMPARED ||
           error_set(error,
                     "%zu results are over the limit of %d; `wgprobe fleet` takes any number",
                     paths.count, MAX_COMPARED);
}

static ExitStatus compare(const Arguments *arguments)
{
    Error error;
    size_t format = FORMAT_TABLE;
    Criteria criteria;
    ResultList list = {0};
    if (!judging_read(arguments, &criteria, &error) ||
        !option_choice(arguments, "format", FORMAT_NAMES, &format, &error) ||
        !check_count(arguments->operands, &error) ||
        !inputs_load(arguments->operands, &list, &error))
        return refuse(&error);

    const Result *const *results = (const Result *const *)list.results;
    if (!judging_check_names(&criteria, results, list.count, &error))
        return refuse(&error);

    Comparison *comparison = comparison_new(results, list.count, &criteria);
    if (format == FORMAT_JSON || format == FORMAT_CSV)
        comparison_print_records(stdout, (Format)format, comparison);
    else
        comparison_print_page(&(Page){.out = stdout, .format = (Format)format}, comparison);

    bool passes = comparison_passes(comparison);
    return passes || !option_given(arguments, "check") ? EXIT_DONE : EXIT_FOUND_FAULT;
}

const Command compare_command = {
    .name = "compare",
    .summary = "Set results side by side, each against the first.",
    .operands = "FILE FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {.name = "format",
             .value = "FORMAT",
             .help = "table, markdown, csv or json (table)",
             .choices = FORMAT_NAMES},
            {.name = "check",
             .help = "exit with 1 if there is an alarm, or something is not judged"},
            {"threshold", 0, "[NAME=]PERCENT", THRESHOLD_HELP, .repeats = true},
            {"ignore", 0, "NAME", IGNORE_HELP, .repeats = true},
            {0},
        },
    .details =
        "Give the older or trusted result first. An alarm is a count or timing that got "
        "worse, or a probe that failed. What has lost its value, is too noisy to tell or was "
        "timed by another method is not judged. Another driver, a speed-up or a changed "
        "text is only a note, as is a time that the host paces if the hosts differ. A "
        "folder stands for the results in it, up to 64 in all.",
    .run = compare,
};
