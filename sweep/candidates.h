/* The launches that a sweep tries at one size: each tuning in each local shape. */
#pragma once

#include "sweep/output.h"
#include "sweep/rounds.h"
#include "sweep/variant.h"
#include "sweep/verdict.h"

typedef struct {
    Entry entry; /* first, so that an Entry * leads back here */
    size_t tuning;
    size_t variant;
    Shape local; /* with no dimensions: left to the driver */
    Shape grid;  /* before padding */
    bool is_reference_kernel;
    bool is_drivers_shape;
    bool needs_proof; /* --local does not name it, and it is not verified: it cannot be the best */

    LaunchVerdict verdict;
    size_t argument; /* that is wrong or overrun */
    Example example; /* for a wrong one */
    size_t set;      /* of the launches that agree with it */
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

    Candidate reference;        /* if its grid has dimensions */
    Shape driver_local;         /* with no dimensions if unknown */
    const char *driver_untimed; /* why the driver's choice is no candidate, or NULL */
} Candidates;

/* Lists them, has them built and creates their buffers. What the user must change is `unsupported`.
 * They need candidates_free() even after a failure. */
bool candidates_prepare(Candidates *candidates, Variants *variants, const WordKernels *kernels,
                        Shape global, Error *error);
void candidates_free(Candidates *candidates);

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
    char values[MAX_VALUE_BYTES]; /* which the launch points into */
} LaunchWithValues;

/* Padded to whole groups. Before the buffers exist, a buffer's Arg has only its bytes. */
bool candidate_launch(const Candidates *candidates, const Candidate *candidate,
                      LaunchWithValues *made, Error *why_not);

/* Of each group: what the arguments pass and what the kernel declares. */
uint64_t launch_local_bytes(const Launch *launch);

/* "at 512x512, in groups of 16x16 with TILE=16", to free(). */
char *candidate_text(const Candidates *candidates, const Candidate *candidate);
