#include "trace/verify_pages.h"

#include "heap/sticky.h"
#include "os/buffer.h"

enum {
    BLOCK_PAGES = BLOCK_BYTES / OS_PAGE_BYTES,
    NO_DIGEST = 0,
};

static struct {
    struct buffer digests; /* one word for each page */
    size_t count;
    bool lacks_memory;
} pages;

static uint64_t digest_of(size_t page)
{
    const uint64_t *words = (const uint64_t *)(space.base + page * OS_PAGE_BYTES);
    uint64_t digest = 0;
    for (size_t i = 0; i < OS_PAGE_BYTES / sizeof *words; i++)
        digest = ((digest ^ digest >> 32) + words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return digest == NO_DIGEST ? ~digest : digest;
}

void verify_pages_remember(void)
{
    pages.count = space.bytes / OS_PAGE_BYTES;
    pages.lacks_memory = !buffer_reserve(&pages.digests, pages.count * sizeof(uint64_t));
    if (pages.lacks_memory)
        pages.count = 0;
    uint64_t *digests = pages.digests.data;
    for (size_t page = 0; page < pages.count; page++)
        digests[page] =
            space.generations[page / BLOCK_PAGES] & STICKY_PROTECTED ? digest_of(page) : NO_DIGEST;
}

void verify_pages_compare(void)
{
    uint64_t *digests = pages.digests.data;
    for (size_t page = 0; page < pages.count; page++)
        if (digests[page] != NO_DIGEST && digests[page] != digest_of(page))
            digests[page] = NO_DIGEST;
}

bool verify_page_is_unchanged(const void *address)
{
    size_t page = space_offset(address) / OS_PAGE_BYTES;
    return pages.lacks_memory || (page < pages.count && ((uint64_t *)pages.digests.data)[page] != NO_DIGEST);
}
