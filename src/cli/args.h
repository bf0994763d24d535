/* A parsed command line. */
#pragma once

#include "cli/command.h"

#include <stdint.h>

typedef struct {
    const Option *option;
    char *value; /* "" for a switch; one of the table's spellings for a choice */
} GivenOption;

struct Args {
    GArray *given; /* of GivenOption, in order */
    char **operands;
    size_t operand_count;
};

/* `argv` starts with the command's name, and ends in NULL. Checks that options exist, have their
 * values, and that choices are among those listed. */
Args *args_parse(const Command *command, int argc, char **argv, GError **error);
void args_free(Args *args);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Args, args_free)

/* An empty command line, and a way to add copies of another's options and operands to one. */
Args *args_new(void);
void args_append(Args *args, const Args *more);

/* The last value given, or NULL. */
const char *args_value(const Args *args, const char *name);
bool args_has(const Args *args, const char *name);

/* Every value given, in order. */
GPtrArray *args_values(const Args *args, const char *name);

const char *args_db(const Args *args);

/* The place of the given value among the option's choices, or `fallback`. */
int args_choice(const Args *args, const char *name, int fallback);

/* These leave the result alone if the option was not given. The error names the option. */
bool args_count(const Args *args, const char *name, int64_t least, int64_t most, int64_t *count,
                GError **error);
bool args_real(const Args *args, const char *name, double least, double most, double *real,
               GError **error);

/* Puts the option's name before the message of `error`, and returns false. */
bool args_blame(const char *name, GError **error);
