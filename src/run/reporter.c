#include "run/reporter.h"

#include "base/error.h"
#include "base/log.h"
#include "format/browser/report.h"
#include "run/status.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct Reporter {
    pid_t child; /* 0 once it has been waited for */
    int pipe;
    struct event *readable;
    GByteArray *received;
    ReporterDone *done;
    void *user;
};

GString *reporter_html(Db *db, DocumentPlace place, GError **error)
{
    db_begin(db);
    const Status status = status_read(db);
    json_t *report = report_json(db, status_json(db, &status), clock_now());
    if (db_commit(db, error))
        return document_html("report", report, place);
    json_decref(report);
    return NULL;
}

/* Of the parent's signal handlers and sockets the child must keep none: a client's connection would
 * stay open for as long as it ran. */
static void leave_the_parent(int pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    dup2(pipe, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    log_set_quiet(true);
}

/* It writes the report and succeeds, or writes a message and fails. */
static _Noreturn void run_child(const char *db_path, int pipe)
{
    leave_the_parent(pipe);
    GError *error = NULL;
    Db *db = db_open(db_path, DB_READ, &error);
    const GString *html = db ? reporter_html(db, DOCUMENT_SERVED, &error) : NULL;
    fputs(html ? html->str : error->message, stdout);
    _exit(fflush(stdout) == 0 && html ? 0 : ERROR_FAILED);
}

static void finish(Reporter *reporter)
{
    static const char cut_short[] = "the process that made the report was killed";
    int status = 0;
    const bool exited = waitpid(reporter->child, &status, 0) > 0 && WIFEXITED(status);
    reporter->child = 0;
    event_del(reporter->readable);
    g_autoptr(GBytes) text = exited ? g_bytes_new(reporter->received->data, reporter->received->len)
                                    : g_bytes_new_static(cut_short, sizeof cut_short - 1);
    reporter->done(exited && WEXITSTATUS(status) == 0, text, reporter->user);
}

static void on_readable(evutil_socket_t pipe, G_GNUC_UNUSED short events, void *user)
{
    Reporter *reporter = user;
    guint8 piece[1 << 16];
    const ssize_t length = read(pipe, piece, sizeof piece);
    if (length > 0)
        g_byte_array_append(reporter->received, piece, (guint)length);
    else if (length == 0)
        finish(reporter);
}

Reporter *reporter_start(struct event_base *base, const char *db_path, ReporterDone *done,
                         void *user, GError **error)
{
    int ends[2] = {-1, -1};
    fflush(stdout);
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        run_child(db_path, ends[1]);
    if (child < 0) {
        error_set(error, ERROR_FAILED, "cannot start making the report: %s", g_strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    if (child < 0)
        return NULL;
    Reporter *reporter = g_new(Reporter, 1);
    *reporter = (Reporter){child, ends[0], NULL, g_byte_array_new(), done, user};
    reporter->readable = event_new(base, ends[0], EV_READ | EV_PERSIST, on_readable, reporter);
    event_add(reporter->readable, NULL);
    return reporter;
}

void reporter_free(Reporter *reporter)
{
    if (reporter->child) {
        kill(reporter->child, SIGKILL);
        waitpid(reporter->child, NULL, 0);
    }
    event_free(reporter->readable);
    close(reporter->pipe);
    g_byte_array_unref(reporter->received);
    g_free(reporter);
}
