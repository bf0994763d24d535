/* Tidies the words of a command line: letter case, and the quotes and typographic dashes that come
 * along when a command is pasted from a document. */
#pragma once

#include "cli/command.h"

typedef struct {
    int dashes;        /* 0 for an operand; a typographic dash counts as two */
    char *name;        /* in lower case, with plain hyphens */
    const char *value; /* what follows '=' or a space, or NULL */
} LooseOption;

LooseOption loose_option(const char *word);
void loose_option_clear(LooseOption *option);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LooseOption, loose_option_clear)

/* The value without pasted quotes; a choice comes in lower case. `next` is the following word, or
 * NULL. It shows a value that was typed as two words, as in "--delay 500 ms", which is refused. */
char *loose_value(const Option *option, const char *typed, const char *next, GError **error);

/* In UTF-8, and without quotes pasted along. */
char *loose_operand(const Command *command, const char *word);

/* The place of `value` among choices such as "a|b|c", or -1. */
int loose_choice(const char *choices, char separator, const char *value);
