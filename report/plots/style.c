#include "report/plots/style.h"

#include <stddef.h>

const char *const IMAGE_FORMAT_NAMES[] = {"svg", "png", "pdf", NULL};
const char *const THEME_NAMES[] = {"light", "dark", "auto", NULL};

const PlotStyle DEFAULT_STYLE = {.width = 800, .font_size = 14};

/* The hues are Okabe and Ito's, which colour-blind readers can tell apart, lightened for the dark
 * theme. Their yellow is too faint on white, and is darkened. */
const Colour COLOURS[] = {
    {"paper", 0xffffff, 0x15181d},
    {"ink", 0x1f2328, 0xe6e9ee},
    {"muted", 0x656d76, 0x9aa3ad},
    {"faint", 0xb6bdc5, 0x4d5560},
    {"shade", 0xe9ecef, 0x282d35},
    {"blue", 0x0072b2, 0x4aa8e8},
    {"red", 0xd55e00, 0xff8642},
    {"green", 0x009e73, 0x2cc79b},
    {"purple", 0xcc79a7, 0xe29bc3},
    {"orange", 0xe69f00, 0xf2bb3d},
    {"sky", 0x56b4e9, 0xa9dbf8},
    {"olive", 0x8c8418, 0xf0e442},
    {0},
};
