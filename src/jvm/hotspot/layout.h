/* How this JVM lays out objects and classes. Everything comes from its tables, its flags and its own
 * reflection. */
#pragma once

#include "os/compiler.h"

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A Klass is the JVM's own description of a class; a mirror is its java.lang.Class. */
struct layout {
    size_t alignment;
    size_t reference_bytes;
    uintptr_t reference_base;
    unsigned reference_shift;

    /* An object's Klass is klass_base + ((the word at klass_word >> klass_bit & klass_mask) << klass_shift).
     */
    size_t klass_word;
    unsigned klass_bit, klass_shift;
    uintptr_t klass_mask, klass_base;
    size_t array_length;

    size_t mirror_words, mirror_klass, mirror_reference_count;
    size_t chunk_stack_words; /* 0 without virtual threads */
    size_t loader_label, string_bytes, string_coder;
    uintptr_t object_klass, mirror_class_klass, string_klass, thread_klass;

    struct {
        size_t bytes; /* of the part that all have */
        size_t helper, name, loader_data, first_super, vtable_words;
        size_t instance_bytes, itable_words, map_words;
    } klass;
    struct {
        int32_t slow_path_bit, tag_shift, object_array_tag, header_shift, header_mask, element_shift,
            element_mask;
    } helper;
    size_t symbol_length, symbol_body, loader_handle;
};

INTERNAL struct layout layout;

/* Returns the name of what cannot be found, or NULL. */
const char *layout_open(JNIEnv *jni);

static inline uintptr_t layout_klass_of(uintptr_t word)
{
    return layout.klass_base + ((word >> layout.klass_bit & layout.klass_mask) << layout.klass_shift);
}

/* From a copy of a field. */
static inline uintptr_t layout_referent(const void *slot)
{
    uintptr_t wide;
    uint32_t narrow;
    if (layout.reference_bytes == sizeof wide)
        return *(uintptr_t *)memcpy(&wide, slot, sizeof wide);
    memcpy(&narrow, slot, sizeof narrow);
    return narrow ? layout.reference_base + ((uintptr_t)narrow << layout.reference_shift) : 0;
}
