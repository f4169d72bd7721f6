#include "probes/split/split.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "harness/timing/conditions.h"
#include "probes/split/rule_fit.h"
#include "probes/split/series.h"

enum {
    MISSES_LISTED = 16,
    EXAMPLES_SHOWN = 6
};

static const char SAME_RULE[] = "The same rule.";

static const cJSON *kernel_json(const ProbeResult *result, const SplitVariant *variant)
{
    return json_get(json_get(result->parameters, "kernels"), variant->name);
}

static SplitList read_variant(const ProbeResult *result, const SplitVariant *variant)
{
    SplitList list = {0};
    split_list_read(&list, probe_result_series(result, variant->series_1d));
    split_list_read(&list, probe_result_series(result, variant->series_shapes));
    return list;
}

/* What can still be said when no rule fits. */
static char *describe_pattern(SplitList list, const RuleFit *fit)
{
    size_t sizes = 0;
    size_t dividing = 0;
    uint64_t largest = 0;
    for (const Split *at = list.splits; at < list.splits + list.count; at++) {
        if (at->global.dims == 1) {
            sizes++;
            dividing += at->global.size[0] % at->local.size[0] == 0;
            largest = max_u64(largest, at->local.size[0]);
        }
    }

    char *text =
        text_format("no rule fits: the best misses %zu of %zu sizes. The local size "
                    "divides the global size at %zu of %zu 1D sizes and is at most %zu",
                    fit->misses, fit->fitted + fit->held_out, dividing, sizes, (size_t)largest);
    for (size_t i = 1; i <= EXAMPLES_SHOWN && sizes > EXAMPLES_SHOWN; i++) {
        const Split *at = &list.splits[i * (sizes - 1) / EXAMPLES_SHOWN];
        text_append(&text, "%s %s gets %s", i == 1 ? ";" : ",", shape_text(at->global).text,
                    shape_text(at->local).text);
    }
    return text;
}

static void add_rule(ProbeResult *result, const SplitVariant *variant, SplitList list,
                     const RuleFit *fit)
{
    if (!fit->found) {
        finding_add_unsettled(result, variant->finding, "%s",
                              temp_keep(describe_pattern(list, fit)));
        return;
    }

    bool suggested = split_is_suggested(result);
    const char *words = split_rule_describe(&fit->rule, suggested);
    const char *lead =
        suggested ? "CUDA splits nothing itself; its occupancy API suggests this." : NULL;
    finding_add_text(result, variant->finding, temp_join(lead, " ", words));
}

static cJSON *make_model(const ProbeResult *result, SplitList list, const RuleFit *fit)
{
    cJSON *model = cJSON_CreateObject();
    json_set_text(model, "chosen_by", json_text(result->parameters, "chosen_by"));
    if (!fit->found)
        return model;

    split_rule_to_json(&fit->rule, model);
    cJSON *checked = json_set(model, "checked", cJSON_CreateObject());
    cJSON *missed = json_set(model, "missed", cJSON_CreateArray());

    SplitRule unbounded = fit->rule;
    unbounded.up_to = 0;
    uint64_t largest = 0;
    for (const Split *at = list.splits; at < list.splits + list.count; at++) {
        if (at->global.dims > 1)
            continue;
        largest = max_u64(largest, at->global.size[0]);
        if (rule_misses(&unbounded, at) && cJSON_GetArraySize(missed) < MISSES_LISTED)
            json_append_text(missed, shape_text(at->global).text);
    }

    json_set_number(checked, "every_size_to", (double)fit->every_size_to);
    json_set_number(checked, "largest_size", (double)largest);
    json_set_number(checked, "fitted", (double)fit->fitted);
    json_set_number(checked, "held_out", (double)fit->held_out);
    json_set_number(checked, "held_out_misses", (double)fit->held_out_misses);
    return model;
}

static bool follows(SplitList list, const RuleFit *fit)
{
    for (size_t i = 0; i < list.count; i++) {
        if (rule_misses(&fit->rule, &list.splits[i]))
            return false;
    }
    return fit->found && list.count > 0;
}

static void add_other_rule(ProbeResult *result, const SplitVariant *variant, const RuleFit *light)
{
    const char *finding = variant->finding;
    const char *unsupported = json_text(kernel_json(result, variant), "unsupported");
    SplitList list = read_variant(result, variant);

    bool same = !unsupported && follows(list, light);
    json_set(json_get(result->model, "same_rule"), variant->name, cJSON_CreateBool(same));

    if (unsupported) {
        finding_add_unsupported(result, finding, unsupported);
    } else if (same) {
        finding_add_text(result, finding, SAME_RULE);
    } else {
        RuleFit fit = rule_fit(list.splits, list.count);
        add_rule(result, variant, list, &fit);
    }
}

static void add_rules(ProbeResult *result)
{
    SplitList list = read_variant(result, &SPLIT_VARIANTS[0]);
    RuleFit fit = rule_fit(list.splits, list.count);

    add_rule(result, &SPLIT_VARIANTS[0], list, &fit);
    result->model = make_model(result, list, &fit);
    if (fit.found) {
        finding_add_count(result, "rule_misses", (double)fit.misses);
    } else {
        finding_add_unsettled(result, "rule_misses", "there is no rule");
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "no rule fits the splits");
    }

    json_set(result->model, "same_rule", cJSON_CreateObject());
    for (size_t i = 1; i < SPLIT_VARIANT_COUNT; i++)
        add_other_rule(result, &SPLIT_VARIANTS[i], &fit);
}

/* Adds the finding only for a driver that both chooses a local size and suggests one. */
static void add_suggestion_misses(ProbeResult *result)
{
    const Series *sizes = probe_result_series(result, SPLIT_VARIANTS[0].series_1d);
    const Series *shapes = probe_result_series(result, SPLIT_VARIANTS[0].series_shapes);
    size_t offered = 0;
    size_t misses = 0;

    for (size_t row = 0; row < series_rows(sizes); row++) {
        double difference =
            series_value(sizes, row, "suggested") - series_value(sizes, row, "local");
        offered += isnan(difference) ? 0 : 1;
        misses += fabs(difference) > 0;
    }
    for (size_t row = 0; row < series_rows(shapes); row++)
        misses += series_value(shapes, row, "as_suggested") == 0;

    if (offered > 0 && text_equal(json_text(result->parameters, "chosen_by"), "driver"))
        finding_add_count(result, "suggestion_misses", (double)misses);
}

static void add_worst_slowdown(ProbeResult *result)
{
    /* A padded launch that is lost in the launch overhead gives a ratio of any size. */
    const double max_spread = 2.5;

    const Series *timings = probe_result_series(result, "price");
    Estimate worst = {0};

    for (size_t row = 0; row < series_rows(timings); row++) {
        Estimate slowdown = split_slowdown(timings, row);
        if (slowdown.value > worst.value)
            worst = slowdown;
    }

    if (worst.value == 0)
        finding_add_unsettled(result, "worst_slowdown", "no size was timed");
    else if (worst.high <= max_spread * worst.low)
        finding_add_estimate(result, "worst_slowdown", worst);
    else
        finding_add_unsettled(result, "worst_slowdown", "it is lost in noise");
}

void split_analyse(ProbeResult *result)
{
    const cJSON *light = kernel_json(result, &SPLIT_VARIANTS[0]);
    double id_errors = json_number(light, "id_errors");
    for (size_t i = 1; i < SPLIT_VARIANT_COUNT; i++)
        id_errors += (double)whole_or_zero(
            json_number(kernel_json(result, &SPLIT_VARIANTS[i]), "id_errors"));

    if (id_errors > 0) {
        finding_add_count(result, "id_errors", id_errors);
        probe_result_set_status(result, STATUS_FAILED,
                                "%.0f work-items were missing, repeated or had wrong ids",
                                id_errors);
        return;
    }

    add_rules(result);
    finding_add_count(result, "id_errors", id_errors);
    add_suggestion_misses(result);
    finding_add_count(result, "largest_local_size", json_number(light, "largest_launched"))
        ->reported = json_number(light, "max_group_size");

    const char *example_error = json_text(result->parameters, "example_error");
    if (example_error && result->status == STATUS_OK)
        probe_result_set_status(result, STATUS_INCONCLUSIVE,
                                "the launch for the example figure failed: %s", example_error);

    const char *timing_error = json_text(result->parameters, "timing_error");
    if (timing_error) {
        finding_add_unsettled(result, "worst_slowdown", "a timed launch failed");
        probe_result_set_status(result, STATUS_FAILED, "a timed launch failed: %s", timing_error);
    } else if (conditions_disturbed_times(result)) {
        finding_add_unsettled(result, "worst_slowdown", DISTURBED_TIMES);
    } else {
        add_worst_slowdown(result);
    }
}

/* Version 0.1 wrote no "same_rule", and said so only in the finding's text. */
void split_migrate(ProbeResult *result)
{
    if (!cJSON_IsObject(result->model) || json_get(result->model, "same_rule"))
        return;

    cJSON *same = json_set(result->model, "same_rule", cJSON_CreateObject());
    for (size_t i = 1; i < SPLIT_VARIANT_COUNT; i++) {
        const Finding *rule = probe_result_finding(result, SPLIT_VARIANTS[i].finding);
        if (rule)
            json_set(same, SPLIT_VARIANTS[i].name,
                     cJSON_CreateBool(text_equal(rule->text, SAME_RULE)));
    }
}
