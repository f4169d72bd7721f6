/* From a plot to an image. The same plot, style and gnuplot give the same SVG, byte for byte. */
#pragma once

#include "report/plots/plot.h"
#include "report/plots/style.h"

/* The image as a temporary string. An unsupported error means that there is no gnuplot;
 * any other concerns this plot alone. */
const char *plot_render(const Plot *plot, const PlotStyle *style, size_t *length, Error *error);

/* Draws several SVG styles in one run of gnuplot, which takes longer to start than to draw. */
bool plot_render_svgs(const Plot *plot, const PlotStyle *styles, size_t count, const char **svgs,
                      Error *error);

/* Writes NAME.gp and NAME.dat, from which `gnuplot NAME.gp` in that folder draws the plot again. */
bool plot_save_sources(const Plot *plot, const PlotStyle *style, const char *folder, Error *error);

/* svg.c: the next SVG in gnuplot's output, with the plot's title and description and
 * compacted. Moves *output past it. NULL if there is none. */
const char *svg_finish(const char **output, const Plot *plot, const PlotStyle *style);
