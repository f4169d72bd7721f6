/* What `plot` and `report` read from their command lines. */
#pragma once

#include "cli/inputs.h"
#include "report/plots/plot.h"
#include "report/plots/style.h"

#define LEGEND_OPTION                                                                          \
    {                                                                                          \
        "legend", 0, "TEXT", "in place of a result's name; give one for each, in their order", \
            .repeats = true                                                                    \
    }

/* The default style, changed by the options of `plot`. */
bool plot_style_read(const Arguments *arguments, PlotStyle *style, Error *error);

/* The results that the operands name, labelled by --legend if it is given. It refuses more than a
 * plot can hold before it reads any. */
bool plot_inputs_load(const Arguments *arguments, PlotInputs *inputs, Error *error);
