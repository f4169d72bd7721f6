#include "tune/audit/replays.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "report/markup.h"
#include "tune/audit/listing.h"
#include "tune/audit/wording.h"

/* So at most 100 kernels are replayed. */
static const double NOTABLE_SHARE = 0.01;

static const RecordedKernel *recorded_of(const Audit *audit, size_t index)
{
    return audit->list->recording->kernels[audit->kernels[index].kernel->shape.recorded - 1];
}

static bool is_notable(const Audit *audit, size_t index)
{
    return audit->kernels[index].kernel->time_us > NOTABLE_SHARE * audit->gpu_time_us;
}

const RecordedModel *audit_recorded_model(const Audit *audit)
{
    return &audit->list->recording->models[recorded_of(audit, 0)->model];
}

bool audit_replay(Audit *audit, Catalog *catalog, const RunHeader *header,
                  void (*on_kernel)(const RecordedKernel *kernel), Error *error)
{
    CatalogEntry *entry = replay_find_device(catalog, audit_recorded_model(audit), error);
    if (!entry)
        return false;

    /* The host may take longer to launch a kernel, but that does not hold up a busy device. */
    const ProbeResult *chain = result_probe(audit->profile.result, "chain");
    double launch_us = fmin(probe_result_value(chain, "queued"), audit->costs.launch_us);

    audit->replays = temp_array(audit->count, sizeof *audit->replays);
    for (size_t i = 0; i < audit->count; i++) {
        audit->replays[i].reason = "it takes under 1% of the GPU time";
        if (is_notable(audit, i)) {
            on_kernel(recorded_of(audit, i));
            audit->replays[i] =
                replay_kernel(catalog, entry, header, recorded_of(audit, i), launch_us);
        }
    }
    return true;
}

/* A launch may take longer in the program than in a replay, as when it waits for managed memory or
 * shares the device. Another shape need not shorten that part. */
static double saving_us(const Audit *audit, size_t index)
{
    const Replayed *replayed = &audit->replays[index];
    const TracedKernel *kernel = audit->kernels[index].kernel;
    double time_us = fmin(kernel->time_us, kernel->launches * replayed->recorded_us);
    return replayed->is_changed ? time_us * (1 - 1 / replayed->gain) : 0;
}

double replays_time_after_us(const Audit *audit)
{
    double time_us = audit->gpu_time_us;
    for (size_t i = 0; i < audit->count; i++)
        time_us -= saving_us(audit, i);
    return time_us;
}

/* ---- For people ---- */

const char *replays_answer(const Audit *audit)
{
    size_t changes = 0;
    for (size_t i = 0; i < audit->count; i++)
        changes += audit->replays[i].is_changed;
    if (changes == 0)
        return " No replay shows a gain from resizing.";

    double saved_us = audit->gpu_time_us - replays_time_after_us(audit);
    return temp_format(" Measured by replay, the %s at the end save%s about %s (%s).",
                       changes == 1 ? "change" : temp_format("%zu changes", changes),
                       changes == 1 ? "s" : "", duration_text(saved_us),
                       share_text(saved_us, audit->gpu_time_us));
}

/* The code is not wrapped, so that it can be pasted. */
static void print_code(Page *page, const char *code)
{
    if (page->format == FORMAT_HTML)
        markup_put_element(page_raw_html(page), "pre", "", code);
    else
        fprintf(page->out, "    %s\n", code);
}

static size_t index_of(const Audit *audit, const Entry *entry)
{
    return (size_t)(entry->judged - audit->kernels);
}

static void print_change(Page *page, const Audit *audit, const Entry *entry)
{
    size_t index = index_of(audit, entry);
    const RecordedKernel *kernel = recorded_of(audit, index);
    const Replayed *replayed = &audit->replays[index];
    page_paragraph(
        page,
        "%s, %s: launch %s. That is %.2f times as fast (%s, down from %s), and saves %s in "
        "all.%s%s%s",
        entry->short_name, recorded_shape_text(kernel),
        recorded_other_shape_text(kernel, replayed->global, replayed->local), replayed->gain,
        duration_text(replayed->best_us), duration_text(replayed->recorded_us),
        duration_text(saving_us(audit, index)),
        replayed->is_atypical
            ? temp_format(" In the program a launch took %s, so the gain there may differ.",
                          duration_text(kernel->time_us / (double)kernel->timed_launches))
            : "",
        entry->judged->verdict == AUDIT_SHARED
            ? " It ran beside other kernels, and so may gain less there."
            : "",
        entry->judged->origin == ORIGIN_USER ? "" : " Its library chooses the launch, not you.");
    print_code(page, replayed->launch);
}

static void print_unchanged(Page *page, const Audit *audit, const Entry *entry)
{
    size_t index = index_of(audit, entry);
    const Replayed *replayed = &audit->replays[index];
    const char *outcome = replayed->reason ? temp_format("not known: %s", replayed->reason)
                          : replayed->right_launches == 1
                              ? "keep it, since no other launch is known to be right"
                              : temp_format("keep it, since none of %zu right launches "
                                            "is surely faster",
                                            replayed->right_launches);
    page_list_item(page, "%s, %s (%s): %s.", entry->short_name,
                   recorded_shape_text(recorded_of(audit, index)),
                   share_text(entry->judged->kernel->time_us, audit->gpu_time_us), outcome);
}

/* The kernels that were replayed, with the largest saving first. */
static Entries list_replayed(const Audit *audit)
{
    Entries list = {.entries = temp_array(audit->count, sizeof(Entry))};
    for (size_t i = 0; i < audit->count; i++) {
        if (!is_notable(audit, i))
            continue;

        size_t place = list.count++;
        for (; place > 0 &&
               saving_us(audit, index_of(audit, &list.entries[place - 1])) < saving_us(audit, i);
             place--)
            list.entries[place] = list.entries[place - 1];
        list.entries[place].judged = &audit->kernels[i];
    }
    entries_name(audit, &list, 1);
    return list;
}

void replays_print(Page *page, const Audit *audit)
{
    if (!audit->replays)
        return;

    page_heading(page, "Measured by replay");
    double measured_us = 0;
    size_t changes = 0;
    const char *warning = NULL;
    for (size_t i = 0; i < audit->count; i++) {
        const Replayed *replayed = &audit->replays[i];
        measured_us += replayed->reason ? 0 : audit->kernels[i].kernel->time_us;
        warning = warning ? warning : replayed->warning;
        changes += replayed->is_changed;
    }

    Entries list = list_replayed(audit);
    for (size_t i = changes; i < list.count; i++)
        print_unchanged(page, audit, &list.entries[i]);
    for (size_t i = 0; i < changes; i++)
        print_change(page, audit, &list.entries[i]);
    if (warning)
        page_text(page, BLOCK_PARAGRAPH, TONE_WARNING, "The device was disturbed: %s.", warning);

    const char *coverage =
        temp_format("The replays cover %s of that time.",
                    measured_us > 0 ? share_text(measured_us, audit->gpu_time_us) : "none");
    if (changes == 0)
        page_paragraph(page, "No change is shown to shorten the GPU time of %s. %s",
                       duration_text(audit->gpu_time_us), coverage);
    else
        page_paragraph(page,
                       "With %s, the GPU time falls from %s to about %s. %s Each new launch gives "
                       "the program's own output on the input that was kept; that proves nothing "
                       "for other inputs.",
                       changes == 1 ? "this change" : "these changes",
                       duration_text(audit->gpu_time_us),
                       duration_text(replays_time_after_us(audit)), coverage);
}

/* ---- For scripts ---- */

static cJSON *three_sides(Shape shape)
{
    shape.dims = shape.dims ? MAX_DIMS : 0;
    return shape_to_json(shape);
}

void replays_add_kernel(Record *record, const Audit *audit, size_t index)
{
    if (!audit->replays) {
        record_json(record, "replay", cJSON_CreateNull());
        return;
    }

    const Replayed *replayed = &audit->replays[index];
    Record replay = record_object(record, "replay");
    bool is_known = !replayed->reason;
    Shape local = replayed->local;
    Shape groups = local.dims ? shape_grid(shape_padded(replayed->global, local), local) : local;

    record_text(&replay, KEY("reason"), replayed->reason);
    record_number(&replay, KEY("gain"), is_known ? replayed->gain : (double)NAN);
    record_json(&replay, "local", three_sides(local));
    record_json(&replay, "groups", three_sides(groups));
    record_json(&replay, "global", three_sides(replayed->global));
    record_text(&replay, KEY("checked"), is_known ? "reference" : NULL);
    record_text(&replay, KEY("launch"), replayed->launch);
    record_number(&replay, KEY("recorded_us"), is_known ? replayed->recorded_us : (double)NAN);
    record_number(&replay, KEY("time_us"), is_known ? replayed->best_us : (double)NAN);
    record_text(&replay, KEY("cache"), !is_known ? NULL : replayed->is_cold ? "cold" : "warm");
    record_text(&replay, KEY("warning"), replayed->warning);
}
