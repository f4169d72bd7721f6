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

/* `attributes` is markup, and empty or led by a space. */
static void put_lines(FILE *out, const char *element, const char *attributes, TextList lines)
{
    fprintf(out, "<%s%s>", element, attributes);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "%s\n", markup_xml(lines.texts[i]));
    fprintf(out, "</%s>\n", element);
}

static void put_case(FILE *out, const TestCase *test)
{
    fprintf(out, "<testcase classname=\"%s\" name=\"%s\">\n", markup_xml(test->class),
            markup_xml(test->name));
    if (test->failure) {
        const char *message = test->alarms.count ? test->alarms.texts[0] : test->failure;
        put_lines(out, "failure",
                  temp_format(" type=\"%s\" message=\"%s\"", test->failure, markup_xml(message)),
                  test->alarms);
    }
    if (test->notes.count > 0)
        put_lines(out, "system-out", "", test->notes);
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

    put_lines(out, "system-out", "", summary);
    fputs("</testsuite>\n</testsuites>\n", out);
}
