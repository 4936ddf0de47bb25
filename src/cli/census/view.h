/* How a ranking is to be shown, and the pieces that all of them print. */
#pragma once

#include "cli/census/types.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/reading/quantities.h"

struct view {
    enum type_order order;
    size_t most_rows;
    bool is_json;
    bool is_by_loader;
    const char *pattern; /* for the names of the rows to show; NULL for all */
};

/* From the values of --by, --limit and --json, each of which may be NULL. Ends the process on a mistake. */
struct view view_read(const char *order, const char *limit, const char *json);

/* In the pattern, * and ? stand for any text and any character, and all else for itself. */
bool view_shows(struct view view, const char *name);

/* A file's text must not steer the terminal, nor begin a line. */
void print_label(const char *label);
/* With its loader if that is not NULL, or else with the number of its loaders if there are several. */
void print_type(const char *name, const char *loader, size_t loader_count);
/* " of process 12 (server)", as far as that is known. */
void print_process(const struct recorded_run *run);
/* "Cycle 7 of process 12 (server), at 3.10 s: 12.0 MB in 1,204 objects", and then its circumstances, each on
 * a line that begins with `indent`. */
void print_census(const struct census *census, const struct recorded_run *run, const char *indent);
/* Nothing if there are none. */
void print_omitted(size_t count);

/* "1,204". */
struct quantity grouped_count(int64_t count);
/* "+1,204", "-1.25 MB" and "0". */
struct quantity signed_count(int64_t count);
struct quantity signed_size(int64_t bytes);
/* 0 of nothing. */
double percent_of(int64_t part, int64_t whole);

struct json_object *process_json(const struct recorded_run *run);
struct json_object *census_json(const struct census *census);
void print_json(struct json_object *value);

/* Ends the process, saying how to get one, unless there is a census. */
void require_census(const struct types *types, const char *name);
