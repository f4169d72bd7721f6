/* What --require asks of every card: "compute_units=132", "saturation.peak_gflops>=60000". */
#pragma once

#include "report/fleet/member.h"

typedef struct {
    const char *name;     /* a finding, or "probe.finding" */
    const char *relation; /* "=", "!=", "<", "<=", ">" or ">=" */
    const char *value;
    double number; /* NaN if the value is a text */
} Requirement;

/* The requirement's texts are temporary (see temp.h). */
bool requirement_parse(const char *text, Requirement *requirement, Error *error);

/* Adds a departure if the member's result does not meet it, which is not judged where the finding
 * has no value. An estimate equals any number within its interval. A finding that is bounded on its
 * worse side counts as witnessed. */
void depart_from_requirement(Member *member, const Requirement *requirement);
