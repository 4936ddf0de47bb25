#include "cli/jvm/channel.h"

#include "cli/command.h"
#include "cli/jvm/hotspot.h"
#include "cli/jvm/identity.h"
#include "cli/live/printable.h"
#include "cli/live/waiting.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* For a JVM that is still starting, and again for one that is in a pause when the signal comes. */
#define LISTENING_PATIENCE_NS (5 * NS_PER_S)
/* Loading waits for a pause to end, too. */
#define REPLY_PATIENCE_NS (20 * NS_PER_S)
#define RETRY_AFTER_NS (10 * NS_PER_MS)

enum {
    /* A reply is a few lines, of which two may hold a path. */
    REPLY_BYTES = 4 * CHANNEL_ARGUMENT_BYTES,
};

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct door {
    const struct process *process;
    uint64_t inner_id;
    int folder; /* the JVM's /tmp */
};

/* -1 unless the JVM itself listens. Anyone can make a file of that name, and an ended JVM may have left one.
 */
static int try_connecting(const struct door *door)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/.java_pid%" PRIu64,
                   door->folder, door->inner_id);
    int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (channel < 0)
        return -1;
    struct ucred peer;
    socklen_t bytes = sizeof peer;
    if (connect(channel, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &peer, &bytes) == 0 && peer.pid == door->process->id)
        return channel;
    close(channel);
    return -1;
}

static bool send_quit(const struct process *process)
{
    /* Through the folder, the signal cannot reach a later process with the same ID. */
    return syscall(SYS_pidfd_send_signal, process->folder, SIGQUIT, NULL, 0) == 0 ||
           (errno != ESRCH && kill(process->id, SIGQUIT) == 0);
}

static bool is_told_to_end(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t index = 0; index < sizeof ending_signals / sizeof *ending_signals; index++) {
        struct sigaction action;
        if (sigismember(&pending, ending_signals[index]) &&
            sigaction(ending_signals[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

static int await_listener(const struct door *door)
{
    for (uint64_t deadline_ns = os_now_ns() + LISTENING_PATIENCE_NS;; sleep_for(RETRY_AFTER_NS)) {
        int channel = try_connecting(door);
        if (channel >= 0 || is_told_to_end() || process_has_ended(door->process) ||
            os_now_ns() >= deadline_ns)
            return channel;
    }
}

/* Our own end is put off for as long as the file exists. */
static int knock(const struct door *door)
{
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t index = 0; index < sizeof ending_signals / sizeof *ending_signals; index++)
        sigaddset(&held, ending_signals[index]);
    char *name = formatted(".attach_pid%" PRIu64, door->inner_id);
    sigprocmask(SIG_BLOCK, &held, &before);
    int file = openat(door->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 && errno != EEXIST)
        fail(STATUS_FAILED, "cannot write in the /tmp of process %d, where it would listen: %s",
             door->process->id, strerror(errno));
    int channel = send_quit(door->process) ? await_listener(door) : -1;
    if (file >= 0) {
        unlinkat(door->folder, name, 0);
        close(file);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(name);
    return channel;
}

static void require_running(const struct process *process, struct process_status *status)
{
    if (!process_read_status(process, status))
        fail(STATUS_FAILED, "process %d has ended", process->id);
    if (status->is_stopped)
        fail(STATUS_FAILED, "process %d is stopped; try again when it runs", process->id);
}

/* With -Xrs a JVM listens from its start, and SIGQUIT would end it. -1 if it is ready for the signal. */
static int await_readiness(const struct door *door)
{
    const struct process *process = door->process;
    for (uint64_t deadline_ns = os_now_ns() + LISTENING_PATIENCE_NS;; sleep_for(RETRY_AFTER_NS)) {
        struct process_status status;
        require_running(process, &status);
        int channel = try_connecting(door);
        if (channel >= 0)
            return channel;
        bool takes_quit = hotspot_takes_quit(process);
        bool is_late = os_now_ns() >= deadline_ns;
        if ((takes_quit || is_late) && hotspot_forbids_attaching(process))
            fail(
                STATUS_FAILED,
                "process %d runs with -XX:+DisableAttachMechanism; start it with \"lucidgc jvm -- java ...\"",
                process->id);
        if (takes_quit)
            return -1;
        if (is_late)
            fail(STATUS_FAILED,
                 "process %d neither listens nor handles SIGQUIT: it is still starting, or runs with -Xrs "
                 "and has lost its socket in /tmp",
                 process->id);
    }
}

int channel_open(const struct process *process)
{
    struct process_status status;
    require_running(process, &status);
    struct door door = {process, status.inner_id, hotspot_open_path(process, "/tmp", O_PATH | O_DIRECTORY)};
    if (door.folder < 0)
        fail(STATUS_FAILED, "cannot open the /tmp of process %d, where it would listen: %s", process->id,
             strerror(errno));
    identity_borrow(process);
    int channel = await_readiness(&door);
    if (channel < 0)
        channel = knock(&door);
    identity_give_back();
    close(door.folder);
    if (channel >= 0)
        return channel;
    require_running(process, &status);
    fail(STATUS_FAILED,
         "process %d did not begin to listen within %" PRIu64
         " s: it may be in a long pause, run with -XX:+DisableAttachMechanism, or have lost its socket in "
         "/tmp",
         process->id, LISTENING_PATIENCE_NS / NS_PER_S);
}

/* A request is far smaller than a socket's buffer. */
static void send_word(const struct process *process, int channel, const char *word)
{
    size_t bytes = strlen(word) + 1;
    if (send(channel, word, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        fail(STATUS_FAILED, "process %d has hung up: %s", process->id, strerror(errno));
}

static size_t receive(const struct process *process, int channel, char reply[REPLY_BYTES])
{
    size_t length = 0;
    for (uint64_t deadline_ns = os_now_ns() + REPLY_PATIENCE_NS; length < REPLY_BYTES;) {
        uint64_t now_ns = os_now_ns();
        if (now_ns >= deadline_ns)
            fail(STATUS_FAILED,
                 "process %d has not replied within %" PRIu64
                 " s, and may still do as asked; see \"lucidgc ps\"",
                 process->id, REPLY_PATIENCE_NS / NS_PER_S);
        poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1,
             (int)((deadline_ns - now_ns) / NS_PER_MS) + 1);
        ssize_t bytes = read(channel, reply + length, REPLY_BYTES - length);
        if (bytes > 0)
            length += (size_t)bytes;
        else if (bytes == 0 || (errno != EAGAIN && errno != EINTR))
            break;
    }
    return length;
}

char *channel_ask(const struct process *process, int channel, const char *operation,
                  const char *const arguments[CHANNEL_ARGUMENTS])
{
    static const char protocol_version[] = "1";
    send_word(process, channel, protocol_version);
    send_word(process, channel, operation);
    for (size_t index = 0; index < CHANNEL_ARGUMENTS; index++)
        send_word(process, channel, arguments[index]);
    char reply[REPLY_BYTES];
    size_t length = receive(process, channel, reply);
    close(channel);
    return printable_lines(reply, length);
}
