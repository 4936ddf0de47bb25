/* Copies of the editions of plugin.c, all at one path that the test may do with as it likes. */
#pragma once

struct plugin {
    void *handle;
    void (*call)(void (*callback)(void));
};

#define PLUGIN_FILE "plugin.so"

/* The fixtures of a group: it runs in a folder of its own. */
int enter_plugin_folder(void **state);
int remove_plugin_folder(void **state);

/* As a new file, as package managers do it. */
void install_plugin(const char *edition);
/* Into the same file, as cp does it. */
void overwrite_plugin(const char *edition);

struct plugin load_plugin(const char *edition);

/* Fails unless the body returns. The child does not run destructors. */
void run_in_child(void (*body)(void));
