/* What a sweep is to do. A job is data: a JSON object, its description, and the files that this
 * names. The description has "source", and a member for each of sweep's options that says what to
 * run, under the option's name: a text, an array of texts for one that repeats, or true for a
 * switch. "tolerance" and "seed" are numbers. */
#pragma once

#include "tune/sweep/job/argument.h"
#include "tune/sweep/job/source.h"
#include "tune/sweep/job/space.h"

/* One --compare. */
typedef struct {
    const char *argument; /* its number from 1, or its parameter's name */
    CompareBy by;
} Comparison;

/* Whether a recorded kernel loops over its work in steps of a size of the launch. */
typedef enum {
    STRIDES_NOT,
    STRIDES_PERHAPS, /* more work-items are tried, but never fewer */
    STRIDES_SURELY
} Striding;

typedef struct {
    cJSON *description; /* which the texts below point into */
    KernelSource source;
    const char *kernel;
    const char *build_options; /* never NULL */
    const char *nvcc;          /* never NULL */
    ArgumentList arguments;
    ArgumentList constants;
    ShapeList globals; /* all with as many dimensions */
    Space space;
    bool pad;
    bool skip_driver;
    bool cold;
    uint64_t seed;

    Shape cluster; /* from --cluster; with no dimensions if it was not given */
    bool cooperative;

    Shape reference_local; /* of the user's present launch; with no dimensions if not given */
    const char *reference_kernel; /* may be NULL */
    Comparison *comparisons;
    size_t comparison_count;
    double tolerance; /* NaN: that of each type */

    const char *bytes; /* expressions for the whole launch; either may be NULL */
    const char *flops;

    /* The launch is from a recording: see tune/replay/job.c, which sets these. With no
     * `reference_local`, the program left the local size to the driver. */
    bool is_recorded;
    Shape offset;           /* with no dimensions for none */
    Striding group_strides; /* by the size of its group */
    Striding grid_strides;
    bool counts_items; /* its barriers wait for a stated number, so another launch may hang */

    bool times_only; /* leaves out hints, and what explains the times: units, waves and residency */
} SweepJob;

/* Reads the description's files as job_file_read() does, and checks it all. The job is temporary
 * (see temp.h), and points into the description. */
bool sweep_job_read(cJSON *description, Channel *files_from, SweepJob *job, Error *error);

/* Sends the request with the description as its "job", and then the files. A worker that only
 * builds the kernel needs no arguments. Takes the request over. */
void sweep_job_send(Channel *channel, cJSON *request, const SweepJob *job, bool with_arguments);

/* The other end of that. */
bool sweep_job_receive(Channel *channel, const cJSON *request, SweepJob *job, Error *error);

/* Whether --reference names a launch, to be timed beside the others. */
bool sweep_job_has_reference_launch(const SweepJob *job);

/* Whether the options build for an OpenCL in which a local size need not divide the global size. */
bool sweep_job_allows_non_uniform(const SweepJob *job);

/* The first macro with several values of which --reference names none; NULL if there is none. */
const SpaceMacro *sweep_job_macro_without_reference(const SweepJob *job);

/* Whether --reference gives any macro a value. */
bool sweep_job_names_reference_macro(const SweepJob *job);

/* Of the grid, and so of every local shape. */
uint32_t sweep_job_dims(const SweepJob *job);

/* A launch's bytes or flops; NaN if `expression` is NULL. */
bool sweep_job_amount(const char *expression, const Variables *variables, double *amount,
                      Error *error);

/* Sets the parameters that say what was swept. */
void sweep_job_describe(const SweepJob *job, cJSON *parameters);
