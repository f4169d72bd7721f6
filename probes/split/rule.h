/* The family of rules by which drivers choose a local size. Each has at most four parameters. */
#pragma once

#include "core/json.h"
#include "core/shape.h"

typedef enum {
    /* The largest divisor up to `cap`; if that is below `floor`, the largest up to `wide_cap`. */
    RULE_DIVISOR,
    /* The largest divisor up to `cap` that keeps the size's common factor with `grain`, then cut
     * into up to `groups` groups in all, if that many would still hold `floor` items each. */
    RULE_BALANCED,
    /* The common factor of the size and `cap`; but the whole size, if the two multiplied are below
     * `floor`. */
    RULE_COMMON_FACTOR,
    /* `cap`, or the whole size if that is less. The last group is short. */
    RULE_CLIPPED,
    /* Always `cap`. The global size is padded to fit. */
    RULE_FIXED,
} RuleFamily;

/* How the rule carries over to 2D and 3D sizes. */
typedef enum {
    RULE_1D_ONLY,         /* it is not known to */
    RULE_FIRST_DIMENSION, /* it sizes x; y and z get 1 */
    RULE_IN_TURN,         /* x, y and z each take what is left of `cap` */
} RuleReach;

/* No device's groups come near this; it bounds every parameter, and so the work of predicting. */
enum {
    RULE_MAX_PARAMETER = 1 << 16
};

typedef struct {
    RuleFamily family;
    RuleReach reach;
    uint64_t cap;
    uint64_t floor; /* 0 where the family or the rule has no such clause, like the next three */
    uint64_t wide_cap;
    uint64_t grain;
    uint64_t groups;
} SplitRule;

/* The local size for `global`; one with no dimensions if the rule does not reach that far. */
Shape split_rule_predict(const SplitRule *rule, Shape global);

/* The rule in words, to free(). */
char *split_rule_describe(const SplitRule *rule);

/* Sets the "family", "parameters" and "reach" members of a split probe's model, and reads them
 * back. Reading fails when the model is NULL, or holds no rule that this version can apply. */
void split_rule_to_json(const SplitRule *rule, cJSON *model);
bool split_rule_from_json(const cJSON *model, SplitRule *rule);
