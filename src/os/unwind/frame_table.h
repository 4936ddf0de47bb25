/* The entries of a module's .eh_frame, found through its .eh_frame_hdr. */
#pragma once

#include "os/symbols/elf_module.h"
#include "os/unwind/frame_bytes.h"

/* What DWARF calls an FDE. Both records can be read to their ends. */
struct frame_entry {
    struct frame_bytes body, common_body;
    uintptr_t code_start;
};

/* An entry together with the common record (CIE) that it refers to. */
struct frame_description {
    uintptr_t code_start;
    uint64_t code_bytes;
    uint64_t code_unit_bytes;
    int64_t data_unit_bytes;
    bool is_signal;
    struct frame_bytes common_program;
    struct frame_bytes program;
};

/* The last entry that starts at or before `address`. It may also end before it. False too if it is damaged.
 */
bool frame_entry_find(const struct elf_module *module, uintptr_t address, struct frame_entry *entry);

/* Covers all that the entry's rules depend on. */
uint64_t frame_entry_fingerprint(const struct frame_entry *entry);

bool frame_entry_describe(const struct frame_entry *entry, struct frame_description *description);
