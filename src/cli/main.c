#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/config_file.h"
#include "cli/help.h"
#include "cli/loose.h"
#include "cli/secrets.h"
#include "cli/suggest.h"
#include "run/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const Command *find_command(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_ascii_strcasecmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int refuse_command(const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = commands; *command; command++)
        g_ptr_array_add(names, (gpointer)(*command)->name);
    g_autofree char *lower = g_ascii_strdown(word ? word : "", -1);
    g_autofree char *hint = suggest(lower, names, "");
    /* A word with a dot or a colon is probably a URL. It may hold a password, so it is not
     * shown. */
    if (!word || strpbrk(word, ".:"))
        error_set(error, ERROR_USAGE, "a command is missing, as in 'evcrawl crawl URL'");
    else
        error_set(error, ERROR_USAGE, "unknown command '%s'%s", word,
                  hint ? hint : "; see 'evcrawl --help'");
    return ERROR_USAGE;
}

static bool wants_value(const LooseOption *typed)
{
    for (const Command *const *command = commands; *command && !typed->value; command++) {
        g_autoptr(GPtrArray) options = command_options(*command);
        for (guint i = 0; i < options->len; i++) {
            const Option *option = options->pdata[i];
            const bool is_letter = typed->name[0] == option->letter && typed->name[1] == '\0';
            if (option->value && (is_letter || g_str_equal(option->name, typed->name)))
                return true;
        }
    }
    return false;
}

/* What stands before the command. */
typedef struct {
    int command_place; /* argc if there is none */
    bool wants_help;
    bool wants_version;
} Opening;

static Opening read_opening(int argc, char **argv)
{
    Opening opening = {.command_place = 1};
    while (opening.command_place < argc) {
        g_auto(LooseOption) typed = loose_option(argv[opening.command_place]);
        const bool is_help = loose_choice("help|h|?", '|', typed.name) >= 0;
        const bool is_version = loose_choice("version|v", '|', typed.name) >= 0;
        if (typed.dashes == 0 && !is_help && !is_version)
            break;
        opening.wants_help |= is_help;
        opening.wants_version |= is_version;
        opening.command_place = MIN(opening.command_place + 1 + wants_value(&typed), argc);
    }
    return opening;
}

/* `argv` starts with the command's name. */
static int run_command(const Command *command, int argc, char **argv, GError **error)
{
    g_autoptr(Args) args = args_parse(command, argc, argv, error);
    secrets_hide(argc, argv);
    if (!args || !secrets_read_files(args, error))
        return ERROR_USAGE;
    if (args_has(args, "help")) {
        help_print_command(command);
        return 0;
    }
    if (!config_files_apply(command, args, error))
        return ERROR_USAGE;
    log_set_quiet(args_has(args, "quiet"));
    return command->run(args, error);
}

static int run(int argc, char **argv, GError **error)
{
    const Opening opening = read_opening(argc, argv);
    const int place = opening.command_place;
    char *name = argv[place];
    if (opening.wants_version && !name) {
        puts(PACKAGE_STRING);
        return 0;
    }
    if (argc < 2 || (opening.wants_help && !name)) {
        help_print_overview();
        return opening.wants_help ? 0 : ERROR_USAGE;
    }
    const Command *command = name ? find_command(name) : NULL;
    if (!command)
        return refuse_command(name, error);
    const bool ends_in_help = argc == 3 && g_str_equal(argv[2], "help");
    if (opening.wants_help || (ends_in_help && !command_takes_query(command))) {
        help_print_command(command);
        return 0;
    }
    memmove(argv + 2, argv + 1, (size_t)(place - 1) * sizeof *argv);
    argv[1] = name;
    return run_command(command, argc - 1, argv + 1, error);
}

/* If stdin, stdout or stderr is closed, the database could get its descriptor, and messages would
 * be written into the database. So /dev/null takes that place, opened in the wrong direction so
 * that using it still fails. */
static void occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            _exit(ERROR_FAILED);
}

int main(int argc, char **argv)
{
    occupy_standard_descriptors();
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
