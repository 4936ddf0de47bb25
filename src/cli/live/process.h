/* Another process, as /proc shows it. Its folder there stays open, and the kernel ties that to the process
 * and not to its number, so a later process with the same ID is never taken for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

struct process {
    pid_t id;
    int folder;
};

struct process_status {
    uint64_t inner_id; /* as the process sees it, in its own PID namespace */
    uid_t user;
    uint64_t caught_signals; /* bit 0 is signal 1 */
    bool is_stopped;
    bool main_thread_has_ended;
};

/* Zero unless the whole text is a process ID. */
pid_t process_id_read(const char *text);

/* Returns 0 or an error number. */
int process_open(struct process *process, pid_t id);
void process_close(struct process *process);

/* False once the process has ended, whether or not its parent has noticed. */
bool process_read_status(const struct process *process, struct process_status *status);
bool process_has_ended(const struct process *process);

/* Opens an entry such as "fd" or "root", through another thread if the main one has ended. */
int process_open_entry(const struct process *process, const char *name, int flags);
/* Takes over such a descriptor. NULL if it is -1. */
FILE *process_stream_of(int descriptor);

/* False if a path may mean another file to it, as in a container. */
bool process_shares_our_files(const struct process *process);

/* The arguments, joined by spaces and printable. The caller frees them. */
char *process_command_line(const struct process *process);

bool process_maps_file(const struct process *process, dev_t device, ino_t inode);
