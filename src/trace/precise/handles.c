#include "trace/precise/handles.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4 * KIB,
    PAGE_SLOTS = 496,
};

/* At a multiple of its size. A free slot holds the address of the next, which is outside the heap. */
struct handle_page {
    struct handle_page *next;
    struct handle_page *next_young;
    bool may_have_young;
    uint64_t in_use[(PAGE_SLOTS + 63) / 64];
    uintptr_t slots[PAGE_SLOTS];
};

_Static_assert(sizeof(struct handle_page) <= PAGE_BYTES, "a handle finds its page by rounding down");

/* Guarded by the lock, which is never held at a safepoint. */
static struct {
    struct lock lock;
    struct handle_page *pages;
    struct handle_page *young_pages;
    uintptr_t *free_slots;
    struct handle_page *unsliced_pages;
} handles;

static struct handle_page *page_of(const uintptr_t *handle)
{
    return (struct handle_page *)round_down((uintptr_t)handle, PAGE_BYTES);
}

static void flip_use(const uintptr_t *handle)
{
    size_t index = (size_t)(handle - page_of(handle)->slots);
    page_of(handle)->in_use[index / 64] ^= UINT64_C(1) << (index % 64);
}

bool handle_is_in_use(const uintptr_t *handle)
{
    size_t index = handle ? (size_t)(handle - page_of(handle)->slots) : PAGE_SLOTS;
    return index < PAGE_SLOTS && page_of(handle)->in_use[index / 64] >> (index % 64) & 1;
}

static void add_free_slot(uintptr_t *slot)
{
    *slot = (uintptr_t)handles.free_slots;
    handles.free_slots = slot;
}

static void add_page(void)
{
    struct handle_page *page = aligned_alloc(PAGE_BYTES, PAGE_BYTES);
    if (!page)
        return;
    memset(page, 0, offsetof(struct handle_page, slots));
    page->next = handles.pages;
    handles.pages = page;
    for (size_t index = PAGE_SLOTS; index; index--)
        add_free_slot(&page->slots[index - 1]);
}

uintptr_t *handle_new(uintptr_t value)
{
    lock_acquire(&handles.lock);
    if (!handles.free_slots)
        add_page();
    uintptr_t *handle = handles.free_slots;
    if (handle) {
        handles.free_slots = (uintptr_t *)*handle;
        flip_use(handle);
    }
    lock_release(&handles.lock);
    if (handle)
        handle_set(handle, value);
    return handle;
}

static void list_as_young(struct handle_page *page)
{
    page->may_have_young = true;
    page->next_young = handles.young_pages;
    handles.young_pages = page;
}

void handle_set(uintptr_t *handle, uintptr_t value)
{
    struct handle_page *page = page_of(handle);
    __atomic_store_n(handle, value, __ATOMIC_RELEASE);
    if (page->may_have_young || !value_is_young(value))
        return;
    lock_acquire(&handles.lock);
    if (!page->may_have_young)
        list_as_young(page);
    lock_release(&handles.lock);
}

void handle_free(uintptr_t *handle)
{
    lock_acquire(&handles.lock);
    flip_use(handle);
    add_free_slot(handle);
    lock_release(&handles.lock);
}

void handles_visit_all(lgc_visitor *visitor)
{
    visitor->root_name = "a handle";
    for (struct handle_page *page = handles.pages; page; page = page->next)
        visitor->visit(visitor, page->slots, PAGE_SLOTS);
}

void handles_trace_young(struct tracer *leader)
{
    struct handle_page *listed = handles.young_pages;
    handles.young_pages = NULL;
    if (trace.empties_tenured) {
        listed = handles.pages;
        for (struct handle_page *page = listed; page; page = page->next)
            page->next_young = page->next;
    }
    for (struct handle_page *page = listed, *next; page; page = next) {
        next = page->next_young;
        page->may_have_young = leader->saw_young = false;
        leader->visitor.visit(&leader->visitor, page->slots, PAGE_SLOTS);
        if (leader->saw_young)
            list_as_young(page);
    }
}

void handles_begin_slices(void)
{
    handles.unsliced_pages = handles.pages;
}

bool handles_visit_slice(lgc_visitor *visitor)
{
    struct handle_page *page = handles.unsliced_pages;
    if (!page)
        return false;
    visitor->visit(visitor, page->slots, PAGE_SLOTS);
    handles.unsliced_pages = page->next;
    return true;
}
