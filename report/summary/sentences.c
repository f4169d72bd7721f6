#include "report/summary/sentences.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "report/fact.h"
#include "report/phrase.h"

/* Units as a file spells them, and as people read them from `size` of them on. The first that
 * matches is taken. */
static const struct {
    const char *stored;
    double size;
    const char *shown;
} UNITS[] = {
    {"us", 1e6, " s"},
    {"us", 1e3, " ms"},
    {"us", 1, " µs"},
    {"ns", 1, " ns"},
    {"x", 1, "×"},
    {"MHz", 1, " MHz"},
    {"GB/s", 1, " GB/s"},
    {"GFLOP/s", 1e3, " TFLOP/s"},
    {"GFLOP/s", 1, " GFLOP/s"},
    {"GOP/s", 1e3, " TOP/s"},
    {"GOP/s", 1, " GOP/s"},
    {"bytes", 1 << 30, " GiB"},
    {"bytes", 1 << 20, " MiB"},
    {"bytes", 1 << 10, " KiB"},
    {"bytes", 1, " bytes"},
};

const char *words_finish(const char *text)
{
    int length = (int)strlen(text);
    while (length > 0 && strchr(". ", text[length - 1]))
        length--;
    return temp_format("%.*s.", length, text);
}

/* The size in a name such as gain_64x8, which one declaration covers. */
static const char *name_ending(Reading reading)
{
    return reading.finding->name + strlen(reading_spec(reading)->name);
}

const char *words_label(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    if (!spec)
        return reading.finding->name;

    return temp_format("%s%s", terms_of(spec->label), name_ending(reading));
}

static const char *amount(Reading reading, double value)
{
    const char *unit = reading.finding->unit;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (text_equal(unit, UNITS[i].stored) && (value >= UNITS[i].size || UNITS[i].size == 1))
            return temp_format("%s%s", phrase_number(value / UNITS[i].size), UNITS[i].shown);
    }

    /* A declared label or pattern says what is counted. */
    const FindingSpec *spec = reading_spec(reading);
    bool bare = !*unit || (spec && (spec->kind == KIND_COUNT || spec->value_pattern));
    return temp_format("%s%s%s", phrase_number(value), bare ? "" : " ", bare ? "" : unit);
}

static const char *bare_value(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    const char *plain = spec && spec->plain_value ? spec->plain_value(reading.probe) : NULL;
    if (plain)
        return plain;
    if (spec && spec->has_terms && reading.finding->text)
        return terms_of(reading.finding->text);
    return reading.finding->kind == KIND_TEXT ? reading.finding->text
                                              : amount(reading, reading.finding->estimate.value);
}

static const char *fill_in(const char *pattern, Reading reading)
{
    double number = reading.finding->estimate.value;
    const char *percent = percent_words(number);
    const char *value = bare_value(reading);
    char *rest = temp_copy(terms_of(pattern));

    const char *text = strsep(&rest, "{");
    while (rest) {
        char kind = *strsep(&rest, "}");
        const char *blank = kind == 's' ? plural(number) : kind == '%' ? percent : value;
        text = temp_format("%s%s%s", text, blank, strsep(&rest, "{"));
    }
    return text;
}

const char *words_value(Reading reading)
{
    if (!finding_is_settled(reading.finding))
        return reading.probe ? reading_state(reading) : "not run";

    const FindingSpec *spec = reading_spec(reading);
    const char *pattern = spec && spec->value_pattern ? spec->value_pattern : "{}";
    return fill_in(pattern, reading);
}

const char *words_reported(Reading reading)
{
    const FindingSpec *spec = reading_spec(reading);
    if (spec && spec->reported_words)
        return spec->reported_words(reading.probe);

    bool reported = reading.finding && !isnan(reading.finding->reported);
    return reported ? amount(reading, reading.finding->reported) : NULL;
}

const char *words_sentence(Reading reading)
{
    const Finding *finding = reading.finding;
    const FindingSpec *spec = reading_spec(reading);
    if (finding_is_settled(finding) && spec && spec->sentence)
        return words_finish(fill_in(spec->sentence, reading));

    const char *subject = spec ? temp_format("%s%s", terms_of(spec->subject), name_ending(reading))
                               : temp_format("The finding %s", finding->name);
    const char *reason = finding->reason ? finding->reason : "no reason was recorded";
    if (!finding_is_settled(finding))
        return words_finish(temp_format("%s is inconclusive: %s", subject, reason));

    const char *verb = finding->kind == KIND_TEXT ? ":" : " is";
    return words_finish(temp_format("%s%s %s", subject, verb, words_value(reading)));
}
