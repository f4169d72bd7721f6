#include "report/markup.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

void markup_put_xml(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '&')
            fputs("&amp;", out);
        else if (*text == '<')
            fputs("&lt;", out);
        else if (*text == '>')
            fputs("&gt;", out);
        else if (*text == '"')
            fputs("&quot;", out);
        else
            fputc(*text, out);
    }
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
