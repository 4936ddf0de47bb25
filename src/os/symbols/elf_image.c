/* System calls are raw here, because libc's are cancellation points. */
#include "os/symbols/elf_image.h"

#include "os/cpu.h"
#include "os/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROGRAM_LINK "/proc/self/exe"
#define MAPPING_LINKS "/proc/self/map_files/"
#define HEXADECIMAL_DIGITS "0123456789abcdef"
#define DELETED_SUFFIX " (deleted)"
/* Room for the entries of 65,536 needed libraries. Each page costs a system call. */
#define LONGEST_DYNAMIC_BYTES MIB

bool elf_read(int file, uint64_t position, void *to, size_t bytes)
{
    if (file != ELF_MEMORY)
        return syscall(SYS_pread64, file, to, bytes, position) == (long)bytes;
    const char *end = (const char *)(position + bytes);
    if (!position || position >> CPU_ADDRESS_BITS || os_readable_end((const char *)position, end) != end)
        return false;
    memcpy(to, (const void *)position, bytes);
    return true;
}

size_t elf_read_some(int file, uint64_t position, void *to, size_t most_bytes)
{
    long bytes = syscall(SYS_pread64, file, to, most_bytes, position);
    return bytes > 0 ? (size_t)bytes : 0;
}

bool elf_read_section(int file, const Elf64_Ehdr *header, size_t number, Elf64_Shdr *section)
{
    return number < header->e_shnum &&
           elf_read(file, header->e_shoff + number * sizeof *section, section, sizeof *section);
}

static const Elf64_Phdr *segments_of(const struct elf_image *image)
{
    return (const Elf64_Phdr *)(image->head + image->header.e_phoff);
}

const Elf64_Phdr *elf_image_segment_around(const struct elf_image *image, uintptr_t offset)
{
    const Elf64_Phdr *segments = segments_of(image);
    for (size_t i = 0; image->head_bytes && i < image->header.e_phnum; i++)
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_vaddr < segments[i].p_memsz)
            return &segments[i];
    return NULL;
}

const Elf64_Phdr *elf_image_segment(const struct elf_image *image, uint32_t type)
{
    for (size_t i = 0; image->head_bytes && i < image->header.e_phnum; i++)
        if (segments_of(image)[i].p_type == type)
            return &segments_of(image)[i];
    return NULL;
}

uint64_t elf_image_number(const struct elf_image *image, int64_t tag)
{
    const Elf64_Phdr *dynamic = elf_image_segment(image, PT_DYNAMIC);
    uintptr_t address = dynamic ? image->bias + dynamic->p_vaddr : 0;
    if (!address || address >> CPU_ADDRESS_BITS || address % _Alignof(Elf64_Dyn))
        return 0;
    const char *start = (const char *)address;
    const Elf64_Dyn *end =
        (const Elf64_Dyn *)os_readable_end(start, start + min_size(dynamic->p_memsz, LONGEST_DYNAMIC_BYTES));
    for (const Elf64_Dyn *entry = (const Elf64_Dyn *)start; entry + 1 <= end && entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader relocates the section where it can write to it. */
uintptr_t elf_image_address(const struct elf_image *image, int64_t tag)
{
    uint64_t number = elf_image_number(image, tag);
    return !number || elf_image_segment(image, PT_DYNAMIC)->p_flags & PF_W ? number : number + image->bias;
}

static bool is_note_in_head(const Elf64_Phdr *segment)
{
    return segment->p_type == PT_NOTE && segment->p_offset <= OS_PAGE_BYTES &&
           segment->p_filesz <= OS_PAGE_BYTES - segment->p_offset;
}

static size_t measure_head(const struct elf_image *image)
{
    const Elf64_Ehdr *header = &image->header;
    size_t bytes = header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr);
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_phoff % sizeof(uint64_t) ||
        header->e_phoff > OS_PAGE_BYTES || bytes > OS_PAGE_BYTES)
        return 0;
    for (size_t i = 0; i < header->e_phnum; i++)
        if (is_note_in_head(&segments_of(image)[i]))
            bytes = max_size(bytes, segments_of(image)[i].p_offset + segments_of(image)[i].p_filesz);
    return bytes;
}

/* A file that is written anew in place shows through its mappings, and the loader's relocations are lost. */
static bool is_as_loaded(const struct elf_image *image, const struct link_map *map)
{
    const Elf64_Phdr *dynamic = elf_image_segment(image, PT_DYNAMIC);
    return !dynamic || image->is_program ||
           (image->bias + dynamic->p_vaddr == (uintptr_t)map->l_ld &&
            elf_image_address(image, DT_SYMTAB) >= image->start);
}

bool elf_image_read(struct elf_image *image, const struct elf_module *module)
{
    image->is_program = elf_module_is_program(module);
    image->start = image->is_program ? round_down(getauxval(AT_PHDR), OS_PAGE_BYTES) : module->start;
    image->bias = module->map->l_addr;
    image->loaded_name = module->map->l_name;
    bool is_readable = elf_read(ELF_MEMORY, image->start, image->head, sizeof image->head);
    image->head_bytes = is_readable ? measure_head(image) : 0;
    return image->head_bytes && is_as_loaded(image, module->map);
}

struct elf_build_id elf_image_build_id(const struct elf_image *image)
{
    for (size_t i = 0; image->head_bytes && i < image->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &segments_of(image)[i];
        if (!is_note_in_head(segment))
            continue;
        size_t unit = segment->p_align == 8 ? 8 : 4, end = segment->p_offset + segment->p_filesz;
        for (size_t at = segment->p_offset; at + sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU <= end;) {
            Elf64_Nhdr note;
            memcpy(&note, image->head + at, sizeof note);
            size_t id_start = at + sizeof note + sizeof ELF_NOTE_GNU;
            if (note.n_type == NT_GNU_BUILD_ID &&
                note.n_descsz <= min_size(end - id_start, ELF_LONGEST_BUILD_ID_BYTES) &&
                memcmp(image->head + at + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
                return (struct elf_build_id){image->head + id_start, note.n_descsz};
            at += round_up(sizeof note + note.n_namesz, unit) + round_up(note.n_descsz, unit);
        }
    }
    return (struct elf_build_id){0};
}

char *elf_build_id_text(struct elf_build_id id, char *text)
{
    for (size_t i = 0; i < id.count; i++) {
        *text++ = HEXADECIMAL_DIGITS[id.bytes[i] >> 4];
        *text++ = HEXADECIMAL_DIGITS[id.bytes[i] & 0xF];
    }
    *text = '\0';
    return text;
}

static bool read_link(const char *link, char path[PATH_MAX])
{
    long length = syscall(SYS_readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* printf needs more stack than a fiber may have. */
static char *append_hexadecimal(char *text, uintptr_t number, char terminator)
{
    for (int shift = (63 - __builtin_clzl(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *text++ = HEXADECIMAL_DIGITS[number >> shift & 0xF];
    *text++ = terminator;
    return text;
}

/* Where the mapped file is now, whatever has been renamed. Unlike the list of all mappings, this costs no
 * more in a process with many fibers. */
static bool read_mapped_path(struct elf_image *image)
{
    const Elf64_Phdr *first = elf_image_segment(image, PT_LOAD);
    if (!first)
        return false;
    char link[sizeof MAPPING_LINKS + 2 * sizeof "ffffffffffffffff"] = MAPPING_LINKS;
    char *rest = append_hexadecimal(link + strlen(MAPPING_LINKS), image->start, '-');
    append_hexadecimal(rest, round_up(image->bias + first->p_vaddr + first->p_filesz, OS_PAGE_BYTES), '\0');
    return read_link(link, image->path);
}

/* Returns whether the kernel had marked the path as that of a deleted file. */
static bool remove_deleted_suffix(char *path)
{
    char *suffix = path + excess(strlen(path), strlen(DELETED_SUFFIX));
    if (strcmp(suffix, DELETED_SUFFIX) != 0)
        return false;
    *suffix = '\0';
    return true;
}

const char *elf_image_path(struct elf_image *image)
{
    if (read_mapped_path(image) || (image->is_program && read_link(PROGRAM_LINK, image->path))) {
        remove_deleted_suffix(image->path);
        return image->path;
    }
    return image->is_program ? program_invocation_name : image->loaded_name;
}

const char *elf_image_name(struct elf_image *image)
{
    const char *path = image->is_program ? elf_image_path(image) : image->loaded_name;
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int elf_open(const char *path)
{
    /* The path may name a pipe or a terminal by now. */
    return (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

void elf_close(int file)
{
    syscall(SYS_close, file);
}

static int open_if_alike(struct elf_image *image, const char *path)
{
    int file = elf_open(path);
    if (file < 0)
        return -1;
    if (elf_read(file, 0, image->scratch, image->head_bytes) &&
        memcmp(image->scratch, image->head, image->head_bytes) == 0)
        return file;
    elf_close(file);
    return -1;
}

static bool find_mapped_file(struct elf_image *image)
{
    return read_mapped_path(image) && !remove_deleted_suffix(image->path);
}

/* Two builds can have equal headers, so without a build ID only the kernel's word counts. */
int elf_image_open(struct elf_image *image)
{
    int file = -1;
    if (image->is_program)
        file = open_if_alike(image, PROGRAM_LINK);
    else if (strchr(image->loaded_name, '/') && elf_image_build_id(image).count)
        file = open_if_alike(image, image->loaded_name);
    if (file >= 0 || !find_mapped_file(image))
        return file;
    file = open_if_alike(image, image->path);
    /* It may have been replaced between the question and the opening. */
    if (file < 0 || find_mapped_file(image))
        return file;
    elf_close(file);
    return -1;
}
