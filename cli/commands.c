#include "cli/arguments.h"
#include "core/temp.h"
#include "core/vocabulary.h"

extern const Command list_command;
extern const Command run_command;
extern const Command ids_command;
extern const Command show_command;
extern const Command analyse_command;
extern const Command plot_command;
extern const Command report_command;
extern const Command export_command;
extern const Command compare_command;
extern const Command fleet_command;
extern const Command advise_command;
extern const Command sweep_command;

const Command *const COMMANDS[] = {
    &list_command,
    &run_command,
    &ids_command,
    &show_command,
    &analyse_command,
    &plot_command,
    &report_command,
    &export_command,
    &compare_command,
    &fleet_command,
    &advise_command,
    &sweep_command,
    NULL,
};

ExitStatus command_run(const Arguments *arguments)
{
    TempMark mark = temp_mark();
    vocabulary_use(VOCABULARY_OPENCL);
    ExitStatus status = arguments->command->run(arguments);
    temp_release(mark);
    return status;
}
