
#include "cli/arguments.h"
#include "cli/command.h"
#include "core/input_guard.h"
#include "core/temp.h"
#include "core/text.h"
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
extern const Command record_command;
extern const Command audit_command;
extern const Command sweep_command;

const Command *const COMMANDS[] = {
    &list_command,   &run_command,    &ids_command,    &show_command,    &analyse_command,
    &plot_command,   &report_command, &export_command, &compare_command, &fleet_command,
    &advise_command, &record_command, &audit_command,  &sweep_command,   NULL,
};

ExitStatus command_run(const Arguments *arguments)
{
    if (!arguments->command->may_replace_input)
        input_guard_start();
    for (size_t i = 0; i < arguments->operands.count; i++)
        input_guard_add(arguments->operands.words[i]);

    TempMark mark = temp_mark();
    vocabulary_use(VOCABULARY_OPENCL);
    ExitStatus status = arguments->command->run(arguments);
    temp_release(mark);
    input_guard_stop();
    return status;
}

void tell_text(const char *text)
{
    fflush(stdout);
    fprintf(stderr, "wgprobe: %s\n", temp_keep(text_clean(text)));
}

ExitStatus refuse(const Error *error)
{
    tell_text(error->message);
    return EXIT_BAD_INPUT;
}
