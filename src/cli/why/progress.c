#include "cli/why/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

/* With its label the bar fits a terminal of 50 columns; a wrapped line could not be redrawn. */
enum {
    BAR_COLUMNS = 25,
    LABEL_COLUMNS = 12,
    LINE_COLUMNS = BAR_COLUMNS + LABEL_COLUMNS + sizeof "[] 100% " - 1,
};

/* The shares are roughly those of the time that a large dump takes. */
static const struct {
    const char *label;
    unsigned from_percent;
} stages[STAGE_COUNT + 1] = {
    [STAGE_READING] = {"reading", 0},        [STAGE_ORDERING] = {"ordering", 45},
    [STAGE_DOMINATORS] = {"dominators", 75}, [STAGE_PATHS] = {"paths", 85},
    [STAGE_RANKING] = {"ranking", 92},       [STAGE_COUNT] = {"", 100},
};

static struct {
    bool is_shown;
    enum stage stage;
    uint64_t total, next_drawing;
} bar;

void progress_begin(void)
{
    bar.is_shown = isatty(STDERR_FILENO);
}

void progress_enter(enum stage stage, uint64_t total)
{
    bar.stage = stage;
    bar.total = total;
    bar.next_drawing = 0;
    progress_reach(0);
}

void progress_reach(uint64_t done)
{
    if (!bar.is_shown || done < bar.next_drawing)
        return;
    unsigned percent = stages[bar.stage].from_percent, span = stages[bar.stage + 1].from_percent - percent;
    percent += done < bar.total ? done * span / bar.total : bar.total ? span : 0;
    bar.next_drawing = done < bar.total ? done + bar.total / span + 1 : UINT64_MAX;
    char filling[BAR_COLUMNS + 1] = {0};
    for (unsigned column = 0; column < BAR_COLUMNS; column++)
        filling[column] = column < percent * BAR_COLUMNS / 100 ? '#' : '.';
    fprintf(stderr, "\r[%s] %3u%% %-*s", filling, percent, LABEL_COLUMNS, stages[bar.stage].label);
}

void progress_end(void)
{
    if (bar.is_shown)
        fprintf(stderr, "\r%*s\r", LINE_COLUMNS, "");
    bar.is_shown = false;
}
