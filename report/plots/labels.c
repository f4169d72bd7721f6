#include "report/plots/labels.h"

#include <inttypes.h>
#include <string.h>

#include "core/text.h"

/* What may distinguish two results, the most useful to a reader first. */
typedef enum {
    BY_HOST,
    BY_DRIVER,
    BY_UUID,
    BY_ADDRESS,
    BY_ID,
    BY_START,
    BY_PLACE,
    DETAIL_COUNT
} Detail;

enum {
    LABEL_PART_LIMIT = 160, /* no real name comes near this many characters */
    TITLE_NAME_LIMIT = 40,
    MOST_CARDS_NAMED = 4
};

static const char *next_character(const char *at)
{
    const unsigned char top_bits = 0xC0;
    const unsigned char continuation = 0x80;

    do
        at++;
    while (((unsigned char)*at & top_bits) == continuation);
    return at;
}

const char *label_shortened(const char *text, size_t limit)
{
    size_t count = 0;
    for (const char *at = text; *at; at = next_character(at))
        count++;
    if (count <= limit)
        return text;

    /* The start names the device, and the end distinguishes it from others of that name. */
    const char *head_end = text;
    for (size_t i = 0; i < limit / 3; i++)
        head_end = next_character(head_end);
    const char *tail = head_end;
    for (size_t i = limit; i <= count && *tail; i++)
        tail = next_character(tail);
    return temp_format("%.*s…%s", (int)(head_end - text), text, tail);
}

static const char *detail_text(const Result *result, size_t place, Detail detail)
{
    const DeviceRecord *device = &result->device;
    switch (detail) {
    case BY_HOST:
        return result->label;
    case BY_DRIVER:
        return temp_format("%s%s", *device->driver ? "driver " : "", device->driver);
    case BY_UUID:
        return device->uuid ? temp_format("card %.8s", device->uuid) : "";
    case BY_ADDRESS:
        return device->pci ? device->pci : "";
    case BY_ID:
        return device->id;
    case BY_START:
        return result->started;
    default:
        return temp_format("file %zu", place + 1);
    }
}

const char *backend_title(const char *backend)
{
    return text_equal(backend, "opencl") ? "OpenCL"
           : text_equal(backend, "cuda") ? "CUDA"
                                         : backend;
}

/* Adds the detail to each label that is shared with a result in which the detail differs. */
static void add_detail(const char **labels, Result *const *results, size_t count, Detail detail)
{
    const char **details = temp_array(count, sizeof *details);
    bool *differs = temp_array(count, sizeof *differs);

    for (size_t i = 0; i < count; i++) {
        details[i] = detail_text(results[i], i, detail);
        for (size_t j = 0; j < i; j++) {
            if (text_equal(labels[i], labels[j]) && !text_equal(details[i], details[j]))
                differs[i] = differs[j] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *part = label_shortened(details[i], LABEL_PART_LIMIT);
        if (differs[i] && *part)
            labels[i] = temp_format("%s, %s", labels[i], part);
    }
}

static const char **distinct_names(Result *const *results, size_t count, bool with_backend)
{
    const char **names = temp_array(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const DeviceRecord *device = &results[i]->device;
        const char *backend = with_backend ? backend_title(device->backend) : NULL;
        names[i] = label_shortened(temp_join(device->name, ", ", backend), LABEL_PART_LIMIT);
        if (device->part_units > 0)
            names[i] = temp_format("%s, %" PRIu64 " of %" PRIu64 " units", names[i],
                                   device->part_units, device->whole_units);
    }

    for (Detail detail = BY_HOST; detail < DETAIL_COUNT; detail++)
        add_detail(names, results, count, detail);
    return names;
}

/* Cutting a name must not make it the same as another. */
static const char *name_for_title(const char *const *names, size_t count, size_t index)
{
    const char *cut = label_shortened(names[index], TITLE_NAME_LIMIT);
    for (size_t i = 0; i < count; i++) {
        if (i != index && text_equal(cut, label_shortened(names[i], TITLE_NAME_LIMIT)))
            return names[index];
    }
    return cut;
}

const Label *labels_make(Result *const *results, size_t count, TextList legends)
{
    bool backends_differ = false;
    for (size_t i = 1; i < count; i++)
        backends_differ |= !text_equal(results[i]->device.backend, results[0]->device.backend);

    bool given = legends.count > 0;
    const char **full = given ? legends.texts : distinct_names(results, count, true);
    const char **plain = given ? legends.texts : distinct_names(results, count, backends_differ);

    Label *labels = temp_array(count, sizeof *labels);
    for (size_t i = 0; i < count; i++) {
        const char *in_title = name_for_title(plain, count, i);
        const char *card = label_shortened(results[i]->device.name, TITLE_NAME_LIMIT);
        labels[i] = (Label){full[i], in_title, given ? in_title : card};
    }
    return labels;
}

const char *names_joined(TextList names)
{
    if (names.count == 0)
        return NULL;

    /* Commas cannot part names that hold commas themselves. */
    const char *separator = ", ";
    for (size_t i = 0; i < names.count; i++)
        separator = strchr(names.texts[i], ',') ? " and " : separator;

    const char *others = NULL;
    for (size_t i = 0; i + 1 < names.count; i++)
        others = temp_join(others, separator, names.texts[i]);
    return temp_join(others, " and ", names.texts[names.count - 1]);
}

const char *labels_cards_text(const Label *labels, size_t count)
{
    TextList cards = {0};
    for (size_t i = 0; i < count; i++)
        text_list_add_once(&cards, labels[i].card);

    if (cards.count > MOST_CARDS_NAMED) {
        cards.count = MOST_CARDS_NAMED;
        cards.texts[MOST_CARDS_NAMED - 1] = "others";
    }
    const char *text = names_joined(cards);
    return cards.count < count ? temp_format("%s (%zu results)", text, count) : text;
}
