/* The state of the machine and of this process, as text for people. */
#pragma once

/* It holds neither the values of environment variables nor the command line. */
void os_system_describe(void (*add_line)(const char *line, void *context), void *context);
