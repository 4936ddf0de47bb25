/* A loaded module's headers, and the file that it came from. Both are read by copying, since a mapping of a
 * file that has been cut short raises SIGBUS. */
#pragma once

#include "os/elf_module.h"
#include "os/memory.h"

#include <elf.h>
#include <limits.h>

/* In place of a descriptor: positions are addresses in this process. */
enum {
    ELF_MEMORY = -1
};

/* All of it or false. */
bool elf_read(int file, uint64_t position, void *to, size_t bytes);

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

/* From the dynamic section, or zero. */
uint64_t elf_image_number(const struct elf_image *image, int64_t tag);
uintptr_t elf_image_address(const struct elf_image *image, int64_t tag);

/* Without its folder. Valid until the image is next used. */
const char *elf_image_name(struct elf_image *image);

/* A descriptor for the very file that was loaded, or -1. */
int elf_image_open(struct elf_image *image);
void elf_close(int file);
