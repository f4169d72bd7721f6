/* A comparison in each format. docs/compare.md describes the CSV columns and JSON keys. */
#pragma once

#include "report/compare/comparison.h"
#include "report/page.h"

void comparison_print_page(Page *page, const Comparison *comparison);
void comparison_print_verdict(Page *page, const Comparison *comparison, size_t index);
void comparison_print_csv(FILE *out, const Comparison *comparison);
cJSON *comparison_to_json(const Comparison *comparison);

/* Sets the members that say which file, host and device a result is from. */
void result_identity_to_json(const Result *result, cJSON *json);

/* Sets "value", and for an estimate "low" and "high". Accepts NULL. */
void finding_value_to_json(const Finding *finding, cJSON *json);

/* Sets "verdict" and "concern", and what else the judgement has. */
void judgement_to_json(Judgement judgement, cJSON *json);

/* A fraction in percent, to two decimals. */
double percent_of(double fraction);
