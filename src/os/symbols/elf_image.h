/* A loaded module's headers, and the file that it came from. Both are read by copying, since a mapping of a
 * file that has been cut short raises SIGBUS. */
#pragma once

#include "os/memory.h"
#include "os/symbols/elf_module.h"

#include <elf.h>
#include <limits.h>

/* In place of a descriptor: positions are addresses in this process. */
enum {
    ELF_MEMORY = -1
};

/* All of it or false. */
bool elf_read(int file, uint64_t position, void *to, size_t bytes);

/* From a file. Returns how many bytes there were. */
size_t elf_read_some(int file, uint64_t position, void *to, size_t most_bytes);

bool elf_read_section(int file, const Elf64_Ehdr *header, size_t number, Elf64_Shdr *section);

/* Too large for a small stack. */
struct elf_image {
    uintptr_t start;
    uintptr_t bias; /* what the loader added to the file's addresses */
    bool is_program;
    const char *loaded_name;
    /* The file's header, its segments and its notes, which hold the build ID if it has one. */
    size_t head_bytes;
    union {
        Elf64_Ehdr header;
        uint8_t head[OS_PAGE_BYTES];
    };
    uint8_t scratch[OS_PAGE_BYTES];
    char path[PATH_MAX];
};

/* False if the headers are no longer those that were loaded. Only the names can be asked for then. */
bool elf_image_read(struct elf_image *image, const struct elf_module *module);

const Elf64_Phdr *elf_image_segment(const struct elf_image *image, uint32_t type);
/* For an address as the file has it. */
const Elf64_Phdr *elf_image_segment_around(const struct elf_image *image, uintptr_t offset);

/* From the dynamic section, or zero. */
uint64_t elf_image_number(const struct elf_image *image, int64_t tag);
uintptr_t elf_image_address(const struct elf_image *image, int64_t tag);

/* Linkers make them of 8 to 32 bytes. A longer one counts as none. */
enum {
    ELF_LONGEST_BUILD_ID_BYTES = 64
};

struct elf_build_id {
    const uint8_t *bytes;
    size_t count;
};

struct elf_build_id elf_image_build_id(const struct elf_image *image);
/* In hexadecimal. Returns the text's end. */
char *elf_build_id_text(struct elf_build_id id, char *text);

/* With its folder, and without. Valid until the image is next used. */
const char *elf_image_path(struct elf_image *image);
const char *elf_image_name(struct elf_image *image);

/* A descriptor for the very file that was loaded, or -1. */
int elf_image_open(struct elf_image *image);
int elf_open(const char *path);
void elf_close(int file);
