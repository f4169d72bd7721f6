/* What `sweep` prints, in the vocabulary that is in use. */
#pragma once

#include <stdio.h>

#include "core/result.h"
#include "tune/sweep/result/swept.h"

/* A sweep's table of sizes and what explains each, within 80 columns. */
void sweep_print(FILE *out, const Result *result, const ProbeResult *probe);

/* What sums up its largest size, and the launch to paste, which is never wrapped. */
void sweep_print_conclusion(FILE *out, const ProbeResult *probe);

/* text_json.c: the same for scripts. `path` is the result file's. */
void sweep_print_json(FILE *out, const Result *result, const ProbeResult *probe, const char *path);

/* text_size.c: the labelled lines that `sweep` prints for each size. */
void sweep_print_size(FILE *out, const ProbeResult *probe, const Sweep *sweep,
                      const SweptSize *size);
