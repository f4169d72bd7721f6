/* One page for a round, which needs no other file. */
#include "report/assets.h"
#include "report/fleet/charts.h"
#include "report/fleet/print.h"
#include "report/fleet/wording.h"

/* Findings that are numbers, those that fail the check first. */
typedef struct {
    const UsualFinding **findings;
    size_t count;
} Columns;

/* On any card, or fleet-wide. */
static bool has_alarm(const Group *group, const UsualFinding *usual)
{
    bool alarm = usual->shift.judgement.concern == CONCERN_ALARM;
    for (size_t m = 0; !alarm && m < group->member_count; m++)
        alarm = member_concern(group->members[m], usual->probe->name, usual->finding.name) >
                CONCERN_NOTE;
    return alarm;
}

/* The main findings, which include all that fail the check, or else the others. */
static Columns columns_of(const Group *group, bool main_ones)
{
    Columns list = {0};
    for (int alarm = 1; alarm >= 0; alarm--) {
        for (size_t f = 0; f < group->finding_count; f++) {
            const UsualFinding *usual = group->findings[f];
            if (usual->finding.kind != KIND_TEXT && has_alarm(group, usual) == alarm &&
                (alarm || usual_is_main(usual)) == main_ones)
                TEMP_APPEND(list.findings, list.count) = usual;
        }
    }
    return list;
}

static void print_tiles(Page *page, const FleetTally *tally)
{
    static const char *const LABELS[OUTCOME_COUNT] = {"Cards that pass", "Cards that fail",
                                                      "Cards that are missing",
                                                      "Cards that are not judged"};

    Table table = {.layout = LAYOUT_TILES};
    table_add_columns(&table, "outcome,cards");
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        size_t count = tally->cards[outcome];
        table_add_text(&table, LABELS[outcome]);
        table_add_number(&table, (double)count);
        table_mark(&table, outcome != OUTCOME_PASS && count > 0 ? TONE_WARNING : TONE_PLAIN);
    }
    page_table(page, &table);
}

/* Charts the findings in which the cards differ. */
static void print_spreads(Page *page, const Group *group, Columns list)
{
    page_group_begin(page, GROUP_COLUMNS, "");
    for (size_t i = 0; i < list.count; i++) {
        if (list.findings[i]->lowest < list.findings[i]->highest)
            chart_spread(page_raw_html(page), group, list.findings[i]);
    }
    page_group_end(page, GROUP_COLUMNS);
}

static void add_finding_columns(Table *table, const Columns *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const Finding *finding = &list->findings[i]->finding;
        bool with_unit = finding->kind != KIND_COUNT && *finding->unit;
        table_add_column(table, "%s%s%s", finding->name, with_unit ? ", " : "",
                         with_unit ? finding->unit : "");
    }
}

/* Marks the cells in which `member` departs, unless it is NULL. */
static void add_finding_cells(Table *table, const Columns *list, const Result *result,
                              const Member *member)
{
    static const Tone TONES[] = {[CONCERN_NONE] = TONE_PLAIN,
                                 [CONCERN_NOTE] = TONE_STRONG,
                                 [CONCERN_NOT_JUDGED] = TONE_STRONG,
                                 [CONCERN_ALARM] = TONE_WARNING};

    for (size_t i = 0; i < list->count; i++) {
        const UsualFinding *usual = list->findings[i];
        Reading own = usual_reading(usual, result);
        if (finding_is_settled(own.finding))
            table_add_number(table, own.finding->estimate.value);
        else
            table_add_text(table, NULL);

        if (own.finding && !usual_is_comparable(usual->probe, own))
            table_mark(table, TONE_QUIET);
        else if (member)
            table_mark(table,
                       TONES[member_concern(member, usual->probe->name, usual->finding.name)]);
    }
}

static void print_card_history(Page *page, const Member *member, const Columns *list)
{
    Table table = {0};
    table_add_columns(&table, "started,host,driver");
    add_finding_columns(&table, list);

    History history = member_history(member);
    for (size_t i = history.count; i > 0; i--) {
        const Result *result = history.runs[i - 1].result;
        table_add_text(&table, result->started);
        table_add_text(&table, result_host(result));
        table_add_text(&table, result->device.driver);
        add_finding_cells(&table, list, result, i == history.count ? member : NULL);
    }

    page_group_begin(page, GROUP_FOLD, result_card_name(member->result));
    page_table(page, &table);
    page_group_end(page, GROUP_FOLD);
}

static bool has_history(const Group *group)
{
    for (size_t m = 0; m < group->member_count; m++) {
        if (group->members[m]->current.count > 1 || group->members[m]->baseline)
            return true;
    }
    return false;
}

/* The members by their outcome, the worst first. */
static const Member **failing_first(const Group *group)
{
    const Member **members = NULL;
    size_t count = 0;
    for (size_t o = 0; o < OUTCOME_COUNT; o++) {
        for (size_t m = 0; m < group->member_count; m++) {
            if (member_outcome(group->members[m]) == WORST_FIRST[o])
                TEMP_APPEND(members, count) = group->members[m];
        }
    }
    return members;
}

/* fleet.js sorts and filters the table, and opens a row's history: the <details> with the same
 * index. */
static void print_table_of_cards(Page *page, const Group *group, const Columns *list)
{
    const Member **members = failing_first(group);
    Table table = {0};
    table_add_columns(&table, "host,outcome,card");
    add_finding_columns(&table, list);
    table_add_column(&table, "driver");
    for (size_t m = 0; m < group->member_count; m++) {
        const Result *result = members[m]->result;
        CardOutcome outcome = member_outcome(members[m]);
        table_add_text(&table, result_host(result));
        table_add_text(&table, OUTCOME_NAMES[outcome]);
        table_mark(&table, outcome == OUTCOME_PASS ? TONE_PLAIN : TONE_WARNING);
        table_add_text(&table, device_place(&result->device));
        add_finding_cells(&table, list, result, members[m]);
        table_add_text(&table, result->device.driver);
    }

    page_text(page, BLOCK_SUBHEADING, TONE_PLAIN, "Cards");
    fputs("<section class=\"cards\">\n", page_raw_html(page));
    page_table(page, &table);
    fputs("<div class=\"histories\">\n", page_raw_html(page));
    if (has_history(group)) {
        for (size_t m = 0; m < group->member_count; m++)
            print_card_history(page, members[m], list);
    }
    fputs("</div></section>\n", page_raw_html(page));
}

static void print_history_charts(Page *page, const Group *group, const Columns *list)
{
    page_text(page, BLOCK_SUBHEADING, TONE_PLAIN, "History");
    page_text(page, BLOCK_PARAGRAPH, TONE_QUIET,
              "A line for each card, in each rate and in whatever fails a card. Times are UTC.");
    page_group_begin(page, GROUP_COLUMNS, "");
    for (size_t i = 0; i < list->count; i++) {
        const UsualFinding *usual = list->findings[i];
        if (usual->finding.kind == KIND_RATE || has_alarm(group, usual))
            chart_history(page_raw_html(page), group, usual);
    }
    page_group_end(page, GROUP_COLUMNS);
}

static void print_group(Page *page, const Group *group)
{
    page_heading(page, "%s", group_title(group));

    Columns list = columns_of(group, true);
    Columns others = columns_of(group, false);
    bool differ = false;
    for (size_t f = 0; f < group->finding_count; f++)
        differ = differ || group->findings[f]->lowest < group->findings[f]->highest;

    if (differ) {
        page_text(page, BLOCK_PARAGRAPH, TONE_QUIET,
                  "How many cards have each value, where they differ; a bar's height is the square "
                  "root of that. Orange fails, and blue is noted or not judged.");
        print_spreads(page, group, list);
        page_group_begin(page, GROUP_FOLD, "The spread of the other findings");
        print_spreads(page, group, others);
        page_group_end(page, GROUP_FOLD);
    }
    page_group_begin(page, GROUP_FOLD, "The usual value of every finding");
    fleet_print_usual(page, group, true);
    page_group_end(page, GROUP_FOLD);

    if (list.count + others.count > 0 && has_history(group))
        print_history_charts(page, group, &list);
    print_table_of_cards(page, group, &list);
}

void fleet_print_html(FILE *out, const Fleet *fleet)
{
    Page page = {.out = out, .format = FORMAT_HTML, .script = asset_text("fleet.js")};
    page_begin(&page, "Fleet check");
    fprintf(page_raw_html(&page), "<style>\n%s</style>\n", asset_text("fleet.css"));

    fleet_print_verdict(&page, fleet);
    print_tiles(&page, &fleet->tally);
    fleet_print_cards(&page, fleet, false);
    for (size_t g = 0; g < fleet->group_count; g++)
        print_group(&page, &fleet->groups[g]);
    page_end(&page);
}
