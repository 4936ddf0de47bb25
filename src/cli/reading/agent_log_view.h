/* The HotSpot agent's part of a summary. */
#pragma once

#include "cli/json.h"
#include "cli/reading/agent_log.h"

/* Lines for the head of the summary, and paragraphs for its end. Nothing if the agent wrote no run. */
void agent_log_print_lines(const struct agent_log *log);
void agent_log_print_paragraphs(const struct agent_log *log);

struct json_object *agent_log_json(const struct agent_log *log);
