#include "report/plots/style.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"

const char *const IMAGE_FORMAT_NAMES[] = {"svg", "png", "pdf", NULL};
const char *const THEME_NAMES[] = {"light", "dark", "auto", NULL};
const char *const VOCABULARY_NAMES[] = {"opencl", "cuda", NULL};

const PlotStyle DEFAULT_STYLE = {.width = 800, .font_size = 14};

/* The hues are Okabe and Ito's, which colour-blind readers can tell apart, lightened for the dark
 * theme. Their yellow is too faint on white, and is darkened. */
const Colour COLOURS[] = {
    {"paper", 0xffffff, 0x15181d},
    {"ink", 0x1f2328, 0xe6e9ee},
    {"muted", 0x656d76, 0x9aa3ad},
    {"faint", 0xb6bdc5, 0x4d5560},
    {"shade", 0xe9ecef, 0x282d35},
    {"blue", 0x0072b2, 0x4aa8e8},
    {"red", 0xd55e00, 0xff8642},
    {"green", 0x009e73, 0x2cc79b},
    {"purple", 0xcc79a7, 0xe29bc3},
    {"orange", 0xe69f00, 0xf2bb3d},
    {"sky", 0x56b4e9, 0xa9dbf8},
    {"olive", 0x8c8418, 0xf0e442},
    {0},
};

/* The first that matches is taken. */
static const struct {
    const char *opencl;
    const char *cuda;
} WORDS[] = {
    {"out-of-order queue", "out-of-order queue"}, /* CUDA has none */
    {"an in-order queue", "a stream"},
    {"in-order queue", "stream"},
    {"a compute unit", "an SM"},
    {"compute unit", "SM"},
    {"work-group", "block"},
    {"work-item", "thread"},
    {"sub-group", "warp"},
    {"local memory", "shared memory"},
    {"local size", "block size"},
    {"global size", "launch size"},
    {"queue", "stream"},
    {"group id", "block id"},
};

/* The whole word or its plural, with or without a capital. */
static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (tolower((unsigned char)*text) != *word || strncmp(text + 1, word + 1, length - 1) != 0)
        return false;

    const char *after = text + length + (text[length] == 's');
    return !isalnum((unsigned char)*after) && *after != '_';
}

char *vocabulary_apply(Vocabulary vocabulary, const char *text)
{
    char *translated = alloc_array(2 * strlen(text) + 1, 1);
    char *next = translated;

    for (const char *at = text; *at;) {
        bool at_start = at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        size_t word = vocabulary == VOCABULARY_CUDA && at_start ? 0 : COUNT_OF(WORDS);
        while (word < COUNT_OF(WORDS) && !starts_with_word(at, WORDS[word].opencl))
            word++;

        if (word == COUNT_OF(WORDS)) {
            *next++ = *at++;
            continue;
        }

        char *first = next;
        next = stpcpy(next, WORDS[word].cuda);
        if (isupper((unsigned char)*at))
            *first = (char)toupper((unsigned char)*first);
        at += strlen(WORDS[word].opencl);
    }
    return translated;
}

char *vocabulary_take(Vocabulary vocabulary, char *text)
{
    char *words = text ? vocabulary_apply(vocabulary, text) : NULL;
    free(text);
    return words;
}
