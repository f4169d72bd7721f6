/* How a plot looks: all that an author may set. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/vocabulary.h"

typedef enum {
    IMAGE_SVG,
    IMAGE_PNG,
    IMAGE_PDF
} ImageFormat;
typedef enum {
    THEME_LIGHT,
    THEME_DARK,
    THEME_AUTO /* an SVG that follows its reader's setting; other formats are light */
} Theme;

/* As the command line spells them; each list ends in NULL. */
extern const char *const IMAGE_FORMAT_NAMES[];
extern const char *const THEME_NAMES[];

typedef struct {
    bool given;
    double low; /* NaN leaves this end to the figure */
    double high;
} Range;

typedef struct {
    ImageFormat format;
    Theme theme;
    uint64_t width;  /* all three sizes are in CSS pixels; a PNG has twice as many each way */
    uint64_t height; /* 0: to suit the width, the title and the key */
    double font_size;
    const char *title; /* NULL: the finding. Empty: no title and no subtitle */
    Range x_range;
    Range y_range;
} PlotStyle;

extern const PlotStyle DEFAULT_STYLE;

typedef struct {
    const char *name; /* in scripts */
    uint32_t light;   /* 0xRRGGBB */
    uint32_t dark;
} Colour;

/* The paper first. Ends in one with no name. */
extern const Colour COLOURS[];
