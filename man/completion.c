#include "completion.h"

#include "cli/command.h"

#include <stdio.h>

/* The option's choices with spaces between them, or none: a placeholder is in capitals. */
static char *choices_of(const Option *option)
{
    return g_strdelimit(g_strdup(g_ascii_islower(option->value[0]) ? option->value : ""), "|,",
                        ' ');
}

static bool takes_a_file(const Option *option)
{
    return g_str_equal(option->value, "FILE");
}

static bool operands_are_files(const Command *command)
{
    return command->operands && g_str_has_prefix(command->operands, "DB");
}

/* What a menu has room for: the first clause of `help`. */
static char *first_clause(const char *help)
{
    g_auto(GStrv) clauses = g_regex_split_simple("[.:;](?: |$)", help, 0, 0);
    return g_strdup(clauses[0]);
}

static void print_quoted(const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    printf(" %s", quoted);
}

/* An arm of the script's `case`, which is on "COMMAND PREVIOUS-WORD". */
static void print_bash_value(const Command *command, const Option *option)
{
    g_autofree char *choices = choices_of(option);
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter)
        printf(" | '%s -%c'", command->name, option->letter);
    printf(") words='%s' ;;\n", choices);
}

static void print_bash_command(const Command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_string_append_printf(names, " --%s", option->name);
        if (option->value)
            print_bash_value(command, option);
    }
    printf("    '%s '*) [[ $2 == -* ]] && words='%s' ;;\n", command->name, names->str);
}

void completion_print_bash(void)
{
    fputs("# shellcheck shell=bash\n"
          "_evcrawl()\n"
          "{\n"
          "    local words='' previous=$3\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    ((COMP_CWORD == 1)) && words='--help --version",
          stdout);
    for (const Command *const *command = commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    ((COMP_CWORD > 1)) && case \"${COMP_WORDS[1]} $previous\" in");
    for (const Command *const *command = commands; *command; command++)
        print_bash_command(*command);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _evcrawl evcrawl");
}

/* Backslashes what is special in a specification for _arguments. */
static void append_zsh_text(GString *spec, const char *text)
{
    for (const char *c = text; *c; c++)
        g_string_append_printf(spec, "%s%c", strchr("\\[]:", *c) ? "\\" : "", *c);
}

/* Any option may be repeated, which is what the star says. */
static void print_zsh_option(const char *spelling, const Option *option)
{
    g_autofree char *clause = first_clause(option->help);
    g_autoptr(GString) spec = g_string_new(NULL);
    g_string_printf(spec, "*%s[", spelling);
    append_zsh_text(spec, clause);
    g_string_append_c(spec, ']');
    if (option->value) {
        g_autofree char *choices = choices_of(option);
        g_string_append_c(spec, ':');
        append_zsh_text(spec, option->value);
        if (*choices)
            g_string_append_printf(spec, ":(%s)", choices);
        else
            g_string_append(spec, takes_a_file(option) ? ":_files" : ": ");
    }
    fputs(" \\\n       ", stdout);
    print_quoted(spec->str);
}

static void print_zsh_command(const Command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    printf("%s)\n    _arguments -s -S", command->name);
    if (command->operands)
        print_quoted(operands_are_files(command) ? "*:file:_files"
                                                 : "*:operand:_guard \"^-*\" operand");
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_autofree char *name = g_strconcat("--", option->name, option->value ? "=" : "", NULL);
        const char letter[] = {'-', option->letter, option->value ? '+' : '\0', '\0'};
        print_zsh_option(name, option);
        if (option->letter)
            print_zsh_option(letter, option);
    }
    puts("\n    ;;");
}

void completion_print_zsh(void)
{
    puts("#compdef evcrawl\n"
         "if ((CURRENT == 2)); then\n"
         "    local -a described=(--help --version");
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *clause = first_clause((*command)->summary);
        g_autofree char *entry = g_strconcat((*command)->name, ":", clause, NULL);
        fputs("       ", stdout);
        print_quoted(entry);
        putchar('\n');
    }
    puts("    )\n"
         "    _describe command described\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (const Command *const *command = commands; *command; command++)
        print_zsh_command(*command);
    puts("esac");
}

static void end_fish_line(const char *help)
{
    g_autofree char *clause = first_clause(help);
    fputs(" -d", stdout);
    print_quoted(clause);
    putchar('\n');
}

static void print_fish_option(const Command *command, const Option *option)
{
    printf("complete -c evcrawl -n '__evcrawl_is %s' -l %s", command->name, option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->value) {
        g_autofree char *choices = choices_of(option);
        fputs(takes_a_file(option) ? " -rF" : " -x", stdout);
        if (*choices)
            printf(" -a '%s'", choices);
    }
    end_fish_line(option->help);
}

static void print_fish_command(const Command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    printf("complete -c evcrawl -n __fish_use_subcommand -a %s", command->name);
    end_fish_line(command->summary);
    if (operands_are_files(command))
        printf("complete -c evcrawl -n '__evcrawl_is %s' -F\n", command->name);
    for (guint i = 0; i < options->len; i++)
        print_fish_option(command, options->pdata[i]);
}

void completion_print_fish(void)
{
    puts("function __evcrawl_is\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\n"
         "end\n"
         "complete -c evcrawl -f\n"
         "complete -c evcrawl -n __fish_use_subcommand -l help -l version");
    for (const Command *const *command = commands; *command; command++)
        print_fish_command(*command);
}
