#include "os/unwind/frame_bytes.h"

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

static uint64_t read_septets(struct frame_bytes *bytes, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = frame_read_byte(bytes);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return is_signed && (byte & 0x40) ? value | ~UINT64_C(0x7F) << shift : value;
    }
    bytes->has_failed = true;
    return 0;
}

uint64_t frame_read_unsigned(struct frame_bytes *bytes)
{
    return read_septets(bytes, false);
}

int64_t frame_read_signed(struct frame_bytes *bytes)
{
    return (int64_t)read_septets(bytes, true);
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
