#include <math.h>
#include <string.h>

#include "core/sort.h"
#include "core/text.h"
#include "report/compare/wording.h"
#include "report/finding_text.h"
#include "report/fleet/print.h"
#include "report/fleet/wording.h"

enum {
    /* Past this many cards of one outcome, their causes are counted first. */
    FEW_CARDS = 3,
    /* Of those that pass or are not judged, which are often many for one cause. */
    LISTED_CARDS = 10,
    UNFOLDED_CARDS = 5
};

static const char *range_text(const UsualFinding *usual)
{
    if (!(usual->lowest < usual->highest))
        return NULL;
    return temp_join(number_text(usual->lowest), " to ", number_text(usual->highest));
}

static const char *shift_text(const Shift *shift)
{
    if (!isnan(shift->judgement.threshold))
        return judgement_cell_text(shift->judgement);
    if (shift->changed > 0)
        return temp_format("%zu changed", shift->changed);
    return VERDICT_NAMES[shift->pairs > 0 ? VERDICT_EQUAL : VERDICT_NOT_COMPARED];
}

static bool is_worth_a_row(const Group *group, const UsualFinding *usual)
{

    bool moved = usual->agreeing < group->member_count || usual->shift.changed > 0 ||
                 usual->shift.judgement.concern != CONCERN_NONE;
    return usual_is_main(usual) || (finding_is_judged(&usual->finding) && moved);
}

static void add_usual_probe(Table *table, const Group *group, const UsualProbe *probe, bool all)
{
    bool paired = group->baseline_driver.text != NULL;
    if (probe->ok < group->member_count && (all || probe->measured > 0)) {
        table_add_text(table, probe->probe->name);
        table_add_text(table, probe_state(probe->probe));
        table_add_text(table, NULL);
        table_add_number(table, probe->ok > 0 ? (double)probe->ok : (double)NAN);
        if (paired)
            table_add_text(table, NULL);
    }

    for (size_t f = 0; f < probe->finding_count; f++) {
        const UsualFinding *usual = &probe->findings[f];
        Reading reading = {probe->probe, &usual->finding};
        if (!all && !is_worth_a_row(group, usual))
            continue;

        table_add_text(table, usual_name(usual));
        table_add_text(table, reading_cell_text(reading));
        table_add_text(table, range_text(usual));
        table_add_number(table, (double)usual->agreeing);
        if (paired)
            table_add_text(table, shift_text(&usual->shift));
        if (reading_long_text(reading))
            table_add_remark(table, "%s", reading_long_text(reading));
    }
}

void fleet_print_usual(Page *page, const Group *group, bool all)
{
    const char *earlier = group->baseline_driver.text;
    bool upgraded = earlier && !text_equal(earlier, group->driver.text);
    page_paragraph(page, "Driver on %zu of them: %s%s%s", group->driver.count, group->driver.text,
                   upgraded ? "; in the baseline: " : "", upgraded ? earlier : "");

    Table table = {0};
    table_add_columns(&table, "finding,usual,range,cards");
    if (earlier)
        table_add_column(&table, "since baseline");
    for (size_t p = 0; p < group->probe_count; p++)
        add_usual_probe(&table, group, &group->probes[p], all);
    page_table(page, &table);
    if (earlier)
        page_paragraph(page, "%s", THRESHOLD_LEGEND);
}

/* The verdict tells of other methods once, for all cards that they do not hold up. */
static bool is_listed(const Departure *departure, bool all)
{
    return all || !departure->other_method || departure->concern > CONCERN_NOTE;
}

static bool stands_out(const Fleet *fleet, const Card *card, bool all)
{
    for (const Departure *departure = card_departures(card); departure->subject; departure++) {
        if (is_listed(departure, all))
            return true;
    }
    return fleet_card_is_new(fleet, card);
}

static void print_card(Page *page, const Fleet *fleet, const Card *card, bool all)
{
    static const char *const MARKS[] = {"pass", "FAIL", "MISSING", "NOT JUDGED"};

    CardOutcome outcome = card_outcome(card);
    const Result *identity = member_identity(card->members);
    page_text(page, BLOCK_PARAGRAPH, outcome == OUTCOME_PASS ? TONE_PLAIN : TONE_STRONG,
              "%s%s: %s, %s", MARKS[outcome], fleet_card_is_new(fleet, card) ? ", new" : "",
              result_card_name(identity), identity->device.name);

    for (Concern concern = CONCERN_ALARM; concern > CONCERN_NONE; concern--) {
        for (const Departure *departure = card_departures(card); departure->subject; departure++) {
            if (departure->concern == concern && is_listed(departure, all))
                page_list_item(page, "%s", departure_text(departure));
        }
    }
}

typedef struct {
    const char *subject;
    size_t cards;
    const Card *last; /* so that each card counts once */
} Cause;

static void count_causes(const Card *card, Concern concern, Cause **causes, size_t *count)
{
    for (const Departure *departure = card_departures(card); departure->subject; departure++) {
        if (departure->concern != concern)
            continue;

        size_t i = 0;
        while (i < *count && !text_equal((*causes)[i].subject, departure->subject))
            i++;
        Cause *cause = i < *count ? &(*causes)[i] : &TEMP_APPEND(*causes, *count);
        *cause = (Cause){departure->subject, cause->cards + (cause->last != card), card};
    }
}

static int by_most_cards(const void *left, const void *right)
{
    const Cause *a = left;
    const Cause *b = right;
    return a->cards == b->cards ? strcmp(a->subject, b->subject) : a->cards > b->cards ? -1 : 1;
}

static void print_causes(Page *page, const CardList *cards, CardOutcome outcome)
{
    bool failing = outcome == OUTCOME_FAIL;
    Cause *causes = NULL;
    size_t count = 0;
    for (const Card *card = cards->cards; card < cards->cards + cards->count; card++) {
        if (card_outcome(card) == outcome)
            count_causes(card, failing ? CONCERN_ALARM : CONCERN_NOT_JUDGED, &causes, &count);
    }
    sort_array(causes, count, sizeof *causes, by_most_cards);

    const char *text = NULL;
    for (size_t i = 0; i < count; i++)
        temp_append(&text, "%s%s (%zu)", i ? ", " : "", causes[i].subject, causes[i].cards);
    page_paragraph(page, "Cards %s on: %s.", failing ? "fail" : "are not judged", text ? text : "");
}

void fleet_print_verdict(Page *page, const Fleet *fleet)
{
    bool passes = fleet_passes(fleet);
    page_text(page, BLOCK_PARAGRAPH, passes ? TONE_STRONG : TONE_WARNING, "%s: %s",
              passes ? "PASS" : "FAIL", fleet_summary(fleet));

    if (fleet->cards.newest)
        page_list_item(page, "The newest result is from %s.", fleet->cards.newest->started);
    for (size_t i = 0; i < fleet->notes.count; i++)
        page_list_item(page, "%s", fleet->notes.texts[i]);
    for (size_t i = 0; i < fleet->shifts.count; i++)
        page_list_item(page, "%s", fleet->shifts.texts[i]);
    for (size_t i = 0; i < fleet->unreadable.count; i++)
        page_list_item(page, "Unreadable: %s", fleet->unreadable.texts[i]);
    if (fleet->tally.cards[OUTCOME_FAIL] > FEW_CARDS)
        print_causes(page, &fleet->cards, OUTCOME_FAIL);
    if (fleet->tally.cards[OUTCOME_NOT_JUDGED] > FEW_CARDS)
        print_causes(page, &fleet->cards, OUTCOME_NOT_JUDGED);
}

/* How many cards of one outcome stand in the open. HTML folds the rest, and text counts them. */
static size_t cards_in_the_open(const Page *page, CardOutcome outcome, bool all)
{
    if (page->format == FORMAT_HTML)
        return outcome == OUTCOME_PASS ? 0 : UNFOLDED_CARDS;
    return all || outcome == OUTCOME_FAIL || outcome == OUTCOME_MISSING ? SIZE_MAX : LISTED_CARDS;
}

void fleet_print_cards(Page *page, const Fleet *fleet, bool all)
{
    static const char *const VERBS[] = {"pass with notes", "fail", "are missing", "are not judged"};

    bool folds = page->format == FORMAT_HTML;
    size_t printed = 0;
    for (size_t o = 0; o < OUTCOME_COUNT; o++) {
        CardOutcome outcome = WORST_FIRST[o];
        size_t open = cards_in_the_open(page, outcome, all);
        const char *rest =
            temp_format("%s that %s", open > 0 ? "More cards" : "Cards", VERBS[outcome]);
        size_t count = 0;
        for (size_t c = 0; c < fleet->cards.count; c++) {
            const Card *card = &fleet->cards.cards[c];
            if (card_outcome(card) != outcome || !stands_out(fleet, card, all))
                continue;

            if (printed++ == 0)
                page_heading(page, "Cards that stand out");
            if (count++ == open && folds)
                page_group_begin(page, GROUP_FOLD, rest);
            if (count <= open || folds)
                print_card(page, fleet, card, all);
        }

        if (count > open && folds)
            page_group_end(page, GROUP_FOLD);
        else if (count > open)
            page_paragraph(page, "%s, which --all lists: %zu.", rest, count - open);
    }
}

void fleet_print_page(Page *page, const Fleet *fleet, bool all)
{
    fleet_print_verdict(page, fleet);
    fleet_print_cards(page, fleet, all);

    for (size_t g = 0; g < fleet->group_count; g++) {
        page_heading(page, "%s", group_title(&fleet->groups[g]));
        fleet_print_usual(page, &fleet->groups[g], all);
    }

    /* Again, for a terminal that has scrolled and for scripts that read the last line. */
    page_paragraph(page, "%s", fleet_summary(fleet));
}
