#include "sweep/nvcc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/child.h"
#include "core/text.h"

typedef struct {
    char **words;
    size_t count;
} CommandLine;

static bool names_architecture(const char *option)
{
    static const char *const NAMES[] = {"-arch", "--gpu-architecture", "-gencode",
                                        "--generate-code"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strncmp(option, NAMES[i], strlen(NAMES[i])) == 0)
            return true;
    }
    return false;
}

/* The next word, in which double quotes keep spaces. */
static char *next_word(const char **at)
{
    char *word = text_copy("");
    for (bool quoted = false; **at && (quoted || **at != ' '); ++*at) {
        if (**at == '"')
            quoted = !quoted;
        else
            text_append(&word, "%c", **at);
    }
    return word;
}

static CommandLine make_command(const SweepJob *job, uint64_t architecture)
{
    const char *const fixed[] = {job->nvcc, "-ptx", "-x", "cu", "-o", "-"};

    CommandLine line = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        APPEND(line.words, line.count) = text_copy(fixed[i]);

    for (const char *at = job->build_options; *(at += strspn(at, " "));) {
        char *word = next_word(&at);
        architecture = names_architecture(word) ? 0 : architecture;
        APPEND(line.words, line.count) = word;
    }
    if (architecture)
        APPEND(line.words, line.count) = text_format("-arch=compute_%" PRIu64, architecture);

    const char *path = job->source.path;
    APPEND(line.words, line.count) = text_format("%s%s", path[0] == '-' ? "./" : "", path);
    APPEND(line.words, line.count) = NULL;
    return line;
}

char *nvcc_compile(const SweepJob *job, uint64_t architecture, char **log, Error *error)
{
    CommandLine line = make_command(job, architecture);
    ChildOutcome outcome;
    bool ran = child_run(&(ChildParams){.words = line.words}, &outcome, error);
    for (size_t i = 0; i < line.count; i++)
        free(line.words[i]);
    free(line.words);

    if (!ran) {
        error_set(error, "%s; name it with --nvcc, or give PTX", error->message);
        return NULL;
    }
    if (outcome.status != 0) {
        error_set(error, "nvcc cannot compile %s", job->source.path);
        *log = outcome.messages;
        free(outcome.output);
        return NULL;
    }

    free(outcome.messages);
    return outcome.output;
}
