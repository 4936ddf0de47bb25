#include "options/file_name.h"

#include <stdio.h>
#include <string.h>

struct path {
    char *text;
    size_t length; /* beyond the room, if it is too long */
};

static void add(struct path *path, char character)
{
    if (path->length < PATH_MAX)
        path->text[path->length] = character;
    path->length++;
}

static void add_number(struct path *path, const char *lead, int digits, unsigned number)
{
    char text[sizeof "-4294967295"];
    (void)snprintf(text, sizeof text, "%s%0*u", lead, digits, number);
    for (const char *next = text; *next; next++)
        add(path, *next);
}

static bool finish(struct path *path)
{
    add(path, '\0');
    return path->length <= PATH_MAX;
}

static bool take(const char **rest, const char *token)
{
    bool matches = strncmp(*rest, token, strlen(token)) == 0;
    *rest += matches ? strlen(token) : 0;
    return matches;
}

static const char *extension_of(const char *name)
{
    const char *slash = strrchr(name, '/');
    const char *base = slash ? slash + 1 : name;
    const char *dot = strrchr(base, '.');
    return dot && dot != base ? dot : base + strlen(base);
}

bool file_name_expand(const char *name, struct file_naming naming, char path[PATH_MAX])
{
    struct path result = {path, 0};
    const char *extension = extension_of(name);
    bool has_process = false;
    bool has_sequence = false;
    for (const char *rest = name;;) {
        if (rest == extension && naming.alternative && !has_process)
            add_number(&result, ".", 1, (unsigned)naming.process_id);
        if (rest == extension && naming.alternative + has_process > 1)
            add_number(&result, "-", 1, naming.alternative + has_process);
        if (!*rest)
            break;
        if (take(&rest, "%pid") || take(&rest, "%p")) {
            add_number(&result, "", 1, (unsigned)naming.process_id);
            has_process = true;
        } else if (take(&rest, "%seq")) {
            add_number(&result, "", 3, naming.sequence ?: 1);
            has_sequence = true;
        } else {
            add(&result, take(&rest, "%%") ? '%' : *rest++);
        }
    }
    if (naming.sequence && !has_sequence)
        add_number(&result, ".", 3, naming.sequence);
    return finish(&result);
}

bool file_name_has_process(const char *name)
{
    while (*name && strncmp(name, "%p", 2) != 0)
        name += strncmp(name, "%%", 2) == 0 ? 2 : 1;
    return *name != '\0';
}

bool file_name_in_folder(const char *folder, const char *name, char result[PATH_MAX])
{
    struct path path = {result, 0};
    if (name[0] != '/' && strcmp(name, "-") != 0) {
        for (; *folder; folder++) {
            add(&path, *folder);
            if (*folder == '%')
                add(&path, '%');
        }
        if (path.length != 1)
            add(&path, '/');
    }
    for (; *name; name++)
        add(&path, *name);
    return finish(&path);
}
