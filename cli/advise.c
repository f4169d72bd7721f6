#include <inttypes.h>
#include <stdlib.h>

#include "cli/inputs.h"
#include "core/vocabulary.h"
#include "tune/advise/print.h"

enum {
    MAX_SIZES = 10000,
    MAX_REGISTERS = 512 /* for one item, on any GPU */
};

static bool read_workload(const Arguments *arguments, Question *question, Error *error)
{
    uint64_t fmas = 0;
    uint64_t bytes = 0;
    if (!option_whole(arguments, "fmas", 0, UINT32_MAX, &fmas, error) ||
        !option_whole(arguments, "bytes", 0, UINT32_MAX, &bytes, error))
        return false;

    if (option_given(arguments, "fmas") || option_given(arguments, "bytes")) {
        question->workloads[WORKLOAD_MAIN] = (Workload){(double)fmas, (double)bytes};
        question->workload_count = 1;
    }
    return true;
}

static bool read_question(const Arguments *arguments, ShapeList *globals, Question *question,
                          Error *error)
{
    if (!option_shapes(arguments, "global", MAX_SIZES, globals, error) ||
        !option_shape(arguments, "local", &question->local, error) ||
        !option_whole(arguments, "local-memory", 0, UINT32_MAX, &question->local_bytes, error) ||
        !option_whole(arguments, "registers", 1, MAX_REGISTERS, &question->registers, error) ||
        !read_workload(arguments, question, error))
        return false;

    for (size_t i = 0; question->local.dims && i < globals->count; i++) {
        if (globals->shapes[i].dims != question->local.dims)
            return error_set(error, "--local needs as many dimensions as --global %s",
                             shape_text(globals->shapes[i]).text);
    }
    return true;
}

static bool check_limits(const Profile *profile, const Question *question, Error *error)
{
    if (profile->max_local_bytes && question->local_bytes > profile->max_local_bytes)
        return error_set(error,
                         "--local-memory: the device gives a group at most %" PRIu64 " bytes",
                         profile->max_local_bytes);
    return profile_allows(profile, question->local, error) || error_wrap(error, "--local");
}

static bool print_advice(const Arguments *arguments, ResultList inputs, const Question *question,
                         ShapeList globals, Error *error)
{
    if (inputs.count > 1)
        return error_set(error, "%s holds %zu results; name one, such as %s",
                         arguments->operands.words[0], inputs.count, inputs.results[0]->path);

    Profile profile = profile_read(inputs.results[0]);
    size_t vocabulary = profile.cuda ? VOCABULARY_CUDA : VOCABULARY_OPENCL;
    bool ok = option_choice(arguments, "vocabulary", VOCABULARY_NAMES, &vocabulary, error) &&
              check_limits(&profile, question, error);
    vocabulary_use((Vocabulary)vocabulary);
    if (ok && option_given(arguments, "json"))
        advice_print_json(stdout, &profile, question, globals);
    else if (ok)
        advice_print_text(stdout, &profile, question, globals);

    profile_free(&profile);
    return ok;
}

static ExitStatus advise(const Arguments *arguments)
{
    ShapeList globals = {0};
    Question question = DEFAULT_QUESTION;
    ResultList inputs = {0};

    Error error;
    bool ok = read_question(arguments, &globals, &question, &error) &&
              inputs_load(arguments->operands, &inputs, &error) &&
              print_advice(arguments, inputs, &question, globals, &error);

    result_list_free(&inputs);
    free(globals.shapes);
    return ok ? EXIT_DONE : refuse(&error);
}

const Command advise_command = {
    .name = "advise",
    .summary = "Tell what a device does with a global size, and what to launch instead.",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const Option[]){
            {.name = "global",
             .value = "X[,Y[,Z]]",
             .help = "a global size",
             .repeats = true,
             .required = true},
            {.name = "local",
             .value = "X[,Y[,Z]]",
             .help = "your local size (the driver's choice)"},
            {.name = "local-memory",
             .value = "BYTES",
             .help = "the local memory of each group (0)"},
            {.name = "registers", .value = "N", .help = "the registers of each item (few)"},
            {.name = "bytes", .value = "N", .help = "what each item reads and writes, in all"},
            {.name = "fmas", .value = "N", .help = "the multiply-adds of each item"},
            {.name = "vocabulary",
             .value = "WORDS",
             .help = "opencl or cuda (that of the result's backend)",
             .choices = VOCABULARY_NAMES},
            {.name = "json", .help = "print an array, with an object for each size"},
            {0},
        },
    .details =
        "FILE is a result of `run`; the device need not be present. It gives each "
        "launch's occupancy, its predicted time and what limits that. Of --bytes and --fmas, one "
        "that is left out is 0; with neither, the advice suits both a compute-bound and a "
        "streaming kernel. `c[i] = a[i] + b[i]` on floats is --bytes 12. To time the kernel "
        "itself, use `sweep`.",
    .run = advise,
};
