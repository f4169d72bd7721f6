/* The audit in words. Every text is a temporary string. */
#pragma once

#include "tune/audit/audit.h"

/* "too few work-groups" */
const char *verdict_label(AuditVerdict verdict);

/* "20 work-groups of 256" */
const char *judged_shape_text(const JudgedKernel *judged);

/* One sentence each: why the kernel got its verdict, and what to try, which may be NULL. */
const char *judged_cause_text(const Audit *audit, const JudgedKernel *judged);
const char *judged_remedy_text(const Audit *audit, const JudgedKernel *judged);

/* A clause to follow an estimated saving, where a stream would save under half of it; else "". */
const char *least_saving_text(Estimate saving_us);

/* What the verdicts rest on, and what the trace or the result does not tell. Ends in NULL. */
const char *const *audit_notes(const Audit *audit);

/* "1.27 ms", and "42%" of a whole. */
const char *duration_text(double time_us);
const char *share_text(double part, double whole);
