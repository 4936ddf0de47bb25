#include "os/loader_lock.h"

#include "os/compiler.h"

#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

static pthread_mutex_t *loader_lock;

struct probe {
    const pthread_mutex_t *mutex;
    unsigned depth;
};

static int read_depth(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)module;
    (void)size;
    struct probe *probe = context;
    probe->depth = probe->mutex->__data.__count;
    return 1;
}

/* The caller may hold the loader's other locks too, but a nested call takes only this one again. */
READS_CONSERVATIVELY static bool is_the_lock(const pthread_mutex_t *mutex, pid_t self)
{
    if (mutex->__data.__owner != self || mutex->__data.__kind != PTHREAD_MUTEX_RECURSIVE)
        return false;
    struct probe probe = {mutex, 0};
    dl_iterate_phdr(read_depth, &probe);
    return probe.depth == mutex->__data.__count + 1;
}

/* It is in the loader's initialised data, or in the program's if there is no loader. */
static int search_module(struct dl_phdr_info *module, size_t size, void *loader_base)
{
    (void)size;
    if (loader_base && module->dlpi_addr != (uintptr_t)loader_base)
        return 0;
    pid_t self = gettid();
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum;
         segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        for (uintptr_t place = round_up(start, _Alignof(pthread_mutex_t));
             place + sizeof(pthread_mutex_t) <= start + segment->p_filesz;
             place += _Alignof(pthread_mutex_t)) {
            if (is_the_lock((pthread_mutex_t *)place, self)) {
                loader_lock = (pthread_mutex_t *)place;
                return 1;
            }
        }
    }
    return 0;
}

void os_loader_lock_find(void)
{
    dl_iterate_phdr(search_module, (void *)getauxval(AT_BASE));
}

bool os_loader_lock_is_ours(void)
{
    return loader_lock && __atomic_load_n(&loader_lock->__data.__owner, __ATOMIC_RELAXED) == gettid();
}

enum os_loader_lock_state os_loader_lock_reset(void)
{
    static const pthread_mutex_t unlocked = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (!loader_lock)
        return OS_LOADER_LOCK_UNKNOWN;
    if (!loader_lock->__data.__lock)
        return OS_LOADER_LOCK_WAS_FREE;
    loader_lock->__data = unlocked.__data;
    return OS_LOADER_LOCK_WAS_HELD;
}
