#include "report/show.h"

#include "cli/inputs.h"
#include "cli/summary.h"

/* Summaries need several results in memory, to find a card's other backend among them. */
enum {
    SUMMARY_BATCH = 64
};

/* A bad file does not hide the rest. */
static ExitStatus show_files(const TextList *paths, bool summary, VocabularyChoice choice)
{
    ExitStatus status = EXIT_DONE;
    bool first = true;
    for (size_t next = 0; next < paths->count;) {
        TempMark mark = temp_mark();
        ResultList batch = {0};
        while (next < paths->count && batch.count < (summary ? SUMMARY_BATCH : 1)) {
            Error error;
            Result *result = result_load(paths->texts[next++], known_probes(), &error);
            if (result)
                TEMP_APPEND(batch.results, batch.count) = result_keep(result);
            else
                status = refuse(&error);
        }
        if (batch.count == 0)
            break;

        fputs(first ? "" : "\n", stdout);
        first = false;
        if (summary)
            summaries_print(batch.results, batch.count, choice);
        else
            show_result(stdout, batch.results[0]);
        temp_release(mark);
    }
    return status;
}

static ExitStatus show(const Arguments *arguments)
{
    Error error;
    TextList paths;
    VocabularyChoice choice = {0};
    bool summary = option_given(arguments, "summary");
    if (!summary && option_given(arguments, "vocabulary")) {
        tell("--vocabulary needs --summary; findings' names do not change");
        return EXIT_BAD_INPUT;
    }
    if (!vocabulary_choice_read(arguments, &choice, &error) ||
        !inputs_paths(arguments->operands, &paths, &error))
        return refuse(&error);
    return show_files(&paths, summary, choice);
}

const Command show_command = {
    .name = "show",
    .summary = "Print the findings of result files.",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const Option[]){
            {.name = "summary", .help = "the main findings in plain words, in 36 lines a device"},
            VOCABULARY_OPTION("the summary"),
            {0},
        },
    .details = "Without --summary, every finding is listed under its name in the result file, with "
               "its interval. In a summary, two backends of one card stand side by side.",
    .run = show,
};
