/* What the summaries of `run` and `show --summary` share with `report`. */
#pragma once

#include "cli/arguments.h"
#include "report/summary/notes.h"

#define VOCABULARY_OPTION(what)                                                                 \
    {                                                                                           \
        "vocabulary", 0, "WORDS",                                                               \
            .help = what "'s terms: opencl (work-group, compute unit) or cuda (block, SM); by " \
                         "default cuda for a CUDA device",                                      \
            .choices = VOCABULARY_NAMES                                                         \
    }

typedef struct {
    bool given;
    Vocabulary vocabulary;
} VocabularyChoice;

bool vocabulary_choice_read(const Arguments *arguments, VocabularyChoice *choice, Error *error);

/* What was asked for, or else the words of these devices. */
Vocabulary vocabulary_for(VocabularyChoice choice, Result *const *results, size_t count);

/* How to launch on these devices, in a few sentences. */
Notes launch_advice(Result *const *results, size_t count);

/* One for each card, on stdout, with a blank line between them. */
void summaries_print(Result *const *results, size_t count, VocabularyChoice choice);
