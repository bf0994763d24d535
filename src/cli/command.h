/* The commands and their options. This one table feeds the parser, --help, the manual and the
 * shell completions. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The placeholders FILE, TIME, SIZE, N and lists such as "a,b" tell cli/loose.c how to tidy a
 * value. */
typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* "FILE", or choices as "a|b|c"; NULL for a switch */
    const char *help;  /* plain sentences, with the default */
    char letter;       /* its short form, or 0 */
} Option;

/* An entry of a table of options that heads those after it, in --help and in the manual. */
#define OPTION_HEADING(text)                                                                       \
    {                                                                                              \
        .help = (text)                                                                             \
    }

/* A command that a signal stopped exits with this plus its number. */
#define SIGNAL_STATUS 128

typedef struct Args Args;

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them; NULL if it takes none */
    const char *summary;
    /* Tables of options, each ending in an empty entry; the list ends in NULL. */
    const Option *const *options;
    const char *examples; /* lines that end --help, or NULL */
    /* Returns the exit status. If it sets `error`, that error's code is the status instead. */
    int (*run)(const Args *args, GError **error);
} Command;

#define COMMAND(name) extern const Command command_##name;
#include "cli/commands.def"
#undef COMMAND

/* Ends in NULL. */
extern const Command *const commands[];

/* --json, for commands that print results. */
extern const Option json_options[];

/* Pointers to every option of the command, the common ones last. */
GPtrArray *command_options(const Command *command);

/* The same with the headings among them, which have no name. */
GPtrArray *command_options_and_headings(const Command *command);

/* NULL if it has none of exactly this name. */
const Option *command_option(const Command *command, const char *name);

/* Whether the command's operands are the words of a query, or paths. Otherwise they are URLs. */
bool command_takes_query(const Command *command);
bool command_takes_files(const Command *command);
