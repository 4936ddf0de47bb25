"""The system calls of src/os, and how each can fail."""

import errno
from typing import NamedTuple

# As in injector.c.
SHORT = -1
DISK_FILLS = -2


class Call(NamedTuple):
    errors: tuple[int, ...]
    # Whether its failure can mean different things under different policies. Otherwise they take turns.
    under_each_policy: bool = False
    # Whether the collector may end the process, with a message, when it cannot do without.
    may_be_fatal: bool = False


def call(errors: str, *more: int, under_each_policy: bool = False, may_be_fatal: bool = False) -> Call:
    numbers = tuple(getattr(errno, name) for name in errors.split())
    return Call(numbers + more, under_each_policy, may_be_fatal)


# ENOSYS and EPERM are what seccomp filters and emulators answer. An error that is an answer is left out:
# ENOMEM from mincore and msync, ESRCH from tgkill, and EFAULT from rt_sigprocmask.
CALLS = {
    "access": call("ENOENT EACCES"),
    "clock_gettime": call("EINVAL EPERM"),
    "close": call("EIO EINTR"),
    "fchmod": call("EPERM EIO"),
    "fchown": call("EPERM"),
    "fcntl": call("EMFILE EINVAL"),
    "flock": call("ENOLCK ENOSYS"),
    "fstat": call("ENOMEM EIO ESTALE"),
    "ftruncate": call("EIO EPERM"),
    "futex_wait": call("EINTR ENOSYS", may_be_fatal=True),
    "futex_wake": call("ENOSYS", may_be_fatal=True),
    "getcwd": call("ENOENT"),
    "getrlimit": call("EPERM"),
    "getrusage": call("EPERM"),
    "ioctl": call("ENOMEM EPERM ENOTTY", under_each_policy=True),
    "linkat": call("ENOSPC EPERM"),
    "lstat": call("EIO"),
    "madvise": call("EAGAIN EINVAL ENOSYS", under_each_policy=True),
    "memfd_create": call("EMFILE ENOSYS", under_each_policy=True),
    "mincore": call("EAGAIN ENOSYS", under_each_policy=True),
    "mmap": call("ENOMEM", under_each_policy=True, may_be_fatal=True),
    "mprotect": call("ENOMEM", under_each_policy=True, may_be_fatal=True),
    "mremap": call("ENOMEM", under_each_policy=True),
    "msync": call("ENOSYS", may_be_fatal=True),
    "munmap": call("ENOMEM"),
    "openat": call("EMFILE ENOMEM EACCES"),
    "prctl": call("EPERM"),
    "pread64": call("EIO EINTR", SHORT),
    "pthread_create": call("EAGAIN EPERM", under_each_policy=True),
    "pthread_getattr_np": call("ENOMEM", under_each_policy=True),
    "pthread_setname_np": call("ENOENT"),
    "pthread_sigmask": call("EPERM", may_be_fatal=True),
    "pwrite64": call("ENOSPC EIO EFBIG EINTR", SHORT, DISK_FILLS),
    "read": call("ENOMEM EINTR", SHORT),
    "readlink": call("ENOENT EACCES"),
    "readlinkat": call("ENOENT EACCES"),
    "rename": call("ENOSPC EACCES"),
    "rt_sigprocmask": call("EPERM", may_be_fatal=True),
    "rt_sigtimedwait": call("EAGAIN EPERM"),
    "sched_getaffinity": call("EINVAL EPERM"),
    "sched_setscheduler": call("EPERM"),
    "sched_yield": call("ENOSYS"),
    "sigaction": call("EINVAL", under_each_policy=True, may_be_fatal=True),
    "sigaltstack": call("ENOSYS", under_each_policy=True),
    "stat": call("ENOMEM EIO"),
    "sysinfo": call("EPERM", under_each_policy=True),
    "tgkill": call("EAGAIN EPERM", under_each_policy=True, may_be_fatal=True),
    "unlink": call("EACCES EIO"),
    "userfaultfd": call("EPERM ENOSYS EMFILE", under_each_policy=True),
    "write": call("ENOSPC EIO EPIPE EINTR", SHORT, DISK_FILLS),
}

# Those that only the HotSpot agent makes. EFAULT and EIO are the answers for unmapped memory.
AGENT_CALLS = {
    "calloc": call("ENOMEM"),
    "malloc": call("ENOMEM"),
    "mkdir": call("ENOSPC EACCES"),
    "opendir": call("EMFILE"),
    "posix_spawn": call("EAGAIN ENOMEM"),
    "pread": call("ENOMEM"),
    "process_vm_readv": call("ENOMEM EPERM ENOSYS"),
    "readdir": call("EIO"),
    "scandir": call("ENOMEM EMFILE"),
    "uname": call("EPERM"),
    "waitpid": call("ECHILD"),
}
EVERY_CALL = CALLS | AGENT_CALLS

# The other functions of libc that src/os may use, beside those for strings and memory.
# They make no system call, or none whose failure libc passes on as the system's.
INFALLIBLE = set("""
    __errno_location __libc_single_threaded __libc_stack_end _dl_find_object _exit abort dl_iterate_phdr
    dlerror dlsym explicit_bzero get_nprocs getauxval getpid gettid isatty makecontext
    program_invocation_short_name pthread_attr_destroy pthread_attr_getstack pthread_attr_init
    pthread_attr_setstacksize pthread_detach pthread_self secure_getenv sigaddset sigdelset sigemptyset
    sigfillset snprintf stpcpy syscall sysconf vsnprintf
    closedir dladdr dlclose dlopen fnmatch free geteuid posix_spawn_file_actions_addclosefrom_np
    posix_spawn_file_actions_adddup2 posix_spawn_file_actions_addopen posix_spawn_file_actions_destroy
    posix_spawn_file_actions_init posix_spawnattr_destroy posix_spawnattr_init posix_spawnattr_setflags
    posix_spawnattr_setsigdefault posix_spawnattr_setsigmask
""".split())


def errors_of(name: str, lasts: bool) -> list[int]:
    """A full disk stays full. Interruptions end, but for waits, which a frequent signal always cuts short."""
    if not lasts:
        return [error for error in EVERY_CALL[name].errors if error != DISK_FILLS]
    return [error for error in EVERY_CALL[name].errors if error != errno.EINTR or name == "futex_wait"]
