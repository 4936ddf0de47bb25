/* The HotSpot agent's options, shared by the agent and the command. */
#pragma once

#include "options/table.h"

enum census_method_choice {
    METHOD_AUTO = 1,
    METHOD_JVMTI,
};

/* A number that is zero, or a text that is empty, is off unless it says otherwise. */
struct agent_options {
    bool agent;
    bool census;
    bool census_on_signal;
    bool census_references;
    bool sites;
    bool resources;
    bool on_oom;
    bool on_threads;
    bool on_deadlock;
    enum census_method_choice census_method;

    size_t jfr_max_bytes; /* 0 for a share of the next */
    size_t disk_limit_bytes;

    uint64_t census_interval_ns;
    size_t sample_interval_bytes;
    uint64_t resource_interval_ns;
    uint64_t deadlock_interval_ns;
    uint64_t incident_interval_ns;

    size_t alert_size_bytes;
    size_t alert_metaspace_bytes;
    unsigned alert_share;
    unsigned alert_growth;
    unsigned alert_heap;

    char jfr_path[PATH_MAX];        /* empty for a recording in memory */
    char incident_folder[PATH_MAX]; /* empty for the recording's, or else the current one */
    char include[PATH_MAX];
    char exclude[PATH_MAX];
    char alert_command[PATH_MAX];
};

extern const struct option_family agent_option_family;

void agent_options_set_defaults(struct agent_options *options);

/* Refuses values that contradict each other. */
bool agent_options_check(const struct agent_options *options, struct options_error *error);

/* Applies a list on top of `options`, and checks the result. */
bool agent_options_parse(struct agent_options *options, const char *text, struct options_error *error);

size_t agent_options_jfr_limit_bytes(const struct agent_options *options);

/* Writes a line "key=value" for each option, cut to the room. */
void agent_options_list(const struct agent_options *options, char *text, size_t room_bytes);
