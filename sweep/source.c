#include "sweep/source.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/files.h"

/* CUDA kernels are often kept in headers, whose endings say nothing. */
static Language language_of(const char *path, const char *text)
{
    if (path_has_ending(path, ".ptx"))
        return LANGUAGE_PTX;
    if (path_has_ending(path, ".cu") || path_has_ending(path, ".cuh"))
        return LANGUAGE_CUDA;

    bool is_header = path_has_ending(path, ".h") || path_has_ending(path, ".hpp");
    return is_header && strstr(text, "__global__") ? LANGUAGE_CUDA : LANGUAGE_OPENCL;
}

bool source_read(const char *path, KernelSource *source, Error *error)
{
    static const char MARK[] = "\xEF\xBB\xBF";

    size_t length = 0;
    *source = (KernelSource){path, .text = file_read(path, SOURCE_MAX_BYTES, &length, error)};
    if (!source->text)
        return false;
    source->language = language_of(path, source->text);

    /* Tools that take PTX from a driver keep its final NUL. */
    const char *from = source->text;
    if (strlen(from) + 1 < length)
        return error_set(error, "%s is binary or UTF-16; give the kernel's source, saved as UTF-8",
                         path);
    if (strncmp(from, MARK, strlen(MARK)) == 0)
        from += strlen(MARK);

    char *to = source->text;
    for (; *from; from++) {
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from;
    }
    *to = '\0';
    return *source->text || error_set(error, "%s is empty", path);
}

/* The text after the word and its blanks, or NULL if it starts with no such word. */
static const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || isalnum((unsigned char)text[length]) ||
        text[length] == '_')
        return NULL;
    return text + length + strspn(text + length, " \t");
}

size_t source_line_defining(const KernelSource *source, const char *macro)
{
    size_t line = 1;
    int depth = 0;
    for (const char *at = source->text; *at; line++) {
        at += strspn(at, " \t");
        if (*at == '#') {
            at += 1 + strspn(at + 1, " \t");
            depth += (strncmp(at, "if", 2) == 0) - (after_word(at, "endif") != NULL);
            const char *name = after_word(at, "define");
            if (depth == 0 && name && after_word(name, macro))
                return line;
        }
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    return 0;
}

const char *source_backend(const KernelSource *source)
{
    return source->language == LANGUAGE_OPENCL ? "opencl" : "cuda";
}
