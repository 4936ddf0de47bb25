#include "trace/toggles.h"

#include "os/buffer.h"

struct toggle {
    void *object;
    enum toggle_strength strength;
};

static struct {
    struct buffer entries;
    size_t count;
} toggles;

static struct toggle *toggle_at(size_t index)
{
    return (struct toggle *)toggles.entries.data + index;
}

bool toggles_add(void *object, enum toggle_strength strength)
{
    if (!buffer_reserve(&toggles.entries, (toggles.count + 1) * sizeof(struct toggle)))
        return false;
    *toggle_at(toggles.count++) = (struct toggle){object, strength};
    return true;
}

void toggles_update(enum toggle_strength (*decide)(void *object))
{
    for (size_t i = 0; i < toggles.count; i++) {
        if (toggle_at(i)->strength == TOGGLE_DROPPED)
            continue;
        enum toggle_strength strength = decide(toggle_at(i)->object);
        toggle_at(i)->strength = strength;
    }
}

void toggles_push_roots(struct marker *marker)
{
    for (size_t i = 0; i < toggles.count; i++)
        if (toggle_at(i)->strength == TOGGLE_STRONG)
            marker_mark(marker, (uintptr_t)toggle_at(i)->object);
}

void toggles_forget_dead(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < toggles.count; i++)
        if (toggle_at(i)->strength != TOGGLE_DROPPED && !is_unreached(toggle_at(i)->object))
            *toggle_at(kept++) = *toggle_at(i);
    toggles.count = kept;
}
