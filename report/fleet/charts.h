/* Inline SVG of one finding across a group's cards, for the HTML page; fleet.css styles it. It
 * needs no gnuplot, which cluster nodes lack. */
#pragma once

#include <stdio.h>

#include "report/fleet/usual.h"

/* A histogram, with the cards that depart in this finding marked and the furthest labelled. */
void chart_spread(FILE *out, const Group *group, const UsualFinding *usual);

/* A line for each card through its runs. Some card must have two. */
void chart_history(FILE *out, const Group *group, const UsualFinding *usual);
