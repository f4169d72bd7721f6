#include "sweep/nvcc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/child.h"
#include "core/text.h"

const char *const NVCC_INSTANCE_POINTERS[] = {"wgprobe_kernel", "wgprobe_reference"};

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

static void add_words(CommandLine *line, const char *text)
{
    for (const char *at = text; *(at += strspn(at, " "));)
        APPEND(line->words, line->count) = next_word(&at);
}

/* A source file that includes the user's, and takes the address of each template instance that is
 * named. So nvcc creates the instance, and tells its symbol. NULL if no name is a template's. */
static char *instantiating_source(const SweepJob *job)
{
    const char *const names[] = {job->kernel, job->reference_kernel};

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] && strchr(names[i], '<'))
            text_append(&text, "#line 1 \"%s\"\n__device__ void *%s = (void *)%s;\n",
                        i ? "--reference-kernel" : "--kernel", NVCC_INSTANCE_POINTERS[i], names[i]);
    }
    return text;
}

static CommandLine make_command(const SweepJob *job, const char *macros, uint64_t architecture,
                                bool included)
{
    CommandLine line = {0};
    APPEND(line.words, line.count) = text_copy(job->nvcc);

    char *options = macros_as_options(macros);
    add_words(&line, job->build_options);
    add_words(&line, options);
    free(options);
    for (size_t i = 1; i < line.count; i++)
        architecture = names_architecture(line.words[i]) ? 0 : architecture;

    /* Machine code is made here, in parallel, where the driver would make it for one build after
     * another. The PTX beside it is left readable. */
    options = architecture
                  ? text_format("-fatbin -Xfatbin -compress=false -arch=sm_%" PRIu64, architecture)
                  : text_copy("-ptx");
    add_words(&line, options);
    free(options);
    add_words(&line, "-x cu -o /dev/stdout");

    const char *path = job->source.path;
    add_words(&line, included ? "/dev/stdin -include" : "");
    APPEND(line.words, line.count) = text_format("%s%s", path[0] == '-' ? "./" : "", path);
    APPEND(line.words, line.count) = NULL;
    return line;
}

char *nvcc_compile(const SweepJob *job, const char *macros, uint64_t architecture, size_t *bytes,
                   char **log, Error *error)
{
    char *input = instantiating_source(job);
    CommandLine line = make_command(job, macros, architecture, input != NULL);
    ChildOutcome outcome;
    bool ran = child_run(&(ChildParams){.words = line.words, .input = input}, &outcome, error);
    for (size_t i = 0; i < line.count; i++)
        free(line.words[i]);
    free(line.words);
    free(input);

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
    *bytes = outcome.length;
    return outcome.output;
}

const char *nvcc_ptx_of(const char *image, size_t bytes)
{
    static const char START[] = "\n.version ";

    const char *ptx = memmem(image, bytes, START, strlen(START));
    return ptx ? ptx : image;
}
