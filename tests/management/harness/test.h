/* What a file of tests of the management interface starts from. */
#pragma once

#include "management/harness/figures.h"
#include "management/harness/objects.h"
#include "management/harness/peer.h"
#include "management/harness/policy.h"
#include "management/harness/recorder.h"
#include "management/harness/system.h"

/* What a figure may exceed the test's own count by: threads' buffers, and the few objects that stale words
 * on a conservative stack keep. */
#define SLACK_BYTES (256 * KIB)

#define assert_about(bytes, least_bytes) assert_in_range(bytes, least_bytes, (least_bytes) + SLACK_BYTES)

#define assert_refused(call, error, part)                                                                    \
    do {                                                                                                     \
        assert_false(call);                                                                                  \
        assert_contains((error).message, part);                                                              \
    } while (0)
