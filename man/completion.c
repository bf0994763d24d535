#include "completion.h"

#include "cli/command.h"

#include <stdio.h>

/* An arm of the script's `case`, which is on "COMMAND PREVIOUS-WORD". */
static void print_value_arm(const Command *command, const Option *option)
{
    g_autofree char *choices = g_strdup(strchr(option->value, '|') ? option->value : "");
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter)
        printf(" | '%s -%c'", command->name, option->letter);
    printf(") words='%s' ;;\n", g_strdelimit(choices, "|", ' '));
}

static void print_command_arms(const Command *command)
{
    g_autoptr(GPtrArray) options = command_options(command);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_string_append_printf(names, " --%s", option->name);
        if (option->value)
            print_value_arm(command, option);
    }
    printf("    '%s '*) [[ $2 == -* ]] && words='%s' ;;\n", command->name, names->str);
}

void completion_print_bash(void)
{
    fputs("# shellcheck shell=bash\n"
          "_evcrawl()\n"
          "{\n"
          "    local words=\n"
          "    ((COMP_CWORD == 1)) && words='--help --version",
          stdout);
    for (const Command *const *command = commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    ((COMP_CWORD > 1)) && case \"${COMP_WORDS[1]} $3\" in");
    for (const Command *const *command = commands; *command; command++)
        print_command_arms(*command);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _evcrawl evcrawl");
}
