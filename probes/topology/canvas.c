#include "probes/topology/canvas.h"

#include <math.h>

enum {
    STEPS_PER_CORNER = 4,
    OUTLINE_POINTS = 4 * (STEPS_PER_CORNER + 1) + 1 /* the last is the first again */
};

Canvas canvas_open(Layer *layer)
{
    return (Canvas){
        .layer = layer,
        .outlines = layer_table(layer, "outlines", "x,y,style,hue"),
        .cells = layer_table(layer, "cells", "x,y,half_width,half_height,style,hue"),
        .words = layer_table(layer, "captions", "x,y,style,alignment,word"),
    };
}

void canvas_close(const Canvas *canvas, double height)
{
    layer_number(canvas->layer, "canvas_width", CANVAS_WIDTH);
    layer_number(canvas->layer, "canvas_height", height);
    layer_number(canvas->layer, "outline_points", OUTLINE_POINTS);
    layer_number(canvas->layer, "outline_count",
                 (double)canvas->outlines->row_count / OUTLINE_POINTS);
    layer_height(canvas->layer, height / CANVAS_WIDTH, 0);
}

/* gnuplot has no rounded rectangle. */
static void add_outline(const Canvas *canvas, BoxStyle style, Box box)
{
    double radius = fmin(style == BOX_CHIP ? 12 : 7, fmin(box.width, box.height) / 4);
    for (int point = 0; point < OUTLINE_POINTS; point++) {
        int corner = point / (STEPS_PER_CORNER + 1) % 4;
        int step = point % (STEPS_PER_CORNER + 1);
        double x = corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius;
        double y = corner < 2 ? box.y + box.height - radius : box.y + radius;
        double angle = M_PI_2 * (corner + (double)step / STEPS_PER_CORNER);
        SERIES_ROW(canvas->outlines, {"x", x + radius * cos(angle)}, {"y", y + radius * sin(angle)},
                   {"style", style}, {"hue", (double)canvas->hue});
    }
}

void canvas_box(const Canvas *canvas, BoxStyle style, Box box)
{
    if (style < BOX_PAIR)
        add_outline(canvas, style, box);
    else
        SERIES_ROW(canvas->cells, {"x", box.x + box.width / 2}, {"y", box.y + box.height / 2},
                   {"half_width", box.width / 2}, {"half_height", box.height / 2}, {"style", style},
                   {"hue", (double)canvas->hue});
}

void canvas_text(const Canvas *canvas, TextStyle style, Alignment alignment, double x, double y,
                 const char *text)
{
    if (text)
        SERIES_ROW(canvas->words, {"x", x}, {"y", y}, {"style", style}, {"alignment", alignment},
                   {"word", layer_word(canvas->layer, text)});
}
