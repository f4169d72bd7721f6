/* Safer wrappers for cJSON: keys match by case, and numbers are finite or null. */
#pragma once

#include <stddef.h>

#include <cJSON.h>

#include "core/error.h"

/* Keys are found by a walk, so this bounds the time that a document can take. */
enum {
    JSON_MAX_MEMBERS = 256
};

/* A whole document, with or without a byte-order mark. `text` has a NUL at `length`. Every string
 * and key comes back clean (see text_clean). An object may not repeat a key. An error names the
 * place. */
cJSON *json_parse(const char *text, size_t length, Error *error);

/* Indented, with a final newline; free() it. */
char *json_print(const cJSON *json);

/* Look-ups that accept a NULL object, and give NULL or NaN for what is absent or mistyped. */
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);

/* Checks that a member has one of the cJSON `types`; cJSON_NULL among them lets it be absent. */
bool json_expect(const cJSON *object, const char *key, int types, Error *error);

/* These replace a member of the same key. NULL text and numbers that are not finite become null.
 * json_set() takes `value` over and returns it. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
void json_set_text(cJSON *object, const char *key, const char *text);
void json_set_number(cJSON *object, const char *key, double number);

/* These add to the end of an array. The first adds an empty object, and returns it. */
cJSON *json_append_object(cJSON *array);
void json_append_text(cJSON *array, const char *text);

/* A string value holding `text` cleaned, or null. */
cJSON *json_new_text(const char *text);

/* Makes it temporary (see temp.h), and returns it. NULL gives NULL. */
cJSON *json_temp(cJSON *json);
