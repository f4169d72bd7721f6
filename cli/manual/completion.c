#include "cli/manual/completion.h"

#include <string.h>

#include "backends/backend.h"
#include "core/text.h"
#include "probes/probes.h"

Offer completion_offer(const Option *option)
{
    Offer offer = {OFFER_NOTHING, NULL};

    if (option->choices) {
        offer.kind = OFFER_ONE_WORD;
        for (const char *const *choice = option->choices; *choice; choice++)
            offer.words = temp_join(offer.words, " ", *choice);
    } else if (text_equal(option->value, "PROBE,")) {
        offer.kind = OFFER_WORD_LIST;
        for (const Probe *const *probe = PROBES; *probe; probe++)
            offer.words = temp_join(offer.words, " ", (*probe)->name);
    } else if (text_equal(option->value, "DEVICE")) {
        offer.kind = OFFER_DEVICES;
        offer.words = "all";
        for (const Backend *const *backend = BACKENDS; *backend; backend++)
            offer.words = temp_join(offer.words, " ", backend_name(*backend));
    } else if (text_equal(option->value, "DIR")) {
        offer.kind = OFFER_FOLDERS;
    } else if (option->value && strstr(option->value, "FILE")) {
        offer.kind = OFFER_FILES;
    }
    return offer;
}
