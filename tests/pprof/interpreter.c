/* A runtime that supplies its own frames, from many places in its script. */
#include <lucidgc/lucidgc.h>
#include <stdlib.h>

enum {
    LINE_COUNT = 1000,
    CELL_BYTES = 1024,
    CELLS_PER_LINE = 100,
};

static size_t list_frames(lgc_site_frame *frames, size_t capacity, void *line)
{
    (void)capacity;
    frames[0] =
        (lgc_site_frame){.function = "caf\xC3\xA9\xFF", .file = "menu.scm", .line = *(unsigned *)line};
    frames[1] = (lgc_site_frame){.function = "toplevel"};
    return 2;
}

int main(void)
{
    static unsigned line;
    if (!lgc_start(NULL, 0, NULL))
        return EXIT_FAILURE;
    lgc_thread *thread = lgc_attach(0);
    const lgc_type_info info = {.name = "cell", .bytes = CELL_BYTES};
    lgc_type cell = lgc_type_define(thread, &info, sizeof info, NULL);
    lgc_set_frame_source(list_frames, &line);
    for (line = 1; line <= LINE_COUNT; line++)
        for (int i = 0; i < CELLS_PER_LINE; i++)
            lgc_alloc(thread, cell, CELL_BYTES);
    return EXIT_SUCCESS;
}
