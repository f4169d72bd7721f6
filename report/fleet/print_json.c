
#include "report/compare/print.h"
#include "report/fleet/print.h"

static void set_usual(cJSON *json, const UsualProbe *probe, const UsualFinding *usual)
{
    json_set_text(json, "probe", probe->probe->name);
    json_set_text(json, "name", usual->finding.name);
    json_set_text(json, "kind", KIND_NAMES[usual->finding.kind]);
    json_set_text(json, "unit", usual->finding.unit);
    finding_value_to_json(&usual->finding, json);
    json_set_number(json, "lowest", usual->lowest);
    json_set_number(json, "highest", usual->highest);
    json_set_number(json, "settled", (double)usual->settled);
    json_set_number(json, "agreeing", (double)usual->agreeing);
    if (usual->shift.pairs == 0)
        return;

    cJSON *shift = json_set(json, "shift", cJSON_CreateObject());
    json_set_number(shift, "pairs", (double)usual->shift.pairs);
    json_set_number(shift, "changed", (double)usual->shift.changed);
    if (usual->shift.judgement.verdict != VERDICT_NOT_COMPARED)
        judgement_to_json(usual->shift.judgement, shift);
}

static void set_group(cJSON *json, const Group *group)
{
    const DeviceRecord *device = &group->members[0]->result->device;
    json_set_text(json, "device", device->name);
    json_set_text(json, "backend", device->backend);
    json_set_text(json, "platform", device->platform);
    if (device->part_units > 0)
        json_set_number(json, "part_units", (double)device->part_units);
    json_set_number(json, "cards", (double)group->member_count);
    json_set_text(json, "driver", group->driver.text);
    json_set_text(json, "baseline_driver", group->baseline_driver.text);

    cJSON *usual = json_set(json, "usual", cJSON_CreateArray());
    for (size_t p = 0; p < group->probe_count; p++) {
        for (size_t f = 0; f < group->probes[p].finding_count; f++)
            set_usual(json_append_object(usual), &group->probes[p], &group->probes[p].findings[f]);
    }
}

static void set_member(cJSON *json, const Member *member)
{
    result_identity_to_json(member_identity(member), json);
    json_set_text(json, "file", member->result ? member->result->path : NULL);
    json_set_text(json, "baseline_file", member->baseline ? member->baseline->path : NULL);

    cJSON *files = json_set(json, "files", cJSON_CreateArray());
    for (size_t i = 0; i < member->sources.count; i++)
        json_append_text(files, member->sources.runs[i].result->path);

    cJSON *departures = json_set(json, "departures", cJSON_CreateArray());
    for (size_t d = 0; d < member->departure_count; d++) {
        const Departure *departure = &member->departures[d];
        cJSON *entry = json_append_object(departures);
        json_set_text(entry, "concern", CONCERN_NAMES[departure->concern]);
        json_set_text(entry, "against", departure->against);
        json_set_text(entry, "subject", departure->subject);
        json_set_text(entry, "detail", departure->text);
    }
}

static void set_card(cJSON *json, const Fleet *fleet, const Card *card)
{
    json_set_text(json, "outcome", OUTCOME_NAMES[card_outcome(card)]);
    json_set(json, "new", cJSON_CreateBool(fleet_card_is_new(fleet, card)));
    json_set_text(json, "label", member_identity(card->members)->label);
    json_set_text(json, "uuid", member_identity(card->members)->device.uuid);

    cJSON *results = json_set(json, "results", cJSON_CreateArray());
    for (size_t m = 0; m < card->member_count; m++)
        set_member(json_append_object(results), &card->members[m]);
}

static void set_summary(cJSON *json, const Fleet *fleet)
{
    json_set_text(json, "text", fleet_summary(fleet));

    json_set_number(json, "pass", (double)fleet->tally.cards[OUTCOME_PASS]);
    json_set_number(json, "fail", (double)fleet->tally.cards[OUTCOME_FAIL]);
    json_set_number(json, "missing", (double)fleet->tally.cards[OUTCOME_MISSING]);
    json_set_number(json, "not_judged", (double)fleet->tally.cards[OUTCOME_NOT_JUDGED]);
    json_set_number(json, "new", (double)fleet->tally.new_cards);
    json_set_number(json, "unreadable", (double)fleet->unreadable.count);
    json_set_number(json, "shifts", (double)fleet->shifts.count);
    json_set_number(json, "unknown_requirements", (double)fleet->tally.unknown_requirements);
    json_set_number(json, "timings_not_compared", (double)fleet->tally.other_method);
}

cJSON *fleet_to_json(const Fleet *fleet)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "format", "wgprobe-fleet");
    json_set(json, "pass", cJSON_CreateBool(fleet_passes(fleet)));
    set_summary(json_set(json, "summary", cJSON_CreateObject()), fleet);

    cJSON *groups = json_set(json, "groups", cJSON_CreateArray());
    for (size_t g = 0; g < fleet->group_count; g++)
        set_group(json_append_object(groups), &fleet->groups[g]);

    cJSON *cards = json_set(json, "cards", cJSON_CreateArray());
    for (size_t c = 0; c < fleet->cards.count; c++)
        set_card(json_append_object(cards), fleet, &fleet->cards.cards[c]);

    cJSON *unreadable = json_set(json, "unreadable", cJSON_CreateArray());
    for (size_t i = 0; i < fleet->unreadable.count; i++)
        json_append_text(unreadable, fleet->unreadable.texts[i]);

    cJSON *notes = json_set(json, "notes", cJSON_CreateArray());
    for (size_t i = 0; i < fleet->notes.count; i++)
        json_append_text(notes, fleet->notes.texts[i]);
    return json;
}
