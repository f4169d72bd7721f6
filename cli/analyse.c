#include "cli/arguments.h"
#include "cli/inputs.h"
#include "core/result.h"

static ExitStatus analyse(const Arguments *arguments)
{
    Error error;
    Result *result = result_keep(result_load(arguments->operands.words[0], known_probes(), &error));
    if (!result)
        return refuse(&error);

    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < result->probe_count; i++) {
        ProbeResult *probe = result->probes[i];
        bool measured = probe->status == STATUS_OK || probe->status == STATUS_INCONCLUSIVE;
        if (probe_reanalyse(probe))
            result_put_probe(result, probe);
        else if (measured)
            tell("%s is kept as it is: this version does not know its method", probe->name);

        if (measured && probe->status == STATUS_FAILED) {
            tell("%s failed: %s", probe->name, probe->reason);
            status = EXIT_FOUND_FAULT;
        }
    }

    bool saved = result_save(result, option_text(arguments, "output", NULL), &error);
    return saved ? status : refuse(&error);
}

const Command analyse_command = {
    .name = "analyse",
    .summary = "Recompute a result's findings from its raw series.",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const Option[]){
            {"output", 'o', "FILE", "the file to write; it may be the input", .required = true},
            {0},
        },
    .may_replace_input = true,
    .run = analyse,
};
