/* The options that the commands which write a result share. */
#pragma once

#include "cli/arguments.h"
#include "harness/options.h"
#include "harness/workers/run_header.h"

#define LABEL_HELP "what the results call this machine (its host name)"
#define ANONYMIZE_HELP "leave out the host name, UUIDs, PCI addresses and paths"

/* --quick and --thorough. */
bool run_options_effort(const Arguments *arguments, Effort *effort, Error *error);

/* A new header, with --label and --anonymize. */
bool run_options_header(const Arguments *arguments, RunHeader *header, Error *error);
