/* Types say where an object's references are. They belong to loaders, and can be unloaded and replaced. */
#ifndef LUCIDGC_TYPES_H
#define LUCIDGC_TYPES_H

#include "threads.h"

/* The types of the objects that the library makes. Your own are numbered from LGC_FIRST_RUNTIME_TYPE. */
enum {
    LGC_TYPE_WEAK = 1,
    LGC_TYPE_SOFT = 2,
    LGC_TYPE_EPHEMERON = 3,
    LGC_TYPE_CONTINUATION = 4,
    LGC_FIRST_RUNTIME_TYPE = 16,
    LGC_TYPE_LIMIT = 1 << 20,
};

/* A word that holds a value. The name, which may be NULL, appears in messages. */
typedef struct lgc_field {
    const char *name;
    size_t offset;
} lgc_field;

/* clang-format off */
#define LGC_FIELD(structure, member) {#member, offsetof(structure, member)}
/* clang-format on */

typedef struct lgc_visitor lgc_visitor;

/* Shows the collector the words that hold values, which it may change.
 *
 * It runs while the attached threads are stopped, on any thread, and on several at once, even for the same
 * object. So keep an offset, not a pointer into another object that the callback would have to correct.
 * It may call lgc_visit and read `subject` and memory outside the heap, but no other object and
 * no other function of this library. It may be called for an object that has become unreachable.
 * Under metronome it also runs inside lgc_will_change on its object, and inside a switch to or the finishing
 * of its continuation, while other threads run. */
typedef void (*lgc_trace)(lgc_visitor *visitor, void *subject);

/* Visits `count` values that lie side by side. They are up to date when it returns. */
LGC_API void lgc_visit(lgc_visitor *visitor, void *slots, size_t count);

typedef struct lgc_loader lgc_loader;

/* An object is `bytes` of fixed part, header included, and then as many elements as it was given room
 * for; the collector goes by its size, so keep the exact length in a field. A type without fields, element
 * fields and a callback is pointer-free. The library copies the names and the lists. */
typedef struct lgc_type_info {
    const char *name;
    size_t bytes;
    const lgc_field *fields;
    size_t field_count;

    /* For arrays that hold values. The offsets count from the start of an element. */
    size_t element_bytes;
    const lgc_field *element_fields;
    size_t element_field_count;

    /* Instead of fields, for anything else. Its subject is the object, which may still be all zero. */
    lgc_trace trace;

    /* NULL for a type that is never unloaded. */
    lgc_loader *loader;
    /* An object that stands for the type, or NULL. It makes the type anonymous: the type then lives only
     * while this object or an instance is reachable, and keeps this object and its loader alive. */
    void *anonymous_owner;
    /* For the runtime. */
    void *data;
} lgc_type_info;

/* The element fields of a plain array of values, whose element_bytes is sizeof(void *). */
static const lgc_field lgc_value_element[1] __attribute__((unused)) = {{NULL, 0}};

/* Returns the new type, or 0. The number of an unloaded type is used again. */
LGC_API lgc_type lgc_type_define(lgc_thread *thread, const lgc_type_info *info, size_t info_bytes,
                                 lgc_error *error);

/* What the type was defined with. The name is valid until the type is unloaded or redefined. */
LGC_API const char *lgc_type_name(lgc_type type);
LGC_API void *lgc_type_data(lgc_type type);

/* A loader and its types live while the object `owner` or an instance of one of the types is reachable,
 * and keep `owner` alive. A global collection then unloads them, and tells the hooks. So hold `owner`
 * for as long as you use the loader or its types. NULL if memory has run out. */
LGC_API lgc_loader *lgc_loader_new(lgc_thread *thread, const char *name, void *owner, void *data);

/* The object that stands for the type: its anonymous owner, its loader's owner, or NULL. Ask only while an
 * instance or that object is reachable. */
LGC_API void *lgc_type_owner(lgc_thread *thread, lgc_type type);

/* Rewrites one instance for its new layout, with plain stores. The world is stopped, and it may read other
 * objects and roots, but must not allocate. It may be given instances that have become unreachable. */
typedef void (*lgc_convert)(void *object, void *data);

/* Hot swapping, with the world stopped. The first gives a type a new name, layout and data, but not another
 * loader or owner. The second makes every instance of one type an instance of another. Instances keep their
 * size, so both refuse, and change nothing, if one, even a dead one that has not been collected, is smaller
 * than the new fixed part. `convert` may be NULL. An lgc_alloc that another thread is waiting in counts as an
 * instance, and returns one of the new type. Safepoints. */
LGC_API bool lgc_type_redefine(lgc_thread *thread, lgc_type type, const lgc_type_info *info,
                               size_t info_bytes, lgc_convert convert, void *data, lgc_error *error);
LGC_API bool lgc_type_replace(lgc_thread *thread, lgc_type type, lgc_type successor, lgc_convert convert,
                              void *data, lgc_error *error);

#endif
