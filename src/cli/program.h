/* Finding and starting a program as a shell does. Returned strings are the caller's to free. */
#pragma once

/* Searches PATH unless the name has a slash. NULL when nothing there has that name. */
char *program_find(const char *name);

/* The program that a "#!" line starts, seen through env(1). NULL when the file is no such script. */
char *program_interpreter(const char *path);

/* Replaces this process, or ends it with status 126 or 127. */
_Noreturn void program_become(const char *path, char **arguments);
