#include <math.h>

#include "core/text.h"
#include "report/compare/print.h"
#include "report/fleet/print.h"

/* All but `record` may be NULL. */
typedef struct {
    const char *record;
    const char *outcome;
    const DeviceRecord *model;
    const Result *card;
    const char *subject;
    const char *against;
    const UsualFinding *usual;
    const char *detail;
} Line;

static void add_line(Table *table, Line line)
{
    const DeviceRecord *model = line.card ? &line.card->device : line.model;
    const UsualFinding *usual = line.usual;

    table_add_text(table, line.record);
    table_add_text(table, line.outcome);
    table_add_text(table, model ? model->name : NULL);
    table_add_text(table, model ? model->backend : NULL);
    table_add_text(table, line.card ? line.card->label : NULL);
    table_add_text(table, line.card ? line.card->device.uuid : NULL);
    table_add_text(table, line.card ? line.card->device.pci : NULL);
    table_add_text(table, line.card ? line.card->device.driver : NULL);
    table_add_text(table, line.card ? line.card->path : NULL);
    table_add_text(table, line.subject);
    table_add_text(table, line.against);
    if (usual && !usual->finding.text)
        table_add_number(table, usual->finding.estimate.value);
    else
        table_add_text(table, usual ? usual->finding.text : NULL);
    table_add_text(table, usual ? usual->finding.unit : NULL);
    table_add_number(table, usual ? (double)usual->agreeing : (double)NAN);
    table_add_number(table, usual ? percent_of(usual->shift.judgement.change) : (double)NAN);
    table_add_text(table, line.detail);
    table_add_number(table,
                     model && model->part_units > 0 ? (double)model->part_units : (double)NAN);
}

static void add_usual(Table *table, const Group *group, const UsualProbe *probe)
{
    for (size_t f = 0; f < probe->finding_count; f++) {
        const UsualFinding *usual = &probe->findings[f];
        Judgement shift = usual->shift.judgement;
        bool judged = shift.verdict != VERDICT_NOT_COMPARED;

        const char *subject = temp_format("%s.%s", probe->probe->name, usual->finding.name);
        add_line(table,
                 (Line){"usual", judged ? CONCERN_NAMES[shift.concern] : NULL,
                        &group->members[0]->result->device, .subject = subject, .usual = usual,
                        .detail = judged ? VERDICT_NAMES[shift.verdict] : NULL});
    }
}

static void add_card(Table *table, const Fleet *fleet, const Card *card)
{
    add_line(table, (Line){"card", OUTCOME_NAMES[card_outcome(card)],
                           .card = member_identity(card->members),
                           .detail = fleet_card_is_new(fleet, card) ? "new" : NULL});

    for (size_t m = 0; m < card->member_count; m++) {
        const Member *member = &card->members[m];
        for (size_t d = 0; d < member->departure_count; d++) {
            const Departure *departure = &member->departures[d];
            add_line(table, (Line){"departure", CONCERN_NAMES[departure->concern],
                                   .card = member_identity(member), .subject = departure->subject,
                                   .against = departure->against, .detail = departure->text});
        }
    }
}

void fleet_print_csv(FILE *out, const Fleet *fleet)
{
    Table table = {0};
    table_add_columns(&table, "record,outcome,device,backend,label,uuid,pci,driver,file,subject,"
                              "against,value,unit,cards,shift_percent,detail,part_units");

    for (size_t g = 0; g < fleet->group_count; g++) {
        for (size_t p = 0; p < fleet->groups[g].probe_count; p++)
            add_usual(&table, &fleet->groups[g], &fleet->groups[g].probes[p]);
    }
    for (size_t c = 0; c < fleet->cards.count; c++)
        add_card(&table, fleet, &fleet->cards.cards[c]);
    for (size_t i = 0; i < fleet->unreadable.count; i++)
        add_line(&table, (Line){"unreadable", "alarm", .detail = fleet->unreadable.texts[i]});
    for (size_t i = 0; i < fleet->notes.count; i++)
        add_line(&table, (Line){"note", .detail = fleet->notes.texts[i]});

    const char *summary = fleet_summary(fleet);
    add_line(&table, (Line){"summary", fleet_passes(fleet) ? "pass" : "fail", .detail = summary});

    table_print(out, &table, FORMAT_CSV);
    table_free(&table);
}
