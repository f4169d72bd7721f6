#include <inttypes.h>
#include <stdlib.h>

#include "advise/print.h"
#include "cli/inputs.h"

enum {
    MAX_SIZES = 10000,
    DEFAULT_FMAS = 65536, /* the workload of the saturation probe's times on a GPU */
    LEAST_FMAS = 256      /* with fewer, starting the groups takes longer than their work */
};

static bool read_question(const Arguments *arguments, ShapeList *globals, Question *question,
                          Error *error)
{
    uint64_t fmas = DEFAULT_FMAS;
    if (!option_shapes(arguments, "global", MAX_SIZES, globals, error) ||
        !option_shape(arguments, "local", &question->local, error) ||
        !option_whole(arguments, "local-memory", 0, UINT32_MAX, &question->local_bytes, error) ||
        !option_whole(arguments, "fmas", LEAST_FMAS, UINT32_MAX, &fmas, error))
        return false;
    question->fmas = (double)fmas;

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
    bool ok = check_limits(&profile, question, error);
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
    Question question = {0};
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
            {.name = "fmas", .value = "N", .help = "give times for N FMAs in each item (65536)"},
            {.name = "json", .help = "print an array, with an object for each size"},
            {0},
        },
    .details = "FILE is a result of `run`; the device need not be present. The advice comes from a "
               "model of compute-bound kernels. For any other kernel, use `sweep`.",
    .run = advise,
};
