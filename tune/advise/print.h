/* Advice for each of `globals`. docs/advise.md describes the JSON. */
#pragma once

#include <stdio.h>

#include "tune/advise/advice.h"

void advice_print_text(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals);
void advice_print_json(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals);

/* The same for each of `grids`, as a fixed number of work-groups of the question's local size. */
void groups_print_text(FILE *out, const Profile *profile, const Question *question,
                       ShapeList grids);
void groups_print_json(FILE *out, const Profile *profile, const Question *question,
                       ShapeList grids);

/* The first line of either text. */
void print_device_heading(FILE *out, const Profile *profile);
