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

static void add_table(GPtrArray *options, const Option *table, bool with_headings)
{
    for (const Option *option = table; option->help; option++)
        if (option->name || with_headings)
            g_ptr_array_add(options, (gpointer)option);
}

static GPtrArray *list_options(const Command *command, bool with_headings)
{
    static const Option common_heading[] = {OPTION_HEADING("Every command"), {0}};
    GPtrArray *options = g_ptr_array_new();
    for (const Option *const *table = command->options; *table; table++)
        add_table(options, *table, with_headings);
    if (options->len > 0 && !((const Option *)options->pdata[0])->name)
        add_table(options, common_heading, with_headings);
    add_table(options, common_options, with_headings);
    return options;
}

GPtrArray *command_options(const Command *command)
{
    return list_options(command, false);
}

GPtrArray *command_options_and_headings(const Command *command)
{
    return list_options(command, true);
}

const Option *command_option(const Command *command, const char *name)
{
    g_autoptr(GPtrArray) options = command_options(command);
    for (guint i = 0; i < options->len; i++)
        if (g_str_equal(((const Option *)options->pdata[i])->name, name))
            return options->pdata[i];
    return NULL;
}

bool command_takes_query(const Command *command)
{
    return g_strcmp0(command->operands, "QUERY...") == 0;
}

bool command_takes_files(const Command *command)
{
    return g_strcmp0(command->operands, "DB...") == 0 ||
           g_strcmp0(command->operands, "OLD.db NEW.db") == 0;
}
