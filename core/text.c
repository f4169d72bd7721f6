#include "core/text.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "core/alloc.h"

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

char *text_copy(const char *text)
{
    return text ? alloc_checked(strdup(text)) : NULL;
}

char *text_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return alloc_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *tail = text_vformat(format, arguments);
    va_end(arguments);

    char *joined = text_format("%s%s", *text ? *text : "", tail);
    free(tail);
    free(*text);
    *text = joined;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

size_t names_find(const char *const *names, const char *name)
{
    size_t index = 0;
    while (names[index] && !text_equal(names[index], name))
        index++;
    return index;
}

static locale_t utf8_locale;

static void make_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Switches this thread to UTF-8, whatever the user's locale, and returns the locale to restore. */
static locale_t use_utf8(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_utf8_locale);
    return uselocale(utf8_locale);
}

/* The bytes of the first character, or 0 if they are not UTF-8. */
static size_t decode(const char *bytes, size_t available, wchar_t *character)
{
    const wchar_t last_code_point = 0x10FFFF;

    mbstate_t state = {0};
    size_t length = mbrtowc(character, bytes, available, &state);
    return length > available || *character > last_code_point ? 0 : length;
}

bool text_is_plain(const char *bytes)
{
    while (*bytes >= ' ' && *bytes <= '~')
        bytes++;
    return *bytes == '\0';
}

char *text_clean(const char *bytes)
{
    const char *end = bytes + strlen(bytes);
    char *clean = alloc_array((size_t)(end - bytes) + 1, strlen(REPLACEMENT));
    char *next = clean;
    locale_t previous = use_utf8();

    while (bytes < end) {
        wchar_t character = 0;
        size_t length = decode(bytes, (size_t)(end - bytes), &character);
        bool forbidden_in_xml = character == 0xFFFE || character == 0xFFFF;

        if (isspace((unsigned char)*bytes))
            *next++ = ' ';
        else if (length == 0 || iswcntrl((wint_t)character) || forbidden_in_xml)
            next = stpcpy(next, REPLACEMENT);
        else
            next = mempcpy(next, bytes, length);
        bytes += length ? length : 1;
    }

    uselocale(previous);
    return clean;
}

char *text_trim(char *text)
{
    const char *start = text + strspn(text, " ");
    size_t length = strlen(start);
    while (length > 0 && start[length - 1] == ' ')
        length--;

    memmove(text, start, length);
    text[length] = '\0';
    return text;
}

static size_t span_width(const char *text, size_t bytes)
{
    const char *end = text + bytes;
    size_t width = 0;
    locale_t previous = use_utf8();

    while (text < end) {
        wchar_t character = 0;
        size_t length = decode(text, (size_t)(end - text), &character);
        int columns = length ? wcwidth(character) : 1;
        width += columns < 0 ? 1 : (size_t)columns;
        text += length ? length : 1;
    }

    uselocale(previous);
    return width;
}

size_t text_width(const char *text)
{
    return span_width(text, strlen(text));
}

char *text_slug(const char *text, size_t limit)
{
    const char *end = text + strlen(text);
    char *slug = alloc_array(2 * limit + 2, 1);
    size_t length = 0;
    locale_t previous = use_utf8();

    for (size_t kept = 0; text < end && kept < limit;) {
        wchar_t character = 0;
        size_t read = decode(text, (size_t)(end - text), &character);
        text += read ? read : 1;

        /* A mark, such as a separate accent, belongs to the letter before it. */
        bool in_word = length > 0 && slug[length - 1] != '-';
        bool mark = in_word && read > 1 && iswctype((wint_t)character, wctype("combining"));
        bool letter = read && (iswalnum((wint_t)character) || mark);
        if (!letter && !in_word)
            continue;

        char bytes[MB_LEN_MAX];
        wchar_t lower = letter ? (wchar_t)towlower((wint_t)character) : L'-';
        size_t written = wcrtomb(bytes, lower, &(mbstate_t){0});
        if (written > 2 * limit - length)
            break;
        memcpy(slug + length, bytes, written);
        length += written;
        kept++;
    }
    uselocale(previous);

    if (length == 0)
        slug[0] = 'x';
    else if (slug[length - 1] == '-')
        slug[length - 1] = '\0';
    return slug;
}

void text_wrap(FILE *out, const char *text, size_t indent, size_t width)
{
    size_t column = indent;

    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t bytes = strcspn(text, " ");
        size_t word_width = span_width(text, bytes);

        if (column > indent && column + 1 + word_width > width) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            fputc(' ', out);
            column++;
        }

        fwrite(text, 1, bytes, out);
        column += word_width;
        text += bytes;
    }
    fputc('\n', out);
}
