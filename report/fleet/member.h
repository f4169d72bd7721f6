/* One card through one backend: its results over time, and how it departs from what is expected. */
#pragma once

#include "core/result.h"
#include "report/compare/judge.h"

typedef struct {
    const Result *result;
    double time; /* as result_time() gives it */
} Run;

typedef struct {
    Run *runs; /* oldest first */
    size_t count;
} History;

typedef struct {
    Concern concern;
    const char *against; /* "usual", "baseline", "required", or NULL if it stands by itself */
    char *subject;       /* "saturation.compute_units", "saturation" or "driver" */
    char *text;
    bool other_method; /* it says only that the timings of this probe were not compared */
} Departure;

typedef struct {
    History current;
    History earlier; /* from the baseline */

    /* Each has the header of the newest run, and every probe from the newest run that has it. They
     * own only their lists of probes. At least one of them is there. */
    Result *result; /* NULL if the card has not run since the baseline */
    Result *baseline;
    History sources; /* the runs that the probes of `result` come from */

    Departure *departures;
    size_t departure_count;
} Member;

void history_add(History *history, const Result *result);

/* Whether it holds only measurements of a user's own kernel, which say nothing of a card's health.
 */
bool result_is_user_launch(const Result *result);

/* Whether it has a baseline, and a later run. */
bool member_has_newer(const Member *member);

typedef struct {
    bool own_baseline; /* the baseline holds the newest runs too: pair each with the one before */
    bool with_user_launches;
} Pairing;

/* Fills in `result`, `baseline` and `sources` from the histories. */
void member_pair(Member *member, Pairing pairing);
void member_free(Member *member);

/* The result that tells which card it is. */
const Result *member_identity(const Member *member);

/* Every run of both histories, once; free() its `runs`. */
History member_history(const Member *member);

/* Takes `text` over. `finding` is NULL for a departure of `probe` as a whole. The departure stays
 * where it is until the next is added. */
Departure *member_depart(Member *member, Concern concern, const char *against, const char *probe,
                         const char *finding, char *text);

/* The most severe among its departures in one finding. */
Concern member_concern(const Member *member, const char *probe, const char *finding);

/* Whether any of its departures is an alarm. */
bool member_fails(const Member *member);
