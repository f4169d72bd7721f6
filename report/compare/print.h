/* A comparison in each format. docs/compare.md describes the CSV columns and JSON keys. */
#pragma once

#include "report/compare/comparison.h"
#include "report/page.h"
#include "report/record.h"

void comparison_print_page(Page *page, const Comparison *comparison);
void comparison_print_verdict(Page *page, const Comparison *comparison, size_t index);
void comparison_print_records(FILE *out, Format format, const Comparison *comparison);

/* Adds the values that say which file, host and device a result is from. */
void record_identity(Record *record, const Result *result);

/* Adds "value", and for an estimate "low" and "high". Accepts NULL. */
void record_finding_value(Record *record, const Finding *finding);

/* The CSV columns for the parts of a judgement. Any may be NULL. */
typedef struct {
    const char *verdict;
    const char *concern;
    const char *change;
    const char *threshold;
} JudgementColumns;

void record_judgement(Record *record, Judgement judgement, JudgementColumns columns);
