#include "report/compare/comparison.h"

#include <math.h>

#include "core/text.h"
#include "core/text_list.h"
#include "report/compare/identity.h"

static Judgement *new_judgements(size_t count)
{
    Judgement *judgements = temp_array(count, sizeof *judgements);
    judgements[0] = (Judgement){.change = (double)NAN, .threshold = (double)NAN};
    return judgements;
}

static void count_concern(Tally *tally, Judgement judgement)
{
    tally->alarms += judgement.concern == CONCERN_ALARM;
    tally->not_judged += judgement.concern == CONCERN_NOT_JUDGED;
    tally->notes += judgement.concern == CONCERN_NOTE;
}

/* A fault that the reference shares is still a fault. */
static Judgement or_alone(Judgement judgement, Reading reading, const Result *result,
                          const Criteria *criteria)
{
    Judgement alone = judge_alone(reading, &result->device, criteria);
    return alone.concern > judgement.concern ? alone : judgement;
}

static void add_finding(Comparison *comparison, ProbeRow *probe, const Finding *first,
                        const Criteria *criteria)
{
    FindingRow row = {first, temp_array(comparison->count, sizeof(Reading)),
                      new_judgements(comparison->count)};
    for (size_t i = 0; i < comparison->count; i++)
        row.readings[i] =
            (Reading){probe->probes[i], probe_result_stored_finding(probe->probes[i], first->name)};

    for (size_t i = 1; i < comparison->count; i++) {
        Judgement judgement = judge_finding(row.readings[0], row.readings[i], criteria);
        const Result *result = comparison->results[i];
        judgement =
            judgement_excused(judgement, row.readings[0],
                              results_share_host(comparison->results[0], result), &result->device);
        if (row.readings[i].finding)
            judgement = or_alone(judgement, row.readings[i], result, criteria);
        row.judgements[i] = judgement;

        Tally *tally = &comparison->tallies[i];
        count_concern(tally, judgement);
        tally->ambiguous += judgement.verdict == VERDICT_AMBIGUOUS;
        tally->compared += judgement.verdict != VERDICT_NOT_COMPARED;
        tally->not_compared += judgement.verdict == VERDICT_NOT_COMPARED &&
                               (row.readings[0].finding || row.readings[i].finding);
    }
    TEMP_APPEND(probe->findings, probe->finding_count) = row;
}

static void add_probe(Comparison *comparison, const ProbeResult *first, const Criteria *criteria)
{
    size_t count = comparison->count;
    ProbeRow row = {.name = first->name,
                    .declared = first->declared,
                    .probes = temp_array(count, sizeof(const ProbeResult *)),
                    .judgements = new_judgements(count)};
    for (size_t i = 0; i < count; i++)
        row.probes[i] = result_probe(comparison->results[i], first->name);

    for (size_t i = 1; i < count; i++) {
        row.judgements[i] =
            or_alone(judge_status(row.probes[0], row.probes[i], criteria),
                     (Reading){.probe = row.probes[i]}, comparison->results[i], criteria);
        count_concern(&comparison->tallies[i], row.judgements[i]);
    }

    TextList names = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t f = 0; row.probes[i] && f < row.probes[i]->finding_count; f++) {
            if (text_list_add_once(&names, row.probes[i]->findings[f]->name))
                add_finding(comparison, &row, row.probes[i]->findings[f], criteria);
        }
    }
    TEMP_APPEND(comparison->probes, comparison->probe_count) = row;
}

Comparison *comparison_new(const Result *const *results, size_t count, const Criteria *criteria)
{
    Comparison *comparison = temp_array(1, sizeof *comparison);
    *comparison = (Comparison){
        .results = results,
        .count = count,
        .setup = setup_differences(results, count),
        .splits = temp_array(count, sizeof(SplitComparison)),
        .tallies = temp_array(count, sizeof(Tally)),
    };

    TextList names = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t p = 0; p < results[i]->probe_count; p++) {
            if (text_list_add_once(&names, results[i]->probes[p]->name))
                add_probe(comparison, results[i]->probes[p], criteria);
        }
    }

    for (size_t i = 1; i < count; i++)
        comparison->splits[i] = splits_compare(results[0], results[i]);
    return comparison;
}

bool comparison_passes(const Comparison *comparison)
{
    for (size_t i = 1; i < comparison->count; i++) {
        const Tally *tally = &comparison->tallies[i];
        if (tally->alarms > 0 || tally->not_judged > 0 || tally->compared == 0)
            return false;
    }
    return true;
}

const char *result_key(size_t index)
{
    const size_t letters = 26;

    const char *key = "";
    for (size_t rest = index + 1; rest > 0; rest = (rest - 1) / letters)
        key = temp_format("%c%s", (int)('A' + (rest - 1) % letters), key);
    return key;
}
