#include "os/symbols/elf_debug_file.h"

#include "os/symbols/elf_sections.h"

#include <string.h>

#define DEBUG_FOLDER "/usr/lib/debug"
#define CRC_32_POLYNOMIAL UINT32_C(0xEDB88320)

/* The name of a file, padded to a multiple of four bytes, and the checksum of its contents. */
struct debug_link {
    char name[NAME_MAX + 1 + sizeof(uint32_t)];
    uint32_t checksum;
};

static bool has_same_build_id(int file, struct elf_image *image, struct elf_build_id id)
{
    struct elf_section note = elf_section_named(file, ".note.gnu.build-id");
    return note.bytes &&
           elf_read(file, note.position + sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU, image->scratch,
                    id.count) &&
           memcmp(image->scratch, id.bytes, id.count) == 0;
}

static uint32_t checksum_of(int file, struct elf_image *image)
{
    uint32_t sum = UINT32_MAX;
    size_t bytes;
    for (uint64_t at = 0; (bytes = elf_read_some(file, at, image->scratch, sizeof image->scratch));
         at += bytes) {
        for (size_t i = 0; i < bytes; i++) {
            sum ^= image->scratch[i];
            for (int bit = 0; bit < 8; bit++)
                sum = sum >> 1 ^ (sum & 1 ? CRC_32_POLYNOMIAL : 0);
        }
    }
    return ~sum;
}

/* The checksum takes reading the whole file, so it serves only where there is no build ID. */
static bool belongs_to(struct elf_debug_file *debug, struct elf_image *image, uint32_t checksum)
{
    int file = elf_open(debug->path);
    if (file < 0)
        return false;
    struct elf_build_id id = elf_image_build_id(image);
    bool belongs = fstat(file, &debug->status) == 0 && S_ISREG(debug->status.st_mode) &&
                   (id.count ? has_same_build_id(file, image, id) : checksum_of(file, image) == checksum) &&
                   elf_section_named(file, ".symtab").bytes;
    elf_close(file);
    return belongs;
}

static bool find_by_build_id(struct elf_debug_file *debug, struct elf_image *image)
{
    struct elf_build_id id = elf_image_build_id(image);
    if (!id.count)
        return false;
    char *digits = stpcpy(debug->path, DEBUG_FOLDER "/.build-id/");
    /* The first two digits name a folder. */
    stpcpy(elf_build_id_text(id, digits + 1), ".debug");
    memmove(digits, digits + 1, 2);
    digits[2] = '/';
    return belongs_to(debug, image, 0);
}

static bool read_debug_link(int file, struct debug_link *link)
{
    struct elf_section section = elf_section_named(file, ".gnu_debuglink");
    if (section.bytes <= sizeof link->checksum || section.bytes > sizeof link->name ||
        !elf_read(file, section.position, link->name, section.bytes))
        return false;
    char *end = link->name + section.bytes - sizeof link->checksum;
    memcpy(&link->checksum, end, sizeof link->checksum);
    *end = '\0';
    return true;
}

static bool find_by_link(struct elf_debug_file *debug, struct elf_image *image, int module_file)
{
    static const struct {
        char before[sizeof DEBUG_FOLDER], after[sizeof ".debug/"];
    } places[] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    struct debug_link link;
    const char *path = elf_image_path(image), *slash = strrchr(path, '/');
    if (module_file < 0 || !slash || strlen(path) + sizeof *places + sizeof link > PATH_MAX ||
        !read_debug_link(module_file, &link))
        return false;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char *end = mempcpy(stpcpy(debug->path, places[i].before), path, (size_t)(slash + 1 - path));
        stpcpy(stpcpy(end, places[i].after), link.name);
        if (belongs_to(debug, image, link.checksum))
            return true;
    }
    return false;
}

void elf_debug_file_find(struct elf_debug_file *debug, struct elf_image *image, int module_file)
{
    if (!find_by_build_id(debug, image) && !find_by_link(debug, image, module_file))
        debug->path[0] = '\0';
}

int elf_debug_file_open(const struct elf_debug_file *debug)
{
    int file = debug->path[0] ? elf_open(debug->path) : -1;
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && status.st_dev == debug->status.st_dev &&
                     status.st_ino == debug->status.st_ino &&
                     memcmp(&status.st_ctim, &debug->status.st_ctim, sizeof status.st_ctim) == 0))
        return file;
    elf_close(file);
    return -1;
}
