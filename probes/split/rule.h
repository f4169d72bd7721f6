/* The families of rules by which drivers choose a local size. Each has at most four parameters. */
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
     * `floor`, and the factor is below `grain`. */
    RULE_COMMON_FACTOR,
    /* `cap`, or the whole size if that is less. The last group is short. */
    RULE_CLIPPED,
    /* Always `cap`. */
    RULE_FIXED,

    /* The rest look at all of a size's dimensions together. */

    /* Of three divisors up to `cap`, the one that fills subgroups of `grain` best. */
    RULE_FULLEST_SUBGROUPS,
    /* A power of two of 1 to 32 subgroups of `grain`, if one divides the size; else as the next
     * family. A launch of up to `wide_cap` items has that for its `cap`. */
    RULE_POWER_OF_TWO,
    /* The whole size, or else its prime factors from 2 up, within `cap`. A group of several
     * dimensions is predicted only if it has at least `floor` items. */
    RULE_PRIME_FACTORS,
    /* The largest divisor up to `cap`, if that is whole subgroups of `grain` and at least `floor`
     * wide; else `cap`, with a short last group. */
    RULE_DIVISOR_OR_CAP,
} RuleFamily;

/* How the rule carries over to 2D and 3D sizes. */
typedef enum {
    RULE_1D_ONLY,         /* it is not known to carry over */
    RULE_FIRST_DIMENSION, /* it sizes x; y and z get 1 */
    RULE_IN_TURN,         /* x, y and z each take what is left of `cap` */
    RULE_WHOLE_SHAPE,     /* in the family's own way */
} RuleReach;

/* No device's groups come near this; it bounds every parameter, and so the work of predicting. */
enum {
    RULE_MAX_PARAMETER = 1 << 16
};

typedef struct {
    RuleFamily family;
    RuleReach reach;
    uint64_t cap;

    /* Each of these four is 0 where the family or the rule has no clause that uses it. */
    uint64_t floor;
    uint64_t wide_cap;
    uint64_t grain;
    uint64_t groups;

    /* Where it was seen to fail. */
    bool not_in_3d;
    uint64_t up_to; /* the most items in a launch that it holds for; 0 if it never failed */
} SplitRule;

static inline bool split_rule_takes_whole_shapes(const SplitRule *rule)
{
    return rule->family >= RULE_FULLEST_SUBGROUPS;
}

/* The local size for `global`; one with no dimensions where the rule is not known to hold. */
Shape split_rule_predict(const SplitRule *rule, Shape global);

/* The rule in words, as a temporary. `padded`: the launch is rounded up to whole groups, as in
 * CUDA. */
const char *split_rule_describe(const SplitRule *rule, bool padded);

/* Sets the rule's members of a split probe's model, and reads them back. Reading fails when the
 * model is NULL, or holds no rule that this version can apply, or one that is known to miss. */
void split_rule_to_json(const SplitRule *rule, cJSON *model);
bool split_rule_from_json(const cJSON *model, SplitRule *rule);
