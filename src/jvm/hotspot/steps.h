/* Tells the two pauses of G1's concurrent cycle apart, for which the JVM has one counter. A Remark that was
 * taken for a Cleanup would have dead objects counted, so whatever is in doubt is a Remark. Called in pauses.
 */
#pragma once

#include <stdbool.h>

enum collection_step {
    STEP_WHOLE, /* any other pause */
    STEP_REMARK,
    STEP_CLEANUP,
};

/* `is_counted` is whether the pause has raised the heap's total of collections. */
enum collection_step steps_name(bool is_counted);

/* No cycle is under way: the JVM has just started, or has made a full collection. */
void steps_start_over(void);
