/* The options that choose a graph, for every command that reads one. */
#pragma once

#include "cli/args.h"
#include "store/graph/graph_source.h"

extern const Option graph_options[];

/* `usual_level` holds unless --level was given. */
GraphOptions graph_options_read(const Args *args, GraphLevel usual_level);

/* The name of one of these options that was given, or NULL. */
const char *graph_options_given(const Args *args);
