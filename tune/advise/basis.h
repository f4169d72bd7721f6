/* What a piece of advice rests on, in sentences. */
#pragma once

#include <stdio.h>

#include "tune/advise/advice.h"
#include "tune/advise/groups.h"

typedef enum {
    BASIS_MEASURED,
    BASIS_EXTRAPOLATED,
    BASIS_UNKNOWN,
    BASIS_WARNING, /* a probe that the times rest on was disturbed */
    BASIS_KIND_COUNT
} BasisKind;

/* The limit of the model, which goes with all advice. */
extern const char ADVICE_SCOPE[];

/* A text of each kind, or NULL. */
typedef struct {
    char *text[BASIS_KIND_COUNT];
} Basis;

/* Each adds to *basis, which starts as {0}: what holds for every size, and for one. */
void basis_add_device(Basis *basis, const Profile *profile, const Question *question);
void basis_add_size(Basis *basis, const Profile *profile, const Question *question,
                    const Advice *advice);

/* For a fixed number of work-groups, in place of those two. */
void basis_add_groups(Basis *basis, const Profile *profile, const Question *question,
                      const GroupAdvice *advice);

/* Each leaves *basis empty. */
void basis_print(FILE *out, Basis *basis);
void basis_move_to_json(cJSON *object, Basis *basis);
