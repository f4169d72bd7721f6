#include "report/fleet/departures.h"

#include "core/text.h"
#include "report/compare/identity.h"
#include "report/compare/wording.h"

static void depart_alone(Member *member, Reading own, const Criteria *criteria)
{
    Judgement judgement = judge_alone(own, &member->result->device, criteria);
    if (judgement.concern == CONCERN_NONE)
        return;

    const char *reason = own.finding ? own.finding->reason : own.probe->reason;
    const char *text = temp_format("%s: %s", reading_state(own), reason);
    member_depart(member, judgement.concern, NULL, own.probe->name,
                  own.finding ? own.finding->name : NULL, temp_join(text, "; ", judgement.advice));
}

void depart_by_itself(Member *member, const Criteria *criteria)
{
    for (size_t p = 0; p < member->result->probe_count; p++) {
        const ProbeResult *probe = member->result->probes[p];
        depart_alone(member, (Reading){.probe = probe}, criteria);
        for (size_t f = 0; f < probe->finding_count; f++)
            depart_alone(member, (Reading){probe, probe->findings[f]}, criteria);

        if (probe_warning(probe))
            member_depart(member, CONCERN_NOTE, NULL, probe->name, NULL,
                          temp_format("warning: %s", probe_warning(probe)));
    }
}

/* Hosts rightly differ in what they support, such as several devices. So an unsupported probe
 * stands out only if it is ok on half the group. */
static bool lacks_probe(const ProbeResult *own, const UsualProbe *usual, size_t group_size)
{
    if (!own)
        return usual->measured > 0;
    if (own->status == STATUS_UNSUPPORTED)
        return 2 * usual->ok >= group_size;
    return own->status == STATUS_INCONCLUSIVE && usual->ok > 0;
}

static void depart_from_probe(Member *member, const UsualProbe *usual, size_t group_size,
                              const Criteria *criteria)
{
    const char *name = usual->probe->name;
    const ProbeResult *own = result_probe(member->result, name);
    Concern concern =
        concern_unless_ignored(CONCERN_NOT_JUDGED, (Reading){.probe = usual->probe}, criteria);

    if (lacks_probe(own, usual, group_size) && member_concern(member, name, NULL) < concern) {
        const char *text =
            temp_format("%s (ok on %zu of %zu cards)", probe_state(own), usual->ok, group_size);
        if (own)
            temp_append(&text, ": %s", own->reason);
        if (concern == CONCERN_NOT_JUDGED)
            temp_append(&text, "; %s", ADVICE_RUN_AGAIN);
        member_depart(member, concern, "usual", name, NULL, text);
    }

    /* Other cards of the same method may still judge it. */
    if (probe_has_status(own, STATUS_OK) && methods_differ(usual->probe, own)) {
        const char *text = temp_format("timings by method_version %u (usually %u)",
                                       own->method_version, usual->probe->method_version);
        member_depart(member, CONCERN_NOTE, "usual", name, NULL, text)->other_method = true;
    }
}

void depart_from_usual_setup(Member *member, const Group *group, const Criteria *criteria)
{
    const char *driver = member->result->device.driver;
    if (!text_equal(driver, group->driver.text))
        member_depart(member, CONCERN_NOTE, "usual", "driver", NULL,
                      temp_format("%s (usually %s)", driver, group->driver.text));

    for (size_t p = 0; p < group->probe_count; p++)
        depart_from_probe(member, &group->probes[p], group->member_count, criteria);
}

/* Returns how many findings were compared. */
static size_t depart_from_earlier(Member *member, const ProbeResult *before,
                                  const Criteria *criteria)
{
    const ProbeResult *now = result_probe(member->result, before->name);
    Judgement status = judge_status(before, now, criteria);
    bool told = now && member_concern(member, before->name, NULL) >= status.concern;
    if (status.why || (status.concern == CONCERN_NOT_JUDGED && !told))
        member_depart(member, status.concern, "baseline", before->name, NULL,
                      status_change_text(before, now, status, "was"))
            ->other_method = status.why != NULL;

    bool same_host = results_share_host(member->baseline, member->result);
    const DeviceRecord *device = member_device(member, now);
    bool credible = device_can_witness(member_device(member, before), device);
    size_t compared = 0;
    for (size_t f = 0; f < before->finding_count; f++) {
        const char *name = before->findings[f]->name;
        Reading reference = {before, before->findings[f]};
        Reading own = {now, probe_result_stored_finding(now, name)};
        if (!finding_is_settled(reference.finding))
            continue;

        Judgement judgement = judgement_excused(judge_finding(reference, own, criteria), reference,
                                                own, same_host, device);
        compared += judgement.verdict != VERDICT_NOT_COMPARED;
        if (credible && judgement.verdict != VERDICT_NOT_COMPARED)
            witnessed_add(&member->witnessed, own.finding);
        if (judgement.concern > CONCERN_NOTE || judgement.host_paced)
            member_depart(member, judgement.concern, "baseline", before->name, name,
                          finding_change_text(reference, own, judgement, "was"));
    }
    return compared;
}

void depart_from_baseline(Member *member, const Criteria *criteria)
{
    size_t compared = 0;
    for (size_t p = 0; p < member->baseline->probe_count; p++)
        compared += depart_from_earlier(member, member->baseline->probes[p], criteria);

    if (compared == 0)
        member_depart(member, CONCERN_NOT_JUDGED, "baseline", "result", NULL,
                      "no finding can be compared with the baseline; take a new one");
}

static const Member *member_on_backend(const Card *card, const Result *like)
{
    for (size_t m = 0; m < card->member_count; m++) {
        if (results_share_backend(member_identity(&card->members[m]), like))
            return &card->members[m];
    }
    return NULL;
}

/* Drivers name one model differently. */
static TextList names_of_model(const CardList *cards, const Result *like)
{
    TextList names = {0};
    for (const Card *card = cards->cards; card < cards->cards + cards->count; card++) {
        const Member *member = member_on_backend(card, like);
        if (!member || !text_equal(member_identity(member)->device.name, like->device.name))
            continue;

        for (size_t m = 0; m < card->member_count; m++)
            text_list_add_once(&names, member_identity(&card->members[m])->device.name);
    }
    return names;
}

/* The member that is to carry the departure, or NULL if the card lacks nothing. One that had the
 * backend in the baseline has a departure for that already. */
static Member *member_to_blame(const Card *card, TextList model, const Result *like)
{
    for (size_t m = 0; m < card->member_count; m++) {
        Member *member = &card->members[m];
        if (member->result && text_list_has(model, member->result->device.name))
            return member_on_backend(card, like) ? NULL : member;
    }
    return NULL;
}

void depart_for_missing_backend(const CardList *cards, const Group *group)
{
    const Result *like = group->members[0]->result;
    if (like->device.part_units > 0)
        return;

    TextList model = names_of_model(cards, like);
    Member **lacking = NULL;
    size_t count = 0;
    for (size_t c = 0; c < cards->count; c++) {
        Member *member = member_to_blame(&cards->cards[c], model, like);
        if (member)
            TEMP_APPEND(lacking, count) = member;
    }

    size_t have = group->member_count;
    bool expected = have >= count || have > 1;
    for (size_t i = 0; i < count; i++) {
        /* A part does not vouch for the rest of its card. */
        bool part = lacking[i]->result->device.part_units > 0;
        const char *excuse = json_text(
            json_get(lacking[i]->result->device.json, "unusable_through"), like->device.backend);
        if (excuse && !part)
            member_depart(lacking[i], CONCERN_NOTE, "usual", "backend", NULL,
                          temp_format("no %s result: %s", like->device.backend, excuse));
        else if (expected || part)
            member_depart(
                lacking[i], CONCERN_NOT_JUDGED, "usual", "backend", NULL,
                temp_format("no %s result%s (%zu of %zu cards have one); run it there too",
                            like->device.backend, part ? " of the whole card" : "", have,
                            have + count));
    }
}
