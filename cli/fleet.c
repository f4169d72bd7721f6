
#include "cli/inputs.h"
#include "cli/judging.h"
#include "cli/known_probes.h"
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

typedef struct {
    size_t format;
    bool all;
    Criteria criteria;
    Requirement *requirements;
    size_t requirement_count;
    uint64_t expected_cards;
    double max_age_days;
    ResultBatch current;
    ResultBatch baseline;
} Request;

static bool read_options(const Arguments *arguments, Request *request, Error *error)
{
    Words required = option_values(arguments, "require");
    for (size_t i = 0; i < required.count; i++) {
        Requirement requirement;
        if (!requirement_parse(required.words[i], &requirement, error))
            return error_wrap(error, "--require");
        TEMP_APPEND(request->requirements, request->requirement_count) = requirement;
    }

    request->all = option_given(arguments, "all");
    return judging_read(arguments, &request->criteria, error) &&
           option_choice(arguments, "format", FORMATS, &request->format, error) &&
           option_number(arguments, "max-age", 0, LONGEST_MAX_AGE_DAYS, &request->max_age_days,
                         error) &&
           option_whole(arguments, "expect-cards", 1, MAX_EXPECTED_CARDS, &request->expected_cards,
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

static bool read_results(const Arguments *arguments, Request *request, Error *error)
{
    TextList current = {0};
    TextList baseline = {0};
    return inputs_paths(arguments->operands, &current, error) &&
           inputs_paths(option_values(arguments, "baseline"), &baseline, error) &&
           load(&baseline, &request->baseline, error) && load(&current, &request->current, error);
}

static bool check_names(const Request *request, Error *error)
{
    const Result **results = NULL;
    size_t count = 0;
    for (size_t i = 0; i < request->current.count; i++)
        TEMP_APPEND(results, count) = request->current.results[i];
    for (size_t i = 0; i < request->baseline.count; i++)
        TEMP_APPEND(results, count) = request->baseline.results[i];

    return judging_check_names(&request->criteria, results, count, error);
}

static bool print_fleet(const Request *request)
{
    Fleet fleet = fleet_judge(&(FleetParams){
        .current = &request->current,
        .baseline = &request->baseline,
        .criteria = &request->criteria,
        .requirements = request->requirements,
        .requirement_count = request->requirement_count,
        .expected_cards = request->expected_cards,
        .max_age_days = request->max_age_days,
    });

    for (size_t i = 0; i < fleet.unreadable.count; i++)
        tell("%s", fleet.unreadable.texts[i]);

    if (request->format == FORMAT_JSON || request->format == FORMAT_CSV)
        fleet_print_records(stdout, (Format)request->format, &fleet);
    else if (request->format == FORMAT_HTML)
        fleet_print_html(stdout, &fleet);
    else if (request->format == FORMAT_JUNIT)
        fleet_print_junit(stdout, &fleet);
    else
        fleet_print_page(&(Page){.out = stdout, .format = (Format)request->format}, &fleet,
                         request->all);

    return fleet_passes(&fleet);
}

static ExitStatus fleet(const Arguments *arguments)
{
    Error error;
    Request request = {.max_age_days = DEFAULT_MAX_AGE_DAYS};
    if (!read_options(arguments, &request, &error) || !read_results(arguments, &request, &error) ||
        !check_names(&request, &error))
        return refuse(&error);
    return print_fleet(&request) || !option_given(arguments, "check") ? EXIT_DONE
                                                                      : EXIT_FOUND_FAULT;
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
