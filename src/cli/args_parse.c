/* getopt_long reads the command line; each word is tidied just before it gets there, when it is
 * known not to be an option's value. */
#include "cli/args.h"

#include "base/error.h"
#include "cli/loose.h"
#include "cli/suggest.h"

#include <getopt.h>

/* getopt_long reports a long option as this plus its index, clear of every letter. */
#define FIRST_LONG_CODE 256

typedef struct {
    const Command *command;
    GPtrArray *options;
    int count;
    char **words; /* our own copies */
    Args *args;
} Parser;

static const Option *option_for_code(const Parser *parser, int code)
{
    for (guint i = 0; code != 0 && i < parser->options->len; i++) {
        const Option *option = parser->options->pdata[i];
        if (code == option->letter || code == FIRST_LONG_CODE + (int)i)
            return option;
    }
    return NULL;
}

static char *describe_owners(const char *name)
{
    GString *owners = g_string_new(NULL);
    for (const Command *const *command = commands; *command; command++)
        if (command_option(*command, name))
            g_string_append_printf(owners, "%s%s", owners->len ? ", " : "; it is one of ",
                                   (*command)->name);
    return g_string_free(owners, FALSE);
}

/* Shows only the name: what follows it may be a secret. */
static bool refuse_unknown(const Parser *parser, const char *word, GError **error)
{
    g_auto(LooseOption) typed = loose_option(word);
    if (typed.dashes == 1 && optopt != word[1])
        return error_usage(error, "%s has no option -%c", parser->command->name, optopt);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < parser->options->len; i++)
        g_ptr_array_add(names, (gpointer)((const Option *)parser->options->pdata[i])->name);
    g_autofree char *hint = typed.name[1] ? suggest(typed.name, names, "--") : NULL;
    g_autofree char *owners = describe_owners(typed.name);
    const char letter[] = {word[1], '\0'};
    const bool is_long = typed.dashes > 1 || hint || *owners;
    g_autofree char *help = g_strdup_printf("; see 'evcrawl %s --help'", parser->command->name);
    return error_usage(error, "%s has no option %s%s%s%s", parser->command->name,
                       is_long ? "--" : "-", is_long ? typed.name : letter, owners,
                       hint ? hint : help);
}

static bool refuse_value(const Option *option, GError **error)
{
    return option->value ? error_usage(error, "--%s needs a value: %s", option->name, option->value)
                         : error_usage(error, "--%s takes no value", option->name);
}

/* In a query, -word leaves a word out; -n5 and -q stay options. */
static bool is_query_word(const Parser *parser, const char *word, const LooseOption *typed)
{
    const bool is_letter = word[0] == '-' && option_for_code(parser, word[1]) &&
                           word[2 + strspn(word + 2, "=" G_CSET_DIGITS)] == '\0';
    return command_takes_query(parser->command) && typed->dashes == 1 && !is_letter;
}

/* Rewrites the next word as getopt_long knows it, unless it `is_operand`. */
static bool tidy_next_word(Parser *parser, bool *is_operand, GError **error)
{
    char **word = &parser->words[optind];
    g_auto(LooseOption) typed = loose_option(*word);
    const Option *named = command_option(parser->command, typed.name);
    *is_operand = typed.dashes == 0 || is_query_word(parser, *word, &typed);
    if (*is_operand && typed.dashes > 0 && named && !typed.value)
        return error_usage(error, "write --%s for the option, or -- -%s to leave the word out",
                           named->name, named->name);
    if (*is_operand || (**word == '-' && typed.dashes == 1 && !named))
        return true;
    char *tidy = g_strconcat(typed.name[1] || typed.value ? "--" : "-", typed.name,
                             typed.value ? "=" : NULL, typed.value, NULL);
    g_free(*word);
    *word = tidy;
    return true;
}

/* Left alone, the "false" of "--ignore-robots false" would be a seed. */
static bool add_switch(Parser *parser, const Option *option, GError **error)
{
    const char *next = parser->words[optind];
    if (next && !command_takes_query(parser->command) &&
        loose_choice("true|false|yes|no|on|off", '|', next) >= 0)
        return refuse_value(option, error);
    g_array_append_val(parser->args->given, ((GivenOption){option, g_strdup("")}));
    return true;
}

static bool is_option(const Parser *parser, const char *word)
{
    g_auto(LooseOption) typed = loose_option(word);
    return typed.dashes > 1 && command_option(parser->command, typed.name);
}

/* The value that getopt_long found, with the further words that belong to it. */
static char *gather_value(const Parser *parser, const Option *option, bool is_short)
{
    const bool is_attached = optarg != parser->words[optind - 1];
    char *value = g_strdup(optarg + (is_short && is_attached && optarg[0] == '='));
    while (optind < parser->count && !command_takes_query(parser->command) &&
           loose_value_goes_on(option, value, parser->words[optind])) {
        g_autofree char *start = value;
        value = loose_join(option, start, parser->words[optind++]);
    }
    return value;
}

static bool add_value(Parser *parser, const Option *option, bool is_short, GError **error)
{
    if (optarg == parser->words[optind - 1] && is_option(parser, optarg) &&
        !g_str_equal(option->value, "OPTION"))
        return refuse_value(option, error);
    g_autofree char *typed = gather_value(parser, option, is_short);
    g_autofree char *value = loose_value(option, typed, error);
    if (!value)
        return args_blame(option->name, error);
    const bool is_choice = strchr(option->value, '|');
    if (is_choice && loose_choice(option->value, '|', value) < 0)
        return error_usage(error, "--%s: '%s' is not one of %s", option->name, value,
                           option->value);
    const GivenOption given = {option, is_choice ? g_strstrip(g_ascii_strdown(value, -1))
                                                 : g_steal_pointer(&value)};
    g_array_append_val(parser->args->given, given);
    return true;
}

static bool add_operand(Parser *parser, GError **error)
{
    const char *word = parser->words[optind++];
    if (!parser->command->operands)
        return error_usage(error, "unexpected '%s'; %s takes only options, such as %s--db FILE",
                           word, parser->command->name,
                           command_option(parser->command, "output") ? "-o FILE and " : "");
    Args *args = parser->args;
    args->operands[args->operand_count++] = loose_operand(parser->command, word);
    return true;
}

static struct option *getopt_tables(const GPtrArray *options, GString *letters)
{
    struct option *table = g_new0(struct option, options->len + 1);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    return table;
}

/* One word may hold several letters, as in -qi. */
static bool add_options_of_word(Parser *parser, GError **error)
{
    g_autoptr(GString) letters = g_string_new("+:");
    g_autofree struct option *table = getopt_tables(parser->options, letters);
    for (const int place = optind; optind == place;) {
        const int code = getopt_long(parser->count, parser->words, letters->str, table, NULL);
        const Option *option = option_for_code(parser, code);
        const Option *misused = option ? NULL : option_for_code(parser, optopt);
        if (!option)
            return misused ? refuse_value(misused, error)
                           : refuse_unknown(parser, parser->words[place], error);
        if (option->value ? !add_value(parser, option, code < FIRST_LONG_CODE, error)
                          : !add_switch(parser, option, error))
            return false;
    }
    return true;
}

static bool add_words(Parser *parser, GError **error)
{
    for (optind = 1; optind < parser->count && !g_str_equal(parser->words[optind], "--");) {
        bool is_operand = false;
        if (!tidy_next_word(parser, &is_operand, error) ||
            !(is_operand ? add_operand(parser, error) : add_options_of_word(parser, error)))
            return false;
    }
    for (optind++; optind < parser->count;)
        if (!add_operand(parser, error))
            return false;
    return true;
}

Args *args_parse(const Command *command, int argc, char **argv, GError **error)
{
    g_autoptr(Args) args = g_new0(Args, 1);
    args->given = g_array_new(FALSE, FALSE, sizeof(GivenOption));
    args->operands = g_new0(char *, (size_t)argc);
    g_autoptr(GPtrArray) options = command_options(command);
    g_auto(GStrv) words = g_strdupv(argv);
    Parser parser = {command, options, argc, words, args};
    return add_words(&parser, error) ? g_steal_pointer(&args) : NULL;
}
