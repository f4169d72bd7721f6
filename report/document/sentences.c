#include "report/document/sentences.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "report/finding_text.h"
#include "report/plots/figure.h"

char *words_full_stop(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(". ", text[length - 1]))
        text[--length] = '\0';
    text_append(&text, ".");
    return text;
}

char *words_heading(const ProbeRow *row, Vocabulary vocabulary)
{
    return row->declared ? vocabulary_apply(vocabulary, row->declared->heading)
                         : text_format("The %s probe", row->name);
}

char *words_question(const ProbeRow *row, Vocabulary vocabulary)
{
    return row->declared ? vocabulary_apply(vocabulary, row->declared->report_question)
                         : text_format("What did the %s probe find?", row->name);
}

char *words_subject(const Probe *probe, const Finding *finding, Vocabulary vocabulary)
{
    const FindingSpec *spec = probe_finding_spec(probe, finding->name);
    if (!spec)
        return text_format("The finding %s", finding->name);

    char *subject = vocabulary_apply(vocabulary, spec->subject);
    text_append(&subject, "%s", finding->name + strlen(spec->name));
    return subject;
}

/* A known count's subject says what it counts. */
static char *amount(const Probe *probe, const Finding *finding, double value)
{
    if (text_equal(finding->unit, "us"))
        return text_copy(phrase_time(value).text);
    if (text_equal(finding->unit, "x"))
        return text_format("%s×", phrase_number(value).text);

    bool bare = !*finding->unit ||
                (finding->kind == KIND_COUNT && probe_finding_spec(probe, finding->name));
    return text_format("%s%s%s", phrase_number(value).text, bare ? "" : " ",
                       bare ? "" : finding->unit);
}

char *words_value(const Probe *probe, const Finding *finding, Vocabulary vocabulary)
{
    if (finding->kind == KIND_TEXT)
        return vocabulary_apply(vocabulary, finding->text);
    return amount(probe, finding, finding->estimate.value);
}

static char *fill_in(const char *pattern, const char *value, double count, Vocabulary vocabulary)
{
    char *words = vocabulary_apply(vocabulary, pattern);
    char *sentence = NULL;
    char *rest = words;
    text_append(&sentence, "%s", strsep(&rest, "{"));
    while (rest) {
        const char *blank = *strsep(&rest, "}") ? plural(count) : value;
        text_append(&sentence, "%s%s", blank, strsep(&rest, "{"));
    }
    free(words);
    return sentence;
}

static char *unsettled_sentence(const char *subject, const Finding *finding)
{
    const char *reason = finding->reason ? finding->reason : "no reason was recorded";
    return text_format("%s is inconclusive: %s", subject, reason);
}

char *words_sentence(const Probe *probe, const Finding *finding, Vocabulary vocabulary)
{
    const FindingSpec *spec = probe_finding_spec(probe, finding->name);
    char *subject = words_subject(probe, finding, vocabulary);
    char *value = finding_is_settled(finding) ? words_value(probe, finding, vocabulary) : NULL;

    char *sentence = NULL;
    if (!value)
        sentence = unsettled_sentence(subject, finding);
    else if (spec && spec->sentence)
        sentence = fill_in(spec->sentence, value, finding->estimate.value, vocabulary);
    else
        sentence = text_format("%s%s %s", subject, finding->kind == KIND_TEXT ? ":" : " is", value);

    free(value);
    free(subject);
    return words_full_stop(sentence);
}

char *words_disagreement(const Probe *probe, const Finding *finding, Vocabulary vocabulary)
{
    const FindingSpec *spec = probe_finding_spec(probe, finding->name);
    if (spec && spec->counts_mismatches && finding->estimate.value > 0)
        return words_sentence(probe, finding, vocabulary);
    if (!finding_contradicts_driver(finding))
        return NULL;

    char *subject = words_subject(probe, finding, vocabulary);
    char *measured = amount(probe, finding, finding->estimate.value);
    char *reported = amount(probe, finding, finding->reported);
    char *sentence = text_format("%s is %s as measured, but the driver reports %s.", subject,
                                 measured, reported);
    free(reported);
    free(measured);
    free(subject);
    return sentence;
}

char *words_status(const ProbeResult *probe)
{
    static const char *const VERBS[] = {
        [STATUS_INCONCLUSIVE] = "was inconclusive",
        [STATUS_UNSUPPORTED] = "is unsupported here",
        [STATUS_FAILED] = "failed",
    };

    if (probe->status == STATUS_OK)
        return NULL;
    return words_full_stop(text_format("The %s probe %s: %s", probe->name, VERBS[probe->status],
                                       probe->reason ? probe->reason : "no reason was recorded"));
}

bool words_is_headline(const Probe *probe, const Finding *finding)
{
    const FindingSpec *spec = probe_finding_spec(probe, finding->name);
    return spec && spec->headline;
}
