#include "cli/graph_options.h"

const Option graph_options[] = {
    {"level", "page|host|domain", "What a node is. Default: page.", 0},
    {"nodes", "fetched|all",
     "Only what answered 2xx, or every link target too. Default: fetched for pages, all for hosts "
     "and domains.",
     0},
    {"region", "all|content",
     "With content, leave out the links of menus, headers, footers and sidebars. Default: all.", 0},
    {"with-nofollow", NULL, "Also count links marked nofollow.", 0},
    {0},
};

GraphOptions graph_options_read(const Args *args, GraphLevel usual_level)
{
    const GraphLevel level = (GraphLevel)args_choice(args, "level", (int)usual_level);
    const char *nodes = args_value(args, "nodes");
    return (GraphOptions){
        .level = level,
        .all_nodes = nodes ? g_str_equal(nodes, "all") : level != LEVEL_PAGE,
        .content_only = g_strcmp0(args_value(args, "region"), "content") == 0,
        .with_nofollow = args_has(args, "with-nofollow"),
    };
}

const char *graph_options_given(const Args *args)
{
    for (const Option *option = graph_options; option->name; option++)
        if (args_has(args, option->name))
            return option->name;
    return NULL;
}
