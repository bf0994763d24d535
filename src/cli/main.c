#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/help.h"
#include "run/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

static const Command *find_command(const char *name, GError **error)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_ascii_strcasecmp((*command)->name, name) == 0)
            return *command;
    if (strpbrk(name, ".:"))
        error_set(error, ERROR_USAGE, "a command comes first, as in 'evcrawl crawl URL'");
    else
        error_set(error, ERROR_USAGE, "unknown command '%s'; see 'evcrawl --help'", name);
    return NULL;
}

static int run_command(int argc, char **argv, GError **error)
{
    const Command *command = find_command(argv[0], error);
    g_autoptr(Args) args = command ? args_parse(command, argc, argv, error) : NULL;
    if (!args)
        return ERROR_USAGE;
    if (args_has(args, "help")) {
        help_print_command(command);
        return 0;
    }
    log_set_quiet(args_has(args, "quiet"));
    return command->run(args, error);
}

static int run(int argc, char **argv, GError **error)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (argc < 2 || g_strv_contains(help_words, argv[1])) {
        help_print_overview();
        return argc < 2 ? ERROR_USAGE : 0;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts(PACKAGE_STRING);
        return 0;
    }
    return run_command(argc - 1, argv + 1, error);
}

int main(int argc, char **argv)
{
    /* A file size limit should be an error with a message, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    memory_make_shortage_fatal();

    g_autoptr(GError) error = NULL;
    const int status = run(argc, argv, &error);
    log_progress_end();
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_set(&error, ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
    if (!error)
        return status;
    log_warning("%s", error->message);
    return error->domain == EV_ERROR ? error->code : ERROR_FAILED;
}
