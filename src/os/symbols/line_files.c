#include "os/symbols/line_files.h"

#include "os/symbols/dwarf_forms.h"
#include "os/symbols/elf_image.h"

#include <string.h>

enum {
    CONTENT_PATH = 1,
    CONTENT_FOLDER = 2,
    /* The standard defines five, and Clang adds one. */
    MOST_FIELDS = 8,
};

/* A folder or a file. Without a position there is none. */
struct entry {
    uint64_t name_position, folder;
};

/* A text is given as its position. */
static uint64_t read_field(struct dwarf_reader *reader, const struct line_unit *unit,
                           const struct line_texts *texts, uint64_t form)
{
    uint64_t position = reader->position;
    switch (form) {
    case FORM_STRING:
        dwarf_skip_text(reader);
        return position;
    case FORM_STRING_OFFSET:
    case FORM_LINE_STRING_OFFSET:
        position = form == FORM_STRING_OFFSET ? texts->strings_position : texts->line_strings_position;
        reader->has_failed |= !position;
        return position + dwarf_read_fixed(reader, unit->offset_bytes);
    case FORM_UNSIGNED:
        return dwarf_read_unsigned(reader);
    case FORM_DATA_1:
        return dwarf_read_byte(reader);
    case FORM_DATA_2:
    case FORM_DATA_4:
    case FORM_DATA_8:
        return dwarf_read_fixed(reader, (size_t)2 << (form - FORM_DATA_2));
    case FORM_DATA_16:
    case FORM_BLOCK:
        dwarf_skip(reader, form == FORM_BLOCK ? dwarf_read_unsigned(reader) : 16);
        return 0;
    default:
        reader->has_failed = true;
        return 0;
    }
}

/* A table of DWARF 5 describes its own fields. The reader is left at its end. */
static struct entry read_described_table(struct dwarf_reader *reader, const struct line_unit *unit,
                                         const struct line_texts *texts, uint64_t number)
{
    uint16_t contents[MOST_FIELDS], forms[MOST_FIELDS];
    struct entry entry = {0};
    size_t field_count = dwarf_read_byte(reader);
    if (!field_count || field_count > MOST_FIELDS)
        return entry;
    for (size_t field = 0; field < field_count; field++) {
        contents[field] = (uint16_t)dwarf_read_unsigned(reader);
        forms[field] = (uint16_t)dwarf_read_unsigned(reader);
    }
    uint64_t count = dwarf_read_unsigned(reader);
    for (uint64_t i = 0; i < count && !reader->has_failed; i++) {
        for (size_t field = 0; field < field_count; field++) {
            uint64_t value = read_field(reader, unit, texts, forms[field]);
            if (i == number && contents[field] == CONTENT_PATH)
                entry.name_position = value;
            else if (i == number && contents[field] == CONTENT_FOLDER)
                entry.folder = value;
        }
    }
    return entry;
}

/* The older tables count from one, and end with an empty name. */
static struct entry read_plain_table(struct dwarf_reader *reader, bool has_files, uint64_t number)
{
    struct entry entry = {0};
    for (uint64_t i = 1;; i++) {
        struct entry next = {reader->position, 0};
        if (!dwarf_skip_text(reader) || reader->has_failed)
            return entry;
        if (has_files) {
            next.folder = dwarf_read_unsigned(reader);
            /* Its time and its size. */
            dwarf_read_unsigned(reader);
            dwarf_read_unsigned(reader);
        }
        if (i == number)
            entry = next;
    }
}

static struct entry find_folder(struct dwarf_reader *reader, const struct line_unit *unit,
                                const struct line_texts *texts, uint64_t number)
{
    reader->position = unit->files_position;
    return unit->version >= 5 ? read_described_table(reader, unit, texts, number)
                              : read_plain_table(reader, false, number);
}

/* An absolute part takes the place of what precedes it. */
static bool append_part(int file, uint64_t position, char path[PATH_MAX])
{
    if (!position)
        return true;
    size_t length = strlen(path);
    char *part = path + length + (length > 0);
    size_t room_bytes = (size_t)(path + PATH_MAX - part);
    if (!memchr(part, '\0', elf_read_some(file, position, part, room_bytes)))
        return false;
    if (part[0] == '/')
        memmove(path, part, strlen(part) + 1);
    else if (length)
        path[length] = '/';
    return true;
}

bool line_file_path(struct dwarf_reader *reader, const struct line_unit *unit, const struct line_texts *texts,
                    uint64_t number, char path[PATH_MAX])
{
    struct entry base = find_folder(reader, unit, texts, 0);
    struct entry file = unit->version >= 5 ? read_described_table(reader, unit, texts, number)
                                           : read_plain_table(reader, true, number);
    struct entry folder = file.folder ? find_folder(reader, unit, texts, file.folder) : (struct entry){0};
    path[0] = '\0';
    return !reader->has_failed && file.name_position && append_part(reader->file, base.name_position, path) &&
           append_part(reader->file, folder.name_position, path) &&
           append_part(reader->file, file.name_position, path);
}
