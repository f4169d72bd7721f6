#include <inttypes.h>

#include "cli/inputs.h"
#include "core/vocabulary.h"
#include "tune/advise/print.h"

enum {
    MAX_SIZES = 10000,
    MAX_CLUSTER = 1024,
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

static bool check_grids(ShapeList grids, const Question *question, Error *error)
{
    if (!question->local.dims)
        return error_set(error, "--groups needs --local, the size of each work-group");

    for (size_t i = 0; i < grids.count; i++) {
        if (shape_items(grids.shapes[i]) % question->cluster != 0)
            return error_set(error,
                             "--groups %s is no whole number of clusters of %" PRIu64
                             ", which CUDA refuses",
                             shape_text(grids.shapes[i]).text, question->cluster);
    }
    return true;
}

/* `sizes` gets the global sizes, or the grids of --groups. */
static bool read_question(const Arguments *arguments, ShapeList *sizes, Question *question,
                          Error *error)
{
    bool in_groups = option_given(arguments, "groups");
    if (in_groups == option_given(arguments, "global"))
        return error_set(error, in_groups ? "--global and --groups exclude each other; give one"
                                          : "advise needs --global, or --groups with --local");
    if (!in_groups && option_given(arguments, "cluster"))
        return error_set(error, "--cluster needs --groups in place of --global");

    if (!option_shapes(arguments, in_groups ? "groups" : "global", MAX_SIZES, sizes, error) ||
        !option_whole(arguments, "cluster", 1, MAX_CLUSTER, &question->cluster, error) ||
        !option_shape(arguments, "local", &question->local, error) ||
        !option_whole(arguments, "local-memory", 0, UINT32_MAX, &question->local_bytes, error) ||
        !option_whole(arguments, "registers", 1, MAX_REGISTERS, &question->registers, error) ||
        !read_workload(arguments, question, error))
        return false;

    if (in_groups)
        return check_grids(*sizes, question, error);

    for (size_t i = 0; question->local.dims && i < sizes->count; i++) {
        if (sizes->shapes[i].dims != question->local.dims)
            return error_set(error, "--local needs as many dimensions as --global %s",
                             shape_text(sizes->shapes[i]).text);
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

static bool check_grid_limits(const Profile *profile, ShapeList grids, Error *error)
{
    for (size_t i = 0; i < grids.count; i++) {
        Shape grid = grids.shapes[i];
        if (!profile_allows_grid(profile, grid, (Shape){grid.dims, {1, 1, 1}}))
            return error_set(error, "--groups %s: CUDA refuses over %d groups in y or z",
                             shape_text(grid).text, CUDA_MAX_GRID_SIDE);
    }
    return true;
}

static bool print_advice(const Arguments *arguments, ResultList inputs, const Question *question,
                         ShapeList sizes, Error *error)
{
    if (inputs.count > 1)
        return error_set(error, "%s holds %zu results; name one, such as %s",
                         arguments->operands.words[0], inputs.count, inputs.results[0]->path);

    Profile profile = profile_read(inputs.results[0]);
    size_t vocabulary = profile.cuda ? VOCABULARY_CUDA : VOCABULARY_OPENCL;
    bool in_groups = option_given(arguments, "groups");
    if (!option_choice(arguments, "vocabulary", VOCABULARY_NAMES, &vocabulary, error) ||
        !check_limits(&profile, question, error) ||
        (in_groups && !check_grid_limits(&profile, sizes, error)))
        return false;

    vocabulary_use((Vocabulary)vocabulary);
    bool as_json = option_given(arguments, "json");
    if (in_groups)
        (as_json ? groups_print_json : groups_print_text)(stdout, &profile, question, sizes);
    else
        (as_json ? advice_print_json : advice_print_text)(stdout, &profile, question, sizes);
    return true;
}

static ExitStatus advise(const Arguments *arguments)
{
    ShapeList sizes = {0};
    Question question = DEFAULT_QUESTION;
    ResultList inputs = {0};

    Error error;
    bool ok = read_question(arguments, &sizes, &question, &error) &&
              inputs_load(arguments->operands, &inputs, &error) &&
              print_advice(arguments, inputs, &question, sizes, &error);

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
            {.name = "global", .value = "X[,Y[,Z]]", .help = "a global size", .repeats = true},
            {.name = "groups",
             .value = "N",
             .help = "in its place, a fixed number of work-groups (tiles) of --local",
             .repeats = true},
            {.name = "cluster",
             .value = "N",
             .help = "with --groups, the work-groups in a cluster (1)"},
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
        "streaming kernel. `c[i] = a[i] + b[i]` on floats is --bytes 12. With --groups, it "
        "gives the waves, the idle compute units and the nearest counts that fill whole waves. To "
        "time the kernel itself, use `sweep`.",
    .run = advise,
};
