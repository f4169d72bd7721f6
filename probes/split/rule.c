#include "probes/split/rule.h"

#include "core/integers.h"
#include "core/text.h"
#include "probes/split/shape_rules.h"

static const char *const FAMILY_NAMES[] = {
    "divisor",           "balanced",     "common_factor", "clipped",        "fixed",
    "fullest_subgroups", "power_of_two", "prime_factors", "divisor_or_cap", NULL};
static const char *const REACH_NAMES[] = {"1d_only", "first_dimension", "in_turn", "whole_shape",
                                          NULL};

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
    default:
        return cap;
    }
}

static Shape predict_by_axes(const SplitRule *rule, Shape global)
{
    Shape local = {global.dims, {1, 1, 1}};
    size_t sized = rule->reach == RULE_IN_TURN ? global.dims : 1;
    for (size_t d = 0; d < sized; d++) {
        uint64_t left = max_u64(rule->cap / shape_items(local), 1);
        local.size[d] = predict_axis(rule, global.size[d], left);
    }

    for (size_t d = 0; d < sized && rule->family == RULE_COMMON_FACTOR; d++) {
        uint64_t items = shape_items(local);
        if (global.size[d] / local.size[d] * items * items < rule->floor &&
            (!rule->grain || items < rule->grain)) {
            local.size[d] = global.size[d];
            break;
        }
    }
    return local;
}

Shape split_rule_predict(const SplitRule *rule, Shape global)
{
    uint32_t most_dims = rule->reach == RULE_1D_ONLY ? 1 : rule->not_in_3d ? 2 : MAX_DIMS;
    if (global.dims > most_dims || (rule->up_to && shape_items(global) > rule->up_to))
        return (Shape){0};

    switch (rule->family) {
    case RULE_FULLEST_SUBGROUPS:
        return predict_fullest_subgroups(rule, global);
    case RULE_POWER_OF_TWO:
        return predict_power_of_two(rule, global);
    case RULE_PRIME_FACTORS:
        return predict_prime_factors(rule, global);
    case RULE_DIVISOR_OR_CAP:
        return predict_divisor_or_cap(rule, global);
    default:
        return predict_by_axes(rule, global);
    }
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
    if (rule->not_in_3d)
        json_set(model, "not_in_3d", cJSON_CreateTrue());
    if (rule->up_to)
        json_set_number(model, "up_to", (double)rule->up_to);
}

static bool read_parameter(const cJSON *model, const char *name, uint64_t *value)
{
    double number = json_number(json_get(model, "parameters"), name);
    *value = whole_or_zero(number);
    return (double)*value == number && *value <= RULE_MAX_PARAMETER;
}

bool split_rule_from_json(const cJSON *model, SplitRule *rule)
{
    size_t family = names_find(FAMILY_NAMES, json_text(model, "family"));
    size_t reach = names_find(REACH_NAMES, json_text(model, "reach"));
    if (!FAMILY_NAMES[family] || !REACH_NAMES[reach])
        return false;

    *rule = (SplitRule){
        .family = (RuleFamily)family,
        .reach = (RuleReach)reach,
        .not_in_3d = cJSON_IsTrue(json_get(model, "not_in_3d")),
        .up_to = whole_or_zero(json_number(model, "up_to")),
    };

    /* Version 0.1 kept a rule that missed a few sizes, and set no bound on it. */
    if (!rule->up_to && cJSON_GetArraySize(json_get(model, "missed")) > 0)
        return false;

    bool needs_grain = rule->family == RULE_BALANCED ||
                       (split_rule_takes_whole_shapes(rule) && rule->family != RULE_PRIME_FACTORS);
    return read_parameter(model, "cap", &rule->cap) &&
           read_parameter(model, "floor", &rule->floor) &&
           read_parameter(model, "wide_cap", &rule->wide_cap) &&
           read_parameter(model, "grain", &rule->grain) &&
           read_parameter(model, "groups", &rule->groups) && rule->cap > 0 &&
           (!needs_grain || rule->grain > 0);
}
