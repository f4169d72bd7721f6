#include "report/show.h"

#include "cli/inputs.h"
#include "cli/known_probes.h"

/* One file in memory at a time, and a bad one does not hide the rest. */
static ExitStatus show(const Arguments *arguments)
{
    Error error;
    PathList paths;
    if (!inputs_paths(arguments->operands, &paths, &error))
        return refuse(&error);

    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < paths.count; i++) {
        Result *result = result_load(paths.paths[i], known_probes(), &error);
        if (result) {
            fputs(i > 0 ? "\n" : "", stdout);
            show_result(stdout, result);
        } else {
            status = refuse(&error);
        }
        result_free(result);
    }

    path_list_free(&paths);
    return status;
}

const Command show_command = {
    .name = "show",
    .summary = "Print the findings of result files.",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = show,
};
