#include "cli/summary.h"

#include "report/summary/summary.h"
#include "tune/advise/summary.h"

bool vocabulary_choice_read(const Arguments *arguments, VocabularyChoice *choice, Error *error)
{
    size_t index = VOCABULARY_OPENCL;
    bool ok = option_choice(arguments, "vocabulary", VOCABULARY_NAMES, &index, error);
    *choice = (VocabularyChoice){option_given(arguments, "vocabulary"), (Vocabulary)index};
    return ok;
}

Vocabulary vocabulary_for(VocabularyChoice choice, Result *const *results, size_t count)
{
    return choice.given ? choice.vocabulary : summary_vocabulary(results, count);
}

Notes launch_advice(Result *const *results, size_t count)
{
    Notes advice = {0};
    for (size_t i = 0; i < count; i++) {
        TextList lines = advise_summary(results[i]);
        for (size_t line = 0; line < lines.count; line++)
            notes_add(&advice, i, TONE_PLAIN, lines.texts[line]);
    }
    return advice;
}

void summaries_print(Result *const *results, size_t count, VocabularyChoice choice)
{
    bool *printed = temp_array(count, sizeof *printed);
    for (size_t i = 0; i < count; i++) {
        if (printed[i])
            continue;

        Result *card[SUMMARY_MAX_BACKENDS] = {results[i]};
        size_t backends = 1;
        for (size_t j = i + 1; j < count && backends < SUMMARY_MAX_BACKENDS; j++) {
            if (!printed[j] && summary_can_pair(results[i], results[j])) {
                card[backends++] = results[j];
                printed[j] = true;
            }
        }

        fputs(i > 0 ? "\n" : "", stdout);
        TempMark mark = temp_mark();
        vocabulary_use(vocabulary_for(choice, card, backends));
        Notes advice = launch_advice(card, backends);
        summary_print(stdout, &(Summary){card, backends, &advice});
        temp_release(mark);
    }
}
