/* What the build makes from the commands' descriptors: the reference, and shell completion. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* A markup language. Texts are plain, but for `code` between backquotes. */
typedef struct {
    void (*title)(FILE *out, const char *summary);
    void (*section)(FILE *out, const char *name);
    void (*command)(FILE *out, const char *name);
    void (*usage)(FILE *out, const char *line);
    void (*paragraph)(FILE *out, const char *text);
    void (*details)(FILE *out, const char *command, const char *text); /* or where to find them */
    void (*list)(FILE *out, const char *terms, const char *meanings);  /* before its items */
    void (*item)(FILE *out, const char *term, const char *meaning);
    bool lists_probes; /* beside the docs, the README does */
} Markup;

extern const Markup MARKDOWN;
extern const Markup ROFF;

void reference_print(FILE *out, const Markup *markup);

void completion_print_bash(FILE *out);
void completion_print_zsh(FILE *out);
