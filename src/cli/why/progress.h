/* A progress bar on standard error. Without progress_begin, or without a terminal, nothing is drawn. */
#pragma once

#include <stdint.h>

enum stage {
    STAGE_READING,
    STAGE_ORDERING,
    STAGE_DOMINATORS,
    STAGE_PATHS,
    STAGE_RANKING,
    STAGE_COUNT,
};

void progress_begin(void);
/* `total` is 0 if it is not known. */
void progress_enter(enum stage stage, uint64_t total);
/* Cheap enough to call for every object. */
void progress_reach(uint64_t done);
/* Erases the bar. */
void progress_end(void);
