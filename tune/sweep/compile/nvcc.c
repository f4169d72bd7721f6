#include "tune/sweep/compile/nvcc.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/child.h"
#include "core/temp.h"
#include "core/text.h"

const char *const NVCC_INSTANCE_POINTERS[] = {"wgprobe_kernel", "wgprobe_reference"};

typedef struct {
    TextList line;
    char *input;
    int *folders; /* open for nvcc to inherit; the source's is the first */
    size_t folder_count;
} Compilation;

static bool names_architecture(const char *option)
{
    return strstr(option, "-arch") == option || strstr(option, "--gpu-architecture") == option;
}

/* The next word, in which double quotes keep spaces. */
static const char *next_word(const char **at)
{
    char *word = text_copy("");
    for (bool quoted = false; **at && (quoted || **at != ' '); ++*at) {
        if (**at == '"')
            quoted = !quoted;
        else
            text_append(&word, "%c", **at);
    }
    return temp_keep(word);
}

static void add_words(TextList *line, const char *text)
{
    for (const char *at = text; *(at += strspn(at, " "));)
        TEMP_APPEND(line->texts, line->count) = next_word(&at);
}

/* nvcc puts its arguments into commands for a shell, quoted in some places and not in others. */
static bool is_safe_for_shell(const char *word)
{
    for (; *word; word++) {
        if (isascii(*word) && !strchr(NAME_LETTERS "+-=.,/:@%", *word))
            return false;
    }
    return true;
}

/* The value of the option at words[*index] if it has this letter, whether joined to it or not. */
static const char *value_of(const TextList *line, size_t *index, char letter)
{
    const char *word = line->texts[*index];
    if (word[0] != '-' || word[1] != letter)
        return NULL;
    return word[2] || *index + 1 == line->count ? word + 2 : line->texts[++*index];
}

static void add_folder(Compilation *compilation, const char *option, int folder)
{
    TEMP_APPEND(compilation->folders, compilation->folder_count) = folder;
    add_words(&compilation->line, temp_format("%s/proc/self/fd/%d", option, folder));
}

/* A Makefile lists a -gencode for each card, and nvcc makes PTX for only one. This keeps the newest
 * that the card can run, or else the first. */
static void keep_one_gencode(TextList *options, uint64_t architecture)
{
    static const char ARCH[] = "arch=compute_";

    const char *chosen = NULL;
    uint64_t newest = 0;
    size_t kept = 0;
    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->texts[i];
        const char *arch = strstr(word, ARCH);
        bool is_flag = text_equal(word, "-gencode") || text_equal(word, "--generate-code");
        if (!is_flag && !(arch && strstr(word, "code="))) {
            options->texts[kept++] = word;
            continue;
        }

        uint64_t number = arch ? strtoull(arch + strlen(ARCH), NULL, 10) : 0;
        if (arch &&
            (!chosen || (number <= architecture && (number > newest || newest > architecture)))) {
            chosen = temp_format("-%.*s", (int)strcspn(arch, ","), arch);
            newest = number;
        }
    }

    options->count = kept;
    if (chosen)
        options->texts[options->count++] = chosen;
}

/* What a shell would misread goes by another way: a macro in the source, and a folder by its
 * descriptor. Any other such option is refused. */
static bool add_user_options(Compilation *compilation, const TextList *options, Error *error)
{
    for (size_t i = 0; i < options->count; i++) {
        const char *macro = value_of(options, &i, 'D');
        const char *folder = macro ? NULL : value_of(options, &i, 'I');
        const char *value = macro ? macro : folder ? folder : options->texts[i];

        if (is_safe_for_shell(value)) {
            TEMP_APPEND(compilation->line.texts, compilation->line.count) =
                temp_format("%s%s",
                            macro    ? "-D"
                            : folder ? "-I"
                                     : "",
                            value);
        } else if (macro) {
            int name_length = (int)strcspn(macro, "=");
            text_append(&compilation->input, "#define %.*s %s\n", name_length, macro,
                        macro[name_length] ? macro + name_length + 1 : "1");
        } else if (folder) {
            add_folder(compilation, "-I", open(folder, O_PATH));
        } else {
            return error_set(error,
                             "--options: nvcc would hand '%.100s' to a shell; only -D and -I may "
                             "hold spaces or signs such as $",
                             value);
        }
    }
    return true;
}

/* Taking the address of a template's instance makes nvcc create it, and tell its symbol. */
static void add_instances(const SweepJob *job, char **input)
{
    const char *const names[] = {job->kernel, job->reference_kernel};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] && strchr(names[i], '<'))
            text_append(input, "#line 1 \"%s\"\n__device__ void *%s = (void *)%s;\n",
                        i ? "--reference-kernel" : "--kernel", NVCC_INSTANCE_POINTERS[i], names[i]);
    }
}

/* The source goes to nvcc's standard input, so that no shell meets its path. */
static bool prepare(const SweepJob *job, const char *macros, uint64_t architecture,
                    Compilation *compilation, Error *error)
{
    TextList *line = &compilation->line;
    TEMP_APPEND(line->texts, line->count) = job->nvcc;
    add_folder(compilation, "-Xcompiler -iquote", source_open_folder(&job->source));

    TextList options = {0};
    add_words(&options, job->build_options);
    add_words(&options, macros_as_options(macros));
    keep_one_gencode(&options, architecture);
    bool ok = add_user_options(compilation, &options, error);
    for (size_t i = 1; i < line->count; i++)
        architecture = names_architecture(line->texts[i]) ? 0 : architecture;

    /* Machine code is made here, in parallel, where the driver would make it for one build after
     * another. The PTX beside it is left readable. */
    add_words(line, architecture ? temp_format("-fatbin -Xfatbin -compress=false -arch=sm_%" PRIu64,
                                               architecture)
                                 : "-ptx");
    add_words(line, "-x cu -o /dev/stdout /dev/stdin");
    TEMP_APPEND(line->texts, line->count) = NULL;

    text_append(&compilation->input, "%s",
                temp_keep(source_text_to_compile(&job->source, compilation->folders[0])));
    add_instances(job, &compilation->input);
    return ok &&
           (!strpbrk(job->nvcc, "$`\"") ||
            error_set(
                error,
                "nvcc would hand its own path to a shell; move it to one without $, ` or \""));
}

static void explain_failure(const SweepJob *job, const char *log, Error *error)
{
    error_set(error, "nvcc cannot compile %s", job->source.path);
    if (strstr(log, "Unsupported gpu architecture"))
        error_set(error,
                  "%s for this card; name another nvcc with --nvcc, or an architecture that it "
                  "knows with --options -arch=compute_NN",
                  error->message);

    for (size_t i = 0; i < job->space.macro_count; i++) {
        const char *name = job->space.macros[i].name;
        if (source_has_template_parameter(job->source.text, name) ||
            source_has_template_parameter(log, name)) {
            error_set(error,
                      "%s: the macro %s replaces a template parameter of that name; call the macro "
                      "otherwise, as in --kernel 'NAME<MY_%s>'",
                      error->message, name, name);
            return;
        }
    }
}

char *nvcc_compile(const SweepJob *job, const char *macros, uint64_t architecture, size_t *bytes,
                   char **log, Error *error)
{
    TempMark mark = temp_mark();
    Compilation compilation = {0};
    ChildOutcome outcome = {0};
    bool ran =
        prepare(job, macros, architecture, &compilation, error) &&
        (child_run(&(ChildParams){.words = compilation.line.texts, .input = compilation.input},
                   &outcome, error) ||
         error_set(error, "%s; name it with --nvcc, or give PTX", error->message));

    for (size_t i = 0; i < compilation.folder_count; i++)
        close(compilation.folders[i]);
    free(compilation.input);
    temp_release(mark);

    if (ran && outcome.status != 0) {
        explain_failure(job, outcome.messages, error);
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
