/* Words of a command line as people type or paste them, made into what they stand for. */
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

/* Whether the shell split one value into these two words, as in "500 ms" or "broken, loops". */
bool loose_value_goes_on(const Option *option, const char *value, const char *next);

/* `value` with the word that it goes on in. */
char *loose_join(const Option *option, const char *value, const char *next);

/* Without quotes pasted along, and with a file's "~/" expanded. */
char *loose_value(const Option *option, const char *value, GError **error);

/* In UTF-8, and without quotes pasted along. */
char *loose_operand(const Command *command, const char *word);

/* The place of `value` among choices such as "a|b|c", or -1. */
int loose_choice(const char *choices, char separator, const char *value);
