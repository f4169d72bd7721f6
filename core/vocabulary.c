#include "core/vocabulary.h"

#include <ctype.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"

const char *const VOCABULARY_NAMES[] = {"opencl", "cuda", NULL};

static _Thread_local Vocabulary in_use;

/* The first entry that matches is taken, so longer phrases come first. */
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

/* Whether the text starts with the whole word or its plural, with or without a capital. */
static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (tolower((unsigned char)*text) != *word || strncmp(text + 1, word + 1, length - 1) != 0)
        return false;

    const char *after = text + length + (text[length] == 's');
    return !isalnum((unsigned char)*after) && *after != '_';
}

static bool follows_letter(const char *text, const char *at)
{
    bool after_conversion = at - text >= 2 && at[-2] == '%';
    return at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_') && !after_conversion;
}

void vocabulary_use(Vocabulary vocabulary)
{
    in_use = vocabulary;
}

const char *terms_of(const char *constant)
{
    if (!constant || in_use == VOCABULARY_OPENCL)
        return constant;

    /* No term of CUDA's is twice as long as OpenCL's. */
    char *translated = temp_array(2 * strlen(constant) + 1, 1);
    char *next = translated;

    for (const char *at = constant; *at;) {
        size_t word = follows_letter(constant, at) ? COUNT_OF(WORDS) : 0;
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
