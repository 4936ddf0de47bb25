/* Types, references and sites as the page takes them (page/data.d.ts), each cut to what it can show. */
#pragma once

#include "cli/census/sites.h"
#include "cli/census/types.h"
#include "cli/json.h"

struct json_object *census_types_json(const struct types *types);
struct json_object *census_holders_json(const struct types *types);
struct json_object *census_references_json(const struct types *types);
struct json_object *census_sites_json(const struct sites *sites);
