#include "trace/links.h"

#include "trace/marker.h"

struct address_map short_links = {.entry_bytes = sizeof(struct link)};
struct address_map long_links = {.entry_bytes = sizeof(struct link)};

enum link_result links_add(struct address_map *links, void **word, const void *target)
{
    struct link *link = address_map_find(links, word);
    enum link_result result = link ? LINK_EXISTS : LINK_DONE;
    if (!link)
        link = address_map_add(links, word);
    if (!link)
        return LINK_NO_MEMORY;
    link->target = target;
    return result;
}

enum link_result links_move(struct address_map *links, void **word, void **new_word)
{
    if (!address_map_find(links, new_word))
        return address_map_rekey(links, word, new_word) ? LINK_DONE : LINK_MISSING;
    if (new_word == word)
        return LINK_DONE;
    return address_map_find(links, word) ? LINK_EXISTS : LINK_MISSING;
}

size_t links_clear_dead(struct address_map *links, bool final)
{
    struct link *all = links->entries.data;
    uint32_t kept = 0;
    size_t cleared = 0;
    for (uint32_t i = 0; i < links->count; i++) {
        void **word = all[i].entry.key;
        if (final && is_unreached(word))
            continue;
        if (is_unreached(all[i].target)) {
            *word = NULL;
            cleared++;
        } else {
            all[kept++] = all[i];
        }
    }
    address_map_truncate(links, kept);
    if (final)
        address_map_reindex(links);
    return cleared;
}
