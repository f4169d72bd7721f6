#include "tune/sweep/job/recorded.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/demangle.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

/* OpenCL's channel types of floats. */
enum {
    CHANNEL_HALF = 0x10DD,
    CHANNEL_FLOAT = 0x10DE
};

static void set_type(Argument *argument, const Element *element, Field *field)
{
    *field = (Field){element, 0, NULL};
    argument->element = element;
    argument->lanes = 1;
    argument->fields = field;
    argument->field_count = 1;
    argument->item_bytes = element->bytes;
}

static const Element *element_named(const char *name)
{
    size_t lanes = 0;
    return element_find(name, &lanes);
}

static uint32_t number_at(const cJSON *array, int index)
{
    return (uint32_t)whole_or_zero(cJSON_GetNumberValue(cJSON_GetArrayItem(array, index)));
}

static bool read_value(const ArgumentList *list, const char *digits, Argument *argument,
                       Error *error)
{
    argument->spec = "a recorded value";
    argument->kind = ARG_VALUE;
    argument->item_bytes = strlen(digits) / 2;

    size_t total = 0;
    for (size_t i = 0; i < list->count; i++)
        total += list->arguments[i].kind == ARG_VALUE ? list->arguments[i].item_bytes : 0;
    if (total > MAX_VALUE_BYTES)
        return error_set(error, "the values take over %d bytes together", MAX_VALUE_BYTES);

    argument->recorded.value = temp_array(argument->item_bytes, 1);
    for (size_t i = 0; i < argument->item_bytes; i++) {
        char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
        argument->recorded.value[i] = (unsigned char)strtoul(pair, NULL, 16);
    }
    return true;
}

static bool read_memory(Channel *from, const cJSON *json, Argument *argument, Error *error)
{
    const size_t max_bytes = (size_t)16 << 30;

    RecordedArgument *recorded = &argument->recorded;
    const cJSON *image = json_get(json, "image");
    if (image)
        recorded->image =
            (ImageFormat){number_at(image, 0), number_at(image, 1), number_at(image, 2),
                          shape_3d(number_at(image, 3), number_at(image, 4), number_at(image, 5))};

    recorded->address = whole_or_zero(json_number(json, "address"));
    recorded->variable = json_text(json, "variable");
    recorded->is_linked = cJSON_IsTrue(json_get(json, "linked"));
    recorded->is_hidden = cJSON_IsTrue(json_get(json, "hidden"));

    DataFile *file = &argument->file;
    file->values = file->contents =
        job_file_read(from, json_text(json, "before"), max_bytes, &file->bytes, error);
    if (!file->contents || !json_text(json, "after"))
        return file->contents != NULL;

    size_t bytes = 0;
    recorded->after = job_file_read(from, json_text(json, "after"), max_bytes, &bytes, error);
    return recorded->after && (bytes == file->bytes ||
                               error_set(error, "its memory before and after differs in size"));
}

bool argument_list_add_recorded(ArgumentList *list, const cJSON *json, Error *error)
{
    Argument *argument = &TEMP_APPEND(list->arguments, list->count);
    RecordedArgument *recorded = &argument->recorded;
    argument->is_recorded = true;
    if (json_text(json, "value"))
        return read_value(list, json_text(json, "value"), argument, error);

    set_type(argument, element_named("uchar"), temp_array(1, sizeof(Field)));
    if (json_get(json, "local_bytes")) {
        argument->spec = "recorded local memory";
        argument->kind = ARG_LOCAL;
        argument->count = temp_format("%.0f", json_number(json, "local_bytes"));
        return true;
    }

    argument->kind = ARG_BUFFER;
    const cJSON *sampler = json_get(json, "sampler");
    if (sampler) {
        argument->spec = "a recorded sampler";
        recorded->is_sampler = true;
        recorded->sampling =
            (ImageSampling){number_at(sampler, 0), number_at(sampler, 1), number_at(sampler, 2)};
        return true;
    }

    argument->spec = "recorded memory";
    recorded->owner = whole_or_zero(json_number(json, "owner"));
    recorded->offset = whole_or_zero(json_number(json, "offset"));
    recorded->bytes = whole_or_zero(json_number(json, "bytes"));
    if (json_text(json, "before") && !read_memory(list->files_from, json, argument, error))
        return false;
    return (recorded->owner < list->count && recorded->bytes > 0 &&
            recorded->offset + recorded->bytes <= list->arguments[recorded->owner].file.bytes) ||
           error_set(error, "argument %zu lies outside its memory", list->count);
}

static const Element *declared_type(const Argument *owner, const KernelParameter *parameter)
{
    uint32_t channel = owner->recorded.image.channel_type;
    if (owner->recorded.image.type)
        return channel == CHANNEL_FLOAT  ? element_named("float")
               : channel == CHANNEL_HALF ? element_named("half")
                                         : NULL;
    return element_named(temp_format("%.*s", (int)strcspn(parameter->type, "*"), parameter->type));
}

const Argument *recorded_with_type(const ArgumentList *list, size_t owner,
                                   const KernelSignature *signature)
{
    const Argument *bytes = &list->arguments[owner];
    const Element *element = declared_type(bytes, &signature->parameters[owner]);
    for (size_t i = owner; element && i < list->count; i++) {
        const RecordedArgument *part = &list->arguments[i].recorded;
        if (part->bytes && part->owner == owner &&
            (declared_type(bytes, &signature->parameters[i]) != element ||
             part->offset % element->bytes != 0))
            element = NULL;
    }
    if (!element || bytes->recorded.is_linked || bytes->file.bytes % element->bytes != 0)
        element = element_named("uint");
    if (bytes->file.bytes % element->bytes != 0)
        return bytes;

    Argument *typed = temp_array(1, sizeof *typed);
    *typed = *bytes;
    set_type(typed, element, temp_array(1, sizeof(Field)));
    return typed;
}

/* "float*" for "float const*". */
static const char *pointer_type(const char *declared)
{
    static const char *const RENAMED[][2] = {{"__half", "half"},
                                             {"__half2", "half"},
                                             {"c10::Half", "half"},
                                             {"__nv_bfloat16", "bfloat16"},
                                             {"__nv_bfloat162", "bfloat16"},
                                             {"c10::BFloat16", "bfloat16"},
                                             {"unsigned int", "uint"},
                                             {"long long", "long"},
                                             {"unsigned long", "ulong"},
                                             {"unsigned long long", "ulong"}};

    const char *star = strchr(declared, '*');
    if (!star || strchr(star + 1, '*'))
        return "";

    char *name = temp_copy(temp_format("%.*s", (int)(star - declared), declared));
    char *qualifier = strstr(name, " const");
    if (qualifier)
        *qualifier = '\0';
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
        if (text_equal(name, RENAMED[i][0]))
            return temp_format("%s*", RENAMED[i][1]);
    }
    return temp_format("%s*", name);
}

KernelSignature recorded_cuda_signature(const ArgumentList *list, const char *symbol)
{
    size_t passed = 0;
    while (passed < list->count && list->arguments[passed].kind != ARG_LOCAL &&
           !list->arguments[passed].recorded.is_hidden)
        passed++;

    TextList types = demangle_parameters(symbol);
    KernelSignature signature = {
        list->count, alloc_array(list->count, sizeof(KernelParameter)), {0}};
    for (size_t i = 0; i < list->count; i++) {
        KernelParameter *parameter = &signature.parameters[i];
        const char *variable = list->arguments[i].recorded.variable;
        if (i < passed && types.count == passed)
            snprintf(parameter->type, sizeof parameter->type, "%s", pointer_type(types.texts[i]));
        if (variable)
            snprintf(parameter->name, sizeof parameter->name, "%s",
                     temp_keep(demangle_name(variable)));
    }
    return signature;
}

const char *recorded_memory_name(const Argument *owner)
{
    const RecordedArgument *recorded = &owner->recorded;
    if (recorded->variable)
        return temp_format("the variable %s", temp_keep(demangle_name(recorded->variable)));
    return temp_format(recorded->is_hidden ? "memory that it reaches through a pointer (number %zu)"
                                           : "argument %zu",
                       recorded->owner + 1);
}

static bool is_null(const Argument *argument)
{
    for (size_t i = 0; i < argument->item_bytes; i++) {
        if (argument->recorded.value[i])
            return false;
    }
    return true;
}

bool recorded_check_signature(const ArgumentList *list, const KernelSignature *signature,
                              Error *error)
{
    if (list->count != signature->count)
        return error_set(error, "it takes %zu arguments, and %zu were recorded", signature->count,
                         list->count);

    /* The handle of an object whose creation was not seen looks like any other value. */
    for (size_t i = 0; i < list->count; i++) {
        const KernelParameter *parameter = &signature->parameters[i];
        bool takes_handle = parameter->kind == ARG_BUFFER ||
                            text_equal(parameter->type, "sampler_t") ||
                            text_equal(parameter->type, "queue_t");
        if (takes_handle && list->arguments[i].kind == ARG_VALUE && !is_null(&list->arguments[i]))
            return error_set(error,
                             "argument %zu (%s) is not in the recording: it had been released, or "
                             "was made by an extension, such as OpenGL's",
                             i + 1, parameter->type);
    }
    return true;
}

bool recorded_has_image(const ArgumentList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->arguments[i].recorded.image.type)
            return true;
    }
    return false;
}
