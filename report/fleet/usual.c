#include "report/fleet/usual.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/sort.h"
#include "report/compare/identity.h"

/* Sorts at least one element, and finds the first of the longest run of equal ones. */
static size_t find_commonest(void *array, size_t count, size_t size, Comparator order,
                             size_t *length)
{
    qsort(array, count, size, order);

    const char *bytes = array;
    size_t best = 0;
    *length = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && order(bytes + start * size, bytes + end * size) == 0)
            end++;
        if (end - start > *length) {
            best = start;
            *length = end - start;
        }
    }
    return best;
}

static int by_newest_version(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)right, *(const char *const *)left);
}

static UsualText usual_driver(const Group *group, bool of_baseline)
{
    const char **drivers = temp_array(group->member_count, sizeof *drivers);
    size_t count = 0;
    for (size_t m = 0; m < group->member_count; m++) {
        const Result *result =
            of_baseline ? group->members[m]->baseline : group->members[m]->result;
        if (result)
            drivers[count++] = result->device.driver;
    }

    UsualText usual = {0};
    if (count > 0) {
        size_t at =
            find_commonest(drivers, count, sizeof *drivers, by_newest_version, &usual.count);
        usual.text = drivers[at];
    }
    return usual;
}

static int by_newest_method(const void *left, const void *right)
{
    const ProbeResult *a = *(const ProbeResult *const *)left;
    const ProbeResult *b = *(const ProbeResult *const *)right;
    if (a->status != b->status)
        return (int)a->status - (int)b->status;
    return (a->method_version < b->method_version) - (a->method_version > b->method_version);
}

static UsualProbe usual_probe(const Group *group, const char *name)
{
    UsualProbe usual = {0};
    for (size_t m = 0; m < group->member_count; m++) {
        const ProbeResult *probe = result_probe(group->members[m]->result, name);
        usual.ok += probe && probe->status == STATUS_OK;
        usual.measured += probe && probe->status != STATUS_UNSUPPORTED;
    }

    const size_t size = sizeof(const ProbeResult *);
    const ProbeResult **probes = temp_array(group->member_count, size);
    size_t count = 0;
    for (size_t m = 0; m < group->member_count; m++) {
        const ProbeResult *probe = result_probe(group->members[m]->result, name);
        if (probe && (probe->status == STATUS_OK || usual.ok == 0))
            probes[count++] = probe;
    }

    size_t length = 0;
    usual.probe = probes[find_commonest(probes, count, size, by_newest_method, &length)];
    return usual;
}

static int by_kind_and_unit(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->unit, b->unit);
}

static int by_best_value(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    if (a->text)
        return strcmp(a->text, b->text);

    int sign = (a->estimate.value > b->estimate.value) - (a->estimate.value < b->estimate.value);
    return a->better == BETTER_HIGHER ? -sign : sign;
}

/* `findings` are sorted. The margins are medians too, or one noisy card would blur every verdict.
 */
static Estimate median_estimate(const Finding *findings, size_t count)
{
    double value = findings[(count - 1) / 2].estimate.value;
    double *below = temp_array(count, sizeof *below);
    double *above = temp_array(count, sizeof *above);
    for (size_t i = 0; i < count; i++) {
        below[i] = findings[i].estimate.value - findings[i].estimate.low;
        above[i] = findings[i].estimate.high - findings[i].estimate.value;
    }

    return (Estimate){value, value - stats_median(below, count),
                      value + stats_median(above, count)};
}

bool is_worse_by(double value, double reference, Better better, double threshold)
{
    double loss = better == BETTER_HIGHER ? reference - value : value - reference;
    return better != BETTER_NONE && loss > threshold * fabs(reference);
}

/* The healthy cards may be a minority. This is the rank, best first, down to which they must reach
 * to set the standard: past a third of the cards for a timing, since those vary, and past a tenth
 * for a count, which is exact. It takes three cards to outvote more in a timing, and two in a
 * count. */
static size_t minority_rank(size_t cards, FindingKind kind)
{
    if (cards < 3)
        return 0;
    return kind == KIND_COUNT ? max_u64(1, cards / 10) : max_u64(2, cards / 3);
}

/* Reorders `findings`, of which there is at least one. */
static UsualFinding usual_of(Finding *findings, size_t count, const ProbeResult *probe,
                             bool one_host, const Criteria *criteria)
{
    findings += find_commonest(findings, count, sizeof *findings, by_kind_and_unit, &count);
    for (size_t i = 1; i < count; i++)
        findings[i].better = findings[0].better;

    UsualFinding usual = {.probe = probe, .settled = count};
    usual.finding =
        findings[find_commonest(findings, count, sizeof *findings, by_best_value, &usual.agreeing)];
    usual.lowest = fmin(findings[0].estimate.value, findings[count - 1].estimate.value);
    usual.highest = fmax(findings[0].estimate.value, findings[count - 1].estimate.value);
    if (usual.finding.kind == KIND_TEXT)
        return usual;

    double threshold = 0;
    if (usual.finding.kind != KIND_COUNT) {
        usual.finding.estimate = median_estimate(findings, count);
        threshold = criteria_threshold(criteria, probe, &usual.finding);
    }

    Estimate of_minority = findings[minority_rank(count, usual.finding.kind)].estimate;
    usual.of_better_minority =
        is_worse_by(usual.finding.estimate.value, of_minority.value, usual.finding.better,
                    threshold) &&
        (one_host || !reading_is_host_paced((Reading){probe, &usual.finding}));
    if (usual.of_better_minority)
        usual.finding.estimate = of_minority;

    double value = usual.finding.estimate.value;
    double allowed = threshold * fabs(value);
    usual.agreeing = 0;
    for (size_t i = 0; i < count; i++)
        usual.agreeing += fabs(findings[i].estimate.value - value) <= allowed;
    return usual;
}

bool usual_is_comparable(const ProbeResult *usual, Reading own)
{
    return finding_is_settled(own.finding) && own.probe->status != STATUS_FAILED &&
           (!methods_differ(own.probe, usual) || finding_counts_hardware(own.finding));
}

static void add_finding(const Group *group, UsualProbe *probe, const char *name,
                        const Criteria *criteria)
{

    TempMark mark = temp_mark();
    Finding *findings = temp_array(group->member_count, sizeof *findings);
    size_t count = 0;
    for (size_t m = 0; m < group->member_count; m++) {
        const ProbeResult *own = result_probe(group->members[m]->result, probe->probe->name);
        const Finding *finding = probe_result_stored_finding(own, name);
        if (usual_is_comparable(probe->probe, (Reading){own, finding}))
            findings[count++] = *finding;
    }

    UsualFinding usual = usual_of(findings, count, probe->probe, group->one_host, criteria);
    temp_release(mark);
    APPEND(probe->findings, probe->finding_count) = usual;
}

UsualProbe group_usual_probe(const Group *group, const char *name, const Criteria *criteria)
{
    UsualProbe usual = usual_probe(group, name);
    TextList names = {0};
    for (size_t m = 0; m < group->member_count; m++) {
        const ProbeResult *probe = result_probe(group->members[m]->result, name);
        for (size_t f = 0; probe && f < probe->finding_count; f++) {
            if (usual_is_comparable(usual.probe, (Reading){probe, probe->findings[f]}) &&
                text_list_add_once(&names, probe->findings[f]->name))
                add_finding(group, &usual, probe->findings[f]->name, criteria);
        }
    }
    return usual;
}

static int by_address(const void *left, const void *right)
{
    const char *a = (*(const Result *const *)left)->device.pci;
    const char *b = (*(const Result *const *)right)->device.pci;
    return strcmp(a ? a : "", b ? b : "");
}

bool group_has_one_host(const Group *group)
{
    for (size_t m = 1; m < group->member_count; m++) {
        if (!results_share_host(group->members[0]->result, group->members[m]->result))
            return false;
    }

    const Result **results = temp_array(group->member_count, sizeof(const Result *));
    for (size_t m = 0; m < group->member_count; m++)
        results[m] = group->members[m]->result;
    sort_array(results, group->member_count, sizeof(const Result *), by_address);

    for (size_t m = 1; m < group->member_count; m++) {
        if (results_clash_at_address(results[m - 1], results[m]))
            return false;
    }
    return true;
}

void group_find_usual(Group *group, const Criteria *criteria)
{
    group->driver = usual_driver(group, false);
    group->baseline_driver = usual_driver(group, true);
    group->one_host = group_has_one_host(group);

    TextList names = {0};
    for (size_t m = 0; m < group->member_count; m++) {
        const Result *result = group->members[m]->result;
        for (size_t p = 0; p < result->probe_count; p++)
            text_list_add_once(&names, result->probes[p]->name);
    }

    for (size_t p = 0; p < names.count; p++) {
        UsualProbe probe = group_usual_probe(group, names.texts[p], criteria);
        temp_own(probe.findings, free);
        TEMP_APPEND(group->probes, group->probe_count) = probe;
        for (size_t f = 0; f < probe.finding_count; f++)
            TEMP_APPEND(group->findings, group->finding_count) = &probe.findings[f];
    }
}

bool usual_is_main(const UsualFinding *usual)
{
    const FindingSpec *spec = reading_spec((Reading){usual->probe, &usual->finding});
    return finding_is_judged(&usual->finding) &&
           (!spec || spec->headline || spec->summary != SUMMARY_NONE);
}

Reading usual_reading(const UsualFinding *usual, const Result *result)
{
    const ProbeResult *own = result ? result_probe(result, usual->probe->name) : NULL;
    return (Reading){own, probe_result_stored_finding(own, usual->finding.name)};
}
