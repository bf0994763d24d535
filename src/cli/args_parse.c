/* Reads a command line by the table of options. getopt_long is not used, because it takes any
 * unique prefix for a name: --ignore would switch robots.txt off. */
#include "cli/args.h"

#include "base/error.h"
#include "cli/loose.h"
#include "cli/suggest.h"

typedef struct {
    const Command *command;
    GPtrArray *options;
    char **rest; /* the words not yet read, ending in NULL */
    Args *args;
} Parser;

static const Option *option_for_letter(const Parser *parser, char letter)
{
    for (guint i = 0; letter && i < parser->options->len; i++)
        if (((const Option *)parser->options->pdata[i])->letter == letter)
            return parser->options->pdata[i];
    return NULL;
}

static char *suggest_option(const Parser *parser, const char *name)
{
    /* Other link checkers use this name for what is --exclude here. */
    if (g_str_equal(name, "ignore") && command_option(parser->command, "exclude"))
        return g_strdup("; did you mean --exclude or --ignore-robots?");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < parser->options->len; i++)
        g_ptr_array_add(names, (gpointer)((const Option *)parser->options->pdata[i])->name);
    return suggest(name, names, "--");
}

/* Shows only the name: what follows it may be a secret. */
static bool refuse_name(const Parser *parser, const char *name, GError **error)
{
    g_autoptr(GString) owners = g_string_new(NULL);
    for (const Command *const *command = commands; *command; command++)
        if (command_option(*command, name))
            g_string_append_printf(owners, "%s%s", owners->len ? ", " : "; it is one of ",
                                   (*command)->name);
    g_autofree char *hint = suggest_option(parser, name);
    g_autofree char *help = g_strdup_printf("; see 'evcrawl %s --help'", parser->command->name);
    return error_usage(error, "%s has no option --%s%s%s", parser->command->name, name, owners->str,
                       hint ? hint : help);
}

static bool refuse_value(const Option *option, GError **error)
{
    return option->value ? error_usage(error, "--%s needs a value: %s", option->name, option->value)
                         : error_usage(error, "--%s takes no value", option->name);
}

/* Left alone, the "false" of "--ignore-robots false" would be a seed. */
static bool add_switch(Parser *parser, const Option *option, GError **error)
{
    if (*parser->rest && !command_takes_query(parser->command) &&
        loose_choice("true|false|yes|no|on|off", '|', *parser->rest) >= 0)
        return refuse_value(option, error);
    g_array_append_val(parser->args->given, ((GivenOption){option, g_strdup("")}));
    return true;
}

/* NULL if the value is missing, as in "--warc --text". */
static const char *take_value(Parser *parser, const Option *option)
{
    if (!*parser->rest)
        return NULL;
    g_auto(LooseOption) next = loose_option(*parser->rest);
    const bool is_option = next.dashes > 1 && command_option(parser->command, next.name);
    return is_option && !g_str_equal(option->value, "OPTION") ? NULL : *parser->rest++;
}

/* `attached` is the value if it is in the option's own word, as in --delay=1s or -n5. */
static bool add_option(Parser *parser, const Option *option, const char *attached, GError **error)
{
    if (!option->value)
        return attached ? refuse_value(option, error) : add_switch(parser, option, error);
    const char *typed = attached ? attached : take_value(parser, option);
    if (!typed)
        return refuse_value(option, error);
    const char *next = command_takes_query(parser->command) ? NULL : *parser->rest;
    char *value = loose_value(option, typed, next, error);
    if (!value)
        return args_blame(option->name, error);
    g_array_append_val(parser->args->given, ((GivenOption){option, value}));
    return true;
}

/* One word may hold several letters, and the value of the last: -qi list.txt, -n5, -o=graph.csv. */
static bool add_letters(Parser *parser, const char *letters, GError **error)
{
    for (const char *at = letters; *at; at++) {
        const Option *option = option_for_letter(parser, *at);
        g_autofree char *hint = option || !letters[1] ? NULL : suggest_option(parser, letters);
        if (!option)
            return error_usage(error, "%s has no option -%c%s", parser->command->name, *at,
                               hint ? hint : "; see --help");
        if (option->value)
            return add_option(parser, option, at[1] ? at + 1 + (at[1] == '=') : NULL, error);
        if (!add_switch(parser, option, error))
            return false;
    }
    return true;
}

static bool add_operand(Parser *parser, const char *word, GError **error)
{
    if (!parser->command->operands)
        return error_usage(error, "unexpected '%s'; %s takes only options, such as %s--db FILE",
                           word, parser->command->name,
                           command_option(parser->command, "output") ? "-o FILE and " : "");
    Args *args = parser->args;
    args->operands[args->operand_count++] = loose_operand(parser->command, word);
    return true;
}

/* In a query, -word leaves a word out, while -n5 and -q stay options. */
static bool add_word_with_one_dash(Parser *parser, const char *word, const char *name,
                                   GError **error)
{
    const bool is_query = command_takes_query(parser->command);
    if (command_option(parser->command, name))
        return is_query ? error_usage(error,
                                      "write --%s for the option, or -- -%s to leave the word out",
                                      name, name)
                        : error_usage(error, "write --%s, with two dashes", name);
    const char *letters = g_utf8_next_char(word);
    const bool is_letter = option_for_letter(parser, letters[0]) &&
                           letters[1 + strspn(letters + 1, "=" G_CSET_DIGITS)] == '\0';
    return is_query && !is_letter ? add_operand(parser, word, error)
                                  : add_letters(parser, letters, error);
}

static bool add_word(Parser *parser, const char *word, GError **error)
{
    g_auto(LooseOption) typed = loose_option(word);
    if (typed.dashes == 0)
        return add_operand(parser, word, error);
    if (typed.dashes == 1)
        return add_word_with_one_dash(parser, word, typed.name, error);
    /* An editor may have made a long dash of the one in "-q". */
    const Option *option = typed.name[1] ? command_option(parser->command, typed.name)
                                         : option_for_letter(parser, typed.name[0]);
    return option ? add_option(parser, option, typed.value, error)
                  : refuse_name(parser, typed.name, error);
}

Args *args_parse(const Command *command, int argc, char **argv, GError **error)
{
    g_autoptr(Args) args = g_new0(Args, 1);
    args->given = g_array_new(FALSE, FALSE, sizeof(GivenOption));
    args->operands = g_new0(char *, (size_t)argc);
    g_autoptr(GPtrArray) options = command_options(command);
    Parser parser = {command, options, argv + 1, args};
    for (bool has_options = true; *parser.rest;) {
        const char *word = *parser.rest++;
        if (has_options && g_str_equal(word, "--"))
            has_options = false;
        else if (!(has_options ? add_word : add_operand)(&parser, word, error))
            return NULL;
    }
    return g_steal_pointer(&args);
}
