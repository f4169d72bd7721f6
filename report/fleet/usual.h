/* What is usual among the cards of one model on one backend. */
#pragma once

#include "report/fleet/member.h"

/* How a finding moved between each card's baseline and its newest result. */
typedef struct {
    size_t pairs;        /* cards on which it was compared */
    size_t changed;      /* those with a verdict other than equal, same or ambiguous */
    Judgement judgement; /* of the median change, for estimates; otherwise not compared */
} Shift;

typedef struct {
    /* A copy of one card's finding that owns nothing: the commonest count or text, or the median
     * estimate with the median bounds. A tie goes to the better value. If a large enough minority
     * of the cards is better by more than the threshold, it is their value. */
    Finding finding;
    const ProbeResult *probe; /* that of its UsualProbe */
    bool of_better_minority;
    size_t settled;  /* cards that have a value that can be compared with it */
    size_t agreeing; /* those that are equal to it or within the threshold */
    double lowest;   /* NaN for a text, like `highest` */
    double highest;
    Shift shift;
} UsualFinding;

typedef struct {
    const ProbeResult *probe; /* one card's, with the commonest method; ok if any card's is */
    size_t ok;                /* cards on which it is */
    size_t measured;          /* cards that have it, and not as unsupported */
    UsualFinding *findings;   /* settled on any card: by that method, or counts of hardware */
    size_t finding_count;
} UsualProbe;

typedef struct {
    const char *text;
    size_t count; /* cards that have it */
} UsualText;

typedef struct {
    Member **members; /* each has a result */
    size_t member_count;
    bool one_host;
    UsualText driver;
    UsualText baseline_driver; /* NULL text if no member has a baseline */
    UsualProbe *probes;
    size_t probe_count;
    UsualFinding **findings; /* those of all its probes, in order */
    size_t finding_count;
} Group;

/* Fills in all but the members, which must be there, and the shifts. */
void group_find_usual(Group *group, const Criteria *criteria);

/* What is usual in one probe, which some member has. free() its `findings`: there is one such
 * list for every host, and together they would fill much memory. */
UsualProbe group_usual_probe(const Group *group, const char *name, const Criteria *criteria);

/* Whether all members are in one host. */
bool group_has_one_host(const Group *group);

/* Whether `value` is worse than `reference` by more than a fraction `threshold` of that. */
bool is_worse_by(double value, double reference, Better better, double threshold);

/* Whether a card's finding counts towards the usual one. */
bool usual_is_comparable(const ProbeResult *usual, Reading own);

/* Whether it is among the few that tell most about a card's health. */
bool usual_is_main(const UsualFinding *usual);

/* A finding of that name in `result`, which may be NULL. */
Reading usual_reading(const UsualFinding *usual, const Result *result);

/* shift.c: fills in the shift of each of the group's usual findings, and adds a sentence for each
 * that fails the check. */
void group_find_shifts(Group *group, const Criteria *criteria, TextList *alarms);
