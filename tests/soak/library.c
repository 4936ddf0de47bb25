/* Opens a library, keeps chains only in its static and its thread-local data, and closes it. */
#include "chain.h"
#include "chores.h"

#include <dlfcn.h>

claim library_claim;
static const char *library_path;

void library_init(const char *path)
{
    library_path = path;
}

static void hold_in(void *library, const char *name, struct random *random)
{
    void **slot = dlsym(library, name);
    REQUIRE(slot && !*slot, "%s is missing, or the library was never closed", name);
    void *roots = door_add_roots(slot, 1);
    uint64_t seed = new_seed(random);
    *slot = chain_new(seed);
    for (size_t i = random_below(random, 8); i; i--)
        churn(random);
    chain_check(*slot, seed, name);
    door_remove_roots(roots);
}

void use_library(struct random *random)
{
    if (!try_claim(&library_claim))
        return;
    void *library = dlopen(library_path, RTLD_NOW);
    REQUIRE(library, "%s", dlerror());
    hold_in(library, "plugin_static_slots", random);
    hold_in(library, "plugin_thread_slots", random);
    REQUIRE(dlclose(library) == 0, "%s", dlerror());
    counts.libraries++;
    library_claim = false;
}
