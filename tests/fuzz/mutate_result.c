/* Changing bytes mostly gives files that the reader refuses. This changes values and structure. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/json.h"
#include "core/random.h"
#include "core/text.h"
#include "tests/fuzz/documents.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static const double NUMBERS[] = {
    0,      1,      2,      3,    -1,         0.5,    31,     32,         1024, 65537,
    1e-9,   1e-300, 5e-324, 1e6,  0x1p31 - 1, 0x1p31, 0x1p32, 0x1p32 + 1, 1e12, 0x1p53 - 111,
    0x1p53, 0x1p63, 0x1p64, 1e30, 1e308,      -1e308,
};

static const char *const TEXTS[] = {
    "",          " ",          "ok",      "inconclusive", "unsupported",
    "failed",    "count",      "time",    "rate",         "ratio",
    "text",      "lower",      "higher",  "none",         "cuda",
    "opencl",    "gpu",        "cpu",     "%s%n",         "`'\"\\",
    "</b>&|*_[", "\x1B\n\xFF", "显卡 µs", "=1,2",         "2031-01-01T00:00:00Z",
};

#define PICK(random, array) ((array)[random_between((random), 0, COUNT_OF(array) - 1)])

static bool one_in(Random *random, uint64_t count)
{
    return random_between(random, 1, count) == 1;
}

typedef struct {
    cJSON *grandparent; /* may be NULL */
    cJSON *parent;
    cJSON *item;
    int index;
} Place;

/* Mostly a leaf, and mostly of a probe's series or findings. `document` must have a member. */
static Place pick_place(Random *random, cJSON *document)
{
    static const char *const favoured[] = {"probes", "probes",   "probes", "probes", "series",
                                           "series", "findings", "rows",   "rows"};

    Place place = {.item = document};
    do {
        cJSON *parent = place.item;
        int index = (int)random_between(random, 0, (uint64_t)cJSON_GetArraySize(parent) - 1);
        cJSON *item = json_get(parent, PICK(random, favoured));
        item = item ? item : json_get(parent, PICK(random, favoured));
        place =
            (Place){place.parent, parent, item ? item : cJSON_GetArrayItem(parent, index), index};
    } while (place.item->child && !one_in(random, 16));
    return place;
}

/* A number becomes number * factor + offset. */
typedef struct {
    double factor;
    double offset;
} Change;

static Change pick_change(Random *random)
{
    static const Change changes[] = {{1, 1}, {1, -1}, {2, 0}, {0.5, 0}, {1.1, 0}, {-1, 0}};

    if (one_in(random, 2))
        return (Change){0, PICK(random, NUMBERS)};
    return one_in(random, 3) ? (Change){PICK(random, NUMBERS), 0} : PICK(random, changes);
}

static void apply(cJSON *item, Change change)
{
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble * change.factor + change.offset))
        cJSON_SetNumberHelper(item, item->valuedouble * change.factor + change.offset);
}

/* Alone; with its whole column or row; or with its interval, which would else refuse the file. */
static void change_number(Random *random, Place place)
{
    Change change = pick_change(random);

    if (place.grandparent && cJSON_IsArray(place.grandparent) && one_in(random, 3)) {
        for (cJSON *row = place.grandparent->child; row; row = row->next)
            apply(cJSON_GetArrayItem(row, place.index), change);
    } else if (json_get(place.parent, "low") || one_in(random, 8)) {
        for (cJSON *item = place.parent->child; item; item = item->next)
            apply(item, change);
    } else {
        apply(place.item, change);
    }
}

/* Takes `value` over. */
static void replace(Place place, cJSON *value)
{
    free(value->string);
    value->string = text_copy(place.item->string);
    cJSON_ReplaceItemViaPointer(place.parent, place.item, value);
}

static void change_structure(Random *random, cJSON *document, Place place)
{
    switch (random_between(random, 0, 5)) {
    case 0:
        cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.item));
        break;
    case 1:
        cJSON_AddItemToArray(place.parent, cJSON_Duplicate(place.item, true));
        break;
    case 2:
        replace(place, cJSON_Duplicate(pick_place(random, document).item, true));
        break;
    case 3:
        replace(place, cJSON_Duplicate(place.item, false));
        break;
    case 4:
        replace(place, cJSON_CreateNumber(PICK(random, NUMBERS)));
        break;
    default:
        replace(place, cJSON_CreateNull());
    }
}

static void change_text(Random *random, char **text)
{
    char *changed =
        one_in(random, 8) ? text_format("%s%0300d", *text, 0) : text_copy(PICK(random, TEXTS));
    free(*text);
    *text = changed;
}

static void mutate(Random *random, cJSON *document)
{
    Place place = pick_place(random, document);
    if (place.item->string && one_in(random, 24))
        change_text(random, &place.item->string);
    else if (cJSON_IsNumber(place.item) && !one_in(random, 6))
        change_number(random, place);
    else if (cJSON_IsString(place.item) && !one_in(random, 4))
        change_text(random, &place.item->valuestring);
    else
        change_structure(random, document, place);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Random random = {seed};
    Documents documents = documents_split(data, size);
    Bytes file = documents.files[random_between(&random, 0, documents.count - 1)];

    /* Now and then one file starts from another, so that they can share a mutation. */
    Bytes source = one_in(&random, 8) ? documents.files[0] : file;
    cJSON *document =
        one_in(&random, 16) ? NULL : cJSON_ParseWithLength(source.bytes, source.length);
    if (!document || !document->child) {
        cJSON_Delete(document);
        return LLVMFuzzerMutate(data, size, max_size);
    }

    do {
        mutate(&random, document);
    } while (document->child && !one_in(&random, 3));

    char *text = alloc_checked(cJSON_PrintUnformatted(document));
    size_t length = strlen(text);
    size_t before = (size_t)(file.bytes - (const char *)data);
    size_t after = size - before - file.length;
    if (before + length + after <= max_size) {
        memmove(data + before + length, data + before + file.length, after);
        memcpy(data + before, text, length); // NOLINT(bugprone-not-null-terminated-result)
        size = before + length + after;
    }

    free(text);
    cJSON_Delete(document);
    return size;
}
