/* The exports of a library that is already loaded. */
#pragma once

/* Of the library that holds the address `inside`. NULL if it has none of that name. */
void *os_library_symbol(const void *inside, const char *name);
