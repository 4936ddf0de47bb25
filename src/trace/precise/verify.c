#include "trace/precise/verify.h"

#include "heap/precise/cards.h"
#include "heap/precise/find.h"
#include "heap/precise/lazy_sweep.h"
#include "os/output.h"
#include "trace/precise/continuations.h"
#include "trace/precise/handles.h"
#include "trace/precise/references.h"
#include "trace/precise/roots.h"

#include <stdio.h>

#define MISSED_ROOT                                                                                          \
    "is not an object, or no longer one: a missed root has let it move or die while it was held across a "   \
    "safepoint"

struct place {
    char text[256];
};

static const lgc_field *field_at(const lgc_field *fields, size_t count, size_t offset)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].offset == offset)
            return &fields[i];
    return NULL;
}

/* The declared field at an offset in the object, or NULL. */
static const lgc_field *find_field(const lgc_type_info *info, size_t offset)
{
    if (offset < info->bytes || !info->element_field_count)
        return field_at(info->fields, info->field_count, offset);
    return field_at(info->element_fields, info->element_field_count,
                    (offset - info->bytes) % info->element_bytes);
}

static struct place name_place(const char *object, const void *slot)
{
    const lgc_type_info *info = &type_find(lgc_type_of(object))->info;
    size_t offset = (uintptr_t)slot - (uintptr_t)object;
    bool is_inside = offset < object_bytes(object);
    const lgc_field *field = is_inside ? find_field(info, offset) : NULL;
    char part[128] = "a value outside the heap";
    if (field && offset >= info->bytes)
        (void)snprintf(part, sizeof part, "element %zu%s%.60s", (offset - info->bytes) / info->element_bytes,
                       field->name ? ", field " : "", field->name ?: "");
    else if (field && field->name)
        (void)snprintf(part, sizeof part, "field \"%.60s\"", field->name);
    else if (is_inside)
        (void)snprintf(part, sizeof part, "the field at offset %zu", offset);
    struct place place;
    (void)snprintf(place.text, sizeof place.text, "%s of the \"%.60s\" at %p", part, info->name,
                   (const void *)object);
    return place;
}

static bool has_sound_header(const char *object)
{
    uint64_t header = *header_of(object);
    const struct type *type = type_find(header_type(header));
    bool is_small = !is_off_heap(object) && span_of(object)->size_class == SIZE_CLASS_MIXED;
    return type && !(header & (HEADER_FORWARDED | HEADER_KEPT | HEADER_DROPPED | HEADER_STAYS)) &&
           is_small == ((header & HEADER_SIZE) != 0) && object_bytes(object) >= type->info.bytes;
}

/* All that can be said while other threads allocate. */
static bool looks_like_an_object(const char *object)
{
    if (space_offset(object) >= space.bytes) {
        heap_lock();
        bool exists = object && off_heap_object_around(object) == object;
        heap_unlock();
        return exists;
    }
    const struct span *span = span_of(object);
    bool can_start = span->size_class == SIZE_CLASS_MIXED ? (uintptr_t)object % WORD_BYTES == 0
                                                          : span->cell_bytes && object == span_start(span);
    return can_start && has_sound_header(object);
}

void verify_object(const char *function, const void *object)
{
    if (!looks_like_an_object(object))
        os_fatal("verify: %s: %p " MISSED_ROOT, function, object);
}

void verify_value(const char *function, uintptr_t value)
{
    if (value_object(value))
        verify_object(function, value_object(value));
}

void verify_store(const char *function, const void *object, const void *slot, uintptr_t value)
{
    verify_object(function, object);
    const lgc_type_info *info = &type_find(lgc_type_of(object))->info;
    size_t offset = (uintptr_t)slot - (uintptr_t)object;
    if (offset >= object_bytes(object) || !offset)
        os_fatal("verify: %s: the slot %p is outside the fields of the \"%s\" at %p", function, slot,
                 info->name, object);
    if (!info->trace && !find_field(info, offset))
        os_fatal("verify: %s: %s is not a reference field of its type", function,
                 name_place(object, slot).text);
    if (value_object(value) && !looks_like_an_object(value_object(value)))
        os_fatal("verify: %s: %#lx, the value for %s, " MISSED_ROOT, function, (unsigned long)value,
                 name_place(object, slot).text);
}

void verify_frames(const char *function, struct precise_thread *self, const void *caller_stack)
{
    const char *frame = (const char *)self->mutator.inlined.frames;
    struct os_thread *thread = &self->mutator.thread;
    if (frame && frame < (const char *)caller_stack && !self->host &&
        os_stack_contains(thread, caller_stack) && os_stack_contains(thread, frame))
        os_fatal(
            "verify: %s: the frame at %p was never popped; call lgc_frame_pop before its function returns",
            function, (const void *)frame);
}

struct checker {
    lgc_visitor visitor;
    const char *object; /* NULL for roots */
    bool is_remembered; /* as a whole, by any of its cards */
    bool is_after_marking;
};

static void check_slot(const struct checker *checker, const uintptr_t *slot)
{
    const char *target = value_object(*slot);
    const char *holder = checker->object;
    bool is_lost = target && checker->is_after_marking && trace_survivor((char *)target) != target;
    if (is_lost && !holder)
        os_fatal(
            "verify: missed barrier: the root \"%s\" at %p has a value from a field that was changed during "
            "concurrent marking without lgc_store or lgc_will_change",
            checker->visitor.root_name, (const void *)slot);
    if (is_lost)
        os_fatal("verify: missed barrier: %s was changed during concurrent marking without lgc_store or "
                 "lgc_will_change, or its value came from a field that was",
                 name_place(holder, slot).text);
    if (!target || checker->is_after_marking)
        return;
    if (find_object_around(target, &(size_t){0}) != target) {
        if (holder)
            os_fatal("verify: %#lx, in %s, " MISSED_ROOT, (unsigned long)*slot,
                     name_place(holder, slot).text);
        os_fatal("verify: %#lx, in the root \"%s\" at %p, " MISSED_ROOT, (unsigned long)*slot,
                 checker->visitor.root_name, (const void *)slot);
    }
    if (!holder || !card_rules.are_kept || generation_of(holder) == BLOCK_YOUNG ||
        generation_of(target) != BLOCK_YOUNG)
        return;
    bool by_callback = type_find(lgc_type_of(holder))->info.trace != NULL;
    if (by_callback ? !checker->is_remembered : !*card_of(slot))
        os_fatal("verify: missed barrier: %s was given a young \"%s\" without %s",
                 name_place(holder, slot).text,
                 has_sound_header(target) ? type_find(lgc_type_of(target))->info.name : "object",
                 by_callback ? "lgc_store or lgc_will_change" : "lgc_store");
}

static void check_slots(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_slot((const struct checker *)visitor, &slots[i]);
}

static void check_fields(const struct checker *checker, const char *start, const lgc_field *fields,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_slot(checker, (const uintptr_t *)(start + fields[i].offset));
}

static void check_values(struct checker checker, char *object)
{
    lgc_type type = lgc_type_of(object);
    const lgc_type_info *info = &type_find(type)->info;
    size_t bytes = object_bytes(object);
    if (info->trace)
        info->trace(&checker.visitor, object);
    check_fields(&checker, object, info->fields, info->field_count);
    for (size_t offset = info->bytes; info->element_field_count && offset + info->element_bytes <= bytes;
         offset += info->element_bytes)
        check_fields(&checker, object + offset, info->element_fields, info->element_field_count);
    if (type_is_reference(type))
        check_slot(&checker, &((struct reference *)object)->key);
    if (type == LGC_TYPE_EPHEMERON)
        check_slot(&checker, &((struct reference *)object)->value);
}

static void check_object(char *object, void *unused)
{
    (void)unused;
    if (object_awaits_freeing(object))
        return;
    uint64_t header = *header_of(object);
    bool has_wrong_age =
        card_rules.are_kept && !(header & HEADER_OLD) != (generation_of(object) == BLOCK_YOUNG);
    if (!has_sound_header(object) || has_wrong_age)
        os_fatal("verify: the header of the object at %p has been overwritten with %#lx", (void *)object,
                 (unsigned long)header);
    bool is_root = header_type(header) == LGC_TYPE_CONTINUATION &&
                   ((struct continuation *)object)->state == LGC_CONTINUATION_RUNNING;
    bool is_remembered = is_root || (type_find(header_type(header))->info.trace &&
                                     cards_have_dirty(object, object_bytes(object)));
    check_values((struct checker){{.visit = check_slots}, object, is_remembered, false}, object);
}

static void check_if_marked(char *object, void *unused)
{
    (void)unused;
    if (object_is_marked(object))
        check_values((struct checker){{.visit = check_slots}, object, false, true}, object);
}

void verify_precise_marks(void)
{
    find_marked_objects(check_if_marked, NULL);
    struct checker checker = {.visitor = {.visit = check_slots}, .is_after_marking = true};
    roots_visit_values(&checker.visitor);
    handles_visit_all(&checker.visitor);
}

static void check_counts(void)
{
    size_t spans = 0;
    size_t young_bytes = 0;
    size_t large_blocks = large_area.off_heap_blocks;
    FOR_EACH_SPAN (span) {
        bool is_mixed = span->size_class == SIZE_CLASS_MIXED;
        spans += is_mixed;
        young_bytes += is_mixed && mixed_generation(span) != BLOCK_TENURED ? MIXED_SPAN_BYTES : 0;
        large_blocks += is_mixed ? 0 : span_blocks(span);
    }
    if (spans != mixed.spans || young_bytes != heap_nursery_bytes() ||
        large_blocks != large_area.used_blocks ||
        spans * MIXED_SPAN_BLOCKS + large_blocks + large_area.free_blocks != block_counts.used)
        os_fatal(
            "verify: the heap has %zu mixed spans, %zu young bytes and %zu large blocks, but its counts say "
            "%zu, %zu and %zu",
            spans, young_bytes, large_blocks, mixed.spans, heap_nursery_bytes(), large_area.used_blocks);
}

void verify_precise_heap(void)
{
    check_counts();
    find_all_objects(check_object, NULL);
    struct checker checker = {.visitor = {.visit = check_slots}};
    roots_visit_values(&checker.visitor);
    handles_visit_all(&checker.visitor);
}
