#include "report/export/metric_name.h"

#include <ctype.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

/* `ending` is how a finding's own name spells the stored unit, if it does. */
static const struct {
    const char *stored;
    const char *ending;
    BaseUnit base;
} UNITS[] = {
    {"us", "_us", {"seconds", 1e-6}},
    {"ns", "_ns", {"seconds", 1e-9}},
    {"ns/item", "", {"per_item_seconds", 1e-9}},
    {"bytes", "_bytes", {"bytes", 1}},
    {"MHz", "_mhz", {"hertz", 1e6}},
    {"GB/s", "", {"bytes_per_second", 1e9}},
    {"GFLOP/s", "_gflops", {"flops", 1e9}},
    {"GOP/s", "_giops", {"integer_operations_per_second", 1e9}},
    {"atomics/us", "_per_us", {"per_second", 1e6}},
    {"groups/us", "_per_us", {"per_second", 1e6}},
};

static size_t find_unit(const char *stored)
{
    size_t at = 0;
    while (at < COUNT_OF(UNITS) && !text_equal(UNITS[at].stored, stored))
        at++;
    return at;
}

BaseUnit base_unit(FindingKind kind, const char *stored_unit)
{
    size_t at = find_unit(stored_unit);
    if (at < COUNT_OF(UNITS))
        return UNITS[at].base;

    /* An estimate of a number of things is of the kind "ratio" too, with those as its unit. */
    if (kind == KIND_RATIO && (!*stored_unit || text_equal(stored_unit, "x")))
        return (BaseUnit){"ratio", 1};
    return (BaseUnit){kind == KIND_RATIO || kind == KIND_COUNT ? "" : stored_unit, 1};
}

static void drop_ending(char *name, const char *ending)
{
    size_t length = strlen(name);
    if (length > strlen(ending) && text_equal(name + length - strlen(ending), ending))
        name[length - strlen(ending)] = '\0';
}

const char *metric_name(const char *probe, const FindingSpec *spec, const char *infix)
{
    const char *stored = spec->unit ? spec->unit : "";
    size_t at = find_unit(stored);
    const char *unit = base_unit(spec->kind, stored).name;

    char *name = text_format("wgprobe_%s_%s", probe, spec->name);
    drop_ending(name, "_");
    if (at < COUNT_OF(UNITS))
        drop_ending(name, UNITS[at].ending);
    text_append(&name, "%s%s%s", infix, *unit ? "_" : "", unit);

    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? (char)tolower((unsigned char)*letter) : '_';
    return temp_keep(name);
}
