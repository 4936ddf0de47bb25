#include "os/unwind/frame_bytes.h"

#include "os/leb128.h"

enum {
    FORMAT_POINTER = 0x0,
    FORMAT_UNSIGNED = 0x1,
    FORMAT_UNSIGNED_16 = 0x2,
    FORMAT_UNSIGNED_32 = 0x3,
    FORMAT_UNSIGNED_64 = 0x4,
    FORMAT_SIGNED = 0x9,
    FORMAT_SIGNED_16 = 0xA,
    FORMAT_SIGNED_32 = 0xB,
    FORMAT_SIGNED_64 = 0xC,
    FORMAT_MASK = 0xF,
};

uint64_t frame_read_fixed(struct frame_bytes *bytes, size_t size_bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size_bytes; i++)
        value |= (uint64_t)frame_read_byte(bytes) << (8 * i);
    return value;
}

static uint8_t next_byte(void *bytes)
{
    return frame_read_byte(bytes);
}

uint64_t frame_read_unsigned(struct frame_bytes *bytes)
{
    return leb128_read(next_byte, bytes, false, &bytes->has_failed);
}

int64_t frame_read_signed(struct frame_bytes *bytes)
{
    return (int64_t)leb128_read(next_byte, bytes, true, &bytes->has_failed);
}

uint64_t frame_read_encoded(struct frame_bytes *bytes, uint8_t encoding)
{
    switch (encoding & FORMAT_MASK) {
    case FORMAT_POINTER:
    case FORMAT_UNSIGNED_64:
    case FORMAT_SIGNED_64:
        return frame_read_fixed(bytes, 8);
    case FORMAT_UNSIGNED:
        return frame_read_unsigned(bytes);
    case FORMAT_UNSIGNED_16:
        return frame_read_fixed(bytes, 2);
    case FORMAT_UNSIGNED_32:
        return frame_read_fixed(bytes, 4);
    case FORMAT_SIGNED:
        return (uint64_t)frame_read_signed(bytes);
    case FORMAT_SIGNED_16:
        return (uint64_t)(int16_t)frame_read_fixed(bytes, 2);
    case FORMAT_SIGNED_32:
        return (uint64_t)(int32_t)frame_read_fixed(bytes, 4);
    default:
        bytes->has_failed = true;
        return 0;
    }
}

struct frame_bytes frame_read_block(struct frame_bytes *bytes)
{
    uint64_t size_bytes = frame_read_unsigned(bytes);
    if (size_bytes > (size_t)(bytes->end - bytes->next)) {
        bytes->has_failed = true;
        size_bytes = 0;
    }
    bytes->next += size_bytes;
    return (struct frame_bytes){bytes->next - size_bytes, bytes->next, bytes->has_failed};
}
