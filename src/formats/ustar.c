#include "formats/ustar.h"

#include <string.h>

/* It fills the field but for the last byte, which stays zero. */
static void put_octal(char *field, size_t field_bytes, uint64_t number)
{
    for (size_t place = field_bytes - 1; place-- > 0; number /= 8)
        field[place] = (char)('0' + number % 8);
}

struct ustar_header ustar_header_for(const char *name, uint64_t bytes, uint64_t unix_seconds)
{
    struct ustar_header header = {.mode = "0000600",
                                  .user = "0000000",
                                  .group = "0000000",
                                  .type = '0',
                                  .magic = "ustar",
                                  .version = {'0', '0'}};
    memcpy(header.name, name, strnlen(name, sizeof header.name - 1));
    put_octal(header.size, sizeof header.size, bytes);
    put_octal(header.time, sizeof header.time, unix_seconds);
    put_octal(header.checksum, sizeof header.checksum, ustar_checksum(&header));
    return header;
}
