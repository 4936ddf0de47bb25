#pragma once

#include "support/assertions.h"

#include <sanitizer/asan_interface.h>

/* Otherwise a test here would prove nothing. */
#define assert_off_stack(address)                                                                            \
    assert_non_null(__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, NULL, NULL))
