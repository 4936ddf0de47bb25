#include "os/symbols/elf_debug.h"

static void index_and_close(struct line_index *lines, int file, struct line_search *search)
{
    if (file < 0)
        return;
    line_index_build(lines, file, search);
    elf_close(file);
}

static void examine(struct elf_debug_module *module, struct elf_image *image, struct line_search *search)
{
    line_index_free(&module->lines);
    module->separate.path[0] = '\0';
    int file = elf_image_open(image);
    if (file >= 0)
        line_index_build(&module->lines, file, search);
    if (!module->lines.slice_count) {
        elf_debug_file_find(&module->separate, image, file);
        index_and_close(&module->lines, elf_debug_file_open(&module->separate), search);
    }
    if (file >= 0)
        elf_close(file);
}

struct elf_debug_module *elf_debug_module(struct elf_debug *debug, struct elf_image *image,
                                          uint64_t fingerprint)
{
    struct elf_debug_module *module = NULL;
    for (size_t i = 0; !module && i < min_size(debug->met_count, ELF_DEBUG_MODULES); i++)
        if (debug->modules[i].start == image->start)
            module = &debug->modules[i];
    if (module && module->fingerprint == fingerprint)
        return module;
    if (!module)
        module = &debug->modules[debug->met_count++ % ELF_DEBUG_MODULES];
    module->start = image->start;
    module->fingerprint = fingerprint;
    examine(module, image, &debug->search);
    return module;
}

const char *elf_debug_function_at(const struct elf_debug_module *module, uintptr_t offset,
                                  union elf_symbol_buffer *buffer)
{
    int file = elf_debug_file_open(&module->separate);
    if (file < 0)
        return NULL;
    const char *name = elf_function_in_file(file, offset, buffer);
    elf_close(file);
    return name;
}

unsigned elf_debug_line_at(struct elf_debug_module *module, struct elf_image *image, uintptr_t offset,
                           struct line_search *search)
{
    if (!module->lines.slice_count)
        return 0;
    int file = module->separate.path[0] ? elf_debug_file_open(&module->separate) : elf_image_open(image);
    if (file < 0)
        return 0;
    unsigned line = line_index_find(&module->lines, file, offset, search);
    elf_close(file);
    return line;
}
