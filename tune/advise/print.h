/* Advice for each of `globals`. docs/advise.md describes the JSON. */
#pragma once

#include <stdio.h>

#include "tune/advise/advice.h"

void advice_print_text(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals);
void advice_print_json(FILE *out, const Profile *profile, const Question *question,
                       ShapeList globals);
