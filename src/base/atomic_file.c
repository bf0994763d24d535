#include "base/atomic_file.h"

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
/* The process that makes a temporary file locks this byte, which tells others that the file is
 * still in use. SQLite locks other bytes, so the file may be a database. */
#define LOCK_OFFSET ((off_t)1 << 61)

struct AtomicFile {
    char *path;
    char *temporary;
    int fd;    /* holds the lock */
    bool gone; /* nothing of ours has the temporary name */
    AtomicFile *next;
};

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU};

/* Changed only while those signals are blocked. */
static AtomicFile *open_files;

void atomic_file_remove_all(void)
{
    for (const AtomicFile *atomic = open_files; atomic; atomic = atomic->next)
        unlink(atomic->temporary);
}

static void remove_temporaries_and_die(int signal_number)
{
    atomic_file_remove_all();
    raise(signal_number);
}

static void catch_fatal_signals(void)
{
    const struct sigaction action = {.sa_handler = remove_temporaries_and_die,
                                     .sa_flags = SA_RESETHAND};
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

/* Removes the temporary files that killed processes left in the folder. An export of many files
 * does this only for the first. */
static void sweep(const char *folder)
{
    g_autofree char *latest = open_files ? g_path_get_dirname(open_files->temporary) : NULL;
    g_autoptr(GDir) listing = g_strcmp0(latest, folder) != 0 ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_str_has_prefix(name, PREFIX) && strlen(name) == strlen(TEMPLATE)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            remove_if_abandoned(path);
        }
    }
}

/* Locks a new temporary file. False if another process's sweep() got to it first. On a file system
 * without locks, sweeps remove nothing, so that counts as success. */
static bool claim(int fd)
{
    struct stat file;
    return (lock(fd, F_WRLCK) || errno != EAGAIN) && (fstat(fd, &file) != 0 || file.st_nlink > 0);
}

static int create_locked(AtomicFile *atomic, const char *folder, mode_t mode)
{
    for (;;) {
        g_free(atomic->temporary);
        atomic->temporary = g_build_filename(folder, TEMPLATE, NULL);
        const int fd = g_mkstemp_full(atomic->temporary, O_WRONLY | O_CLOEXEC, (int)mode);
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

AtomicFile *atomic_file_open(const char *path)
{
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    if (replaces && access(path, W_OK) != 0)
        return NULL;

    AtomicFile *atomic = g_new0(AtomicFile, 1);
    atomic->path = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(atomic->path);
    if (open_files)
        allow_many_files();
    sweep(folder);
    catch_fatal_signals();

    const sigset_t mask = block_fatal_signals();
    const mode_t mode = replaces ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    atomic->fd = create_locked(atomic, folder, mode);
    const int cause = errno;
    atomic->gone = atomic->fd < 0;
    atomic->next = open_files;
    open_files = atomic;
    if (atomic->fd < 0)
        g_clear_pointer(&atomic, atomic_file_free);
    else if (replaces)
        fchmod(atomic->fd, mode); /* the umask may have narrowed it */
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = cause;
    return atomic;
}

int atomic_file_descriptor(const AtomicFile *atomic)
{
    return atomic->fd;
}

const char *atomic_file_path(const AtomicFile *atomic)
{
    return atomic->temporary;
}

/* The folder exists, since the temporary file is in it; the file need not. */
static char *real_target(const AtomicFile *atomic)
{
    g_autofree char *folder = g_path_get_dirname(atomic->path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(atomic->path);
    return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

bool atomic_file_same_target(const AtomicFile *a, const AtomicFile *b)
{
    g_autofree char *first = real_target(a);
    g_autofree char *second = real_target(b);
    return g_str_equal(first, second);
}

bool atomic_file_publish(AtomicFile *atomic)
{
    atomic->gone = rename(atomic->temporary, atomic->path) == 0;
    return atomic->gone;
}

void atomic_file_free(AtomicFile *atomic)
{
    const sigset_t mask = block_fatal_signals();
    if (!atomic->gone)
        unlink(atomic->temporary);
    for (AtomicFile **link = &open_files; *link; link = &(*link)->next)
        if (*link == atomic) {
            *link = atomic->next;
            break;
        }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (atomic->fd >= 0)
        close(atomic->fd);
    g_free(atomic->temporary);
    g_free(atomic->path);
    g_free(atomic);
}
