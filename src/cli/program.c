#include "cli/program.h"

#include "cli/command.h"
#include "cli/mapped_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* As much of a file as Linux reads to tell its format. */
    HEAD_BYTES = 256,
};

char *program_find(const char *name)
{
    if (strchr(name, '/'))
        return formatted("%s", name);
    const char *search_path = getenv("PATH");
    char *folders = formatted("%s", search_path ? search_path : "/bin:/usr/bin");
    char *found = NULL;
    bool executable = false;
    for (char *rest = folders; rest && !executable;) {
        const char *folder = strsep(&rest, ":");
        char *path = formatted("%s/%s", *folder ? folder : ".", name);
        struct stat status;
        bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        executable = is_file && eaccess(path, X_OK) == 0;
        /* A file that cannot be executed is kept only to be named in the complaint. */
        if (executable || (is_file && !found)) {
            free(found);
            found = path;
        } else {
            free(path);
        }
    }
    free(folders);
    return found;
}

/* Returns the number of bytes read. `head` is terminated. */
static size_t read_head(const char *path, char head[HEAD_BYTES + 1])
{
    struct mapped_file file;
    size_t bytes = 0;
    if (mapped_file_open(&file, path)) {
        bytes = file.bytes < HEAD_BYTES ? file.bytes : HEAD_BYTES;
        memcpy(head, file.content, bytes);
        mapped_file_close(&file);
    }
    head[bytes] = '\0';
    return bytes;
}

char *program_interpreter(const char *path)
{
    char head[HEAD_BYTES + 1];
    if (read_head(path, head) < 2 || strncmp(head, "#!", 2) != 0)
        return NULL;
    head[strcspn(head, "\n")] = '\0';
    char *position = NULL;
    const char *interpreter = strtok_r(head + 2, " \t", &position);
    if (!interpreter)
        return NULL;
    if (strcmp(basename(interpreter), "env") == 0 && access(interpreter, X_OK) == 0)
        for (const char *word; (word = strtok_r(NULL, " \t", &position));)
            if (word[0] != '-' && !strchr(word, '='))
                return program_find(word);
    return formatted("%s", interpreter);
}

/* The test that shells use: no zero byte in the first line. */
static bool is_text(const char *path)
{
    char head[HEAD_BYTES + 1];
    size_t bytes = read_head(path, head);
    return strlen(head) == bytes || strchr(head, '\n');
}

void program_become(const char *path, char **arguments)
{
    execv(path, arguments);
    int error = errno;
    if (error == ENOEXEC && is_text(path)) {
        /* This variant hands a script without a "#!" line to the shell. */
        execvp(path, arguments);
        error = errno;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (error == ENOENT && exists)
        fail(STATUS_NOT_FOUND, "%s: its interpreter or loader does not exist", path);
    if (exists && S_ISDIR(status.st_mode))
        error = EISDIR;
    fail(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE, "%s: %s", path, strerror(error));
}
