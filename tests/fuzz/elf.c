/* A library whose addresses equal its offsets, both as a file and as it would be loaded: its headers,
 * symbols, separate debug file, lines, inlined calls and unwind tables. */
#include "harness.h"
#include "os/symbols/elf_debug.h"
#include "os/unwind/frame_rule.h"
#include "os/unwind/frame_table.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* The seeds' code begins at their entry point. */
    ADDRESS_COUNT = 12,
    ADDRESS_STEP_BYTES = 23,
};

static struct harness_file file;
static char path[PATH_MAX];
static struct elf_image image;
static struct elf_debug debug;
static union elf_symbol_buffer buffer, other_buffer;

/* A debug link to that name finds the file itself. */
static void name_file(void)
{
    snprintf(path, sizeof path, "%s/library.so", harness_scratch());
    REQUIRE(symlink(file.path, path) == 0);
}

static void read_name(const struct elf_table *table, const Elf64_Sym *symbol, void *visits)
{
    if (++*(size_t *)visits < ADDRESS_COUNT)
        elf_symbol_name(table, symbol, &other_buffer);
}

static bool unwinds(const struct elf_module *module, uintptr_t address)
{
    struct frame_entry entry;
    struct frame_description description;
    if (!frame_entry_find(module, address, &entry))
        return false;
    frame_entry_fingerprint(&entry);
    return frame_entry_describe(&entry, &description) &&
           frame_rule_at(&description, address).kind != FRAME_LAST;
}

static void look_up_addresses(const struct elf_module *module)
{
    static uint64_t fingerprint;
    struct elf_debug_module *known = elf_debug_module(&debug, &image, ++fingerprint);
    elf_debug_file_find(&debug.modules[1].separate, &image, file.descriptor);
    for (size_t index = 0; index < ADDRESS_COUNT; index++) {
        uintptr_t offset = image.header.e_entry + index * ADDRESS_STEP_BYTES;
        bool has_name = index < 2 && elf_function_at(&image, offset, &buffer);
        bool has_line = elf_debug_line_at(known, &image, offset, &debug.search);
        REQUIRE(!has_line || strnlen(debug.search.path, PATH_MAX) < PATH_MAX);
        harness_has_accepted |= unwinds(module, image.bias + offset) && has_name && has_line;
    }
    elf_debug_function_at(&debug.modules[1], image.header.e_entry, &buffer);
    line_index_free(&known->lines);
    debug.met_count = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    uint8_t *start = harness_isolate(data, bytes);
    harness_break_ascents((char *)start, bytes);
    harness_file_fill(&file, start, bytes);
    if (!path[0])
        name_file();
    struct link_map map = {.l_addr = (uintptr_t)start, .l_name = path};
    struct elf_module module = {.map = &map, .start = (uintptr_t)start, .end = (uintptr_t)start + bytes};
    elf_image_read(&image, &module);
    /* The loader's part. */
    const Elf64_Phdr *dynamic = elf_image_segment(&image, PT_DYNAMIC);
    const Elf64_Phdr *index = elf_image_segment(&image, PT_GNU_EH_FRAME);
    map.l_ld = dynamic ? (Elf64_Dyn *)(map.l_addr + dynamic->p_vaddr) : NULL;
    module.frame_index = index ? start + (uint32_t)index->p_vaddr : NULL;
    if (!elf_image_read(&image, &module))
        return 0;
    char build_id[2 * ELF_LONGEST_BUILD_ID_BYTES + 1];
    elf_build_id_text(elf_image_build_id(&image), build_id);
    elf_image_segment_around(&image, image.header.e_entry);
    elf_visit_symbols(&image, &buffer, read_name, &(size_t){0});
    look_up_addresses(&module);
    return 0;
}
