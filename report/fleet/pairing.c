#include "report/fleet/pairing.h"

#include "core/text.h"

#define TOO_OLD "none since %s, which is over --max-age before the newest; run it again"

/* Times are in whole seconds, so another run of the same second may be the later one, as may one
 * with no date. */
static bool is_newer(const Run *run, const Run *than)
{
    return (run->time == 0 || run->time >= than->time) && !is_same_run(run, than);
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

bool member_has_newer(const Member *member)
{
    const Run *now = newest(&member->current, NULL, NULL);
    const Run *before = newest(&member->earlier, NULL, NULL);
    return now && before && is_newer(now, before);
}

static Result *header_of(const Run *run)
{
    Result *view = temp_array(1, sizeof *view);
    *view = *run->result;
    view->probes = NULL;
    view->probe_count = 0;
    return view;
}

static void add_probe(Result *view, const Run *run, const char *name)
{
    for (size_t p = 0; p < run->result->probe_count; p++) {
        if (text_equal(run->result->probes[p]->name, name))
            TEMP_APPEND(view->probes, view->probe_count) = run->result->probes[p];
    }
}

static bool is_stale(const Run *run, Pairing pairing)
{
    return run->time > 0 && run->time < pairing.stale_before;
}

/* Whether `run` would fail a check of this probe against `reference`. */
static bool is_worse(const Run *run, const Run *reference, const char *name, Pairing pairing)
{
    const ProbeResult *first = result_probe(reference->result, name);
    const ProbeResult *own = result_probe(run->result, name);
    bool worse = judge_status(first, own, pairing.criteria).concern == CONCERN_ALARM;
    for (size_t f = 0; !worse && f < first->finding_count; f++) {
        Reading reading = {own, probe_result_stored_finding(own, first->findings[f]->name)};
        worse = judge_finding((Reading){first, first->findings[f]}, reading, pairing.criteria)
                    .concern == CONCERN_ALARM;
    }
    return worse;
}

/* Any run of the newest one's second may be the last. Unless they are copies, the card cannot pass,
 * and the worst of them tells whether it fails. */
static const Run *worst_of_its_second(Member *member, const Run *last, const char *name,
                                      Pairing pairing)
{
    const Run *worst = last;
    const Run *rival = NULL;
    for (const Run *run = last; run > member->current.runs && run[-1].time == last->time;) {
        const ProbeResult *probe = result_probe((--run)->result, name);
        if (!probe || probe_order(probe, result_probe(last->result, name)) == 0)
            continue;

        rival = run;
        worst = is_worse(run, worst, name, pairing) ? run : worst;
    }

    if (rival)
        member_depart(member, CONCERN_NOT_JUDGED, NULL, name, NULL,
                      temp_format("%s and %s differ, and their dates do not tell which is newer; "
                                  "run it again",
                                  rival->result->path, last->result->path));
    return worst;
}

/* A probe that has not run since the baseline is left out of the result, and so counts as lost. */
static void pair_probe(Member *member, const char *name, Pairing pairing)
{
    const Run *now = member->result ? newest(&member->current, name, NULL) : NULL;
    const Run *before = newest(&member->earlier, name, pairing.own_baseline ? now : NULL);
    if (member->baseline && before)
        add_probe(member->baseline, before, name);
    if (!now || (before && !is_newer(now, before)))
        return;

    Reading own = {.probe = result_probe(now->result, name)};
    if (!is_stale(now, pairing)) {
        now = worst_of_its_second(member, now, name, pairing);
        add_probe(member->result, now, name);
        history_add_once(&member->sources, now);
    } else if (!reading_is_unsupported(own)) {
        member_depart(member, concern_unless_ignored(CONCERN_NOT_JUDGED, own, pairing.criteria),
                      NULL, name, NULL, temp_format(TOO_OLD, now->result->started));
    }
}

static void depart_for_dates(Member *member, const History *history)
{
    for (size_t i = 0; i < history->count && history->runs[i].time == 0; i++)
        member_depart(member, CONCERN_NOT_JUDGED, NULL, "result", NULL,
                      temp_format("the date of %s, '%.40s', is unreadable or cannot be true; set "
                                  "its host's clock, and replace the file",
                                  history->runs[i].result->path, history->runs[i].result->started));
}

static void pair_probes_of(Member *member, const History *history, Pairing pairing)
{
    for (size_t i = 0; i < history->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there are `count` runs.
        const Result *result = history->runs[i].result;
        for (size_t p = 0; p < result->probe_count; p++) {
            const char *name = result->probes[p]->name;
            bool done = (member->result && result_probe(member->result, name)) ||
                        (member->baseline && result_probe(member->baseline, name)) ||
                        member_concern(member, name, NULL) != CONCERN_NONE;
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
    Concern absence = pairing.optional ? CONCERN_NOTE : CONCERN_NOT_JUDGED;
    if (before && (!now || !is_newer(now, before)))
        member_depart(member, absence, "baseline", "result", NULL,
                      temp_format("none since %s; run it again, or take it out of the baseline",
                                  before->result->started));
    else if (now && is_stale(now, pairing))
        member_depart(member, absence, NULL, "result", NULL,
                      temp_format(TOO_OLD, now->result->started));
    else if (now)
        member->result = header_of(now);

    depart_for_dates(member, &member->current);
    depart_for_dates(member, &member->earlier);
    pair_probes_of(member, &member->current, pairing);
    pair_probes_of(member, &member->earlier, pairing);
}
