#include "os/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Raw system calls, because libc's are cancellation points. */
bool os_read_pieces(const char *path, char end, bool (*visit)(char *piece, void *context), void *context)
{
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char input[OS_LINE_BYTES] = "";
    char line[OS_LINE_BYTES];
    size_t length = 0;
    int error = 0;
    for (bool more = true; more;) {
        long count = syscall(SYS_read, file, input, sizeof input);
        error = count < 0 ? errno : 0;
        more = count > 0 || error == EINTR;
        for (long i = 0; i < count && more; i++) {
            if (input[i] == end) {
                line[length] = '\0';
                length = 0;
                more = visit(line, context);
            } else if (length < sizeof line - 1) {
                line[length++] = input[i];
            }
        }
    }
    syscall(SYS_close, file);
    errno = error ?: errno;
    return !error;
}

bool os_read_lines(const char *path, bool (*visit)(char *line, void *context), void *context)
{
    return os_read_pieces(path, '\n', visit, context);
}

int os_read_up_to(int descriptor, uint64_t offset, void *data, size_t most_bytes, size_t *bytes)
{
    for (*bytes = 0; *bytes < most_bytes;) {
        long count =
            syscall(SYS_pread64, descriptor, (char *)data + *bytes, most_bytes - *bytes, offset + *bytes);
        if (count == 0)
            break;
        if (count > 0)
            *bytes += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int os_read_exactly(int descriptor, uint64_t offset, void *data, size_t bytes)
{
    size_t read_bytes = 0;
    return os_read_up_to(descriptor, offset, data, bytes, &read_bytes) ?: read_bytes < bytes ? EIO : 0;
}
