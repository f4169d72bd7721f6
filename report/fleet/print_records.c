#include "report/compare/print.h"
#include "report/fleet/print.h"
#include "report/fleet/wording.h"

static const char *const COLUMNS[] = {"record",  "outcome",    "device", "backend", "label",
                                      "uuid",    "pci",        "driver", "file",    "subject",
                                      "against", "value",      "unit",   "cards",   "shift_percent",
                                      "detail",  "part_units", NULL};

static void add_usual(Record record, const UsualFinding *usual)
{
    record_text(&record, KEY("probe"), usual->probe->name);
    record_text(&record, KEY("name"), usual->finding.name);
    record_text(&record, COLUMN("subject"), usual_name(usual));
    record_text(&record, KEY("kind"), KIND_NAMES[usual->finding.kind]);
    record_text(&record, BOTH("unit"), usual->finding.unit);
    record_finding_value(&record, &usual->finding);
    record_number(&record, KEY("lowest"), usual->lowest);
    record_number(&record, KEY("highest"), usual->highest);
    record_count(&record, KEY("settled"), usual->settled);
    record_count(&record, (ValueName){"agreeing", "cards"}, usual->agreeing);

    if (usual->shift.pairs > 0) {
        record = record_object(&record, "shift");
        record_count(&record, KEY("pairs"), usual->shift.pairs);
        record_count(&record, KEY("changed"), usual->shift.changed);
    }
    if (usual->shift.judgement.verdict != VERDICT_NOT_COMPARED)
        record_judgement(&record, usual->shift.judgement,
                         (JudgementColumns){
                             .verdict = "detail", .concern = "outcome", .change = "shift_percent"});
    record_line(&record, "usual");
}

static void add_group(Record record, const Group *group)
{
    const DeviceRecord *device = &group->members[0]->result->device;
    record_text(&record, BOTH("device"), device->name);
    record_text(&record, BOTH("backend"), device->backend);
    record_text(&record, KEY("platform"), device->platform);
    if (device->part_units > 0)
        record_count(&record, BOTH("part_units"), device->part_units);
    record_count(&record, KEY("cards"), group->member_count);
    record_text(&record, KEY("driver"), group->driver.text);
    record_text(&record, KEY("baseline_driver"), group->baseline_driver.text);

    Record usual = record_list(&record, "usual");
    for (size_t f = 0; f < group->finding_count; f++)
        add_usual(record_item(&usual), group->findings[f]);
}

static Record of_card(Record record, const Result *result)
{
    record_text(&record, COLUMN("device"), result->device.name);
    record_text(&record, COLUMN("backend"), result->device.backend);
    record_text(&record, COLUMN("label"), result->label);
    record_text(&record, COLUMN("uuid"), result->device.uuid);
    record_text(&record, COLUMN("pci"), result->device.pci);
    record_text(&record, COLUMN("driver"), result->device.driver);
    record_text(&record, COLUMN("file"), result->path);
    if (result->device.part_units > 0)
        record_count(&record, COLUMN("part_units"), result->device.part_units);
    return record;
}

static void add_member(Record record, const Member *member)
{
    record_identity(&record, member_identity(member));
    record_text(&record, KEY("file"), member->result ? member->result->path : NULL);
    record_text(&record, KEY("baseline_file"), member->baseline ? member->baseline->path : NULL);

    Record files = record_list(&record, "files");
    for (size_t i = 0; i < member->sources.count; i++)
        record_append_text(&files, member->sources.runs[i].result->path);

    Record departures = record_list(&record, "departures");
    for (size_t d = 0; d < member->departure_count; d++) {
        const Departure *departure = &member->departures[d];
        Record entry = of_card(record_item(&departures), member_identity(member));
        record_text(&entry, (ValueName){"concern", "outcome"}, CONCERN_NAMES[departure->concern]);
        record_text(&entry, BOTH("against"), departure->against);
        record_text(&entry, BOTH("subject"), departure->subject);
        record_text(&entry, BOTH("detail"), departure->text);
        record_line(&entry, "departure");
    }
}

static void add_card(Record record, const Fleet *fleet, const Card *card)
{
    const Result *identity = member_identity(card->members);
    Record line = of_card(record, identity);
    record_text(&line, BOTH("outcome"), OUTCOME_NAMES[card_outcome(card)]);
    record_json(&line, "new", cJSON_CreateBool(fleet_card_is_new(fleet, card)));
    record_text(&line, COLUMN("detail"), fleet_card_is_new(fleet, card) ? "new" : NULL);
    record_text(&line, KEY("label"), identity->label);
    record_text(&line, KEY("uuid"), identity->device.uuid);
    record_line(&line, "card");

    Record results = record_list(&record, "results");
    for (size_t m = 0; m < card->member_count; m++)
        add_member(record_item(&results), &card->members[m]);
}

static void add_sentences(Record list, TextList sentences, const char *kind, const char *outcome)
{
    record_text(&list, COLUMN("outcome"), outcome);
    for (size_t i = 0; i < sentences.count; i++) {
        record_append_text(&list, sentences.texts[i]);
        record_text(&list, COLUMN("detail"), sentences.texts[i]);
        record_line(&list, kind);
    }
}

void fleet_print_records(FILE *out, Format format, const Fleet *fleet)
{
    Record record = record_begin(out, format, COLUMNS);
    record_text(&record, KEY("format"), "wgprobe-fleet");
    record_json(&record, "pass", cJSON_CreateBool(fleet_passes(fleet)));

    Record summary = record_object(&record, "summary");
    record_text(&summary, COLUMN("outcome"), fleet_passes(fleet) ? "pass" : "fail");
    record_text(&summary, (ValueName){"text", "detail"}, fleet_summary(fleet));
    record_count(&summary, KEY("pass"), fleet->tally.cards[OUTCOME_PASS]);
    record_count(&summary, KEY("fail"), fleet->tally.cards[OUTCOME_FAIL]);
    record_count(&summary, KEY("missing"), fleet->tally.cards[OUTCOME_MISSING]);
    record_count(&summary, KEY("not_judged"), fleet->tally.cards[OUTCOME_NOT_JUDGED]);
    record_count(&summary, KEY("new"), fleet->tally.new_cards);
    record_count(&summary, KEY("unreadable"), fleet->unreadable.count);
    record_count(&summary, KEY("shifts"), fleet->shifts.count);
    record_count(&summary, KEY("unknown_requirements"), fleet->tally.unknown_requirements);
    record_count(&summary, KEY("timings_not_compared"), fleet->tally.other_method);

    Record groups = record_list(&record, "groups");
    for (size_t g = 0; g < fleet->group_count; g++)
        add_group(record_item(&groups), &fleet->groups[g]);

    Record cards = record_list(&record, "cards");
    for (size_t c = 0; c < fleet->cards.count; c++)
        add_card(record_item(&cards), fleet, &fleet->cards.cards[c]);

    add_sentences(record_list(&record, "unreadable"), fleet->unreadable, "unreadable", "alarm");
    add_sentences(record_list(&record, "notes"), fleet->notes, "note", NULL);
    record_line(&summary, "summary");
    record_end(&record);
}
