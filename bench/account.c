#include "account.h"

#include "harness.h"

#include <dlfcn.h>
#include <lucidgc/lucidgc.h>
#include <stdio.h>

/* Hooks run on the allocating thread, and these benchmarks have only one. */
static struct {
    const char *policy; /* NULL without hooks */
    uint64_t target_ns; /* 0 if there is none */
    size_t earlier_collections;
    size_t global_cycles;
    size_t local_cycles;
    size_t halted_cycles;
    size_t pauses;
    size_t pauses_within_target;
    uint64_t pause_start_ns;
    uint64_t longest_pause_ns;
} account;

static void count_pause(uint64_t pause_ns)
{
    account.pauses++;
    account.pauses_within_target += pause_ns <= account.target_ns;
    if (pause_ns > account.longest_pause_ns)
        account.longest_pause_ns = pause_ns;
}

static void count_event(const lgc_event *event, void *data)
{
    (void)data;
    if (event->kind == LGC_EVENT_PAUSE_START)
        account.pause_start_ns = event->time_ns;
    else if (event->kind == LGC_EVENT_PAUSE_END)
        count_pause(event->time_ns - account.pause_start_ns);
    else if (event->kind == LGC_EVENT_CYCLE_HALTED)
        account.halted_cycles++;
    else if (event->cycle->type == LGC_CYCLE_SCAVENGE || event->cycle->type == LGC_CYCLE_PARTIAL)
        account.local_cycles++;
    else
        account.global_cycles++;
}

void account_start(void)
{
    account.earlier_collections = allocator_collection_count();
    /* By name, because one binary runs on both Boehm and the drop-in. */
    __typeof__(lgc_hook_add) *add_hook = dlsym(RTLD_DEFAULT, "lgc_hook_add");
    __typeof__(lgc_get_config) *get_config = dlsym(RTLD_DEFAULT, "lgc_get_config");
    if (!add_hook || !get_config)
        return;
    lgc_config config;
    get_config(&config, sizeof config);
    account.policy = config.policy.text;
    account.target_ns = config.pause_target.number;
    uint64_t events = LGC_EVENT_BIT(LGC_EVENT_PAUSE_START) | LGC_EVENT_BIT(LGC_EVENT_PAUSE_END) |
                      LGC_EVENT_BIT(LGC_EVENT_CYCLE_HALTED) | LGC_EVENT_BIT(LGC_EVENT_CYCLE_END);
    if (!add_hook(events, count_event, NULL))
        harness_fail("cannot add a hook");
}

size_t account_global_cycles(void)
{
    return account.policy ? account.global_cycles
                          : allocator_collection_count() - account.earlier_collections;
}

void account_print(void)
{
    if (!account.policy)
        return;
    printf("policy=%s local_cycles=%zu halted_cycles=%zu pauses=%zu longest_pause_ms=%.3f", account.policy,
           account.local_cycles, account.halted_cycles, account.pauses,
           (double)account.longest_pause_ns / 1e6);
    if (account.target_ns && account.pauses)
        printf(" pause_target_ms=%.3f within_target_percent=%.2f", (double)account.target_ns / 1e6,
               100.0 * (double)account.pauses_within_target / (double)account.pauses);
    printf("\n");
}
