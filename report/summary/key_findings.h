/* The findings that probes declare for the summary, across a few results. Lists and texts are
 * temporary. */
#pragma once

#include "report/compare/comparison.h"
#include "report/summary/sentences.h"

typedef struct {
    const FindingRow *row;
    Reading first; /* the first result's that has it, for its label */
    const FindingSpec *spec;
} KeyFinding;

typedef struct {
    KeyFinding *findings; /* by part, and within a part in the order of the results */
    size_t count;
} KeyFindings;

/* Leaves out those that no result supports. The comparison must outlive them. */
KeyFindings key_findings_of(const Comparison *comparison);

/* The first reading that has the finding, and whether any result supports it. */
Reading row_first_reading(const FindingRow *row);
bool row_is_supported(const FindingRow *row, size_t count);

/* The title of the part that starts with `finding`; NULL if `previous`, which may be NULL, is in
 * the same part. */
const char *key_finding_section(const KeyFinding *finding, const KeyFinding *previous);

/* As words_value(), and marked if the probe has a warning. */
const char *key_value_text(Reading reading);

/* "16,896 threads": how much work reaches this peak. NULL if that is not known. */
const char *key_saturates_at_text(Reading reading);

/* "driver reports 132", or else "saturates at 16,896 threads", or else its declared remark or NULL.
 */
const char *key_remark_text(Reading reading);
