/* Commands in the live page, as a running collector serves them. The input is a series of orders. */
#include "formats/live_page.h"
#include "harness.h"

#include <fcntl.h>
#include <lucidgc/lucidgc.h>
#include <lucidgc/management.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Twice the slots, so that they are used again. */
    MOST_ORDERS = 2 * LIVE_COMMAND_SLOTS,
    OBJECT_BYTES = 1024,
    KEPT_OBJECTS = 16,
    /* Far more than lies between two looks at the doorbell. */
    MOST_ALLOCATIONS = 1 << 16,
};

/* Its text follows it. */
struct __attribute__((packed)) order {
    uint8_t state, code, ticket;
    uint64_t number;
    uint16_t text_bytes;
};

static struct live_page *page;
static lgc_thread *thread;
static lgc_type type;
static void *kept[KEPT_OBJECTS];
static int first_folder;

static struct live_page *find_page(void)
{
    FILE *mappings = fopen("/proc/self/maps", "r");
    REQUIRE(mappings);
    char line[PATH_MAX];
    do
        REQUIRE(fgets(line, sizeof line, mappings));
    while (!strstr(line, "/memfd:" LIVE_PAGE_NAME " "));
    fclose(mappings);
    return (struct live_page *)strtoul(line, NULL, 16);
}

static void start_collector(void)
{
    /* A name that begins with this is expanded. */
    REQUIRE(!strchr(harness_scratch(), '%'));
    first_folder = open(".", O_PATH);
    REQUIRE(setenv("LUCIDGC_OPTIONS", "max-heap=32m gc-threads=1", true) == 0 && lgc_start(NULL, 0, NULL));
    thread = lgc_attach(0);
    lgc_type_info info = {.name = "object", .bytes = OBJECT_BYTES};
    type = lgc_type_define(thread, &info, sizeof info, NULL);
    lgc_roots_add_slots(thread, "kept", kept, KEPT_OBJECTS);
    page = find_page();
}

/* Whatever it names lies in the scratch folder, which is also the current one. It need not end with a zero.
 */
static void write_confined(char text[PATH_MAX], const uint8_t *data, size_t bytes)
{
    memset(text, 0, PATH_MAX);
    char *rest = bytes && data[0] == '/' ? stpcpy(text, harness_scratch()) : text;
    size_t room_bytes = (size_t)(text + PATH_MAX - rest);
    memcpy(rest, data, bytes < room_bytes ? bytes : room_bytes);
    harness_break_ascents(rest, room_bytes);
}

static void have_served(void)
{
    bool was_queued[LIVE_COMMAND_SLOTS];
    for (size_t slot = 0; slot < LIVE_COMMAND_SLOTS; slot++)
        was_queued[slot] = page->commands[slot].state == LIVE_QUEUED;
    page->last_ticket++;
    page->doorbell = 1;
    for (size_t count = 0; page->doorbell; count++) {
        REQUIRE(count < MOST_ALLOCATIONS);
        void *object = lgc_alloc(thread, type, OBJECT_BYTES);
        REQUIRE(object);
        kept[count % KEPT_OBJECTS] = object;
    }
    for (size_t slot = 0; slot < LIVE_COMMAND_SLOTS; slot++) {
        struct live_command *command = &page->commands[slot];
        if (was_queued[slot]) {
            REQUIRE(command->state == LIVE_DONE || command->state == LIVE_FAILED);
            REQUIRE(command->reply[0] && memchr(command->reply, '\0', sizeof command->reply));
            harness_has_accepted |= command->state == LIVE_DONE;
        }
        command->state = LIVE_FREE;
        command->reply[0] = '\0';
    }
    REQUIRE(page->sequence % 2 == 0);
}

static void queue(size_t slot, struct order order, const uint8_t *text)
{
    struct live_command *command = &page->commands[slot];
    command->code = order.code;
    command->ticket = order.ticket;
    command->number = order.number;
    write_confined(command->text, text, order.text_bytes);
    command->state = order.state;
}

static void undo_commands(void)
{
    static const uint8_t codes[] = {LIVE_STOP_JFR, LIVE_SET_SOFTMX, LIVE_SET_CENSUS};
    bool has_accepted = harness_has_accepted;
    for (size_t slot = 0; slot < COUNT_OF(codes); slot++)
        queue(slot, (struct order){.state = LIVE_QUEUED, .code = codes[slot]}, codes);
    have_served();
    harness_has_accepted = has_accepted;
    harness_empty_scratch();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!page)
        start_collector();
    REQUIRE(chdir(harness_scratch()) == 0);
    const uint8_t *end = data + bytes;
    for (size_t count = 0; count < MOST_ORDERS && (size_t)(end - data) >= sizeof(struct order); count++) {
        struct order order;
        memcpy(&order, data, sizeof order);
        data += sizeof order;
        order.text_bytes = order.text_bytes < end - data ? order.text_bytes : (uint16_t)(end - data);
        if (count == LIVE_COMMAND_SLOTS)
            have_served();
        queue(count % LIVE_COMMAND_SLOTS, order, data);
        data += order.text_bytes;
        /* A client can write over what the collector has published, too. */
        page->sequence = (unsigned)order.number;
        memset(&page->figures, order.ticket, sizeof page->figures);
    }
    have_served();
    undo_commands();
    REQUIRE(fchdir(first_folder) == 0);
    return 0;
}
