/* The name of a class loader, read from the heap while the program runs. */
#pragma once

#include "jvm/walk/snapshot.h"

/* As names_add_loader, and nothing for the bootstrap loader. False if it cannot be read. */
bool loaders_add_name(const struct snapshot *snapshot, uintptr_t loader_data, struct bytes *out);
