/* The opening of a plot's script, which lays out the page around the graph. */
#pragma once

#include <stdio.h>

#include "report/plots/plot.h"
#include "report/plots/style.h"

/* Prints the terminal, the colours, the title, the subtitle and each layer's label in the key. */
void script_put_page(FILE *out, const Plot *plot, const PlotStyle *style);
