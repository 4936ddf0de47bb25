#include "os/unwind/frame_cache.h"

#include "os/memory.h"
#include "os/symbols/elf_module.h"
#include "os/unwind/frame_table.h"

#include <link.h>

/* In a static library these enclose its code (cmake/archive.cmake). A shared one is a module to itself. */
INTERNAL const char lucidgc_code_start[] __attribute__((weak));
INTERNAL const char lucidgc_code_end[] __attribute__((weak));

static struct frame_cache *_Atomic shared_cache;

struct frame_cache *frame_cache_get(void)
{
    struct frame_cache *cache = atomic_load_explicit(&shared_cache, memory_order_acquire);
    if (LIKELY(cache))
        return cache;
    struct frame_cache *fresh = os_map(sizeof *fresh);
    if (!fresh || atomic_compare_exchange_strong(&shared_cache, &cache, fresh))
        return fresh;
    os_unmap(fresh, sizeof *fresh);
    return cache;
}

static void store(struct frame_slot *slot, uint64_t seal, uint64_t rule)
{
    atomic_store_explicit(&slot->seal, seal, memory_order_relaxed);
    atomic_store_explicit(&slot->rule, rule, memory_order_relaxed);
}

static void remember(struct frame_cache *cache, uint64_t key, struct frame_rule rule)
{
    struct frame_slot *set = frame_cache_set(cache, key);
    for (int way = FRAME_CACHE_WAYS - 1; way > 0; way--)
        store(&set[way], atomic_load_explicit(&set[way - 1].seal, memory_order_relaxed),
              atomic_load_explicit(&set[way - 1].rule, memory_order_relaxed));
    uint64_t word;
    memcpy(&word, &rule, sizeof word);
    store(&set[0], frame_cache_seal(key, word), word);
}

static bool is_ours(const struct elf_module *module, uintptr_t address)
{
    if (lucidgc_code_start)
        return address >= (uintptr_t)lucidgc_code_start && address < (uintptr_t)lucidgc_code_end;
    struct elf_module ours;
    return elf_module_find((uintptr_t)frame_cache_get, &ours) && ours.map == module->map;
}

/* The key of a rule is its address only where the code cannot change. Elsewhere it covers the table's entry
 * too, so that a library which takes the place of another never gets the other's rules. */
NOINLINE struct frame_rule frame_cache_miss(struct frame_cache *cache, uintptr_t address)
{
    struct frame_rule rule = {0};
    struct elf_module module;
    if (!elf_module_find(address, &module))
        return rule;
    struct frame_entry entry;
    if (!frame_entry_find(&module, address, &entry)) {
        rule.is_ours = is_ours(&module, address);
        return rule;
    }
    uint64_t entry_key = elf_mix(frame_entry_fingerprint(&entry), address);
    if (frame_cache_find(cache, entry_key, &rule))
        return rule;

    struct frame_description description;
    if (frame_entry_describe(&entry, &description))
        rule = frame_rule_at(&description, address);
    bool is_in_our_code = is_ours(&module, address);
    /* A cycle runs inside that function of libc's (os_with_modules_frozen). */
    rule.is_ours = is_in_our_code || entry.code_start == (uintptr_t)dl_iterate_phdr;
    remember(cache, is_in_our_code || elf_module_is_permanent(&module) ? address : entry_key, rule);
    return rule;
}
