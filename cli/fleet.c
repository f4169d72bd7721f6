
#include "cli/inputs.h"
#include "cli/judging.h"
#include "report/fleet/print.h"

enum {
    MAX_EXPECTED_CARDS = 1000000,
    DEFAULT_MAX_AGE_DAYS = 7,
    LONGEST_MAX_AGE_DAYS = 36500
};

/* The formats of every page, and then JUnit's XML. */
static const char *const FORMATS[] = {"table", "markdown", "csv", "json", "html", "junit", NULL};
enum {
    FORMAT_JUNIT = FORMAT_HTML + 1
};

static bool read_options(const Arguments *arguments, FleetParams *params, Error *error)
{
    Words required = option_values(arguments, "require");
    for (size_t i = 0; i < required.count; i++) {
        if (!requirement_parse(required.words[i],
                               &TEMP_APPEND(params->requirements, params->requirement_count),
                               error))
            return error_wrap(error, "--require");
    }

    return judging_read(arguments, &params->criteria, error) &&
           option_number(arguments, "max-age", 0, LONGEST_MAX_AGE_DAYS, &params->max_age_days,
                         error) &&
           option_whole(arguments, "expect-cards", 1, MAX_EXPECTED_CARDS, &params->expected_cards,
                        error);
}

/* With nothing readable there is no fleet to judge, and the likely cause is a mistyped name. */
static bool load(const TextList *paths, ResultBatch *batch, Error *error)
{
    *batch = result_batch_load(paths, known_probes());
    if (batch->count > 0 || batch->unreadable.count == 0)
        return true;

    error_set(error, "%s", batch->unreadable.texts[0]);
    return batch->unreadable.count == 1
               ? false
               : error_wrap(error, "none of %zu files can be read", batch->unreadable.count);
}

static bool read_results(const Arguments *arguments, FleetParams *params, Error *error)
{
    TextList current = {0};
    TextList baseline = {0};
    return inputs_paths(arguments->operands, &current, error) &&
           inputs_paths(option_values(arguments, "baseline"), &baseline, error) &&
           load(&baseline, &params->baseline, error) && load(&current, &params->current, error);
}

static bool check_names(const FleetParams *params, Error *error)
{
    const Result **results = NULL;
    size_t count = 0;
    for (size_t i = 0; i < params->current.count; i++)
        TEMP_APPEND(results, count) = params->current.results[i];
    for (size_t i = 0; i < params->baseline.count; i++)
        TEMP_APPEND(results, count) = params->baseline.results[i];

    return judging_check_names(&params->criteria, results, count, error);
}

static bool print_fleet(const FleetParams *params, size_t format, bool all)
{
    Fleet fleet = fleet_judge(params);

    for (size_t i = 0; i < fleet.unreadable.count; i++)
        tell("%s", fleet.unreadable.texts[i]);

    if (format == FORMAT_JSON || format == FORMAT_CSV)
        fleet_print_records(stdout, (Format)format, &fleet);
    else if (format == FORMAT_HTML)
        fleet_print_html(stdout, &fleet);
    else if (format == FORMAT_JUNIT)
        fleet_print_junit(stdout, &fleet);
    else
        fleet_print_page(&(Page){.out = stdout, .format = (Format)format}, &fleet, all);

    return fleet_passes(&fleet);
}

static ExitStatus fleet(const Arguments *arguments)
{
    Error error;
    size_t format = FORMAT_TABLE;
    FleetParams params = {.max_age_days = DEFAULT_MAX_AGE_DAYS};
    if (!read_options(arguments, &params, &error) ||
        !option_choice(arguments, "format", FORMATS, &format, &error) ||
        !read_results(arguments, &params, &error) || !check_names(&params, &error))
        return refuse(&error);

    bool passes = print_fleet(&params, format, option_given(arguments, "all"));
    return passes || !option_given(arguments, "check") ? EXIT_DONE : EXIT_FOUND_FAULT;
}

const Command fleet_command = {
    .name = "fleet",
    .summary = "Find the cards that depart from the rest, or from their own past.",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {"baseline", 0, "DIR", "earlier results of the same cards", .repeats = true},
            {.name = "expect-cards", .value = "N", .help = "how many cards must have a result"},
            {"max-age", 0, "DAYS",
             .help = "a result this much older than the newest counts as none (7)"},
            {"require", 0, "CONDITION",
             "what every card must meet: 'compute_units=132', 'peak_gflops>=60000'",
             .repeats = true},
            {.name = "format",
             .value = "FORMAT",
             .help = "table, markdown, csv, json, html or junit (table)",
             .choices = FORMATS},
            {.name = "all", .help = "list every finding and every note, not only the main ones"},
            {.name = "check",
             .help = "exit with 1 if a card fails, is missing or is not judged, a file is "
                     "unreadable, or the "
                     "whole fleet got slower"},
            {"threshold", 0, "[NAME=]PERCENT", THRESHOLD_HELP, .repeats = true},
            {"ignore", 0, "NAME", IGNORE_HELP, .repeats = true},
            {0},
        },
    .details =
        "A folder stands for the results in it. Cards are grouped by model and backend, and "
        "each probe is judged by its newest result. wgprobe schedules nothing, and is no burn-in "
        "test: collect the results with Slurm, GNU parallel or the like.",
    .run = fleet,
};
