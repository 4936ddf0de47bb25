#include "formats/reading/signature.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *prefix;
    const char *objection;
} others[] = {
    {"\x1f\x8b", "it is compressed with gzip; unpack it with gunzip"},
    {"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it with unzstd"},
    {"\3757zXZ", "it is compressed with xz; unpack it with unxz"},
    {"BZh", "it is compressed with bzip2; unpack it with bunzip2"},
    {"PK\3\4", "it is a zip archive; unpack it with unzip"},
    {"\177ELF", "it is a program or a core dump"},
    {"JAVA PROFILE", "it is an HPROF heap dump"},
    {"<", "it is XML, as --verbose-gc writes; record with --jfr"},
    {"[lucidgc ", "it is the text that --log writes; record with --jfr"},
    {"{", "it is JSON text; record with --jfr"},
};

bool signature_matches(const uint8_t *head, size_t length)
{
    return memcmp(head, "FLR", length < SIGNATURE_BYTES ? length : SIGNATURE_BYTES) == 0;
}

const char *signature_objection(const uint8_t *head, size_t length)
{
    if (length == 0)
        return "it is empty";
    if (signature_matches(head, length))
        return NULL;
    for (size_t index = 0; index < sizeof others / sizeof *others; index++) {
        size_t prefix_length = strlen(others[index].prefix);
        if (length >= prefix_length && memcmp(head, others[index].prefix, prefix_length) == 0)
            return others[index].objection;
    }
    for (size_t index = 0; index < length; index++)
        if (iscntrl(head[index]) && !isspace(head[index]))
            return "it is binary data of another kind";
    return "it is text; record with --jfr";
}
