/* The allocation statistics as tables for people. */
#pragma once

#include "events/events.h"
#include "formats/bytes.h"

void tgc_text_begin_cycle(struct bytes *out, const struct cycle_record *cycle);
void tgc_text_continue_cycle(struct bytes *out, const struct cycle_record *cycle);
void tgc_text_add_halt(struct bytes *out, const struct halt_record *halt);
void tgc_text_end_cycle(struct bytes *out, const struct cycle_record *cycle);

/* For the three events that have a statistics_record. The brief level has no tables. */
void tgc_text_add_statistics(struct bytes *out, const struct event *event, bool is_verbose);
