#include "tune/replay/strides.h"

#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "tune/sweep/job/expression.h"

#define BLANKS " \t\r\n"

/* These bound the time that a strange source can take. */
enum {
    MAX_STATEMENT_BYTES = 256,
    MAX_SIZE_NAMES = 32
};

typedef struct {
    const char *start;
    size_t length;
} Span;

/* The next whole name in *rest, which moves past it. It is empty at the end. */
static Span next_name(Span *rest)
{
    const char *end = rest->start + rest->length;
    const char *at = rest->start;
    while (at < end && !strchr(NAME_LETTERS, *at))
        at++;

    Span name = {at, 0};
    while (at < end && strchr(NAME_LETTERS, *at))
        at++;
    name.length = (size_t)(at - name.start);
    *rest = (Span){at, (size_t)(end - at)};
    return name;
}

static bool spans_equal(Span a, Span b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

/* Whether the expression that starts here has one of the names. */
static bool expression_has(const char *start, const Span *names, size_t count)
{
    Span rest = {start, 0};
    for (int depth = 0; start[rest.length] && rest.length < MAX_STATEMENT_BYTES; rest.length++) {
        char sign = start[rest.length];
        depth += (sign == '(') - (sign == ')');
        if (depth < 0 || sign == ';' || (sign == ',' && depth == 0))
            break;
    }

    for (Span name = next_name(&rest); name.length > 0; name = next_name(&rest)) {
        for (size_t i = 0; i < count; i++) {
            if (spans_equal(name, names[i]))
                return true;
        }
    }
    return false;
}

#define NAME(text)             \
    {                          \
        text, sizeof(text) - 1 \
    }

static const Span GROUP_SIZES[] = {NAME("get_local_size"), NAME("get_enqueued_local_size")};
static const Span GRID_SIZES[] = {NAME("get_global_size"), NAME("get_num_groups")};
static const Span IDS[] = {NAME("get_global_id"), NAME("get_group_id"), NAME("get_local_id")};

typedef struct {
    bool has_stride; /* i += SIZE */
    bool has_index;  /* i = get_global_id(0), or one made of a SIZE and an id */
} SizeUses;

/* A SIZE has one of the two functions, or a variable that was set from one. */
static SizeUses find_uses(Span code, const Span functions[2])
{
    Span sizes[MAX_SIZE_NAMES] = {functions[0], functions[1]};
    size_t count = 2;

    SizeUses uses = {0};
    for (Span name = next_name(&code); name.length > 0; name = next_name(&code)) {
        const char *sign = code.start + strspn(code.start, BLANKS);
        bool adds = strncmp(sign, "+=", 2) == 0;
        bool sets = sign[0] == '=' && sign[1] != '=';
        uses.has_index = uses.has_index || spans_equal(name, IDS[0]);
        if (!(adds || sets) || !expression_has(sign, sizes, count))
            continue;

        if (expression_has(sign, IDS, COUNT_OF(IDS)))
            uses.has_index = true;
        else if (adds)
            uses.has_stride = true;
        else if (count < MAX_SIZE_NAMES)
            sizes[count++] = name;
    }
    return uses;
}

/* What lies between the braces of `void KERNEL(...)`. It is empty if there is none, or several. */
static Span find_body(const char *source, const char *kernel)
{
    Span body = {source, 0};
    Span rest = {source, strlen(source)};
    Span before = {source, 0};
    for (Span name = next_name(&rest); name.length > 0; before = name, name = next_name(&rest)) {
        if (!spans_equal(name, (Span){kernel, strlen(kernel)}) ||
            !spans_equal(before, (Span){"void", strlen("void")}))
            continue;

        const char *open = rest.start + strcspn(rest.start, "{;");
        if (*open == '{' && body.length > 0)
            return (Span){source, 0};

        const char *end = open;
        for (int depth = 0; *open == '{' && *end && (depth > 0 || end == open); end++)
            depth += (*end == '{') - (*end == '}');
        body = *open == '{' ? (Span){open, (size_t)(end - open)} : body;
        rest = (Span){end, rest.length - (size_t)(end - rest.start)};
    }
    return body;
}

/* A copy with spaces for comments. */
static const char *without_comments(const char *source)
{
    char *copy = temp_copy(source);
    for (char *at = strchr(copy, '/'); at; at = strchr(at + 1, '/')) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        size_t length = at[1] == '/'   ? strcspn(at, "\n")
                        : close        ? (size_t)(close + 2 - at)
                        : at[1] == '*' ? strlen(at)
                                       : 0;
        memset(at, ' ', length);
    }
    return copy;
}

/* A loop elsewhere in the source may be in a macro or a function that the kernel uses. A kernel
 * that also gives each item an element of its own may only be filling its local memory in steps. */
KernelStrides source_strides(const char *source, const char *kernel)
{
    if (!source)
        return (KernelStrides){STRIDES_PERHAPS, STRIDES_PERHAPS};

    const char *code = without_comments(source);
    Span all = {code, strlen(code)};
    Span body = find_body(code, kernel);
    SizeUses by_group = find_uses(body, GROUP_SIZES);
    return (KernelStrides){by_group.has_stride && !by_group.has_index ? STRIDES_SURELY
                           : find_uses(all, GROUP_SIZES).has_stride   ? STRIDES_PERHAPS
                                                                      : STRIDES_NOT,
                           find_uses(body, GRID_SIZES).has_stride  ? STRIDES_SURELY
                           : find_uses(all, GRID_SIZES).has_stride ? STRIDES_PERHAPS
                                                                   : STRIDES_NOT};
}
