#include "report/compare/comparison.h"

#include <math.h>

#include "core/text_list.h"
#include "report/compare/identity.h"
#include "report/compare/witnesses.h"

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

static void add_finding(const Comparison *comparison, ProbeRow *probe, const Finding *first,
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
        bool same_host = results_share_host(comparison->results[0], result) &&
                         !results_clash_at_address(comparison->results[0], result);
        judgement = judgement_excused(judgement, row.readings[0], row.readings[i], same_host,
                                      &result->device);
        if (row.readings[i].finding)
            judgement = or_alone(judgement, row.readings[i], result, criteria);
        row.judgements[i] = judgement;
    }
    TEMP_APPEND(probe->findings, probe->finding_count) = row;
}

/* A probe that nothing else holds up still does not pass if the reference has too little of it. */
static void require_witnesses(const Comparison *comparison, ProbeRow *probe, size_t index,
                              const Criteria *criteria)
{
    if (!probe->probes[index] || probe->judgements[index].concern > CONCERN_NOTE)
        return;

    bool credible =
        device_can_witness(&comparison->results[0]->device, &comparison->results[index]->device);
    Witnessed witnessed = {0};
    for (size_t f = 0; f < probe->finding_count; f++) {
        const FindingRow *row = &probe->findings[f];
        if (row->judgements[index].concern > CONCERN_NOTE)
            return;
        if (credible && row->judgements[index].verdict != VERDICT_NOT_COMPARED)
            witnessed_add(&witnessed, row->readings[index].finding);
    }

    const Finding *lacking = first_unwitnessed(probe->probes[index], witnessed, criteria);
    for (size_t f = 0; lacking && f < probe->finding_count; f++) {
        Judgement *judgement = &probe->findings[f].judgements[index];
        if (probe->findings[f].readings[index].finding == lacking) {
            judgement->concern = CONCERN_NOT_JUDGED;
            judgement->advice = credible ? "measure the reference again, or --ignore the probe"
                                         : "measure the reference again without MPS";
        }
    }
}

static void count_probe(Tally *tally, const ProbeRow *probe, size_t index)
{
    count_concern(tally, probe->judgements[index]);
    for (size_t f = 0; f < probe->finding_count; f++) {
        const FindingRow *row = &probe->findings[f];
        Verdict verdict = row->judgements[index].verdict;
        count_concern(tally, row->judgements[index]);
        tally->ambiguous += verdict == VERDICT_AMBIGUOUS;
        tally->compared += verdict != VERDICT_NOT_COMPARED;
        tally->not_compared += verdict == VERDICT_NOT_COMPARED &&
                               (row->readings[0].finding || row->readings[index].finding);
    }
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
    }

    TextList names = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t f = 0; row.probes[i] && f < row.probes[i]->finding_count; f++) {
            if (text_list_add_once(&names, row.probes[i]->findings[f]->name))
                add_finding(comparison, &row, row.probes[i]->findings[f], criteria);
        }
    }

    for (size_t i = 1; i < count; i++) {
        require_witnesses(comparison, &row, i, criteria);
        count_probe(&comparison->tallies[i], &row, i);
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
