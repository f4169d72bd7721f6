/* An audit for people and for scripts. docs/audit.md describes both. */
#pragma once

#include "report/page.h"
#include "tune/audit/audit.h"

void audit_print_text(FILE *out, const Audit *audit);

/* One HTML page. It fails if there is no gnuplot. */
bool audit_print_html(FILE *out, const Audit *audit, Error *error);

void audit_print_json(FILE *out, const Audit *audit);
