/* What a piece of advice rests on, in sentences. */
#pragma once

#include "advise/advice.h"

typedef enum {
    GROUND_MEASURED,
    GROUND_EXTRAPOLATED,
    GROUND_UNKNOWN,
    GROUND_WARNING, /* a probe that the times rest on was disturbed */
    GROUND_KIND_COUNT
} GroundKind;

extern const char *const GROUND_NAMES[GROUND_KIND_COUNT];

/* The limit of the model, which goes with all advice. */
extern const char ADVICE_SCOPE[];

/* A text of each kind, or NULL. */
typedef struct {
    char *text[GROUND_KIND_COUNT];
} Grounds;

/* Each adds to *grounds, which starts as {0}: what holds for every size, and for one. */
void grounds_add_device(Grounds *grounds, const Profile *profile, const Question *question);
void grounds_add_size(Grounds *grounds, const Profile *profile, const Advice *advice);

void grounds_free(Grounds *grounds);
