/* The launches that a sweep tries at one size: each tuning in each local shape. */
#pragma once

#include "tune/sweep/compile/variant.h"
#include "tune/sweep/search/rounds.h"
#include "tune/sweep/search/verdict.h"

typedef struct {
    Entry entry; /* first, so that an Entry * leads back here */
    size_t tuning;
    size_t variant;
    Shape local;  /* with no dimensions: left to the driver */
    Shape grid;   /* before padding */
    Shape padded; /* to whole groups and clusters; set once its variant is built */
    bool is_reference_kernel;
    bool is_reference_launch; /* --reference names it */
    bool is_drivers_shape;
    bool is_copy; /* of one that passed: it meets the guard zones and local memory of that one's
                     last run */
    size_t gate;  /* it is tried only if the candidate at this index less 1 is right; 0 for none */
    bool is_only_gate; /* it is checked, but neither timed nor advised */

    LaunchVerdict verdict;
    size_t runs;         /* that were checked */
    uint32_t local_seed; /* of what its latest run found in local memory */
    size_t argument;     /* that differs or is overrun */
    size_t set;          /* of the launches that agree with it, from 1; 0 if it is in none */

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
    const SweepJob *job;
    const DeviceInfo *device;
    Effort effort;
    uint64_t usual_multiple; /* the driver's preferred one, for a kernel that is not built yet */
    Variants *variants;
    Shape global;
    const Buffer **buffers; /* by argument; NULL until they are created */

    Candidate *all; /* the likeliest to be right first, in the same order on every run */
    size_t count;
    size_t unfit;    /* left out, since they cannot be launched */
    Error why_unfit; /* the last of them */
    size_t left_out; /* by thinning */

    Candidate reference_kernel; /* if its grid has dimensions */
    Shape driver_local;         /* with no dimensions if unknown */
    const char *driver_untimed; /* why the driver's choice is no candidate, or NULL */
} Candidates;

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
bool launches_are_non_uniform(const SweepJob *job, const DeviceInfo *device);

/* The items that are launched: the grid, padded to whole groups and clusters. */
Shape candidate_padded(const Candidates *candidates, const Candidate *candidate);

/* Before the buffers exist, a buffer's Arg has only its bytes. */
bool candidate_launch(const Candidates *candidates, const Candidate *candidate,
                      LaunchWithValues *made, Error *why_not);

/* Of each group: what the arguments pass and what the kernel declares. */
uint64_t launch_local_bytes(const Launch *launch);

/* "at 512x512, in groups of 16x16 with TILE=16", as a temporary string. No other candidate at
 * that size has the same. */
const char *candidate_name(const Candidates *candidates, const Candidate *candidate);
