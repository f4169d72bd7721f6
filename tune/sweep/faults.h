/* In the main process: the crashes and hangs at one size, and what the next worker is to do. */
#pragma once

#include "core/json.h"
#include "tune/sweep/job/progress.h"
#include "tune/sweep/search/verdict.h"

/* Each costs a new worker, and a hang the whole deadline too. Past a bound, the launches that were
 * not yet tried are left out. */
enum {
    MAX_RESTARTS = 48,
    MAX_HANGS = 3,
    MAX_CRASHES_OF_ALL = 12 /* while every launch has crashed */
};

/* Starts as {0}, and needs faults_clear(). Candidates are known by their candidate_name(). */
typedef struct {
    cJSON *verdicts;     /* by candidate: as the workers sent them, and ours */
    cJSON *struck;       /* the candidates at which a worker ended, up to the bound */
    const char *suspect; /* the one to launch first; may be NULL */
    size_t restarts;
    size_t hangs;
    size_t crashes;
    bool any_ran;
    bool name_all;         /* a fault came among launches that were not named */
    bool given_input_only; /* the kernel cannot bear the other inputs */
    size_t past_bound;     /* restarts since a bound was reached */
} Faults;

/* What the worker was doing. */
typedef struct {
    SweepPhase phase;
    const char *candidate; /* NULL if it named none */
    bool tainted;
    bool any_ran;
} Activity;

/* Takes a copy of a worker's message. */
void faults_add_verdict(Faults *faults, const cJSON *message);

/* For a worker that ended with VERDICT_CRASHED or VERDICT_HUNG, or by its own wish with any other.
 * False if the sweep must end. */
bool faults_record(Faults *faults, Activity activity, LaunchVerdict verdict, const char *cause);

/* Adds the members that sweep.h describes. */
void faults_instruct(const Faults *faults, cJSON *request);

void faults_clear(Faults *faults);
