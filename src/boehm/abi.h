/* Boehm's own declarations, so that the compiler checks every signature and exports every symbol. */
#pragma once

#define GC_BUILD
#define GC_DLL
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS

#include <gc/gc.h>
#include <gc/gc_disclaim.h>
#include <gc/gc_gcj.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>
#include <gc/javaxfc.h>

/* Debian's library also exports these, which its headers leave out. */
enum {
    BOEHM_ARRAYS_BYTES = 0x2c9f0
};
GC_API char GC_arrays[BOEHM_ARRAYS_BYTES];
GC_API GC_push_other_roots_proc GC_push_other_roots;
GC_API GC_abort_func GC_on_abort;
GC_API void **const GC_objfreelist_ptr;
GC_API void **const GC_aobjfreelist_ptr;
GC_API void **const GC_uobjfreelist_ptr;
GC_API void **const GC_auobjfreelist_ptr;
GC_API void GC_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
GC_API void GC_err_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
GC_API void GC_log_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
GC_API void GC_incr_bytes_allocd(size_t bytes);
GC_API void GC_incr_bytes_freed(size_t bytes);
GC_API void GC_noop1(GC_word word);

/* Clients are compiled with the first two numbers. */
enum boehm_kind {
    KIND_POINTER_FREE,
    KIND_NORMAL,
    KIND_UNCOLLECTABLE,
    KIND_POINTER_FREE_UNCOLLECTABLE,
};

/* Boehm's small objects come in up to this many granules, and it keeps a free list for each. */
enum {
    BOEHM_LARGEST_SMALL_GRANULES = 128
};
