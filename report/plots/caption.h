/* The words around a plot. Each text is temporary. */
#pragma once

#include "report/plots/plot.h"
#include "report/plots/style.h"

/* The author's title if there is one, and otherwise the finding. Never empty. */
const char *plot_title(const Plot *plot, const PlotStyle *style);

/* The devices and what was run on them, and whether that was inconclusive. NULL if the title leaves
 * nothing to say. */
const char *plot_subtitle(const Plot *plot, const PlotStyle *style);

/* For a reader who cannot see the plot: what it shows, and each result's finding. */
const char *plot_description(const Plot *plot);

/* A layer's entry in the key. */
const char *plot_key_label(const Layer *layer);
