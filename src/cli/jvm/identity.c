#include "cli/jvm/identity.h"

#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct identity {
    uid_t user;
    gid_t group;
    gid_t *groups;
    size_t group_count;
};

static bool is_borrowed;

/* The numbers of a line of the status are the real ID, the effective one, and two more. */
static unsigned effective_id(char *numbers)
{
    (void)strtoul(numbers, &numbers, 10);
    return (unsigned)strtoul(numbers, NULL, 10);
}

static void read_groups(struct identity *identity, char *numbers)
{
    for (char *end = NULL;; numbers = end) {
        gid_t group = (gid_t)strtoul(numbers, &end, 10);
        if (end == numbers)
            return;
        identity->groups = resized(identity->groups, identity->group_count + 1, sizeof group);
        identity->groups[identity->group_count++] = group;
    }
}

static struct identity identity_of(const struct process *process)
{
    FILE *stream = process_stream_of(process_open_entry(process, "status", O_RDONLY));
    if (!stream)
        fail(STATUS_FAILED, "process %d has ended", process->id);
    struct identity identity = {.user = geteuid(), .group = getegid()};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
        char *numbers = line;
        const char *key = strsep(&numbers, ":");
        if (numbers && strcmp(key, "Uid") == 0)
            identity.user = effective_id(numbers);
        if (numbers && strcmp(key, "Gid") == 0)
            identity.group = effective_id(numbers);
        if (numbers && strcmp(key, "Groups") == 0)
            read_groups(&identity, numbers);
    }
    free(line);
    fclose(stream);
    return identity;
}

void identity_borrow(const struct process *process)
{
    struct identity identity = identity_of(process);
    is_borrowed = identity.user != geteuid() || identity.group != getegid();
    if (is_borrowed && geteuid() != 0)
        fail(STATUS_FAILED, "process %d listens only to user %u in group %u; attach as that user, or as root",
             process->id, identity.user, identity.group);
    if (is_borrowed && (setgroups(identity.group_count, identity.groups) != 0 ||
                        setegid(identity.group) != 0 || seteuid(identity.user) != 0))
        fail(STATUS_FAILED, "cannot become user %u, whom process %d listens to: %s", identity.user,
             process->id, strerror(errno));
    free(identity.groups);
}

void identity_give_back(void)
{
    if (is_borrowed && (seteuid(0) != 0 || setegid(getgid()) != 0))
        fail(STATUS_FAILED, "cannot become root again: %s", strerror(errno));
    is_borrowed = false;
}
