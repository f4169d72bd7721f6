#include "core/anonymize.h"

#include <regex.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/text_stream.h"

#define HEX "[[:xdigit:]]"

/* Matches a path, a UUID or a PCI address. The first group is the character or option before a
 * path, which is kept; requiring it leaves units such as GFLOP/s alone. A path goes on past a space
 * if a slash follows. Device masks may cut a UUID short after its GPU- or MIG-. */
static const char PRIVATE[] =
    "(^|[][ =:,;(<\"'`]|-[IL])(~|\\.\\.?)?/[^ \"'`]+( [^ \"'`/]+/[^ \"'`]+)*"
    "|(GPU|MIG)-[[:xdigit:]-]+"
    "|" HEX "{8}(-" HEX "{4}){3}-" HEX "{12}"
    "|(" HEX "{4,8}:)?" HEX "{2}:" HEX "{2}\\.[0-7]";

static void scrub(const regex_t *pattern, char **text)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);

    const char *rest = *text;
    regmatch_t found[2];
    for (; regexec(pattern, rest, 2, found, 0) == 0; rest += found[0].rm_eo) {
        regoff_t kept = found[1].rm_so >= 0 ? found[1].rm_eo : found[0].rm_so;
        fprintf(out, "%.*s" HIDDEN, (int)kept, rest);
    }
    fputs(rest, out);

    free(*text);
    *text = text_stream_close(&stream);
}

// NOLINTNEXTLINE(misc-no-recursion): cJSON limits the depth.
static void scrub_within(const regex_t *pattern, cJSON *json)
{
    if (cJSON_IsString(json))
        scrub(pattern, &json->valuestring);
    for (cJSON *item = json->child; item; item = item->next)
        scrub_within(pattern, item);
}

void json_anonymize(cJSON *json)
{
    regex_t pattern;
    alloc_checked(regcomp(&pattern, PRIVATE, REG_EXTENDED) == 0 ? &pattern : NULL);
    scrub_within(&pattern, json);
    regfree(&pattern);
}
