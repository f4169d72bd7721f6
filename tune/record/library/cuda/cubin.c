#include "tune/record/library/cuda/cubin.h"

#include <elf.h>
#include <string.h>

enum {
    /* The type of a variable's symbol in a module that is not linked yet. */
    CUDA_OBJECT = 13,

    /* A kernel's .nv.info section is a list of attributes: a byte for the form, a byte for the
     * key, and 16 bits that are the value or, in the long form, the length of what follows. */
    ATTRIBUTE_BYTES = 4,
    LONG_FORM = 4,
    MBARRIER_COUNT = 0x38,
    BARRIER_COUNT = 0x4C
};

/* NULL past the last, and for one that lies outside the file. */
static const Elf64_Shdr *section_at(Cubin cubin, size_t index)
{
    const Elf64_Ehdr *header = (const void *)cubin.start;
    if (cubin.bytes < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        index >= header->e_shnum || header->e_shoff > cubin.bytes ||
        (cubin.bytes - header->e_shoff) / sizeof(Elf64_Shdr) <= index)
        return NULL;
    return (const Elf64_Shdr *)(const void *)(cubin.start + header->e_shoff) + index;
}

static Cubin contents_of(Cubin cubin, const Elf64_Shdr *section)
{
    bool is_inside = section && section->sh_offset <= cubin.bytes &&
                     section->sh_size <= cubin.bytes - section->sh_offset;
    return is_inside ? (Cubin){cubin.start + section->sh_offset, section->sh_size} : (Cubin){0};
}

static const char *text_at(Cubin texts, size_t offset)
{
    return offset < texts.bytes && !texts.start[texts.bytes - 1] ? texts.start + offset : "";
}

/* The name of the next symbol that the file defines with one of the two types. */
static const char *next_symbol(Cubin cubin, size_t *position, int type, int other_type)
{
    const Elf64_Shdr *table = section_at(cubin, 0);
    for (size_t i = 1; table && table->sh_type != SHT_SYMTAB; i++)
        table = section_at(cubin, i);

    Cubin symbols = contents_of(cubin, table);
    while (*position < symbols.bytes / sizeof(Elf64_Sym)) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)(const void *)symbols.start + (*position)++;
        int its_type = ELF64_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx != SHN_UNDEF && (its_type == type || its_type == other_type))
            return text_at(contents_of(cubin, section_at(cubin, table->sh_link)), symbol->st_name);
    }
    return NULL;
}

bool cubin_has_kernel(Cubin cubin, const char *name)
{
    size_t position = 0;
    const char *found = "";
    while (found && strcmp(found, name) != 0)
        found = next_symbol(cubin, &position, STT_FUNC, STT_FUNC);
    return found != NULL;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const char *cubin_next_variable(Cubin cubin, size_t *position)
{
    const char *name = "";
    while (name && (!*name || *name == '$' || starts_with(name, "__unnamed_")))
        name = next_symbol(cubin, position, STT_OBJECT, CUDA_OBJECT);
    return name;
}

static Cubin attributes_of(Cubin cubin, const char *kernel)
{
    static const char PREFIX[] = ".nv.info.";

    for (size_t i = 0; section_at(cubin, i); i++) {
        const Elf64_Ehdr *header = (const void *)cubin.start;
        const char *name = text_at(contents_of(cubin, section_at(cubin, header->e_shstrndx)),
                                   section_at(cubin, i)->sh_name);
        if (starts_with(name, PREFIX) && strcmp(name + strlen(PREFIX), kernel) == 0)
            return contents_of(cubin, section_at(cubin, i));
    }
    return (Cubin){0};
}

bool cubin_counts_threads(Cubin cubin, const char *kernel)
{
    Cubin attributes = attributes_of(cubin, kernel);
    for (size_t at = 0; at + ATTRIBUTE_BYTES <= attributes.bytes; at += ATTRIBUTE_BYTES) {
        const unsigned char *attribute = (const unsigned char *)attributes.start + at;
        size_t value = attribute[2] | (size_t)attribute[3] << 8;
        if (attribute[0] == LONG_FORM)
            at += value;
        else if ((attribute[1] == MBARRIER_COUNT && value > 0) ||
                 (attribute[1] == BARRIER_COUNT && value > 1))
            return true;
    }
    return false;
}
