#include "os/modules.h"

#include "os/loader_lock.h"
#include "os/lock.h"
#include "os/mappings.h"

#include <link.h>

enum {
    /* One for each generation of forks at most. */
    MOST_REMNANTS = 16
};

static bool may_be_stuck;

/* Modules that a fork has caught in dlclose: unmapped, but listed for ever. They are known by the addresses
 * of their names, which are never freed. */
static struct {
    const char *names[MOST_REMNANTS];
    unsigned count;
} remnants;

struct module_walk {
    int (*visit)(struct dl_phdr_info *module, size_t size, void *context);
    void *context;
};

static int visit_unless_remnant(struct dl_phdr_info *module, size_t size, void *context)
{
    const struct module_walk *walk = context;
    for (unsigned i = 0; i < remnants.count; i++)
        if (remnants.names[i] == module->dlpi_name)
            return 0;
    return walk->visit(module, size, walk->context);
}

static void each_module(int (*visit)(struct dl_phdr_info *module, size_t size, void *context), void *context)
{
    dl_iterate_phdr(visit_unless_remnant, &(struct module_walk){visit, context});
}

struct frozen_call {
    void (*body)(void *context);
    void *context;
};

/* glibc holds a recursive lock during this callback, and unmaps libraries only under that lock. */
static int call_once(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)module;
    (void)size;
    const struct frozen_call *call = context;
    __atomic_store_n(&may_be_stuck, false, __ATOMIC_RELAXED);
    call->body(call->context);
    return 1;
}

void os_with_modules_frozen(void (*body)(void *context), void *context)
{
    dl_iterate_phdr(call_once, &(struct frozen_call){body, context});
}

static int note_if_unmapped(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    const char *headers = (const char *)module->dlpi_phdr;
    if (remnants.count < MOST_REMNANTS && !os_is_mapped(headers, headers + 1))
        remnants.names[remnants.count++] = module->dlpi_name;
    return 0;
}

void os_modules_after_fork_in_child(void)
{
    enum os_loader_lock_state state = os_loader_lock_reset();
    if (state == OS_LOADER_LOCK_WAS_HELD)
        each_module(note_if_unmapped, NULL);
    may_be_stuck |= state == OS_LOADER_LOCK_UNKNOWN && !os_is_single_threaded();
}

bool os_modules_may_be_stuck(void)
{
    return __atomic_load_n(&may_be_stuck, __ATOMIC_RELAXED);
}

static const ElfW(Phdr) * find_header(const struct dl_phdr_info *module, ElfW(Word) type)
{
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == type)
            return &module->dlpi_phdr[i];
    return NULL;
}

struct data_walk {
    void (*visit)(const char *name, const char *start, const char *end, void *context);
    void *context;
};

static int visit_segments(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    const struct data_walk *walk = context;
    const ElfW(Phdr) *constant = find_header(module, PT_GNU_RELRO);
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        ElfW(Addr) start = segment->p_vaddr;
        ElfW(Addr) end = start + segment->p_memsz;
        if (constant && constant->p_vaddr == start)
            start += constant->p_memsz;
        if (start < end)
            walk->visit(module->dlpi_name, (const char *)(module->dlpi_addr + start),
                        (const char *)(module->dlpi_addr + end), walk->context);
    }
    return 0;
}

void os_visit_static_data(void (*visit)(const char *name, const char *start, const char *end, void *context),
                          void *context)
{
    each_module(visit_segments, &(struct data_walk){visit, context});
}

static int visit_constants(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    const struct data_walk *walk = context;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum;
         segment++) {
        const char *start = (const char *)(module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_GNU_RELRO ||
            (!module->dlpi_addr && segment->p_type == PT_LOAD && !(segment->p_flags & PF_W)))
            walk->visit(module->dlpi_name, start, start + segment->p_memsz, walk->context);
    }
    return 0;
}

void os_visit_relocated_constants(void (*visit)(const char *name, const char *start, const char *end,
                                                void *context),
                                  void *context)
{
    each_module(visit_constants, &(struct data_walk){visit, context});
}

static int read_changes(struct dl_phdr_info *module, size_t size, void *changes)
{
    (void)size;
    *(uint64_t *)changes += module->dlpi_adds + module->dlpi_subs;
    return 1;
}

uint64_t os_module_changes(void)
{
    uint64_t changes = 1;
    dl_iterate_phdr(read_changes, &changes);
    return changes;
}

struct tls_walk {
    void (*visit)(size_t id, size_t bytes, void *context);
    void *context;
};

static int visit_tls_segment(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    const struct tls_walk *walk = context;
    const ElfW(Phdr) *segment = module->dlpi_tls_modid ? find_header(module, PT_TLS) : NULL;
    if (segment)
        walk->visit(module->dlpi_tls_modid, segment->p_memsz, walk->context);
    return 0;
}

void os_visit_tls_modules(void (*visit)(size_t id, size_t bytes, void *context), void *context)
{
    each_module(visit_tls_segment, &(struct tls_walk){visit, context});
}
