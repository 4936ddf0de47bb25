/* The end of an empty array is NULL + 0, which compilers define and Clang's sanitizer reports as an overflow.
 * The linker sends its reports here, and any other is fatal. */
#include <stdint.h>

void __ubsan_handle_pointer_overflow_abort(void *place, uintptr_t base, uintptr_t result);

void __wrap___ubsan_handle_pointer_overflow(void *place, uintptr_t base, uintptr_t result)
{
    if (base || result)
        __ubsan_handle_pointer_overflow_abort(place, base, result);
}
