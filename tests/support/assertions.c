#include "support/assertions.h"

void check_text(int holds, const char *text, const char *relation, const char *part, const char *file,
                int line)
{
    if (holds)
        return;
    print_error("this text should %s \"%s\":\n%.900s\n", relation, part, text);
    _fail(file, line);
}

void check_filled(const void *memory, int byte, size_t size, const char *file, int line)
{
    const unsigned char *bytes = memory;
    _assert_true(bytes != NULL, "memory != NULL", file, line);
    for (size_t i = 0; bytes && i < size; i++) {
        if (bytes[i] != byte) {
            print_error("byte %zu of %zu at %p is %#x, not %#x\n", i, size, memory, bytes[i], byte);
            _fail(file, line);
        }
    }
}
