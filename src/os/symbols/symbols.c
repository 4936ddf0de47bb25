#include "os/symbols/symbols.h"

#include "os/demangle/demangle.h"
#include "os/symbols/elf_debug.h"
#include "os/symbols/elf_symbols.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* When either the answers or their texts are full, all are forgotten. */
    ANSWER_SLOTS = 4096,
    MOST_ANSWERS = ANSWER_SLOTS / 4 * 3,
    TEXT_BYTES = MIB,
    /* A name that would be longer is of no more use than its mangled form. */
    LONGEST_DEMANGLED_BYTES = 8 * KIB,
    LONGEST_ANSWER_BYTES = NAME_MAX + 1 + PATH_MAX + sizeof(union elf_symbol_buffer),
};

/* The texts are offsets into `texts`. Zero stands for none, and a slot without a module is free. */
struct answer {
    uint64_t key;
    uint32_t module, function, file, line;
};

/* Guarded by the caller. */
struct symbol_cache {
    size_t answer_count, text_bytes;
    struct elf_image image;
    union elf_symbol_buffer buffer;
    char demangled[LONGEST_DEMANGLED_BYTES];
    char build_id[2 * ELF_LONGEST_BUILD_ID_BYTES + 1];
    struct elf_debug debug;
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

static void describe(struct answer *answer, uint64_t module_key, uintptr_t offset)
{
    struct elf_debug_module *debug = elf_debug_module(&cache->debug, &cache->image, module_key);
    const char *function = elf_function_at(&cache->image, offset, &cache->buffer)
                               ?: elf_debug_function_at(debug, offset, &cache->buffer);
    if (function && os_demangle(function, false, cache->demangled, sizeof cache->demangled))
        function = cache->demangled;
    answer->function = keep_text(function, sizeof cache->buffer - 1);
    answer->line = elf_debug_line_at(debug, &cache->image, offset, &cache->debug.search);
    answer->file = keep_text(answer->line ? cache->debug.search.path : NULL, PATH_MAX - 1);
}

static const struct answer *look_up(const struct elf_module *module, uint64_t module_key, uintptr_t address,
                                    uint64_t key)
{
    if (cache->answer_count == MOST_ANSWERS || cache->text_bytes > TEXT_BYTES - LONGEST_ANSWER_BYTES) {
        memset(cache->answers, 0, sizeof cache->answers);
        cache->answer_count = cache->text_bytes = 0;
    }
    struct elf_image *image = &cache->image;
    struct answer answer = {.key = key};
    if (elf_image_read(image, module))
        describe(&answer, module_key, address - image->bias);
    answer.module = keep_text(elf_image_name(image), NAME_MAX);
    cache->answer_count++;
    struct answer *slot = slot_for(key);
    *slot = answer;
    return slot;
}

static bool find_module(uintptr_t address, struct elf_module *module)
{
    if (!cache)
        cache = os_map(sizeof *cache);
    return cache && elf_module_find(address, module);
}

struct os_symbol os_symbol_for(uintptr_t address)
{
    int saved_errno = errno;
    struct os_symbol symbol = {.module = "unknown", .offset = address};
    /* A call that does not return may be its function's last instruction. */
    uintptr_t call = address - 1;
    struct elf_module module;
    if (find_module(call, &module)) {
        uint64_t module_key = fingerprint(&module), key = elf_mix(module_key, call);
        const struct answer *answer = slot_for(key);
        if (!answer->module)
            answer = look_up(&module, module_key, call, key);
        symbol.module = cache->texts + answer->module;
        symbol.function = answer->function ? cache->texts + answer->function : NULL;
        symbol.file = answer->file ? cache->texts + answer->file : NULL;
        symbol.line = answer->line;
        symbol.offset = address - module.map->l_addr;
    }
    errno = saved_errno;
    return symbol;
}

struct os_code_segment os_code_segment_for(uintptr_t address)
{
    int saved_errno = errno;
    struct os_code_segment result = {0};
    struct elf_module module;
    uintptr_t call = address - 1;
    bool is_read = find_module(call, &module) && elf_image_read(&cache->image, &module);
    const Elf64_Phdr *segment =
        is_read ? elf_image_segment_around(&cache->image, call - cache->image.bias) : NULL;
    if (segment) {
        uintptr_t start = cache->image.bias + segment->p_vaddr;
        elf_build_id_text(elf_image_build_id(&cache->image), cache->build_id);
        result = (struct os_code_segment){
            elf_image_path(&cache->image), cache->build_id, round_down(start, OS_PAGE_BYTES),
            round_up(start + segment->p_memsz, OS_PAGE_BYTES), round_down(segment->p_offset, OS_PAGE_BYTES)};
    }
    errno = saved_errno;
    return result;
}
