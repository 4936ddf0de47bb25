#include "cli/live/queue.h"

#include "cli/live/printable.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

/* In the order in which slots are taken. */
enum vacancy {
    VACANCY_FREE,
    VACANCY_FINISHED,
    VACANCY_POINTLESS, /* a question whose asker has left */
    VACANCY_NONE,
};

static struct flock lock_on(const struct page *page, const struct live_command *slot)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = (char *)slot - (char *)page->shared, .l_len = 1};
}

static enum vacancy vacancy_of(const struct page *page, const struct live_command *slot, unsigned state)
{
    struct flock lock = lock_on(page, slot);
    if (fcntl(page->descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        return VACANCY_NONE;
    switch (state) {
    case LIVE_FREE:
        return VACANCY_FREE;
    case LIVE_DONE:
    case LIVE_FAILED:
        return VACANCY_FINISHED;
    case LIVE_QUEUED:
        return slot->code == LIVE_CONFIG || slot->code == LIVE_TAKE_CENSUS ? VACANCY_POINTLESS : VACANCY_NONE;
    default:
        return VACANCY_NONE;
    }
}

static struct live_command *claim_slot(const struct page *page)
{
    struct live_command *best = &page->shared->commands[0];
    enum vacancy best_vacancy = VACANCY_NONE;
    unsigned best_state = LIVE_FREE;
    for (size_t index = 0; index < LIVE_COMMAND_SLOTS; index++) {
        struct live_command *slot = &page->shared->commands[index];
        unsigned state = atomic_load(&slot->state);
        enum vacancy vacancy = vacancy_of(page, slot, state);
        if (vacancy < best_vacancy || (vacancy == best_vacancy && slot->ticket < best->ticket)) {
            best = slot;
            best_vacancy = vacancy;
            best_state = state;
        }
    }
    if (best_vacancy == VACANCY_NONE || !atomic_compare_exchange_strong(&best->state, &best_state, LIVE_FREE))
        return NULL;
    struct flock lock = lock_on(page, best);
    return fcntl(page->descriptor, F_OFD_SETLK, &lock) == 0 ? best : NULL;
}

static void fill_slot(const struct page *page, struct live_command *slot, const struct request *request)
{
    slot->ticket = ++page->shared->last_ticket;
    slot->code = request->code;
    slot->number = request->number;
    (void)snprintf(slot->text, sizeof slot->text, "%s", request->text ? request->text : "");
    slot->reply[0] = '\0';
    atomic_store(&slot->state, LIVE_QUEUED);
}

enum queue_outcome queue_submit(const struct page *page, const struct request *request,
                                struct live_command **slot)
{
    if (flock(page->descriptor, LOCK_EX | LOCK_NB) != 0)
        return QUEUE_LOCKED;
    *slot = claim_slot(page);
    if (*slot)
        fill_slot(page, *slot, request);
    flock(page->descriptor, LOCK_UN);
    page_ring(page);
    return *slot ? QUEUE_ACCEPTED : QUEUE_FULL;
}

bool queue_withdraw(struct live_command *slot)
{
    unsigned state = LIVE_QUEUED;
    return atomic_compare_exchange_strong(&slot->state, &state, LIVE_FREE);
}

char *queue_take_reply(struct live_command *slot)
{
    /* A private copy cannot grow between being measured and being read. */
    struct live_command copy = *slot;
    atomic_store(&slot->state, LIVE_FREE);
    return printable_lines(copy.reply, sizeof copy.reply);
}
