#include "tests/fuzz/sandbox.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <zlib.h>

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "core/result.h"
#include "core/text.h"
#include "core/text_stream.h"
#include "harness/workers/catalog.h"

static void require(bool holds, const char *fault, const char *evidence)
{
    if (!holds) {
        dprintf(STDERR_FILENO, "FAULT: %s: %.300s\n", fault, evidence);
        abort();
    }
}

static void require_clean(const char *text)
{
    char *copy = text_copy(text);
    for (char *rest = copy; rest;) {
        const char *part = strsep(&rest, "\r\n\t");
        if (text_is_plain(part))
            continue;

        char *clean = text_clean(part);
        require(text_equal(clean, part), "the output is not clean text", clean);
        free(clean);
    }
    free(copy);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters)
char *__wrap_file_read(const char *path, size_t max_bytes, size_t *length, Error *error);
gzFile __wrap_gzopen64(const char *path, const char *mode);
bool __wrap_file_write(const char *path, const void *bytes, size_t length, Error *error);
bool __wrap_folder_prepare(const char *path, Error *error);
bool __wrap_path_list_add(TextList *list, const char *path, Error *error);
Catalog *__wrap_catalog_list(const CatalogParams *params);
char *__wrap_gnuplot_run(const char *script, size_t *length, Error *error);
const char *__wrap_watch_find_library(Error *error);

/* So `record` starts no program. */
const char *__wrap_watch_find_library(Error *error)
{
    error_set(error, "there is no library");
    return NULL;
}

gzFile __wrap_gzopen64(const char *path, const char *mode)
{
    Bytes file = sandbox_file(path);
    int descriptor = memfd_create("trace", MFD_CLOEXEC);
    require(pwrite(descriptor, file.bytes, file.length, 0) == (ssize_t)file.length,
            "the input cannot be kept", path);
    return gzdopen(descriptor, mode);
}

char *__wrap_file_read(const char *path, size_t max_bytes, size_t *length, Error *error)
{
    Bytes file = sandbox_file(path);
    *length = file.length;
    return memcpy(alloc_array(file.length + 1, 1), file.bytes, file.length);
}

bool __wrap_file_write(const char *path, const void *bytes, size_t length, Error *error)
{
    char *text = alloc_checked(strndup(bytes, length));
    require_clean(text);

    if (text[0] == '{') {
        cJSON *json = json_parse(text, length, error);
        Result *result = json ? result_from_json(json, known_probes(), error) : NULL;
        require(result, "the result that was written cannot be read", error->message);
        result_free(result);
    }
    free(text);
    return true;
}

bool __wrap_folder_prepare(const char *path, Error *error)
{
    return true;
}

bool __wrap_path_list_add(TextList *list, const char *path, Error *error)
{
    text_list_add(list, path);
    return true;
}

Catalog *__wrap_catalog_list(const CatalogParams *params)
{
    return alloc_array(1, sizeof(Catalog));
}

char *__wrap_gnuplot_run(const char *script, size_t *length, Error *error)
{
    for (const char *line = script; *line; line += strspn(line, "\n ")) {
        size_t bytes = strcspn(line, "\n");
        require(*line == '#' || !memchr(line, '`', bytes), "gnuplot would run a command", line);
        line += bytes;
    }

    char *image = text_copy("<svg width=\"800\" height=\"500\" viewBox=\"0 0 800 500\">\n</svg>\n");
    *length = strlen(image);
    return image;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters)

static ExitStatus run_and_check(const Arguments *arguments)
{
    FILE *real_out = stdout;
    FILE *real_err = stderr;
    TextStream out;
    TextStream err;
    stdout = text_stream_open(&out);
    stderr = text_stream_open(&err);
    ExitStatus status = command_run(arguments);
    stdout = real_out;
    stderr = real_err;

    char *output = text_stream_close(&out);
    char *messages = text_stream_close(&err);
    require_clean(output);
    require_clean(messages);
    require(status != EXIT_BAD_INPUT || *messages, "a refusal has no message", arguments->all[0]);

    if (status != EXIT_BAD_INPUT && (option_given(arguments, "json") ||
                                     text_equal(option_text(arguments, "format", NULL), "json"))) {
        Error error;
        cJSON *json = json_parse(output, strlen(output), &error);
        require(json, "the output is not JSON", error.message);
        cJSON_Delete(json);
    }

    free(messages);
    free(output);
    return status;
}

ExitStatus sandbox_run(const char *const *words)
{
    const Command *const *command = COMMANDS;
    while (*command && !text_equal((*command)->name, words[0]))
        command++;
    if (!*command)
        return EXIT_BAD_INPUT;

    Arguments arguments;
    Error error;
    TempMark mark = temp_mark();
    ExitStatus status = EXIT_BAD_INPUT;
    if (arguments_parse(*command, words, &arguments, &error) && !arguments.wants_help)
        status = run_and_check(&arguments);
    temp_release(mark);
    return status;
}
