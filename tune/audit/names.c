#include "tune/audit/names.h"

#include <ctype.h>
#include <string.h>

#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"

const char *name_in_full(const char *traced)
{
    /* rocprofv3 gives the symbol of the kernel's descriptor. */
    size_t length = strlen(traced);
    if (length > strlen(".kd") && strcmp(traced + length - strlen(".kd"), ".kd") == 0)
        traced = temp_format("%.*s", (int)(length - strlen(".kd")), traced);
    return temp_keep(text_clean(temp_keep(demangle_name(*traced ? traced : "(no name)"))));
}

/* Whether a word of the name starts with one of the marks, which end in NULL. A word follows
 * anything but a letter, or starts with a capital. */
static bool holds_any(const char *name, const char *const *marks)
{
    for (; *marks; marks++) {
        for (const char *at = strcasestr(name, *marks); at; at = strcasestr(at + 1, *marks)) {
            if (at == name || !isalpha((unsigned char)at[-1]) || isupper((unsigned char)*at))
                return true;
        }
    }
    return false;
}

KernelOrigin name_origin(const char *traced)
{
    static const char *const COMMUNICATION[] = {
        "nccl",       "rccl",      "msccl", "nvshmem", "rocshmem", "deep_ep", "cross_device_reduce",
        "all_reduce", "allreduce", NULL};
    static const char *const LIBRARIES[] = {"at::cuda::",
                                            "at_cuda_detail::",
                                            "native::",
                                            "pytorch_flash::",
                                            "cublas",
                                            "cudnn",
                                            "nvjet_",
                                            "xmma",
                                            "cutlass_",
                                            "cub::",
                                            "thrust::",
                                            "fmha_",
                                            "ampere_",
                                            "maxwell_",
                                            "volta_",
                                            "turing_",
                                            "Cijk_",
                                            "gemv2",
                                            "gemvx::",
                                            "convolve_sgemm",
                                            "splitKreduce",
                                            "flash_fwd",
                                            "flash_bwd",
                                            "multi_tensor_apply",
                                            "fbgemm",
                                            "rocclr",
                                            "miopen",
                                            "at::Tensor",
                                            "at::GenericPacked",
                                            "softmax_warp_",
                                            "triton_poi_",
                                            "triton_red_",
                                            "triton_per_",
                                            NULL};

    TempMark mark = temp_mark();
    const char *name = name_in_full(traced);
    KernelOrigin origin = holds_any(name, COMMUNICATION) ? ORIGIN_COMMUNICATION
                          : holds_any(name, LIBRARIES)   ? ORIGIN_LIBRARY
                                                         : ORIGIN_USER;
    temp_release(mark);
    return origin;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

/* The name with no return type, namespaces, casts or parameters. */
static const char *compact(const char *name)
{
    static const char *const NOISE[] = {
        "(anonymous namespace)::", "<unnamed>::",     "(int)", "(bool)",
        "(unsigned int)",          "(unsigned long)", NULL};

    char *text = temp_array(strlen(name) + 1, 1);
    char *end = text;
    int depth = 0;
    for (const char *at = name + prefix_length(name, "void "); *at;) {
        size_t skipped = 0;
        for (const char *const *noise = NOISE; *noise && !skipped && depth + (end == text) > 0;)
            skipped = prefix_length(at, *noise++);
        skipped = skipped ? skipped : prefix_length(at, NOISE[0]);

        size_t word = word_length(at);
        if (word > 0 && prefix_length(at + word, "::"))
            skipped = word + strlen("::");
        if (!skipped && *at == '(' && depth == 0 && end > text)
            break;

        size_t kept = skipped ? 0 : word ? word : 1;
        depth += skipped ? 0 : (*at == '<') - (*at == '>');
        end = mempcpy(end, at, kept);
        at += skipped + kept;
    }
    return *text ? text : name;
}

/* Keeps the start and the end, and cuts between characters. */
static const char *cut_middle(const char *text, size_t length, size_t limit)
{
    if (length <= limit)
        return temp_format("%.*s", (int)length, text);

    size_t head = 2 * limit / 3;
    size_t tail = length - (limit - head);
    while (head > 0 && (text[head] & 0xC0) == 0x80)
        head--;
    while ((text[tail] & 0xC0) == 0x80)
        tail++;
    return temp_format("%.*s…%.*s", (int)head, text, (int)(length - tail), text + tail);
}

/* The template argument that the fewest kernels share, such as the functor of PyTorch's elementwise
 * kernels. Among equals it is the longest. NULL if there are only numbers and short words. */
static const char *particular_word(const char *arguments, const char *const *compacts, size_t total)
{
    static const char *const PLUMBING[] = {"decltype", "lambda",  "operator",
                                           "unsigned", "wrapper", NULL};
    const size_t shortest = 6;
    const size_t most_words = 64;

    const char *best = NULL;
    size_t fewest = total + 1;
    size_t tried = 0;
    for (const char *at = arguments; *at && tried < most_words;
         at += word_length(at) + !word_length(at)) {
        const char *word = temp_format("%.*s", (int)word_length(at), at);
        if (strlen(word) < shortest || isdigit((unsigned char)*at) || holds_any(word, PLUMBING))
            continue;

        size_t holders = 0;
        for (size_t i = 0; i < total; i++)
            holders += strstr(compacts[i], word) != NULL;
        if (holders < fewest || (holders == fewest && best && strlen(word) > strlen(best))) {
            best = word;
            fewest = holders;
        }
        tried++;
    }
    return best;
}

static const char *shorten(const char *name, const char *const *compacts, size_t total)
{
    size_t base_length = strcspn(name, "<");
    if (strlen(name) <= SHORT_NAME_BYTES || !name[base_length])
        return cut_middle(name, strlen(name), SHORT_NAME_BYTES);

    const char *base = cut_middle(name, base_length, SHORT_NAME_BYTES);
    const char *word = particular_word(name + base_length, compacts, total);
    size_t room = strlen(base) < SHORT_NAME_BYTES / 2 ? SHORT_NAME_BYTES - strlen(base)
                                                      : SHORT_NAME_BYTES / 2;
    return word ? temp_format("%s<…%s…>", base, cut_middle(word, strlen(word), room))
                : temp_format("%s<…>", base);
}

/* The word of `name` at which it first differs from `other`. */
static const char *differing_word(const char *name, const char *other)
{
    const size_t longest = 24;

    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    while (at > 0 && isalnum((unsigned char)name[at - 1]) &&
           (isalnum((unsigned char)name[at]) || isalnum((unsigned char)other[at])))
        at--;
    while (name[at] && !isalnum((unsigned char)name[at]))
        at++;

    size_t length = 0;
    while (isalnum((unsigned char)name[at + length]) && length < longest)
        length++;
    return temp_format("%.*s", (int)length, name + at);
}

/* The first other name with the same short form, or `count` if there is none. */
static size_t find_twin(const char *const *shorts, size_t count, size_t own)
{
    size_t twin = 0;
    while (twin < count && (twin == own || strcmp(shorts[twin], shorts[own]) != 0))
        twin++;
    return twin;
}

const char **names_shorten(const char *const *names, size_t count, size_t total)
{
    const size_t most_hints = 2;

    const char **compacts = temp_array(total, sizeof *compacts);
    for (size_t i = 0; i < total; i++)
        compacts[i] = compact(names[i]);

    const char **shorts = temp_array(count, sizeof *shorts);
    for (size_t i = 0; i < count; i++)
        shorts[i] = shorten(compacts[i], compacts, total);

    /* Twins get the word in which they differ, and as a last resort a number. */
    for (size_t round = 0; round <= most_hints; round++) {
        const char **longer = temp_array(count, sizeof *longer);
        for (size_t i = 0; i < count; i++) {
            size_t twin = find_twin(shorts, count, i);
            const char *const *compared =
                twin < count && strcmp(compacts[i], compacts[twin]) != 0 ? compacts : names;
            const char *hint = twin == count        ? ""
                               : round < most_hints ? differing_word(compared[i], compared[twin])
                                                    : temp_format("#%zu", i + 1);
            longer[i] = *hint ? temp_format("%s [%s]", shorts[i], hint) : shorts[i];
        }
        shorts = longer;
    }
    return shorts;
}
