#include "image.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "source.h"

/* DWARF's numbers. */
#define DW_AT_BIT_SIZE 0x0d
#define DW_FORM_IMPLICIT_CONST 0x21

static uintptr_t unchecked_start, unchecked_size;
static bool is_built_by_clang, has_bit_fields;

/* Reads a number in LEB128. */
static uint64_t next_number(const unsigned char **next, const unsigned char *end) {
    uint64_t number = 0;
    for (unsigned shift = 0; *next < end; shift += 7) {
        unsigned char byte = *(*next)++;
        number |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
        if (byte < 0x80)
            break;
    }
    return number;
}

/* Each abbreviation has a code, a tag, a flag, and pairs of an attribute and its form. A code of 0 ends a unit's. */
static bool mentions_bit_size(const unsigned char *next, const unsigned char *end) {
    while (next < end) {
        if (next_number(&next, end) == 0)
            continue;
        next_number(&next, end);
        next_number(&next, end);
        for (uint64_t attribute = 1; attribute != 0;) {
            attribute = next_number(&next, end);
            if (attribute == DW_AT_BIT_SIZE)
                return true;
            if (next_number(&next, end) == DW_FORM_IMPLICIT_CONST)
                next_number(&next, end);
        }
    }
    return false;
}

static void read_section(const char *name, const ElfW(Shdr) * section, const unsigned char *bytes) {
    if (strcmp(name, "doca4j_unchecked") == 0) {
        unchecked_start = source_image_bias() + section->sh_addr;
        unchecked_size = section->sh_size;
    } else if (strcmp(name, ".comment") == 0) {
        is_built_by_clang = memmem(bytes, section->sh_size, "clang", strlen("clang")) != NULL;
    } else if (strcmp(name, ".debug_abbrev") == 0) {
        has_bit_fields = section->sh_flags & SHF_COMPRESSED || mentions_bit_size(bytes, bytes + section->sh_size);
    }
}

void image_init(void) {
    struct stat file;
    if (fstat(EMU_FD_IMAGE, &file) != 0)
        return;
    unsigned char *image = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, EMU_FD_IMAGE, 0);
    if (image == MAP_FAILED)
        return;
    const ElfW(Ehdr) *header = (void *)image;
    const ElfW(Shdr) *sections = (void *)(image + header->e_shoff);
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        const char *name = (char *)image + sections[header->e_shstrndx].sh_offset + section->sh_name;
        read_section(name, section, image + section->sh_offset);
    }
    munmap(image, (size_t)file.st_size);
}

bool image_is_unchecked(const void *caller) {
    /* A return address is just past its call. */
    return (uintptr_t)caller - 1 - unchecked_start < unchecked_size;
}

bool image_is_built_by_clang(void) {
    return is_built_by_clang;
}

bool image_has_bit_fields(void) {
    return has_bit_fields;
}
