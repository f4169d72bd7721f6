/* What a sweep's figures share. */
#pragma once

#include "report/plots/figure.h"
#include "tune/sweep/result/swept.h"

/* A launch is drawn as near the best up to this many times its time. */
#define NEAR_BEST 1.1

/* The size where the local size matters most; without the driver's times, the last. */
const SweptSize *sweep_size_to_draw(const Sweep *sweep);

/* Titles the layer with the best launch, and what it gains. */
void sweep_title_best(Layer *layer, const SweptSize *size);

/* figure_map.c. The sweep has a cheapest size. */
bool sweep_draw_map(Layer *layer, const Sweep *sweep, Error *why_not);

bool sweep_draw_shapes(Layer *layer, const Sweep *sweep, Error *why_not);

/* "1920x1080", or in one dimension "4,194,304 items". */
ShapeText sweep_size_words(Shape global);
