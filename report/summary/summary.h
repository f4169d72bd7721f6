/* One card at a glance, on a terminal: one result, or one for each backend side by side. */
#pragma once

#include "report/summary/notes.h"

enum {
    SUMMARY_MAX_LINES = 36, /* for each result */
    SUMMARY_MAX_BACKENDS = 2
};

typedef struct {
    Result *const *results;
    size_t count;
    const Notes *advice; /* how to launch on it */
} Summary;

void summary_print(FILE *out, const Summary *summary);

/* Whether two results are of the same card of one host, through different backends. */
bool summary_can_pair(const Result *a, const Result *b);

/* CUDA's if each result is CUDA's, or of the same card as one that is. */
Vocabulary summary_vocabulary(Result *const *results, size_t count);
