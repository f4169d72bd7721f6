/* Makes SVG smaller by the rules of SVG alone, so that it does not matter which gnuplot wrote it.
 */
#pragma once

/* Attributes for the root element. What is compacted inherits them. */
extern const char SVG_ROOT_ATTRIBUTES[];

/* The same drawing in about half the bytes, to free(). It has no <title> or <desc>, and every
 * rgb() colour becomes attribute="#rrggbb". Text stays as it is. */
char *svg_compact(const char *elements);
