#include "trace/classes.h"

#include "os/buffer.h"
#include "os/memory.h"
#include "trace/census.h"

#include <string.h>

/* Names never move, so they lie in pieces of this size. */
#define TEXT_PIECE_BYTES (64 * KIB)

enum {
    FEWEST_SLOTS = 1024
};

object_class (*class_of)(const void *object);
const struct census_taker *census_taker;

static struct {
    struct buffer names;
    size_t count; /* without CLASS_OTHER */
    object_class *slots;
    size_t slot_count;
    char *text;
    size_t text_room_bytes;
} classes;

const char *class_name(object_class class)
{
    return class == CLASS_OTHER ? "(other)" : ((const char **)classes.names.data)[class - 1];
}

size_t class_count(void)
{
    return classes.count + 1;
}

static object_class *slot_for(const char *name, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ (uint8_t)name[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t index = hash >> 32;; index++) {
        object_class *slot = &classes.slots[index & (classes.slot_count - 1)];
        if (!*slot || (strncmp(class_name(*slot), name, bytes) == 0 && !class_name(*slot)[bytes]))
            return slot;
    }
}

static bool enlarge_table(void)
{
    size_t count = max_size(2 * classes.slot_count, FEWEST_SLOTS);
    object_class *slots = os_map(count * sizeof *slots);
    if (!slots)
        return false;
    if (classes.slots)
        os_unmap(classes.slots, classes.slot_count * sizeof *slots);
    classes.slots = slots;
    classes.slot_count = count;
    for (object_class class = 1; class <= classes.count; class ++)
        *slot_for(class_name(class), strlen(class_name(class))) = class;
    return true;
}

static const char *keep_text(const char *name, size_t bytes)
{
    if (classes.text_room_bytes <= bytes) {
        classes.text = os_map(TEXT_PIECE_BYTES);
        classes.text_room_bytes = classes.text ? TEXT_PIECE_BYTES : 0;
    }
    if (!classes.text)
        return NULL;
    const char *copy = memcpy(classes.text, name, bytes);
    classes.text += bytes + 1;
    classes.text_room_bytes -= bytes + 1;
    return copy;
}

object_class class_named(const char *name)
{
    size_t bytes = min_size(strlen(name), LONGEST_CLASS_NAME_BYTES);
    while (bytes && (name[bytes] & 0xC0) == 0x80)
        bytes--;
    if (2 * classes.count >= classes.slot_count && !enlarge_table())
        return CLASS_OTHER;
    object_class *slot = slot_for(name, bytes);
    if (*slot || class_count() == CLASS_LIMIT || !buffer_reserve(&classes.names, class_count() * sizeof name))
        return *slot;
    const char *copy = keep_text(name, bytes);
    if (copy) {
        ((const char **)classes.names.data)[classes.count++] = copy;
        *slot = (object_class)classes.count;
    }
    return *slot;
}
