#include "core/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

static void clean_in_place(char **text)
{
    if (!*text || text_is_plain(*text))
        return;

    char *clean = text_clean(*text);
    free(*text);
    *text = clean;
}

static bool check_key(const cJSON *object, const cJSON *member, Error *error)
{
    size_t count = 1;
    for (const cJSON *before = object->child; before != member; before = before->next, count++) {
        if (text_equal(before->string, member->string))
            return error_set(error, "\"%.100s\" is there twice", member->string);
    }
    return count <= JSON_MAX_MEMBERS ||
           error_set(error, "an object is over the limit of %d keys", JSON_MAX_MEMBERS);
}

/* Cleans every string and key. */
// NOLINTNEXTLINE(misc-no-recursion): cJSON limits the depth.
static bool check_within(cJSON *json, Error *error)
{
    clean_in_place(&json->valuestring);
    for (cJSON *item = json->child; item; item = item->next) {
        clean_in_place(&item->string);
        if (item->string && !check_key(json, item, error))
            return false;
        if ((item->child || item->valuestring) && !check_within(item, error))
            return item->string ? error_wrap(error, "%.40s", item->string) : false;
    }
    return true;
}

/* Whether the text ends inside a string, an array or an object. */
static bool is_unclosed(const char *text)
{
    long depth = 0;
    bool in_string = false;
    for (; *text; text++) {
        if (*text == '"')
            in_string = !in_string;
        else if (in_string)
            text += *text == '\\' && text[1];
        else
            depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
    }
    return in_string || depth > 0;
}

static void explain_syntax(const char *text, size_t length, const char *stop, Error *error)
{
    const char *const spaces = " \t\r\n";
    const int shown = 12;

    size_t line = 1;
    const char *line_start = text;
    for (const char *at = text; at < stop; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }

    size_t column = (size_t)(stop - line_start) + 1;
    const char *line_end = stop + strcspn(stop, "\n");
    int before = stop - text < shown ? (int)(stop - text) : shown;

    if (strlen(text) < length)
        error_set(error,
                  "byte %zu is NUL, so it is not UTF-8 text (if it is UTF-16, save it as UTF-8)",
                  strlen(text) + 1);
    else if (!text[strspn(text, spaces)])
        error_set(error, "it is empty");
    else if (!line_end[strspn(line_end, spaces)] && is_unclosed(text))
        error_set(error, "line %zu, column %zu: the JSON is cut short", line, column);
    else
        error_set(error, "line %zu, column %zu: not valid JSON near '%.*s'", line, column,
                  before + shown, stop - before);
}

cJSON *json_parse(const char *text, size_t length, Error *error)
{
    const char *stop = text;
    cJSON *json = NULL;
    if (strlen(text) == length)
        json = cJSON_ParseWithLengthOpts(text, length + 1, &stop, true);

    if (!json)
        explain_syntax(text, length, stop, error);
    else if (check_within(json, error))
        return json;

    cJSON_Delete(json);
    return NULL;
}

char *json_print(const cJSON *json)
{
    char *text = alloc_checked(cJSON_Print(json));
    text_append(&text, "\n");
    return text;
}

cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key)
{
    const cJSON *item = json_get(object, key);
    return cJSON_IsNumber(item) && isfinite(item->valuedouble) ? item->valuedouble : (double)NAN;
}

static const char *type_name(int types)
{
    if (types & cJSON_Number)
        return "a number";
    if (types & cJSON_String)
        return "a string";
    if (types & cJSON_Array)
        return "an array";
    if (types & cJSON_Object)
        return "an object";
    return types & (cJSON_True | cJSON_False) ? "true or false" : "null";
}

bool json_expect(const cJSON *object, const char *key, int types, Error *error)
{
    const cJSON *item = json_get(object, key);

    if (!item)
        return (types & cJSON_NULL) || error_set(error, "\"%s\" is missing", key);
    if (!(item->type & types))
        return error_set(error, "\"%s\" is %s, not %s", key, type_name(item->type),
                         type_name(types));
    if (cJSON_IsNumber(item) && !isfinite(item->valuedouble))
        return error_set(error, "\"%s\" is too large a number", key);
    return true;
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
    alloc_checked(value);
    if (json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
    return value;
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = alloc_checked(cJSON_CreateObject());
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_append_text(cJSON *array, const char *text)
{
    cJSON_AddItemToArray(array, json_new_text(text));
}

cJSON *json_new_text(const char *text)
{
    if (!text)
        return cJSON_CreateNull();

    char *clean = text_clean(text);
    cJSON *value = cJSON_CreateString(clean);
    free(clean);
    return value;
}

void json_set_text(cJSON *object, const char *key, const char *text)
{
    json_set(object, key, json_new_text(text));
}

void json_set_number(cJSON *object, const char *key, double number)
{
    json_set(object, key, isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

cJSON *json_temp(cJSON *json)
{
    return temp_own(json, delete_json);
}
