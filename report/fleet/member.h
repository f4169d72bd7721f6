/* One card through one backend: its results over time, and how it departs from what is expected. */
#pragma once

#include "core/result.h"
#include "core/text_list.h"
#include "report/compare/witnesses.h"

typedef struct {
    const Result *result;
    double time; /* as result_time() gives it; 0 for a date that is unreadable or cannot be true */
} Run;

typedef struct {
    Run *runs; /* oldest first */
    size_t count;
} History;

typedef struct {
    Concern concern;
    const char *against; /* "usual", "baseline", "required", or NULL if it stands by itself */
    const char *subject; /* "saturation.compute_units", "saturation" or "driver" */
    const char *text;
    const DeviceRecord *device; /* of its member */
    bool other_method;          /* it says only that the timings of this probe were not compared */
} Departure;

typedef struct {
    History current;
    History earlier; /* from the baseline */

    /* Each has the header of the newest run, and every probe from the newest run that has it. */
    Result *result; /* NULL if the card has no run that is new enough */
    Result *baseline;
    History sources; /* the runs that the probes of `result` come from */

    Departure *departures;
    size_t departure_count;
    Concern gravest; /* among its departures */

    Witnessed witnessed; /* by another card, the baseline or a --require */
    bool has_peers;      /* its group has another board */
    bool speed_required; /* it meets a --require on a rate or time that the device paces */
} Member;

/* Zero for two results of one probe with the same status, method and numbers. */
int probe_order(const ProbeResult *a, const ProbeResult *b);

/* Oldest first. Runs of one second are ordered by what they hold, never by their files' names. */
int run_order(const Run *a, const Run *b);
bool is_same_run(const Run *a, const Run *b);

/* Both keep the order. The second passes over a run that is already there. */
void history_add(History *history, Run run);
void history_add_once(History *history, const Run *run);

/* Whether it holds only measurements of a user's own kernel, which say nothing of a card's health.
 */
bool result_is_user_launch(const Result *result);
bool probe_is_user_launch(const ProbeResult *probe);

/* The result that tells which card it is. */
const Result *member_identity(const Member *member);

/* The device as it was in the run that a probe of `result` or `baseline` comes from: MPS may have
 * been on for one run and off for the next. */
const DeviceRecord *member_device(const Member *member, const ProbeResult *probe);

/* Every run of both histories, once. */
History member_history(const Member *member);

/* `finding` is NULL for a departure of `probe` as a whole. The departure stays where it is until
 * the next is added. */
Departure *member_depart(Member *member, Concern concern, const char *against, const char *probe,
                         const char *finding, const char *text);

/* The gravest among its departures in one finding or, if that is NULL, in the probe as a whole. */
Concern member_concern(const Member *member, const char *probe, const char *finding);
