#include "run/serve/report_job.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

struct ReportJob {
    GPid child; /* 0 once it has been waited for */
    int pipe;
    struct event *readable;
    GString *output; /* and the child's stderr, which has nothing unless it fails */
    ReportDone *done;
    void *user;
};

static void finish(ReportJob *job)
{
    int status = 0;
    const bool exited = waitpid(job->child, &status, 0) > 0 && WIFEXITED(status);
    job->child = 0;
    event_del(job->readable);
    json_t *report = exited ? json_loads(job->output->str, 0, NULL) : NULL;
    g_autofree char *failure =
        report ? NULL : g_strdup(exited ? job->output->str : "the report's process was killed");
    job->done(report, failure, job->user);
}

static void on_readable(evutil_socket_t pipe, G_GNUC_UNUSED short events, void *user)
{
    ReportJob *job = user;
    char piece[1 << 16];
    const ssize_t length = read(pipe, piece, sizeof piece);
    if (length > 0)
        g_string_append_len(job->output, piece, length);
    else if (length == 0)
        finish(job);
}

ReportJob *report_job_start(struct event_base *base, const char *db_path, ReportDone *done,
                            void *user, GError **error)
{
    const char *argv[] = {"/proc/self/exe", "evcrawl", "report", "--json",
                          "--quiet",        "--db",    db_path,  NULL};
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO;
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return NULL;
    GPid child = 0;
    const bool started = g_spawn_async_with_fds(NULL, (char **)argv, NULL, flags, NULL, NULL,
                                                &child, -1, ends[1], ends[1], error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return NULL;
    }
    ReportJob *job = g_new(ReportJob, 1);
    *job = (ReportJob){child, ends[0], NULL, g_string_new(NULL), done, user};
    job->readable = event_new(base, job->pipe, EV_READ | EV_PERSIST, on_readable, job);
    event_add(job->readable, NULL);
    return job;
}

void report_job_free(ReportJob *job)
{
    if (job->child) {
        kill(job->child, SIGKILL);
        waitpid(job->child, NULL, 0);
    }
    event_free(job->readable);
    close(job->pipe);
    g_string_free(job->output, TRUE);
    g_free(job);
}
