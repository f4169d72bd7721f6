#pragma once

#include <stdio.h>

#include "cli/command.h"

void help_print_overview(FILE *out);
void help_print_command(FILE *out, const Command *command);

/* "wgprobe analyse FILE --output FILE [OPTION]..." and "-o, --output FILE". */
const char *help_usage(const Command *command);
const char *help_option_term(const Option *option);
