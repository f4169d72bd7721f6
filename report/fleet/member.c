#include "report/fleet/member.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "report/fleet/batch.h"

static void insert(History *history, Run run)
{
    APPEND(history->runs, history->count) = run;
    size_t at = history->count - 1;
    for (; at > 0 && history->runs[at - 1].time > run.time; at--)
        history->runs[at] = history->runs[at - 1];
    history->runs[at] = run;
}

void history_add(History *history, const Result *result)
{
    insert(history, (Run){result, result_time(result)});
}

static bool is_same_run(const Run *a, const Run *b)
{
    return a->time == b->time && text_equal(a->result->run_id, b->result->run_id);
}

static void insert_once(History *history, const Run *run)
{
    for (size_t i = 0; i < history->count; i++) {
        if (is_same_run(&history->runs[i], run))
            return;
    }
    insert(history, *run);
}

/* Times are in whole seconds, so another run of the same second may be the later one. */
static bool is_newer(const Run *run, const Run *than)
{
    return run->time >= than->time && !is_same_run(run, than);
}

/* The newest run that has the probe and came before the other run. Either may be NULL for any. */
static const Run *newest(const History *history, const char *probe, const Run *before)
{
    for (size_t i = history->count; i > 0; i--) {
        const Run *run = &history->runs[i - 1];
        if ((!probe || result_probe(run->result, probe)) && (!before || is_newer(before, run)))
            return run;
    }
    return NULL;
}

static bool probe_is_user_launch(const ProbeResult *probe)
{
    return probe->declared && !probe->declared->measure && !probe->declared->measure_set;
}

bool result_is_user_launch(const Result *result)
{
    return result->probe_count == 1 && probe_is_user_launch(result->probes[0]);
}

bool member_has_newer(const Member *member)
{
    const Run *now = newest(&member->current, NULL, NULL);
    const Run *before = newest(&member->earlier, NULL, NULL);
    return now && before && is_newer(now, before);
}

static Result *header_of(const Run *run)
{
    Result *view = alloc_array(1, sizeof *view);
    *view = *run->result;
    view->probes = NULL;
    view->probe_count = 0;
    return view;
}

static void add_probe(Result *view, const Run *run, const char *name)
{
    for (size_t p = 0; p < run->result->probe_count; p++) {
        if (text_equal(run->result->probes[p]->name, name))
            APPEND(view->probes, view->probe_count) = run->result->probes[p];
    }
}

/* A probe that has not run since the baseline is left out of the result, and so counts as lost. */
static void pair_probe(Member *member, const char *name, Pairing pairing)
{
    const Run *now = member->result ? newest(&member->current, name, NULL) : NULL;
    const Run *before = newest(&member->earlier, name, pairing.own_baseline ? now : NULL);

    if (member->baseline && before)
        add_probe(member->baseline, before, name);
    if (member->result && now && (!before || is_newer(now, before))) {
        add_probe(member->result, now, name);
        insert_once(&member->sources, now);
    }
}

static void pair_probes_of(Member *member, const History *history, Pairing pairing)
{
    for (size_t i = 0; i < history->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there are `count` runs.
        const Result *result = history->runs[i].result;
        for (size_t p = 0; p < result->probe_count; p++) {
            const char *name = result->probes[p]->name;
            bool done = (member->result && result_probe(member->result, name)) ||
                        (member->baseline && result_probe(member->baseline, name));
            if (!done && (pairing.with_user_launches || !probe_is_user_launch(result->probes[p])))
                pair_probe(member, name, pairing);
        }
    }
}

void member_pair(Member *member, Pairing pairing)
{
    const Run *now = newest(&member->current, NULL, NULL);
    const Run *before = newest(&member->earlier, NULL, NULL);
    if (pairing.own_baseline && now && before && is_same_run(now, before) &&
        newest(&member->earlier, NULL, now))
        before = newest(&member->earlier, NULL, now);

    member->baseline = before ? header_of(before) : NULL;
    member->result = now && (!before || is_newer(now, before)) ? header_of(now) : NULL;
    pair_probes_of(member, &member->current, pairing);
    pair_probes_of(member, &member->earlier, pairing);
}

static void free_view(Result *view)
{
    if (view)
        free(view->probes);
    free(view);
}

void member_free(Member *member)
{
    for (size_t d = 0; d < member->departure_count; d++) {
        free(member->departures[d].subject);
        free(member->departures[d].text);
    }
    free(member->departures);
    free(member->current.runs);
    free(member->earlier.runs);
    free(member->sources.runs);
    free_view(member->result);
    free_view(member->baseline);
}

const Result *member_identity(const Member *member)
{
    const History *history = member->current.count > 0 ? &member->current : &member->earlier;
    return history->runs[history->count - 1].result;
}

History member_history(const Member *member)
{
    History all = {0};
    for (size_t i = 0; i < member->earlier.count; i++)
        insert_once(&all, &member->earlier.runs[i]);
    for (size_t i = 0; i < member->current.count; i++)
        insert_once(&all, &member->current.runs[i]);
    return all;
}

Departure *member_depart(Member *member, Concern concern, const char *against, const char *probe,
                         const char *finding, char *text)
{
    char *subject = finding ? text_format("%s.%s", probe, finding) : text_copy(probe);
    Departure *departure = &APPEND(member->departures, member->departure_count);
    *departure = (Departure){concern, against, subject, .text = text};
    return departure;
}

Concern member_concern(const Member *member, const char *probe, const char *finding)
{
    size_t length = strlen(probe);
    Concern gravest = CONCERN_NONE;
    for (size_t d = 0; d < member->departure_count; d++) {
        const char *subject = member->departures[d].subject;
        if (strncmp(subject, probe, length) == 0 && subject[length] == '.')
            subject += length + 1;
        if (text_equal(subject, finding) && member->departures[d].concern > gravest)
            gravest = member->departures[d].concern;
    }
    return gravest;
}

bool member_fails(const Member *member)
{
    for (size_t d = 0; d < member->departure_count; d++) {
        if (member->departures[d].concern == CONCERN_ALARM)
            return true;
    }
    return false;
}
