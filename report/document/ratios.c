/* Which ratios are facts, and what they show. */
#include "report/document/ratios.h"

#include <math.h>

#include "core/text.h"

/* Cards differ most in their rates, so those come first. */
static const SummaryPart PARTS[] = {SUMMARY_THROUGHPUT, SUMMARY_COSTS, SUMMARY_CHIP};

/* Why a reading cannot be set against the row's first sound one, or NULL. `base` may be NULL. */
static const char *obstacle(Reading reading, const Reading *base)
{
    if (!finding_is_settled(reading.finding))
        return words_value(reading);
    if (reading.probe->status != STATUS_OK)
        return reading.probe->status == STATUS_FAILED ? "probe failed" : "probe inconclusive";
    if (!(reading.finding->estimate.value >= 0))
        return "not a quantity";
    if (!base)
        return NULL;

    bool same_method =
        (!methods_differ(base->probe, reading.probe) || finding_counts_hardware(base->finding)) &&
        base->finding->kind == reading.finding->kind &&
        text_equal(base->finding->unit, reading.finding->unit);
    return same_method ? NULL : temp_format("%s, other method", words_value(reading));
}

/* MPS can hold back any share of a card. */
static bool is_disturbed(const Result *result, Reading reading)
{
    return result->device.under_mps ||
           (probe_warning(reading.probe) && reading.finding->kind != KIND_COUNT);
}

static RatioKind kind_of(Verdict verdict, bool disturbed)
{
    if (disturbed || verdict == VERDICT_AMBIGUOUS || verdict == VERDICT_NOT_COMPARED)
        return RATIO_DOUBTFUL;
    return verdict == VERDICT_EQUAL || verdict == VERDICT_SAME ? RATIO_SAME : RATIO_DIFFERS;
}

/* NULL if no result has a sound value. */
static Ratio *ratios_of(const FindingRow *row, PlotInputs inputs)
{
    Ratio *ratios = temp_array(inputs.count, sizeof *ratios);
    const Reading *base = NULL;

    for (size_t i = 0; i < inputs.count; i++) {
        Reading reading = row->readings[i];
        Ratio *ratio = &ratios[i];
        *ratio = (Ratio){RATIO_NONE, (double)NAN, (double)NAN, .why_not = obstacle(reading, base)};
        if (ratio->why_not)
            continue;

        base = base ? base : &row->readings[i];
        ratio->value_text = words_value(reading);
        ratio->value = reading.finding->estimate.value;
        if (i > 0 && isfinite(ratio->value / ratios[0].value)) {
            ratio->ratio = ratio->value / ratios[0].value;
            ratio->kind = kind_of(row->judgements[i].verdict,
                                  is_disturbed(inputs.results[0], row->readings[0]) ||
                                      is_disturbed(inputs.results[i], reading));
        }
    }
    return base ? ratios : NULL;
}

RatioTable ratio_table_make(PlotInputs inputs)
{
    /* A check allows some rates and sizes far more than they vary between runs, which here would
     * pass a plain difference off as none. */
    Threshold between_runs[] = {{KIND_NAMES[KIND_RATE], 0.05}, {KIND_NAMES[KIND_RATIO], 0.1}};
    Criteria criteria = {between_runs, .threshold_count = COUNT_OF(between_runs)};
    KeyFindings key = key_findings_of(
        comparison_new((const Result *const *)inputs.results, inputs.count, &criteria));

    RatioTable table = {0};
    for (size_t part = 0; part < COUNT_OF(PARTS); part++) {
        for (size_t k = 0; k < key.count; k++) {
            const KeyFinding *finding = &key.findings[k];
            bool wanted = finding->spec->summary == PARTS[part] && finding->spec->kind != KIND_TEXT;
            Ratio *ratios = wanted ? ratios_of(finding->row, inputs) : NULL;
            if (ratios)
                TEMP_APPEND(table.rows, table.count) = (RatioRow){*finding, ratios};
        }
    }
    return table;
}

const char *ratio_text(double ratio)
{
    if (ratio >= 10)
        return temp_format("%s×", phrase_number(ratio >= 100 ? round(ratio) : ratio));
    return temp_format(ratio >= 0.1 ? "%.2f×" : "%#.2g×", ratio);
}

typedef struct {
    const RatioRow *row; /* NULL if there is none */
    size_t result;
} Difference;

/* A main rate comes before a probe's other main answers, and those before the rest. */
static int rank_of(const RatioRow *row)
{
    const FindingSpec *spec = row->key.spec;
    return !spec->headline ? 0 : spec->summary == SUMMARY_THROUGHPUT ? 2 : 1;
}

static bool tells_more(Difference a, Difference b)
{
    if (!b.row || rank_of(a.row) != rank_of(b.row))
        return !b.row || rank_of(a.row) > rank_of(b.row);
    return fabs(log(a.row->ratios[a.result].ratio)) > fabs(log(b.row->ratios[b.result].ratio));
}

const char *ratio_table_title(RatioTable table, PlotInputs inputs)
{
    Difference largest = {0};
    size_t sure = 0;
    size_t unknown = 0;
    bool host_differs = false;
    for (const RatioRow *row = table.rows; row < table.rows + table.count; row++) {
        for (size_t i = 1; i < inputs.count; i++) {
            RatioKind kind = row->ratios[i].kind;
            const Reading *readings = row->key.row->readings;
            if (kind == RATIO_SAME || kind == RATIO_DIFFERS)
                sure++;
            else if (!reading_is_unsupported(readings[0]) && !reading_is_unsupported(readings[i]))
                unknown++;

            if (kind == RATIO_DIFFERS && row->key.spec->host_paced)
                host_differs = true;
            else if (kind == RATIO_DIFFERS && tells_more((Difference){row, i}, largest))
                largest = (Difference){row, i};
        }
    }

    const char *first = inputs.labels[0].in_title;
    if (largest.row)
        return temp_format("%s: %s has %s that of %s", words_label(largest.row->key.first),
                           inputs.labels[largest.result].in_title,
                           ratio_text(largest.row->ratios[largest.result].ratio), first);

    const char *others = inputs.count == 2 ? inputs.labels[1].in_title : "the others";
    const char *verdict = sure == 0      ? "No key finding has a sure ratio"
                          : unknown > 0  ? "Some key findings have no sure ratio"
                          : host_differs ? "Only what the host paces is seen to differ"
                                         : "No key finding is seen to differ";
    return temp_format("%s between %s and %s", verdict, first, others);
}
