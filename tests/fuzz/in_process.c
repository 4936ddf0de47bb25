/* A command leaves its variables, memory and descriptors to the end of its process, and calls exit at any
 * depth. The linker sends some of its calls here. */
#include "in_process.h"

#include "formats/reading/reader_state.h"
#include "harness.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

enum {
    MOST_BLOCKS = 1 << 24
};

extern uint64_t command_state_start[], command_state_end[];

/* Null without the address sanitizer. Then there are few inputs, and memory is not taken back. */
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *)) __attribute__((weak));
int __sanitizer_get_ownership(const volatile void *block) __attribute__((weak));

_Noreturn void __real_exit(int status);
void *__real_calloc(size_t count, size_t item_bytes);
void __real_free(void *block);
FILE *__real_open_memstream(char **text, size_t *bytes);
int __real_fclose(FILE *stream);

static _Thread_local bool is_running;
static jmp_buf end_of_command;
static int exit_status;
static uint64_t *first_state;
static FILE *memory_stream;      /* no command has two at once */
static struct jfr_reader reader; /* nor two of these */
static void *blocks[MOST_BLOCKS];
static size_t block_count;

struct capture {
    FILE *stream;
    char *text;
    size_t bytes;
};

static struct capture output, messages;

_Noreturn void __wrap_exit(int status)
{
    if (!is_running)
        __real_exit(status);
    exit_status = status;
    longjmp(end_of_command, 1);
}

/* Fresh pages for a reader's cache would take half of the time. */
void *__wrap_calloc(size_t count, size_t item_bytes)
{
    return count == 1 && item_bytes == sizeof reader
               ? memset(&reader, 0, offsetof(struct jfr_reader, source.pages))
               : __real_calloc(count, item_bytes);
}

void __wrap_free(void *block)
{
    if (block != &reader)
        __real_free(block);
}

FILE *__wrap_open_memstream(char **text, size_t *bytes)
{
    return memory_stream = __real_open_memstream(text, bytes);
}

int __wrap_fclose(FILE *stream)
{
    if (stream == memory_stream)
        memory_stream = NULL;
    return stream == output.stream ? fflush(stream) : __real_fclose(stream);
}

static void on_malloc(const volatile void *block, size_t bytes)
{
    (void)bytes;
    if (is_running && block_count < MOST_BLOCKS)
        blocks[block_count++] = (void *)block;
}

static void on_free(const volatile void *block)
{
    if (is_running && block_count && blocks[block_count - 1] == block)
        block_count--;
}

/* The sanitizer's gaps between the variables are copied too, so this must not be a call of memcpy. */
static void copy_state(void *to, const void *from)
{
    size_t bytes = (uintptr_t)command_state_end - (uintptr_t)command_state_start;
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

static void prepare(void)
{
    first_state = malloc((uintptr_t)command_state_end - (uintptr_t)command_state_start);
    REQUIRE(first_state);
    copy_state(first_state, command_state_start);
    /* What libc allocates here, it keeps. */
    tzset();
    if (__sanitizer_install_malloc_and_free_hooks)
        REQUIRE(__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free));
}

static ssize_t keep_output(void *cookie, const char *text, size_t bytes)
{
    struct capture *capture = cookie;
    bool was_running = is_running;
    is_running = false;
    capture->text = realloc(capture->text, capture->bytes + bytes);
    REQUIRE(capture->text);
    memcpy(capture->text + capture->bytes, text, bytes);
    capture->bytes += bytes;
    is_running = was_running;
    return (ssize_t)bytes;
}

static FILE *begin_capture(struct capture *capture, char *buffer, size_t buffer_bytes)
{
    if (!capture->stream) {
        capture->stream = fopencookie(capture, "w", (cookie_io_functions_t){.write = keep_output});
        REQUIRE(capture->stream && setvbuf(capture->stream, buffer, _IOFBF, buffer_bytes) == 0);
    }
    capture->bytes = 0;
    return capture->stream;
}

static void execute(const struct command *command, char **words)
{
    static char output_buffer[1 << 18], message_buffer[BUFSIZ];
    FILE *real_output = stdout, *real_messages = stderr;
    stdout = begin_capture(&output, output_buffer, sizeof output_buffer);
    stderr = begin_capture(&messages, message_buffer, sizeof message_buffer);
    is_running = true;
    if (!setjmp(end_of_command))
        exit_status = command->execute(words);
    if (memory_stream)
        __wrap_fclose(memory_stream);
    is_running = false;
    fflush(stdout);
    fflush(stderr);
    stdout = real_output;
    stderr = real_messages;
}

static void clean_up(int first_descriptor)
{
    closefrom(first_descriptor);
    copy_state(command_state_start, first_state);
    for (; block_count; block_count--)
        if (__sanitizer_get_ownership(blocks[block_count - 1]))
            free(blocks[block_count - 1]);
}

static bool is_json(const struct capture *capture)
{
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    bool is_valid = yajl_parse(parser, (const uint8_t *)capture->text, capture->bytes) == yajl_status_ok &&
                    yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return is_valid;
}

static bool is_safe_for_terminal(const struct capture *capture)
{
    return !capture->bytes || !memchr(capture->text, '\033', capture->bytes);
}

void in_process_run(const struct invocation *invocation, const char *subject)
{
    if (!first_state)
        prepare();
    const char *words[COUNT_OF(invocation->words) + 2] = {subject};
    memcpy(words + (subject != NULL), invocation->words, sizeof invocation->words);
    int first_descriptor = dup(STDERR_FILENO);
    execute(invocation->command, (char **)words);
    clean_up(first_descriptor);

    harness_has_accepted |= exit_status == EXIT_SUCCESS;
    REQUIRE(exit_status == EXIT_SUCCESS || (exit_status == STATUS_FAILED && messages.bytes));
    REQUIRE(exit_status != EXIT_SUCCESS || invocation->form != OUTPUT_JSON || is_json(&output));
    REQUIRE(invocation->form != OUTPUT_TEXT || is_safe_for_terminal(&output));
    REQUIRE(is_safe_for_terminal(&messages));
}
