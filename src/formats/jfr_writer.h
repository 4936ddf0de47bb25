/* Events and their constants, gathered in memory and then added to the file together.
 * A constant's key follows from its value, so it is the same in every chunk and in every run. */
#pragma once

#include "events/sites.h"
#include "formats/jfr_file.h"
#include "formats/jfr_types.h"
#include "formats/jfr_values.h"
#include "os/unwind/unwind.h"

#include <sys/types.h>

struct jfr_writer {
    struct jfr_file file;
    bool has_java_names; /* as events/java_name.h describes */
    struct bytes events;
    uint64_t batch_start_ns;
    struct bytes pools;
    size_t pool_count;
    /* The constants that the chunk has, as a hash set. */
    struct bytes known;
    size_t known_count;
    /* The native frames that it has, as a cache by address. */
    struct bytes frames;
    struct bytes stack; /* one under construction */
};

/* An event all of whose fields are numbers, the first being its start. */
#define JFR_EVENT(writer, type, ...)                                                                         \
    do {                                                                                                     \
        size_t start_ = jfr_begin_record(&(writer)->events, type);                                           \
        JFR_ADD(&(writer)->events, __VA_ARGS__);                                                             \
        jfr_end_record(&(writer)->events, start_);                                                           \
    } while (0)

/* Each returns a key, which is 0 for NULL and for a stack without frames. */
uint64_t jfr_text_key(struct jfr_writer *writer, enum jfr_type type, const char *text);
/* A type of objects, or a module, which stands for its functions' class. */
uint64_t jfr_class_key(struct jfr_writer *writer, const char *name);
/* `serial` tells apart the threads that have had one ID. */
uint64_t jfr_thread_key(struct jfr_writer *writer, pid_t id, uint64_t serial);
uint64_t jfr_stack_key(struct jfr_writer *writer, const struct os_stack *stack);
uint64_t jfr_object_key(struct jfr_writer *writer, uintptr_t address, const char *type);

/* For a stack that is known by a hash of its frames. If the first says so, the second must follow. */
bool jfr_stack_is_new(struct jfr_writer *writer, uint64_t hash, uint64_t *key);
void jfr_add_stack(struct jfr_writer *writer, uint64_t key, const struct site *site);

/* Writes what has been gathered, or warns and drops it. If file.needs_chunk is then set, what comes next must
 * stand on its own. False if anything was dropped. */
bool jfr_writer_flush(struct jfr_writer *writer, uint64_t now_ns);

void jfr_writer_release(struct jfr_writer *writer, bool is_own);
