/* How to get from a frame to its caller's: one row of an unwind table, cut down to a word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Where the caller's stack pointer is. The return address lies just below that. */
enum frame_kind {
    FRAME_LAST,               /* there is no caller, or no way to it that we know */
    FRAME_FROM_STACK_POINTER, /* rsp + offset */
    FRAME_FROM_FRAME_POINTER, /* rbp + offset */
    FRAME_REALIGNED,          /* stored at rbp + offset; the caller's rbp is stored at rbp */
    FRAME_SIGNAL,             /* in the ucontext_t at rsp, as are the other registers */
};

/* No register is saved at these offsets. */
enum {
    FRAME_POINTER_UNCHANGED = 0,
    FRAME_POINTER_LOST = 1
};

/* All zero ends the stack. */
struct frame_rule {
    uint8_t kind;
    bool is_ours;
    int16_t frame_pointer_offset_bytes; /* of the caller's saved rbp, from the caller's stack pointer */
    int32_t offset_bytes;
};

struct frame_description;

/* Runs the description's program up to the instruction at `address`. Leaves `is_ours` false. */
struct frame_rule frame_rule_at(const struct frame_description *description, uintptr_t address);
