#include "formats/jfr_writer.h"

#include "events/java_name.h"
#include "os/symbols/symbols.h"
#include "os/thread.h"

#include <stdio.h>

enum {
    /* A type's number and a key make one word. */
    TYPE_BITS = 7,
    FEWEST_SLOTS = 512,
    /* The kernel's IDs have at most so many bits. */
    THREAD_ID_BITS = 22,
    /* There are a few dozen such texts, all ours, and they are in every cycle's events. */
    SHORT_KEY_BITS = 28,
    LONG_KEY_BITS = 56,
    LONGEST_SYMBOL_BYTES = 4096,
    /* Few programs allocate through more than 4,096 calls. */
    CACHED_FRAME_BITS = 12,
    NATIVE_MODIFIER = 0x100,
};

#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * MULTIPLIER;
    return hash ^ hash >> 29;
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    size_t bytes = strlen(text);
    uint64_t word;
    for (; bytes >= sizeof word; bytes -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 1; bytes; bytes--)
        word = word << 8 | (uint8_t)*text++;
    return mix(hash, word);
}

static uint64_t key_of(uint64_t hash, unsigned bits)
{
    return hash * MULTIPLIER >> (64 - bits) ?: 1;
}

static uint64_t *slot_for(const struct bytes *set, uint64_t entry)
{
    uint64_t *slots = set->memory.data;
    size_t mask = set->count / sizeof *slots - 1;
    size_t index = entry * MULTIPLIER >> 32 & mask;
    while (slots[index] && slots[index] != entry)
        index = (index + 1) & mask;
    return &slots[index];
}

static bool enlarge(struct bytes *set)
{
    struct bytes larger = {0};
    bytes_add_zeros(&larger, max_size(2 * set->count, FEWEST_SLOTS * sizeof(uint64_t)));
    if (larger.has_failed)
        return false;
    const uint64_t *slots = set->memory.data;
    for (size_t i = 0; i < set->count / sizeof *slots; i++)
        if (slots[i])
            *slot_for(&larger, slots[i]) = slots[i];
    bytes_free(set);
    *set = larger;
    return true;
}

/* Whether the chunk lacks the constant. The caller then adds it. */
static bool is_new(struct jfr_writer *writer, enum jfr_type type, uint64_t key)
{
    if (2 * writer->known_count >= writer->known.count / sizeof(uint64_t) && !enlarge(&writer->known))
        return true;
    uint64_t entry = key << TYPE_BITS | type;
    uint64_t *slot = slot_for(&writer->known, entry);
    if (*slot)
        return false;
    *slot = entry;
    writer->known_count++;
    return true;
}

/* A pool of one entry, whose value follows. */
static struct bytes *begin_constant(struct jfr_writer *writer, enum jfr_type type, uint64_t key)
{
    writer->pool_count++;
    JFR_ADD(&writer->pools, type, 1, key);
    return &writer->pools;
}

static uint64_t text_key(struct jfr_writer *writer, enum jfr_type type, const char *text, unsigned bits)
{
    uint64_t key = key_of(mix_text(0, text), bits);
    if (is_new(writer, type, key))
        jfr_add_text(begin_constant(writer, type, key), text, LONGEST_SYMBOL_BYTES);
    return key;
}

uint64_t jfr_text_key(struct jfr_writer *writer, enum jfr_type type, const char *text)
{
    return text ? text_key(writer, type, text, SHORT_KEY_BITS) : 0;
}

uint64_t jfr_thread_key(struct jfr_writer *writer, pid_t id, uint64_t serial)
{
    uint64_t key = serial << THREAD_ID_BITS | (uint64_t)id;
    if (!is_new(writer, JFR_THREAD, key))
        return key;
    char name[OS_THREAD_NAME_BYTES];
    os_thread_name(id, name);
    /* Readers take threads with one Java ID for the same, and show the Java name. */
    struct bytes *out = begin_constant(writer, JFR_THREAD, key);
    jfr_add_text(out, name, sizeof name);
    JFR_ADD(out, (uint64_t)id);
    jfr_add_text(out, name, sizeof name);
    JFR_ADD(out, serial ?: key << THREAD_ID_BITS, 0, false);
    return key;
}

static uint64_t loader_key(struct jfr_writer *writer, const char *name, unsigned bits)
{
    uint64_t key = text_key(writer, JFR_SYMBOL, name, bits);
    if (is_new(writer, JFR_CLASS_LOADER, key))
        JFR_ADD(begin_constant(writer, JFR_CLASS_LOADER, key), 0, key);
    return key;
}

static uint64_t java_class_key(struct jfr_writer *writer, const char *name)
{
    uint64_t key = key_of(mix_text(1, name), LONG_KEY_BITS);
    if (!is_new(writer, JFR_CLASS, key))
        return key;
    uint64_t loader = loader_key(writer, java_name_loader(name), LONG_KEY_BITS);
    jfr_add_text(begin_constant(writer, JFR_SYMBOL, key), name, java_name_class_bytes(name));
    JFR_ADD(begin_constant(writer, JFR_CLASS, key), loader, key, 0, 0, false);
    return key;
}

/* Views take the classes of a loader other than "bootstrap" for the application's. */
uint64_t jfr_class_key(struct jfr_writer *writer, const char *name)
{
    if (writer->has_java_names)
        return java_class_key(writer, name);
    uint64_t loader = loader_key(writer, "native", SHORT_KEY_BITS);
    uint64_t key = text_key(writer, JFR_SYMBOL, name, LONG_KEY_BITS);
    if (is_new(writer, JFR_CLASS, key))
        JFR_ADD(begin_constant(writer, JFR_CLASS, key), loader, key, 0, 0, false);
    return key;
}

uint64_t jfr_object_key(struct jfr_writer *writer, uintptr_t address, const char *type)
{
    uint64_t class = jfr_class_key(writer, type);
    uint64_t key = key_of(mix(mix(0, address), class), LONG_KEY_BITS);
    if (is_new(writer, JFR_OLD_OBJECT, key))
        JFR_ADD(begin_constant(writer, JFR_OLD_OBJECT, key), address, class, 0, 0);
    return key;
}

static uint64_t method_key(struct jfr_writer *writer, const char *module, const char *function, int modifiers)
{
    uint64_t class = jfr_class_key(writer, module);
    uint64_t name = text_key(writer, JFR_SYMBOL, function, LONG_KEY_BITS);
    uint64_t descriptor = jfr_text_key(writer, JFR_SYMBOL, "()V");
    uint64_t key = key_of(mix(mix(0, class), name), LONG_KEY_BITS);
    if (is_new(writer, JFR_METHOD, key))
        JFR_ADD(begin_constant(writer, JFR_METHOD, key), class, name, descriptor, (uint64_t)modifiers, false);
    return key;
}

static uint64_t java_method_key(struct jfr_writer *writer, const struct site_frame *frame)
{
    uint64_t class = jfr_class_key(writer, frame->java_class);
    uint64_t name = text_key(writer, JFR_SYMBOL, frame->function, LONG_KEY_BITS);
    uint64_t descriptor = text_key(writer, JFR_SYMBOL, frame->java_descriptor, LONG_KEY_BITS);
    uint64_t key = key_of(mix(mix(mix(0, class), name), descriptor), LONG_KEY_BITS);
    if (is_new(writer, JFR_METHOD, key))
        JFR_ADD(begin_constant(writer, JFR_METHOD, key), class, name, descriptor, 0, false);
    return key;
}

/* A StackFrame as the file has it. Copying a fixed size is quickest. */
struct encoded_frame {
    uintptr_t address;
    uint8_t count;
    char bytes[31];
};

static void encode_frame(struct jfr_writer *writer, uint64_t method, const char *file, unsigned line,
                         const char *type)
{
    JFR_ADD(&writer->stack, method, line && line <= INT32_MAX ? line : UINT32_MAX, 0,
            jfr_text_key(writer, JFR_FRAME_TYPE, type),
            file ? text_key(writer, JFR_SYMBOL, file, LONG_KEY_BITS) : 0);
}

static void encode_native_frame(struct jfr_writer *writer, uintptr_t address)
{
    char offset[sizeof "0x0123456789abcdef"];
    struct os_symbol symbol = os_symbol_for(address);
    if (!symbol.function)
        (void)snprintf(offset, sizeof offset, "0x%zx", symbol.offset);
    encode_frame(writer, method_key(writer, symbol.module, symbol.function ?: offset, NATIVE_MODIFIER),
                 symbol.file, symbol.line, "Native");
}

/* A recursive program has a new stack for nearly every sample, but of the same few frames. */
static void add_native_frame(struct jfr_writer *writer, uintptr_t address)
{
    struct bytes *out = &writer->stack;
    struct encoded_frame *frames = writer->frames.memory.data;
    if (!frames || !bytes_reserve(out, sizeof frames->bytes)) {
        encode_native_frame(writer, address);
        return;
    }
    struct encoded_frame *frame = &frames[address * MULTIPLIER >> (64 - CACHED_FRAME_BITS)];
    char *place = bytes_at(out, out->count);
    if (frame->address == address) {
        memcpy(place, frame->bytes, sizeof frame->bytes);
        out->count += frame->count;
        return;
    }
    size_t start = out->count;
    encode_native_frame(writer, address);
    if (!out->has_failed) {
        *frame = (struct encoded_frame){address, (uint8_t)(out->count - start), ""};
        memcpy(frame->bytes, bytes_at(out, start), frame->count);
    }
}

/* Its frames' constants come between, so it is put together apart. */
static void begin_stack(struct jfr_writer *writer, bool is_truncated, size_t count)
{
    bytes_clear(&writer->stack);
    JFR_ADD(&writer->stack, is_truncated, count);
}

static void end_stack(struct jfr_writer *writer, uint64_t key)
{
    struct bytes *out = begin_constant(writer, JFR_STACK_TRACE, key);
    bytes_add(out, writer->stack.memory.data, writer->stack.count);
    out->has_failed |= writer->stack.has_failed;
}

bool jfr_stack_is_new(struct jfr_writer *writer, uint64_t hash, uint64_t *key)
{
    *key = key_of(hash, LONG_KEY_BITS);
    return is_new(writer, JFR_STACK_TRACE, *key);
}

void jfr_add_stack(struct jfr_writer *writer, uint64_t key, const struct site *site)
{
    size_t cache_bytes = sizeof(struct encoded_frame) << CACHED_FRAME_BITS;
    if (!writer->frames.count && bytes_reserve(&writer->frames, cache_bytes))
        writer->frames.count = cache_bytes;
    begin_stack(writer, site->is_truncated, site->frame_count);
    for (const struct site_frame *each = site->frames; each < site->frames + site->frame_count; each++) {
        if (each->address)
            add_native_frame(writer, each->address);
        else if (each->java_class)
            encode_frame(writer, java_method_key(writer, each), each->file, each->line, "Java");
        else
            encode_frame(writer, method_key(writer, "runtime", each->function, 0), each->file, each->line,
                         "Interpreted");
    }
    end_stack(writer, key);
}

uint64_t jfr_stack_key(struct jfr_writer *writer, const struct os_stack *stack)
{
    uint64_t hash = stack->is_truncated;
    for (size_t i = 0; i < stack->count; i++)
        hash = mix(hash, stack->frames[i]);
    uint64_t key = 0;
    if (stack->count && jfr_stack_is_new(writer, hash, &key)) {
        begin_stack(writer, stack->is_truncated, stack->count);
        for (size_t i = 0; i < stack->count; i++)
            add_native_frame(writer, stack->frames[i]);
        end_stack(writer, key);
    }
    return key;
}

bool jfr_writer_flush(struct jfr_writer *writer, uint64_t now_ns)
{
    if (!writer->events.count && !writer->events.has_failed)
        return true;
    struct jfr_batch batch = {&writer->events, &writer->pools, writer->pool_count, writer->batch_start_ns,
                              now_ns};
    bool is_open = os_file_review(writer->file.file);
    int error = is_open ? jfr_file_add(&writer->file, &batch) : 0;
    if (error)
        os_file_warn(writer->file.file, strerrordesc_np(error), "events are lost for as long as that lasts");
    if ((error || !is_open || writer->file.needs_chunk) && writer->known_count) {
        memset(writer->known.memory.data, 0, writer->known.count);
        writer->known_count = 0;
        bytes_free(&writer->frames);
    }
    bytes_clear(&writer->events);
    bytes_clear(&writer->pools);
    writer->pool_count = 0;
    writer->batch_start_ns = now_ns;
    return is_open && !error;
}

void jfr_writer_release(struct jfr_writer *writer, bool is_own)
{
    jfr_file_release(&writer->file, is_own);
    bytes_free(&writer->events);
    bytes_free(&writer->pools);
    bytes_free(&writer->known);
    bytes_free(&writer->frames);
    bytes_free(&writer->stack);
}
