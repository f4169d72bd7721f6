/* The launches that a sweep tries at one size: each tuning in each local shape. */
#pragma once

#include "sweep/buffers.h"
#include "sweep/rounding.h"
#include "sweep/rounds.h"
#include "sweep/variant.h"
#include "sweep/verdict.h"

typedef struct {
    Entry entry; /* first, so that an Entry * leads back here */
    size_t tuning;
    size_t variant;
    Shape local;  /* with no dimensions: left to the driver */
    Shape grid;   /* before padding */
    Shape padded; /* to whole groups and clusters; set once its variant is built */
    long index;   /* in Candidates.all; NO_CANDIDATE for any other */
    bool is_reference_kernel;
    bool is_reference_launch; /* --reference names it */
    bool is_drivers_shape;

    LaunchVerdict verdict;
    size_t runs;     /* that were checked */
    size_t argument; /* that differs or is overrun */
    size_t set;      /* of the launches that agree with it, from 1; 0 if it is in none */

    /* How its output stands to the one that it was last held against. */
    Match match;
    Example example;
    bool on_simple_input; /* the example is from one, and not from the given input */
    double terms;         /* as in Difference */
    size_t unsure_buffers;
    uint64_t changed_words; /* of the input; 0 until it has run */
    CompareBy would_agree_by;
} Candidate;

typedef struct {
    Variants *variants;
    Buffers buffers;
    Shape global;

    Candidate *all; /* the likeliest to be right first, in the same order on every run */
    size_t count;
    size_t unfit;    /* left out, since they cannot be launched */
    Error why_unfit; /* the last of them */
    size_t left_out; /* by thinning */

    Candidate reference_kernel; /* if its grid has dimensions */
    Shape driver_local;         /* with no dimensions if unknown */
    const char *driver_untimed; /* why the driver's choice is no candidate, or NULL */
} Candidates;

/* Lists them, has them built and creates their buffers. What the user must change is `unsupported`.
 * They need candidates_free() even after a failure. */
bool candidates_prepare(Candidates *candidates, Variants *variants, const WordKernels *kernels,
                        Shape global, Error *error);
void candidates_free(Candidates *candidates);

/* The launch whose output is right; NULL if the job names none. */
Candidate *candidates_reference(Candidates *candidates);

/* candidate_list.c: fails if this size has too many launches or builds, having built at most one.
 */
bool candidates_check_limits(Variants *variants, Shape global, Error *error);

/* candidate_list.c: the first step of that, which sets `all` and loads the variants. */
bool candidates_list(Candidates *candidates, Error *error);

/* The rest is in candidate.c. */

/* Sets the grid and the variant. False, with the reason, if the launch is impossible. */
bool candidate_make(const Candidates *candidates, size_t tuning, Shape local, Candidate *candidate,
                    Error *why_not);

bool candidate_variables(const Candidates *candidates, const Candidate *candidate,
                         Variables *variables, Error *error);

typedef struct {
    Launch launch;
    Arg args[MAX_KERNEL_ARGUMENTS + 1]; /* the launch points into these two */
    char values[MAX_VALUE_BYTES];
} LaunchWithValues;

/* Whether the last group of a launch may be smaller than the others. */
bool candidates_are_non_uniform(const Variants *variants);

/* The items that are launched: the grid, padded to whole groups and clusters. */
Shape candidate_padded(const Candidates *candidates, const Candidate *candidate);

/* Before the buffers exist, a buffer's Arg has only its bytes. */
bool candidate_launch(const Candidates *candidates, const Candidate *candidate,
                      LaunchWithValues *made, Error *why_not);

/* Of each group: what the arguments pass and what the kernel declares. */
uint64_t launch_local_bytes(const Launch *launch);

/* "at 512x512, in groups of 16x16 with TILE=16", as a temporary string. */
const char *candidate_text(const Candidates *candidates, const Candidate *candidate);
