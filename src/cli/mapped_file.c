#include "cli/mapped_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool mapped_file_open(struct mapped_file *file, const char *path)
{
    /* Checked first, because merely opening a pipe or a device has effects. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    file->bytes = (size_t)status.st_size;
    file->content = mmap(NULL, file->bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return file->content != MAP_FAILED;
}

void mapped_file_close(struct mapped_file *file)
{
    munmap((void *)file->content, file->bytes);
}

bool mapped_file_entry(const struct mapped_file *file, size_t offset, size_t index, void *entry,
                       size_t entry_bytes)
{
    if (offset > file->bytes || index >= (file->bytes - offset) / entry_bytes)
        return false;
    memcpy(entry, file->content + offset + index * entry_bytes, entry_bytes);
    return true;
}

const char *mapped_file_string(const struct mapped_file *file, size_t offset)
{
    if (offset >= file->bytes || !memchr(file->content + offset, '\0', file->bytes - offset))
        return "";
    return file->content + offset;
}
