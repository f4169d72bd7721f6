#include "report/plots/svg_compact.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "core/text_stream.h"

const char SVG_ROOT_ATTRIBUTES[] =
    "font-family=\"Arial, Helvetica, sans-serif\" stroke-linecap=\"round\" "
    "stroke-linejoin=\"round\" fill=\"none\" color=\"black\"";

/* What an element inherits from that root, unless an ancestor has set something else. */
static const struct {
    const char *name;
    const char *value;
} INHERITED[] = {
    {"font-family", "Arial"}, {"stroke-linecap", "round"}, {"stroke-linejoin", "round"},
    {"fill", "none"},         {"color", "black"},          {"stroke-width", "1"},
    {"text-anchor", "start"},
};

static const char SPACES[] = " \t\r\n";

typedef struct {
    const char *tag;     /* a group's opening tag, until its first content is written; else NULL */
    unsigned overridden; /* bit i: INHERITED[i] has another value in here */
} Element;

typedef struct {
    FILE *out;
    Element *open; /* from the outermost in */
    size_t depth;
} Writer;

/* The value with a colour in hexadecimal, and numbers without ".00". */
static const char *short_value(const char *value, size_t length)
{
    if (!strncmp(value, "rgb(", strlen("rgb("))) {
        char *colour = text_copy("#");
        for (int channel = 0; channel < 3; channel++) {
            char *end = NULL;
            text_append(&colour, "%02lx", strtoul(value + strcspn(value, "0123456789"), &end, 10));
            value = end;
        }
        return temp_keep(colour);
    }

    char *text = temp_array(length + 1, 1);
    for (size_t from = 0, to = 0; from < length;) {
        if (value[from] == '.' && strspn(value + from + 1, "0123456789") == 2 &&
            !strncmp(value + from, ".00", strlen(".00")))
            from += strlen(".00");
        else
            text[to++] = value[from++];
    }
    return text_trim(text);
}

/* Whether an attribute changes anything, given what the element's ancestors have set. */
static bool is_needed(const char *name, const char *value, unsigned *overridden)
{
    for (size_t i = 0; i < COUNT_OF(INHERITED); i++) {
        if (!text_equal(name, INHERITED[i].name))
            continue;
        if (!text_equal(value, INHERITED[i].value))
            *overridden |= 1U << i;
        return *overridden >> i & 1;
    }
    return true;
}

/* The opening tag from `at` to `end`, without the attributes that change nothing. */
static const char *short_tag(const char *at, const char *end, unsigned *overridden)
{
    size_t length = 1 + strcspn(at + 1, " \t\r\n/>");
    char *tag = text_format("%.*s", (int)length, at);

    /* A definition inherits from wherever it is used. */
    if (text_equal(tag, "<defs"))
        *overridden = ~0U;

    for (at += length;;) {
        at += strspn(at, SPACES);
        const char *opening = strpbrk(at, "'\"");
        const char *closing = opening && opening < end ? strchr(opening + 1, *opening) : NULL;
        if (!closing || closing >= end)
            break;

        const char *name = temp_format("%.*s", (int)strcspn(at, "= \t\r\n"), at);
        const char *value = short_value(opening + 1, (size_t)(closing - opening - 1));
        char quote = strchr(value, '"') ? '\'' : '"';
        if (is_needed(name, value, overridden))
            text_append(&tag, " %s=%c%s%c", name, quote, value, quote);
        at = closing + 1;
    }
    text_append(&tag, "%s", end[-1] == '/' ? "/>" : ">");
    return temp_keep(tag);
}

static void put_content(Writer *writer, const char *content, size_t length)
{
    for (size_t i = 0; i < writer->depth; i++) {
        fputs(writer->open[i].tag ? writer->open[i].tag : "", writer->out);
        writer->open[i].tag = NULL;
    }
    fwrite(content, 1, length, writer->out);
}

static void open_element(Writer *writer, const char *at, const char *end)
{
    Element element = {.overridden =
                           writer->depth ? writer->open[writer->depth - 1].overridden : 0};
    const char *tag = short_tag(at, end, &element.overridden);
    bool empty = end[-1] == '/';

    /* Some viewers refuse a whole image for one matrix that has no inverse. */
    bool invisible = empty && strstr(tag, "scale(0)");
    if (!empty && (text_equal(tag, "<g>") || !strncmp(tag, "<g ", strlen("<g "))))
        element.tag = tag;
    else if (!invisible)
        put_content(writer, tag, strlen(tag));

    if (!empty)
        TEMP_APPEND(writer->open, writer->depth) = element;
}

static void close_element(Writer *writer, const char *tag, size_t length)
{
    const char *unused = writer->depth ? writer->open[--writer->depth].tag : NULL;
    if (!unused)
        fprintf(writer->out, "%.*s%s", (int)length, tag, strncmp(tag, "</g>", length) ? "" : "\n");
}

/* Past a <title> or <desc>, which browsers show as a tooltip; `at` if there is none. */
static const char *skip_tooltip(const char *at)
{
    const char *closing = !strncmp(at, "<title>", strlen("<title>")) ? "</title>"
                          : !strncmp(at, "<desc>", strlen("<desc>")) ? "</desc>"
                                                                     : NULL;
    const char *end = closing ? strstr(at, closing) : NULL;
    return end ? end + strlen(closing) : at;
}

char *svg_compact(const char *elements)
{
    TempMark mark = temp_mark();
    TextStream stream;
    Writer writer = {.out = text_stream_open(&stream)};

    /* XML escapes every "<" in text, so each one opens a tag. */
    for (const char *at = elements; *at;) {
        const char *end = *at == '<' ? strchr(at, '>') : NULL;
        size_t length = end ? (size_t)(end + 1 - at) : 1 + strcspn(at + 1, "<");

        if (skip_tooltip(at) != at)
            length = (size_t)(skip_tooltip(at) - at);
        else if (end && at[1] == '/')
            close_element(&writer, at, length);
        else if (end && at[1] != '!' && at[1] != '?')
            open_element(&writer, at, end);
        else if (strspn(at, SPACES) < length)
            put_content(&writer, at, length);
        at += length;
    }

    put_content(&writer, "\n", 1);
    temp_release(mark);
    return text_stream_close(&stream);
}
