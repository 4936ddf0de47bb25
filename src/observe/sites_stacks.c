#include "observe/sites_stacks.h"

#include "formats/intern.h"
#include "os/memory.h"
#include "os/unwind/unwind.h"

/* Some 15,000 of the deepest stacks. Half as much again is for their innermost frames, and as much for the
 * innermost alone: a leak that begins after months must still be named. */
#define WHOLE_STACKS_BYTES (8 * MIB)
#define RUNTIME_FRAMES_BYTES (4 * MIB)

/* A stack is a list of words: return addresses, runtime frames' numbers, and last perhaps this. */
#define TRUNCATION UINT64_MAX
#define RUNTIME_BIT (UINT64_C(1) << 63)

enum {
    MOST_FRAMES = LGC_MOST_RUNTIME_FRAMES + OS_MOST_FRAMES,
    FEW_FRAMES = 8,
    LONGEST_TEXT_BYTES = 1023,
};

struct runtime_frame {
    uint32_t function;
    uint32_t file;
    unsigned line;
};

/* Too large for the stack of a fiber, and stale words in static data could keep objects alive. */
struct scratch {
    struct os_stack native;
    lgc_site_frame supplied[LGC_MOST_RUNTIME_FRAMES];
    uint64_t words[MOST_FRAMES + 1];
    struct site_frame frames[MOST_FRAMES];
};

static struct {
    struct intern_table stacks;
    struct intern_table runtime; /* its frames and their texts */
    struct scratch *scratch;
    lgc_frame_source source;
    void *source_data;
} kept;

void site_stacks_set_source(lgc_frame_source source, void *data)
{
    kept.source = source;
    kept.source_data = data;
}

static uint32_t keep_runtime(const void *key, size_t bytes)
{
    return intern_find(&kept.runtime, key, bytes, kept.runtime.entries.count < RUNTIME_FRAMES_BYTES);
}

static uint32_t keep_text(const char *text)
{
    size_t bytes = text ? strnlen(text, LONGEST_TEXT_BYTES) : 0;
    while (bytes && (text[bytes] & 0xC0) == 0x80)
        bytes--;
    return bytes ? keep_runtime(text, bytes) : 0;
}

static size_t add_runtime_frames(struct scratch *scratch)
{
    memset(scratch->supplied, 0, sizeof scratch->supplied);
    size_t count = min_size(kept.source(scratch->supplied, LGC_MOST_RUNTIME_FRAMES, kept.source_data),
                            LGC_MOST_RUNTIME_FRAMES);
    for (size_t i = 0; i < count; i++) {
        const lgc_site_frame *supplied = &scratch->supplied[i];
        struct runtime_frame frame = {keep_text(supplied->function), keep_text(supplied->file),
                                      supplied->line};
        scratch->words[i] = RUNTIME_BIT | keep_runtime(&frame, sizeof frame);
    }
    return count;
}

static uint32_t keep_stack(uint64_t *words, size_t count)
{
    static const struct {
        size_t most_words;
        size_t until_bytes;
    } depths[] = {{MOST_FRAMES + 1, WHOLE_STACKS_BYTES},
                  {FEW_FRAMES + 1, WHOLE_STACKS_BYTES / 2 * 3},
                  {2, WHOLE_STACKS_BYTES * 2}};
    uint32_t id = 0;
    for (size_t i = 0; i < sizeof depths / sizeof *depths && count && !id; i++) {
        if (count > depths[i].most_words) {
            count = depths[i].most_words;
            words[count - 1] = TRUNCATION;
        }
        id = intern_find(&kept.stacks, words, count * sizeof *words,
                         kept.stacks.entries.count < depths[i].until_bytes);
    }
    return id;
}

struct site_stack site_stack_capture(void)
{
    struct scratch *scratch = kept.scratch = kept.scratch ?: os_map(sizeof *scratch);
    if (!scratch)
        return (struct site_stack){0};
    size_t count = kept.source ? add_runtime_frames(scratch) : 0;
    os_stack_capture(&scratch->native, OS_MOST_FRAMES);
    memcpy(scratch->words + count, scratch->native.frames, scratch->native.count * sizeof(uintptr_t));
    count += scratch->native.count;
    if (scratch->native.is_truncated)
        scratch->words[count++] = TRUNCATION;
    return site_stack_find(keep_stack(scratch->words, count));
}

struct site_stack site_stack_find(uint32_t id)
{
    return (struct site_stack){id ? intern_entry(&kept.stacks, id)->hash | 1 : 0, id};
}

static struct site_frame runtime_frame(uint32_t id)
{
    struct runtime_frame frame = {0};
    if (id)
        memcpy(&frame, intern_key(&kept.runtime, id), sizeof frame);
    return (struct site_frame){.function =
                                   frame.function ? intern_key(&kept.runtime, frame.function) : "(unnamed)",
                               .file = frame.file ? intern_key(&kept.runtime, frame.file) : NULL,
                               .line = frame.line};
}

void site_stack_list(struct site_stack stack, struct site *site)
{
    site->frame_count = 0;
    site->is_truncated = false;
    if (!stack.id)
        return;
    const uint64_t *words = intern_key(&kept.stacks, stack.id);
    size_t count = intern_entry(&kept.stacks, stack.id)->key_bytes / sizeof *words;
    site->is_truncated = words[count - 1] == TRUNCATION;
    site->frame_count = count - site->is_truncated;
    site->frames = kept.scratch->frames;
    for (size_t i = 0; i < site->frame_count; i++)
        kept.scratch->frames[i] = words[i] & RUNTIME_BIT ? runtime_frame((uint32_t)words[i])
                                                         : (struct site_frame){.address = words[i]};
}

void site_stacks_clear(void)
{
    intern_clear(&kept.stacks);
    intern_clear(&kept.runtime);
}
