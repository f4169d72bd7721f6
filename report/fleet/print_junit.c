/* A test case for each card, and one for the fleet as a whole if that fails by itself. */
#include <stdlib.h>

#include "core/text.h"
#include "report/fleet/print.h"
#include "report/fleet/wording.h"
#include "report/markup.h"

typedef struct {
    const char *class;
    const char *name;
    const char *failure; /* its type, or NULL for a pass */
    Sentences alarms;    /* the first is the failure's message */
    Sentences notes;
} TestCase;

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    markup_put_xml(out, value);
    fputc('"', out);
}

static void put_lines(FILE *out, const Sentences *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        markup_put_xml(out, lines->texts[i]);
        fputc('\n', out);
    }
}

/* Frees its sentences. */
static void put_case(FILE *out, TestCase *test)
{
    fputs("<testcase", out);
    put_attribute(out, "classname", test->class);
    put_attribute(out, "name", test->name);
    fputs(">\n", out);

    if (test->failure) {
        fputs("<failure", out);
        put_attribute(out, "type", test->failure);
        put_attribute(out, "message", test->alarms.count ? test->alarms.texts[0] : test->failure);
        fputc('>', out);
        put_lines(out, &test->alarms);
        fputs("</failure>\n", out);
    }
    if (test->notes.count > 0) {
        fputs("<system-out>", out);
        put_lines(out, &test->notes);
        fputs("</system-out>\n", out);
    }
    fputs("</testcase>\n", out);
    sentences_free(&test->alarms);
    sentences_free(&test->notes);
}

static void put_card(FILE *out, const Card *card)
{
    CardOutcome outcome = card_outcome(card);
    char *name = result_card_name(member_identity(card->members));
    TestCase test = {member_identity(card->members)->device.name, name,
                     .failure = outcome == OUTCOME_PASS ? NULL : OUTCOME_NAMES[outcome]};

    for (const Member *member = card->members; member < card->members + card->member_count;
         member++) {
        for (size_t d = 0; d < member->departure_count; d++) {
            const Departure *departure = &member->departures[d];
            Sentences *list = departure->concern > CONCERN_NOTE ? &test.alarms : &test.notes;
            APPEND(list->texts, list->count) = departure_text(member, departure);
        }
    }
    put_case(out, &test);
    free(name);
}

static void put_whole_fleet(FILE *out, const Fleet *fleet)
{
    TestCase test = {"wgprobe", "the fleet as a whole", .failure = "fail"};
    Sentences *alarms = &test.alarms;
    APPEND(alarms->texts, alarms->count) = fleet_summary(fleet);
    for (size_t i = 0; i < fleet->note_count; i++)
        APPEND(alarms->texts, alarms->count) = text_copy(fleet->notes[i]);
    for (size_t i = 0; i < fleet->tally.unreadable; i++)
        APPEND(alarms->texts, alarms->count) = text_copy(fleet->unreadable[i]);

    for (size_t g = 0; g < fleet->group_count; g++) {
        Sentences shifts = group_shifts(&fleet->groups[g]);
        for (size_t i = 0; i < shifts.count; i++)
            APPEND(alarms->texts, alarms->count) = text_copy(shifts.texts[i]);
        sentences_free(&shifts);
    }
    put_case(out, &test);
}

void fleet_print_junit(FILE *out, const Fleet *fleet)
{
    size_t failed_cards = fleet->cards.count - fleet->tally.cards[OUTCOME_PASS];
    bool whole_fails = fleet_fails_as_a_whole(fleet);

    char *counts = text_format("tests=\"%zu\" failures=\"%zu\" errors=\"0\"",
                               fleet->cards.count + whole_fails, failed_cards + whole_fails);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "<testsuite name=\"wgprobe fleet\" %s>\n",
            counts, counts);
    free(counts);

    if (whole_fails)
        put_whole_fleet(out, fleet);
    for (size_t c = 0; c < fleet->cards.count; c++)
        put_card(out, &fleet->cards.cards[c]);

    char *summary = fleet_summary(fleet);
    fputs("<system-out>", out);
    put_lines(out, &(Sentences){&summary, 1});
    put_lines(out, &(Sentences){fleet->notes, fleet->note_count});
    fputs("</system-out>\n</testsuite>\n</testsuites>\n", out);
    free(summary);
}
