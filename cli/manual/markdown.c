#include <stdbool.h>
#include <string.h>

#include "cli/manual/manual.h"

/* These commands have a page in docs/, which holds all that their help says after the options. */
static const struct {
    const char *command;
    const char *page;
} PAGES[] = {
    {"ids", "ids"},         {"plot", "plots"},  {"report", "report"}, {"export", "export"},
    {"compare", "compare"}, {"fleet", "fleet"}, {"advise", "advise"}, {"record", "record"},
    {"audit", "audit"},     {"sweep", "sweep"},
};

/* In a table, a bar ends the cell even within code. */
static void print_text(FILE *out, const char *text, bool in_code, bool in_table)
{
    for (; *text; text++) {
        in_code ^= *text == '`';
        if (*text == '|' ? in_table : !in_code && strchr("\\*<[", *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

static void title(FILE *out, const char *summary)
{
    fprintf(out,
            "<!-- Made from the descriptors in cli/ by `ninja -C build update-docs`. -->\n"
            "# Command reference\n\nwgprobe: %s. `man wgprobe` holds this text too.\n",
            summary);
}

static void section(FILE *out, const char *name)
{
    fprintf(out, "\n## %s\n", name);
}

static void command(FILE *out, const char *name)
{
    fprintf(out, "\n### %s\n", name);
}

static void usage(FILE *out, const char *line)
{
    fprintf(out, "\n    %s\n", line);
}

static void paragraph(FILE *out, const char *text)
{
    fputc('\n', out);
    print_text(out, text, false, false);
    fputc('\n', out);
}

static void details(FILE *out, const char *name, const char *text)
{
    for (size_t i = 0; i < sizeof PAGES / sizeof *PAGES; i++) {
        if (strcmp(PAGES[i].command, name) == 0) {
            fprintf(out, "\nSee [%s.md](%s.md).\n", PAGES[i].page, PAGES[i].page);
            return;
        }
    }
    paragraph(out, text);
}

static void list(FILE *out, const char *terms, const char *meanings)
{
    fprintf(out, "\n| %s | %s |\n|---|---|\n", terms, meanings);
}

static void item(FILE *out, const char *term, const char *meaning)
{
    fputs("| `", out);
    print_text(out, term, true, true);
    fputs("` | ", out);
    print_text(out, meaning, false, true);
    fputs(" |\n", out);
}

const Markup MARKDOWN = {
    title, section, command, usage, paragraph, details, list, item, .lists_probes = false};
