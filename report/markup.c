#include "report/markup.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "core/temp.h"

const char *markup_xml(const char *text)
{
    static const char SPECIAL[] = "&<>\"";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};

    if (!strpbrk(text, SPECIAL))
        return text;

    char *escaped = temp_array(strlen(text) + 1, strlen("&quot;"));
    for (char *next = escaped; *text; text++) {
        const char *special = strchr(SPECIAL, *text);
        next = special ? stpcpy(next, ENTITIES[special - SPECIAL]) : mempcpy(next, text, 1);
    }
    return escaped;
}

void markup_put_element(FILE *out, const char *name, const char *attributes, const char *text)
{
    fprintf(out, "<%s%s>%s</%s>\n", name, attributes, markup_xml(text), name);
}

/* Percent-encodes all but letters, digits and the characters in `plain`. */
static void put_encoded(FILE *out, const char *text, const char *plain)
{
    for (; *text; text++) {
        if (isalnum((unsigned char)*text) || strchr(plain, *text))
            fputc(*text, out);
        else
            fprintf(out, "%%%02X", (unsigned char)*text);
    }
}

void markup_put_url(FILE *out, const char *text)
{
    put_encoded(out, text, "-._/=,");
}

void markup_put_data_url(FILE *out, const char *text)
{
    put_encoded(out, text, "-._/=, \"():;");
}

void markup_put_csv(FILE *out, const char *text)
{
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@", first);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";

    fprintf(out, "%s%s", quote, formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputs(quote, out);
}

void markup_put_gnuplot(FILE *out, const char *text)
{
    static const char WORD_JOINER[] = "\xE2\x81\xA0";

    fputc('"', out);
    for (const char *at = text; *at; at++) {
        /* gnuplot runs what stands in backquotes, and expands "@". Versions disagree on how many
         * digits follow "\0", so a quote, whose code starts with a zero, is not given in octal. */
        if (*at == '\n')
            fputs("\\n", out);
        else if (*at == '"')
            fputs("\\\"", out);
        else if (strchr("`\\@", *at))
            fprintf(out, "\\%o", (unsigned)*at);
        else
            fputc(*at, out);

        /* Terminals take "&#x" and "\U+" for character codes, `with labels` reads escapes a second
         * time, and XML forbids "]]>". */
        if (*at == '\\' || !strncmp(at, "&#", 2) || !strncmp(at, "]>", 2))
            fputs(WORD_JOINER, out);
    }
    fputc('"', out);
}
