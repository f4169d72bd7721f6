/* The program's kernels on the device's saturation curves. */
#pragma once

#include "report/page.h"
#include "tune/audit/listing.h"

/* Draws it on an HTML page, with the numbers of the first `blamed` kernels. It fails only if there
 * is no gnuplot; a figure that cannot be drawn for another reason becomes a sentence. */
bool audit_figure_put(Page *page, const Audit *audit, Entries blamed, Error *error);
