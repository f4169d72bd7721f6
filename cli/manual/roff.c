#include <ctype.h>
#include <stdbool.h>

#include "cli/manual/manual.h"

/* Hyphens and apostrophes stay ASCII, to be pasted; the leading \& keeps a dot from being a macro.
 */
static void print_line(FILE *out, const char *text, bool bold)
{
    fputs(bold ? "\\fB" : "\\&", out);
    for (; *text; text++) {
        bold ^= *text == '`';
        if (*text == '`')
            fputs(bold ? "\\fB" : "\\fR", out);
        else if (*text == '\\')
            fputs("\\e", out);
        else if (*text == '-')
            fputs("\\-", out);
        else if (*text == '\'')
            fputs("\\(aq", out);
        else
            fputc(*text, out);
    }
    fputs(bold ? "\\fR\n" : "\n", out);
}

static void title(FILE *out, const char *summary)
{
    fprintf(out,
            ".TH WGPROBE 1 \"\" \"wgprobe " WGPROBE_VERSION "\" \"User Commands\"\n"
            ".nh\n.ad l\n.SH NAME\nwgprobe \\- %s\n",
            summary);
}

static void section(FILE *out, const char *name)
{
    fputs(".SH ", out);
    for (; *name; name++)
        fputc(toupper((unsigned char)*name), out);
    fputc('\n', out);
}

static void command(FILE *out, const char *name)
{
    fprintf(out, ".SS %s\n", name);
}

static void usage(FILE *out, const char *line)
{
    print_line(out, line, true);
}

static void paragraph(FILE *out, const char *text)
{
    fputs(".PP\n", out);
    print_line(out, text, false);
}

static void details(FILE *out, const char *name, const char *text)
{
    (void)name;
    paragraph(out, text);
}

/* Tagged paragraphs have no heading. */
static void list(FILE *out, const char *terms, const char *meanings)
{
    (void)out;
    (void)terms;
    (void)meanings;
}

static void item(FILE *out, const char *term, const char *meaning)
{
    fputs(".TP\n", out);
    print_line(out, term, true);
    print_line(out, meaning, false);
}

const Markup ROFF = {
    title, section, command, usage, paragraph, details, list, item, .lists_probes = true};
