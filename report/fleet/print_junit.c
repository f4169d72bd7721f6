/* A test case for each card, and one for the fleet as a whole if that fails by itself. */
#include "report/fleet/print.h"
#include "report/fleet/wording.h"
#include "report/markup.h"

typedef struct {
    const char *class;
    const char *name;
    const char *failure; /* its type, or NULL for a pass */
    TextList alarms;     /* the first is the failure's message */
    TextList notes;
} TestCase;

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    markup_put_xml(out, value);
    fputc('"', out);
}

/* Ends the open start tag of an element, fills it with the lines, and closes it. */
static void put_content(FILE *out, const char *element, TextList lines)
{
    fputc('>', out);
    for (size_t i = 0; i < lines.count; i++) {
        markup_put_xml(out, lines.texts[i]);
        fputc('\n', out);
    }
    fprintf(out, "</%s>\n", element);
}

static void put_output(FILE *out, TextList lines)
{
    fputs("<system-out", out);
    put_content(out, "system-out", lines);
}

static void put_case(FILE *out, const TestCase *test)
{
    fputs("<testcase", out);
    put_attribute(out, "classname", test->class);
    put_attribute(out, "name", test->name);
    fputs(">\n", out);

    if (test->failure) {
        fputs("<failure", out);
        put_attribute(out, "type", test->failure);
        put_attribute(out, "message", test->alarms.count ? test->alarms.texts[0] : test->failure);
        put_content(out, "failure", test->alarms);
    }
    if (test->notes.count > 0)
        put_output(out, test->notes);
    fputs("</testcase>\n", out);
}

static void put_card(FILE *out, const Card *card)
{
    CardOutcome outcome = card_outcome(card);
    const Result *identity = member_identity(card->members);
    TestCase test = {identity->device.name, result_card_name(identity),
                     .failure = outcome == OUTCOME_PASS ? NULL : OUTCOME_NAMES[outcome]};

    for (const Departure *departure = card_departures(card); departure->subject; departure++)
        text_list_add(departure->concern > CONCERN_NOTE ? &test.alarms : &test.notes,
                      departure_text(departure));
    put_case(out, &test);
}

void fleet_print_junit(FILE *out, const Fleet *fleet)
{
    TextList summary = {0};
    text_list_add(&summary, fleet_summary(fleet));
    text_list_add_all(&summary, fleet->notes);

    size_t failed_cards = fleet->cards.count - fleet->tally.cards[OUTCOME_PASS];
    bool whole_fails = fleet_fails_as_a_whole(fleet);
    const char *counts = temp_format("tests=\"%zu\" failures=\"%zu\" errors=\"0\"",
                                     fleet->cards.count + whole_fails, failed_cards + whole_fails);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "<testsuite name=\"wgprobe fleet\" %s>\n",
            counts, counts);

    if (whole_fails) {
        TestCase test = {"wgprobe", "the fleet as a whole", .failure = "fail"};
        text_list_add_all(&test.alarms, summary);
        text_list_add_all(&test.alarms, fleet->unreadable);
        text_list_add_all(&test.alarms, fleet->shifts);
        put_case(out, &test);
    }
    for (size_t c = 0; c < fleet->cards.count; c++)
        put_card(out, &fleet->cards.cards[c]);

    put_output(out, summary);
    fputs("</testsuite>\n</testsuites>\n", out);
}
