/* A plot as gnuplot takes it. Each text is temporary. */
#pragma once

#include "report/plots/plot.h"
#include "report/plots/style.h"

/* Every table of every layer: blocks of named columns, two blank lines apart. */
const char *script_data(const Plot *plot);

/* The commands that draw the plot, once the variable `data` names where its tables are. */
const char *script_commands(const Plot *plot, const PlotStyle *style);
