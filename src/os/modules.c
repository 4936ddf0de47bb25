#include "os/modules.h"

#include "os/lock.h"

#include <link.h>

static bool may_be_stuck;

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

void os_modules_after_fork_in_child(void)
{
    may_be_stuck |= !os_is_single_threaded();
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
    dl_iterate_phdr(visit_segments, &(struct data_walk){visit, context});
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
    dl_iterate_phdr(visit_constants, &(struct data_walk){visit, context});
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
    dl_iterate_phdr(visit_tls_segment, &(struct tls_walk){visit, context});
}
