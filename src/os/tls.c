/* On x86-64 a pthread_t is the address of glibc's thread descriptor. Static thread-local storage ends
 * where the descriptor starts, and the descriptor's second word points to a table of all its blocks. */
#include "os/tls.h"

#include <dlfcn.h>

struct table_entry {
    uintptr_t block; /* in entry -1, the table's length */
    uintptr_t allocation;
};

#define NOT_ALLOCATED UINTPTR_MAX

/* From the symbols that glibc keeps for debuggers. Zero in a statically linked program, where the
 * table of blocks alone finds the variables. */
static struct {
    size_t descriptor_bytes;
    size_t static_bytes; /* below the descriptor */
    size_t key_pages_offset;
    size_t key_pages_bytes;
    size_t key_page_bytes;
} layout;

static void *find_private(const char *name)
{
    void *symbol = dlsym(RTLD_DEFAULT, name);
    if (!symbol)
        dlerror();
    return symbol;
}

void os_tls_init(void)
{
    const uint32_t *descriptor_bytes = find_private("_thread_db_sizeof_pthread");
    void (*static_info)(size_t *, size_t *) =
        (void (*)(size_t *, size_t *))find_private("_dl_get_tls_static_info");
    if (!descriptor_bytes || !static_info)
        return;
    size_t total_bytes;
    size_t alignment;
    static_info(&total_bytes, &alignment);
    layout.descriptor_bytes = *descriptor_bytes;
    layout.static_bytes = total_bytes - *descriptor_bytes;

    enum {
        BITS,
        COUNT,
        OFFSET
    };
    const uint32_t *key_pages = find_private("_thread_db_pthread_specific");
    const uint32_t *key_page_bytes = find_private("_thread_db_sizeof_pthread_key_data_level2");
    if (!key_pages || !key_page_bytes)
        return;
    layout.key_pages_offset = key_pages[OFFSET];
    layout.key_pages_bytes = (size_t)key_pages[BITS] / 8 * key_pages[COUNT];
    layout.key_page_bytes = *key_page_bytes;
}

static bool is_static(const struct os_thread *thread, const char *address)
{
    const char *descriptor = (const char *)thread->handle;
    return address >= descriptor - layout.static_bytes && address < descriptor + layout.descriptor_bytes;
}

/* The thread may have stopped while freeing or replacing the block, so nothing is taken on trust. */
static void visit_allocated(const char *block, size_t bytes, range_visitor visit, void *context)
{
    visit(block, os_readable_end(block, block + bytes), context);
}

void os_visit_static_tls(const struct os_thread *thread, range_visitor visit, void *context)
{
    const char *descriptor = (const char *)thread->handle;
    visit(descriptor - layout.static_bytes, descriptor + layout.descriptor_bytes, context);
    const char *const *pages = (const char *const *)(descriptor + layout.key_pages_offset);
    for (size_t i = 0; i < layout.key_pages_bytes / sizeof *pages; i++)
        if (pages[i] && !is_static(thread, pages[i]))
            visit_allocated(pages[i], layout.key_page_bytes, visit, context);
}

void os_visit_dynamic_tls(const struct os_thread *thread, size_t module_id, size_t bytes, range_visitor visit,
                          void *context)
{
    const struct table_entry *table = ((const struct table_entry *const *)thread->handle)[1];
    if (module_id > table[-1].block)
        return;
    uintptr_t block = table[module_id].block;
    if (block && block != NOT_ALLOCATED && !is_static(thread, (const char *)block))
        visit_allocated((const char *)block, bytes, visit, context);
}
