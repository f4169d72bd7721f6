/* Results side by side, each judged against the first. Nothing here prints. */
#pragma once

#include "report/compare/setup.h"
#include "report/compare/splits.h"
#include "report/compare/wording.h"

/* In both kinds of row, the arrays have an element for each result. The first result is not judged
 * against itself: its judgement is VERDICT_NOT_COMPARED, of no concern. */
typedef struct {
    const Finding *first; /* from the first result that has it: for the name, kind and unit */
    Reading *readings;
    Judgement *judgements;
} FindingRow;

typedef struct {
    const char *name;
    const Probe *declared;      /* NULL if this version does not know it */
    const ProbeResult **probes; /* NULL where it is missing */
    Judgement *judgements;      /* of the status */
    FindingRow *findings;       /* those of any result, in the order that they first appear */
    size_t finding_count;
} ProbeRow;

typedef struct {
    size_t alarms;
    size_t not_judged;
    size_t notes;
    size_t compared; /* findings that have a verdict */
    size_t ambiguous;
    size_t not_compared;
} Tally;

typedef struct {
    const Result *const *results;
    size_t count;
    Setup setup;
    ProbeRow *probes;
    size_t probe_count;
    SplitComparison *splits; /* for each result; the first's is empty, like its tally */
    Tally *tallies;
} Comparison;

/* `results`, of which there is at least one, must outlive the comparison, which is temporary (see
 * temp.h). */
Comparison *comparison_new(const Result *const *results, size_t count, const Criteria *criteria);

/* False if there is an alarm, something that is not judged, or a result that has no finding to
 * compare with the first. */
bool comparison_passes(const Comparison *comparison);

/* What tables call a result: "A", "B" ... "Z", "AA". */
const char *result_key(size_t index);
