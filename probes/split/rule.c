#include "probes/split/rule.h"

#include <inttypes.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"

static const char *const FAMILY_NAMES[] = {"divisor", "balanced", "common_factor", "clipped",
                                           "fixed"};
static const char *const REACH_NAMES[] = {"1d_only", "first_dimension", "in_turn"};

static uint64_t predict_balanced(const SplitRule *rule, uint64_t size, uint64_t cap)
{
    uint64_t grain = common_divisor(size, rule->grain);
    uint64_t local = grain * largest_divisor(size / grain, cap / grain);

    uint64_t cuts = rule->groups / (size / local);
    if (cuts > 1 && local >= cuts * rule->floor)
        local /= largest_divisor(local / grain, cuts);
    return local;
}

/* One dimension, in which at most `cap` items may go. */
static uint64_t predict_axis(const SplitRule *rule, uint64_t size, uint64_t cap)
{
    switch (rule->family) {
    case RULE_DIVISOR: {
        uint64_t local = largest_divisor(size, cap);
        return local < rule->floor ? largest_divisor(size, rule->wide_cap) : local;
    }
    case RULE_BALANCED:
        return predict_balanced(rule, size, cap);
    case RULE_COMMON_FACTOR:
        return common_divisor(size, cap);
    case RULE_CLIPPED:
        return min_u64(size, cap);
    case RULE_FIXED:
        break;
    }
    return cap;
}

Shape split_rule_predict(const SplitRule *rule, Shape global)
{
    if (global.dims > 1 && rule->reach == RULE_1D_ONLY)
        return (Shape){0};

    Shape local = {global.dims, {1, 1, 1}};
    size_t sized = rule->reach == RULE_IN_TURN ? global.dims : 1;
    for (size_t d = 0; d < sized; d++) {
        uint64_t left = max_u64(rule->cap / shape_items(local), 1);
        local.size[d] = predict_axis(rule, global.size[d], left);
    }

    for (size_t d = 0; d < sized && rule->family == RULE_COMMON_FACTOR; d++) {
        uint64_t items = shape_items(local);
        if (global.size[d] / local.size[d] * items * items < rule->floor) {
            local.size[d] = global.size[d];
            break;
        }
    }
    return local;
}

static char *describe_1d(const SplitRule *rule)
{
    char *words = NULL;

    switch (rule->family) {
    case RULE_DIVISOR:
    case RULE_BALANCED:
        text_append(&words, "The largest divisor of the global size up to %" PRIu64, rule->cap);
        if (rule->wide_cap)
            text_append(&words, "; if that is below %" PRIu64 ", the largest up to %" PRIu64,
                        rule->floor, rule->wide_cap);
        if (rule->grain > 1)
            text_append(&words, " that keeps the size's common factor with %" PRIu64, rule->grain);
        if (rule->groups)
            text_append(&words,
                        "; then cut evenly into at most %" PRIu64 " groups in all, if that many "
                        "would still hold %" PRIu64 " items each",
                        rule->groups, rule->floor);
        break;
    case RULE_COMMON_FACTOR:
        text_append(&words, "The greatest common factor of the global size and %" PRIu64,
                    rule->cap);
        if (rule->floor)
            text_append(&words, "; but the whole size, if size times factor is below %" PRIu64,
                        rule->floor);
        break;
    case RULE_CLIPPED:
        text_append(&words,
                    "%" PRIu64 ", or the global size if that is less; the last group is short",
                    rule->cap);
        break;
    case RULE_FIXED:
        text_append(&words,
                    "Always %" PRIu64 ", with the global size padded up to a multiple of it",
                    rule->cap);
        break;
    }
    return words;
}

char *split_rule_describe(const SplitRule *rule)
{
    char *words = describe_1d(rule);

    if (rule->reach == RULE_FIRST_DIMENSION)
        text_append(&words, ". In 2D and 3D this sizes x, and y and z get 1.");
    else if (rule->reach == RULE_IN_TURN)
        text_append(&words,
                    ". In 2D and 3D, x, y and z in turn take what is left of the %" PRIu64 ".",
                    rule->cap);
    else
        text_append(&words, ". This holds in 1D only.");
    return words;
}

void split_rule_to_json(const SplitRule *rule, cJSON *model)
{
    json_set_text(model, "family", FAMILY_NAMES[rule->family]);

    cJSON *parameters = json_set(model, "parameters", cJSON_CreateObject());
    json_set_number(parameters, "cap", (double)rule->cap);
    json_set_number(parameters, "floor", (double)rule->floor);
    json_set_number(parameters, "wide_cap", (double)rule->wide_cap);
    json_set_number(parameters, "grain", (double)rule->grain);
    json_set_number(parameters, "groups", (double)rule->groups);

    json_set_text(model, "reach", REACH_NAMES[rule->reach]);
}

static bool read_name(const char *name, const char *const *names, size_t count, unsigned *index)
{
    for (*index = 0; *index < count; ++*index) {
        if (text_equal(name, names[*index]))
            return true;
    }
    return false;
}

static bool read_parameter(const cJSON *model, const char *name, uint64_t *value)
{
    double number = json_number(json_get(model, "parameters"), name);
    *value = whole_or_zero(number);
    return (double)*value == number && *value <= RULE_MAX_PARAMETER;
}

bool split_rule_from_json(const cJSON *model, SplitRule *rule)
{
    unsigned family = 0;
    unsigned reach = 0;
    if (!read_name(json_text(model, "family"), FAMILY_NAMES, COUNT_OF(FAMILY_NAMES), &family) ||
        !read_name(json_text(model, "reach"), REACH_NAMES, COUNT_OF(REACH_NAMES), &reach))
        return false;

    *rule = (SplitRule){.family = (RuleFamily)family, .reach = (RuleReach)reach};
    return read_parameter(model, "cap", &rule->cap) &&
           read_parameter(model, "floor", &rule->floor) &&
           read_parameter(model, "wide_cap", &rule->wide_cap) &&
           read_parameter(model, "grain", &rule->grain) &&
           read_parameter(model, "groups", &rule->groups) && rule->cap > 0 &&
           (rule->family != RULE_BALANCED || rule->grain > 0);
}
