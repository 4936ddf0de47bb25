#include "os/symbols.h"

#include "os/elf_symbols.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* When either the answers or their texts are full, all are forgotten. */
    ANSWER_SLOTS = 4096,
    MOST_ANSWERS = ANSWER_SLOTS / 4 * 3,
    TEXT_BYTES = 256 * KIB,
    LONGEST_ANSWER_BYTES = NAME_MAX + 1 + sizeof(union elf_symbol_buffer),
};

/* The texts are offsets into `texts`. Zero stands for none, and a slot without a module is free. */
struct answer {
    uint64_t key;
    uint32_t module, function;
};

/* Guarded by the caller. */
struct symbol_cache {
    size_t answer_count, text_bytes;
    struct elf_image image;
    union elf_symbol_buffer buffer;
    struct answer answers[ANSWER_SLOTS];
    char texts[1 + TEXT_BYTES];
};

static struct symbol_cache *cache;

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, min_size(sizeof word, count - done));
        hash = elf_mix(hash, word);
    }
    return hash;
}

/* Another library may be loaded in this one's place, even under its name and without a build ID. */
static uint64_t fingerprint(const struct elf_module *module)
{
    if (elf_module_is_permanent(module))
        return 0;
    struct elf_image *image = &cache->image;
    elf_image_read(image, module);
    uint64_t hash = mix_bytes(elf_mix(0, image->start), image->head, image->head_bytes);
    hash = mix_bytes(hash, image->loaded_name, strlen(image->loaded_name));
    struct stat file;
    if (stat(image->loaded_name, &file) == 0)
        hash = mix_bytes(elf_mix(hash, file.st_ino), &file.st_ctim, sizeof file.st_ctim);
    return hash;
}

static struct answer *slot_for(uint64_t key)
{
    size_t slot = key % ANSWER_SLOTS;
    while (cache->answers[slot].module && cache->answers[slot].key != key)
        slot = (slot + 1) % ANSWER_SLOTS;
    return &cache->answers[slot];
}

static uint32_t keep_text(const char *text, size_t longest)
{
    if (!text)
        return 0;
    size_t start = 1 + cache->text_bytes, length = strnlen(text, longest);
    memcpy(cache->texts + start, text, length);
    cache->texts[start + length] = '\0';
    cache->text_bytes += length + 1;
    return (uint32_t)start;
}

static const struct answer *look_up(const struct elf_module *module, uintptr_t address, uint64_t key)
{
    if (cache->answer_count == MOST_ANSWERS || cache->text_bytes > TEXT_BYTES - LONGEST_ANSWER_BYTES) {
        memset(cache->answers, 0, sizeof cache->answers);
        cache->answer_count = cache->text_bytes = 0;
    }
    struct elf_image *image = &cache->image;
    const char *function =
        elf_image_read(image, module) ? elf_function_at(image, address - image->bias, &cache->buffer) : NULL;
    struct answer answer = {.key = key, .function = keep_text(function, sizeof cache->buffer - 1)};
    answer.module = keep_text(elf_image_name(image), NAME_MAX);
    cache->answer_count++;
    struct answer *slot = slot_for(key);
    *slot = answer;
    return slot;
}

struct os_symbol os_symbol_for(uintptr_t address)
{
    int saved_errno = errno;
    struct os_symbol symbol = {.module = "unknown", .offset = address};
    /* A call that does not return may be its function's last instruction. */
    uintptr_t call = address - 1;
    struct elf_module module;
    if (!cache)
        cache = os_map(sizeof *cache);
    if (cache && elf_module_find(call, &module)) {
        uint64_t key = elf_mix(fingerprint(&module), call);
        const struct answer *answer = slot_for(key);
        if (!answer->module)
            answer = look_up(&module, call, key);
        symbol.module = cache->texts + answer->module;
        symbol.function = answer->function ? cache->texts + answer->function : NULL;
        symbol.offset = address - module.map->l_addr;
    }
    errno = saved_errno;
    return symbol;
}
