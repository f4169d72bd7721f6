#include "tune/sweep/job/source.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/files.h"
#include "core/text.h"
#include "core/text_stream.h"

const char *const LANGUAGE_NAMES[] = {"opencl", "cuda", "ptx"};

/* CUDA kernels are often kept in headers, whose endings say nothing. */
static Language language_of(const char *path, const char *text)
{
    if (path_has_ending(path, ".ptx") || path_has_ending(path, ".fatbin"))
        return LANGUAGE_PTX;
    if (path_has_ending(path, ".cu") || path_has_ending(path, ".cuh"))
        return LANGUAGE_CUDA;

    bool is_header = path_has_ending(path, ".h") || path_has_ending(path, ".hpp");
    return is_header && strstr(text, "__global__") ? LANGUAGE_CUDA : LANGUAGE_OPENCL;
}

bool source_read(Channel *from, const char *path, KernelSource *source, Error *error)
{
    static const char MARK[] = "\xEF\xBB\xBF";

    size_t length = 0;
    bool is_binary = path_has_ending(path, ".bin") || path_has_ending(path, ".fatbin");
    char *text =
        job_file_read(from, path, is_binary ? BINARY_MAX_BYTES : SOURCE_MAX_BYTES, &length, error);
    *source = (KernelSource){path, .text = text, .bytes = length, .is_binary = is_binary};
    if (!source->text)
        return false;
    source->language = language_of(path, source->text);
    if (source->is_binary)
        return true;

    /* Tools that take PTX from a driver keep its final NUL. */
    const char *at = source->text;
    if (strlen(at) + 1 < length)
        return error_set(error, "%s is binary or UTF-16; give the kernel's source, saved as UTF-8",
                         path);
    if (strncmp(at, MARK, strlen(MARK)) == 0)
        at += strlen(MARK);

    char *to = source->text;
    for (; *at; at++) {
        if (at[0] != '\r' || at[1] != '\n')
            *to++ = *at;
    }
    *to = '\0';
    source->bytes = (size_t)(to - source->text);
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

bool source_has_template_parameter(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, "template"));) {
        const char *list = after_word(at++, "template");
        const char *end = list && *list == '<' ? list + strcspn(list, ">") : NULL;
        for (const char *word = list; end && word < end; word++) {
            if (isspace((unsigned char)word[-1]) && after_word(word, name))
                return true;
        }
    }
    return false;
}

int source_open_folder(const KernelSource *source)
{
    const char *folder =
        temp_format("%.*s.", (int)(basename(source->path) - source->path), source->path);
    return open(folder, O_PATH);
}

/* If the line includes a header that the folder has, where that header's name starts; else NULL. */
static const char *header_in_folder(const char *line, int folder)
{
    line += strspn(line, " \t");
    const char *quote =
        *line == '#' ? after_word(line + 1 + strspn(line + 1, " \t"), "include") : NULL;
    if (!quote || *quote != '"' || quote[1] == '/')
        return NULL;

    const char *name = temp_format("%.*s", (int)strcspn(quote + 1, "\"\n"), quote + 1);
    return faccessat(folder, name, F_OK, 0) == 0 ? quote + 1 : NULL;
}

char *source_text_to_compile(const KernelSource *source, int folder)
{
    char *name = text_clean(basename(source->path));
    for (char *at = name; (at = strpbrk(at, "\"\\"));)
        *at = '_';

    TextStream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "#line 1 \"%s\"\n", name);
    for (const char *line = source->text; *line;) {
        const char *end = line + strcspn(line, "\n");
        const char *header = header_in_folder(line, folder);
        if (header)
            fprintf(out, "#include \"/proc/self/fd/%d/", folder);

        const char *from = header ? header : line;
        fprintf(out, "%.*s\n", (int)(end - from), from);
        line = end + (*end == '\n');
    }
    free(name);
    return text_stream_close(&stream);
}

const char *source_backend(const KernelSource *source)
{
    return source->language == LANGUAGE_OPENCL ? "opencl" : "cuda";
}
