#include "os/buffer.h"

#include "os/memory.h"

/* Below this, remapping costs more than the memory is worth. */
#define SMALLEST_TRIMMED_BYTES (256 * KIB)

static bool resize(struct buffer *buffer, size_t bytes)
{
    bytes = round_up(bytes, OS_PAGE_BYTES);
    void *data = buffer->data ? os_remap(buffer->data, buffer->capacity_bytes, bytes) : os_map(bytes);
    if (data)
        *buffer = (struct buffer){data, bytes};
    return data != NULL;
}

bool buffer_grow(struct buffer *buffer, size_t bytes)
{
    return resize(buffer, max_size(bytes, 2 * buffer->capacity_bytes)) || resize(buffer, bytes);
}

void buffer_trim(struct buffer *buffer, size_t used_bytes)
{
    size_t enough_bytes = max_size(4 * used_bytes, SMALLEST_TRIMMED_BYTES);
    if (buffer->capacity_bytes > 2 * enough_bytes)
        resize(buffer, enough_bytes);
}

void buffer_free(struct buffer *buffer)
{
    if (buffer->data)
        os_unmap(buffer->data, buffer->capacity_bytes);
    *buffer = (struct buffer){0};
}
