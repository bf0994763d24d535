#include "cli/command.h"

const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

const Option json_options[] = {
    {"json", NULL, "Print the result as JSON.", 0},
    {0},
};

static const Option common_options[] = {
    {"db", "FILE", "The database. Default: crawl.db.", 0},
    {"quiet", NULL, "Print no progress and no summary.", 'q'},
    {"help", NULL, "Show this help.", 'h'},
    {0},
};

static void add_table(GPtrArray *options, const Option *table)
{
    for (const Option *option = table; option->name; option++)
        g_ptr_array_add(options, (gpointer)option);
}

GPtrArray *command_options(const Command *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (const Option *const *table = command->options; *table; table++)
        add_table(options, *table);
    add_table(options, common_options);
    return options;
}
