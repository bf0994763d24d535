#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_SYMBOLIC_LINKS 40
#define PREFIX ".evcrawl-"
#define TEMPLATE PREFIX "XXXXXX"
/* A draft's maker holds a lock on this byte, which is not one that a database locks. */
#define LOCK_OFFSET ((off_t)1 << 61)

struct Draft {
    char *path;
    char *temporary;
    int fd;    /* holds the lock */
    bool gone; /* nothing of ours has the temporary name */
    Draft *next;
};

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU};

/* Changed only while those signals are blocked. */
static Draft *drafts;

void draft_remove_all(void)
{
    for (const Draft *draft = drafts; draft; draft = draft->next)
        unlink(draft->temporary);
}

static void remove_drafts_and_die(int signal_number)
{
    draft_remove_all();
    raise(signal_number);
}

static void catch_fatal_signals(void)
{
    const struct sigaction action = {.sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        struct sigaction present;
        if (sigaction(fatal_signals[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

/* Returns the mask to restore. */
static sigset_t block_fatal_signals(void)
{
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaddset(&blocked, fatal_signals[i]);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    return before;
}

/* Unlike realpath(), this works when the file at the end does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = g_strdup(path);
    for (int links = 0; links < MAX_SYMBOLIC_LINKS; links++) {
        g_autofree char *target = g_file_read_link(current, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return current;
}

static bool lock(int fd, short type)
{
    struct flock byte = {.l_type = type, .l_start = LOCK_OFFSET, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &byte) == 0;
}

static void remove_if_abandoned(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    if (lock(fd, F_RDLCK))
        unlink(path);
    close(fd);
}

/* Removes the drafts of processes that were killed. A result of many files looks only once. */
static void sweep(const char *folder)
{
    g_autofree char *latest = drafts ? g_path_get_dirname(drafts->temporary) : NULL;
    g_autoptr(GDir) listing = g_strcmp0(latest, folder) != 0 ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_str_has_prefix(name, PREFIX) && strlen(name) == strlen(TEMPLATE)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            remove_if_abandoned(path);
        }
    }
}

/* A sweep may get at a new file before its lock does. Where nothing can be locked, none can. */
static bool claim(int fd)
{
    struct stat file;
    return (lock(fd, F_WRLCK) || errno != EAGAIN) && (fstat(fd, &file) != 0 || file.st_nlink > 0);
}

static int create_locked(Draft *draft, const char *folder, mode_t mode)
{
    for (;;) {
        g_free(draft->temporary);
        draft->temporary = g_build_filename(folder, TEMPLATE, NULL);
        const int fd = g_mkstemp_full(draft->temporary, O_WRONLY | O_CLOEXEC, (int)mode);
        if (fd < 0 || claim(fd))
            return fd;
        close(fd);
    }
}

/* A result may be thousands of files, and each keeps its descriptor. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

Draft *draft_open(const char *path)
{
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    if (replaces && access(path, W_OK) != 0)
        return NULL;

    Draft *draft = g_new0(Draft, 1);
    draft->path = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(draft->path);
    if (drafts)
        allow_many_files();
    sweep(folder);
    catch_fatal_signals();

    const sigset_t mask = block_fatal_signals();
    const mode_t mode = replaces ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    draft->fd = create_locked(draft, folder, mode);
    const int cause = errno;
    draft->gone = draft->fd < 0;
    draft->next = drafts;
    drafts = draft;
    if (draft->fd < 0)
        g_clear_pointer(&draft, draft_free);
    else if (replaces)
        fchmod(draft->fd, mode); /* the umask may have narrowed it */
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = cause;
    return draft;
}

int draft_descriptor(const Draft *draft)
{
    return draft->fd;
}

const char *draft_path(const Draft *draft)
{
    return draft->temporary;
}

/* The folder exists, since the draft is in it; the file need not. */
static char *real_target(const Draft *draft)
{
    g_autofree char *folder = g_path_get_dirname(draft->path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(draft->path);
    return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

bool draft_same_target(const Draft *a, const Draft *b)
{
    g_autofree char *first = real_target(a);
    g_autofree char *second = real_target(b);
    return g_str_equal(first, second);
}

bool draft_publish(Draft *draft)
{
    draft->gone = rename(draft->temporary, draft->path) == 0;
    return draft->gone;
}

void draft_free(Draft *draft)
{
    const sigset_t mask = block_fatal_signals();
    if (!draft->gone)
        unlink(draft->temporary);
    for (Draft **link = &drafts; *link; link = &(*link)->next)
        if (*link == draft) {
            *link = draft->next;
            break;
        }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (draft->fd >= 0)
        close(draft->fd);
    g_free(draft->temporary);
    g_free(draft->path);
    g_free(draft);
}
