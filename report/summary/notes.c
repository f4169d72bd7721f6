#include "report/summary/notes.h"

#include "core/text_list.h"
#include "report/finding_text.h"

void notes_add(Notes *notes, size_t result, Tone tone, const char *text)
{
    if (!text)
        return;

    size_t at = 0;
    while (at < notes->count && !text_equal(notes->notes[at].text, text))
        at++;
    if (at == notes->count)
        TEMP_APPEND(notes->notes, notes->count) = (Note){text, tone, 0};
    notes->notes[at].results |= UINT64_C(1) << result;
}

static const char *status_sentence(const ProbeResult *probe)
{
    static const char *const VERBS[] = {
        [STATUS_INCONCLUSIVE] = "was inconclusive",
        [STATUS_UNSUPPORTED] = "is unsupported here",
        [STATUS_FAILED] = "failed",
    };

    return words_finish(temp_format("The %s probe %s: %s", probe->name, VERBS[probe->status],
                                    probe->reason ? probe->reason : "no reason was recorded"));
}

static const char *warning_sentence(const ProbeResult *probe)
{
    const char *warning = probe_warning(probe);
    return warning ? words_finish(temp_format(WARNING_MARK " Warning: %s", warning)) : NULL;
}

void notes_add_caveats(Notes *notes, size_t result, const ProbeResult *probe)
{
    if (probe->status != STATUS_OK)
        notes_add(notes, result, probe->status == STATUS_FAILED ? TONE_WARNING : TONE_QUIET,
                  status_sentence(probe));
    notes_add(notes, result, TONE_WARNING, warning_sentence(probe));
}

const char *part_sentence(const Result *result)
{
    const char *part = device_part_text(&result->device);
    return part ? temp_format("Measured on a part of the card: %s.", part) : NULL;
}

/* How the driver's number differs from the measurement; NULL if it does not. */
static const char *disagreement(Reading reading)
{
    const Finding *finding = reading.finding;
    const FindingSpec *spec = reading_spec(reading);
    if (spec && spec->counts_mismatches && finding->estimate.value > 0)
        return words_sentence(reading);
    if (!finding_contradicts_driver(finding))
        return NULL;

    const char *label = words_label(reading);
    const char *measured = words_value(reading);
    const char *reported = words_reported(reading);
    if (finding->reported_note)
        return words_finish(temp_format("%s: %s measured. The driver's %s counts %s", label,
                                        measured, reported, finding->reported_note));
    return temp_format("%s: %s measured, but the driver reports %s.", label, measured, reported);
}

static const char *surprise(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    bool asked = spec && spec->surprise && finding_is_settled(reading.finding);
    const char *text = asked ? spec->surprise(reading.probe) : NULL;
    return text ? words_finish(text) : NULL;
}

/* Why a value of the summary is missing, where its probe's status does not say. */
static const char *missing_value(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    bool missing = spec && spec->summary != SUMMARY_NONE && reading.probe->status == STATUS_OK &&
                   !finding_is_settled(reading.finding) && !reading.finding->unsupported;
    return missing ? words_sentence(reading) : NULL;
}

/* The kinds of note, the most severe first. */
typedef enum {
    RANK_FAILURE,
    RANK_WARNING,
    RANK_DISAGREEMENT,
    RANK_SURPRISE,
    RANK_INCONCLUSIVE,
    RANK_COUNT
} Rank;

static void add_of_rank(Notes *notes, size_t result, const ProbeResult *probe, Rank rank)
{
    if (rank == RANK_FAILURE && probe->status == STATUS_FAILED)
        notes_add(notes, result, TONE_WARNING, status_sentence(probe));
    if (rank == RANK_INCONCLUSIVE && probe->status == STATUS_INCONCLUSIVE)
        notes_add(notes, result, TONE_QUIET, status_sentence(probe));

    for (size_t f = 0; f < probe->finding_count; f++) {
        Reading reading = {probe, probe->findings[f]};
        if (rank == RANK_DISAGREEMENT)
            notes_add(notes, result, reading.finding->reported_note ? TONE_PLAIN : TONE_WARNING,
                      disagreement(reading));
        if (rank == RANK_SURPRISE)
            notes_add(notes, result, TONE_PLAIN, surprise(reading));
        if (rank == RANK_INCONCLUSIVE)
            notes_add(notes, result, TONE_QUIET, missing_value(reading));
    }
}

/* Only a result's first warning is shown, since what disturbs one probe mostly disturbs all. */
static const char *first_warning(const Result *result)
{
    const char *text = NULL;
    for (size_t p = 0; !text && p < result->probe_count; p++)
        text = warning_sentence(result->probes[p]);
    return text;
}

Notes notes_surprising(Result *const *results, size_t count)
{
    Notes notes = {0};
    for (Rank rank = RANK_FAILURE; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (rank == RANK_WARNING)
                notes_add(&notes, i, TONE_WARNING, first_warning(results[i]));
            for (size_t p = 0; p < results[i]->probe_count; p++)
                add_of_rank(&notes, i, results[i]->probes[p], rank);
        }
    }
    return notes;
}

void notes_print(Page *page, const Notes *notes, size_t limit, const char *const *names,
                 size_t count)
{
    for (size_t n = 0; n < notes->count && n < limit; n++) {
        const Note *note = &notes->notes[n];
        TextList named = {0};
        for (size_t i = 0; i < count; i++) {
            if (note->results >> i & 1)
                text_list_add(&named, names[i]);
        }

        const char *lead = named.count < count ? text_list_joined(named) : NULL;
        page_text(page, BLOCK_LIST_ITEM, note->tone, "%s", temp_join(lead, ": ", note->text));
    }
}
