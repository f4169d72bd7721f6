#include "cli/manual/completion.h"

#include <string.h>

#include "backends/backend.h"
#include "core/text.h"
#include "probes/probes.h"

static void add_word(Offer *offer, const char *word)
{
    text_append(&offer->words, "%s%s", offer->words ? " " : "", word);
}

Offer completion_offer(const Option *option)
{
    Offer offer = {OFFER_NOTHING, NULL};

    if (option->choices) {
        offer.kind = OFFER_ONE_WORD;
        for (const char *const *choice = option->choices; *choice; choice++)
            add_word(&offer, *choice);
    } else if (text_equal(option->value, "PROBE,")) {
        offer.kind = OFFER_WORD_LIST;
        for (const Probe *const *probe = PROBES; *probe; probe++)
            add_word(&offer, (*probe)->name);
    } else if (text_equal(option->value, "DEVICE")) {
        offer.kind = OFFER_DEVICES;
        add_word(&offer, "all");
        for (const Backend *const *backend = BACKENDS; *backend; backend++)
            add_word(&offer, backend_name(*backend));
    } else if (text_equal(option->value, "DIR")) {
        offer.kind = OFFER_FOLDERS;
    } else if (option->value && strstr(option->value, "FILE")) {
        offer.kind = OFFER_FILES;
    }
    return offer;
}
