#include "trace/precise/gray.h"

#include <string.h>

struct marking marking;

void gray_add_all(struct gray_list *list, const mark_entry *entries, size_t count)
{
    if (!count)
        return;
    if (!buffer_reserve(&list->entries, (list->count + count) * sizeof *entries)) {
        marking.has_overflowed = true;
        return;
    }
    memcpy((mark_entry *)list->entries.data + list->count, entries, count * sizeof *entries);
    __atomic_store_n(&list->count, list->count + count, __ATOMIC_RELAXED);
}

void gray_move(struct gray_list *to, struct gray_list *from)
{
    if (to->count < from->count) {
        struct gray_list longer = *from;
        *from = *to;
        *to = longer;
    }
    gray_add_all(to, from->entries.data, from->count);
    from->count = 0;
}

void gray_clear(struct gray_list *list)
{
    list->count = 0;
    buffer_trim(&list->entries, 0);
}

void marking_count(lgc_type type, struct type_count count)
{
    if (!buffer_reserve(&marking.type_counts, (type + 1) * sizeof count)) {
        trace.has_miscounted = true;
        return;
    }
    struct type_count *total = (struct type_count *)marking.type_counts.data + type;
    total->objects += count.objects;
    total->bytes += count.bytes;
}

void marking_forget(void)
{
    gray_clear(&marking.ready);
    gray_clear(&marking.waiting);
    gray_clear(&marking.references);
    buffer_free(&marking.type_counts);
    marking.has_overflowed = marking.has_unread_references = false;
}
