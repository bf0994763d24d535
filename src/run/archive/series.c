#include "run/archive/series.h"

#include "base/error.h"
#include "base/log.h"
#include "format/output.h"
#include "run/archive/marker.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static WarcId id_of(const char *text)
{
    WarcId id;
    g_strlcpy(id.text, text, sizeof id.text);
    return id;
}

static void write_line(Span line, void *output)
{
    output_write(output, line);
    output_char(output, '\n');
}

static bool write_index(Db *db, const WarcFile *file, GError **error)
{
    g_autofree char *path = warc_index_name(file->path);
    g_autoptr(Output) output = output_open(path, db_path(db), error);
    if (!output)
        return false;
    warc_index_each(db, write_line, output);
    return db_check(db, error) && output_commit(output, error);
}

/* `*file` stays NULL if there is no such file. */
static bool reopen(const char *path, const char *id, WarcFile **file, GError **error)
{
    const WarcId wanted = id_of(id);
    GError *cause = NULL;
    *file = warc_file_reopen(path, &wanted, &cause);
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

static bool remove_uncommitted_files(const WarcState *state, GError **error)
{
    for (int64_t number = state->number + 1;; number++) {
        g_autofree char *path = warc_file_name(state->first, number);
        if (access(path, F_OK) != 0 && warc_name_is_free(path))
            return true;
        g_autoptr(WarcFile) file = NULL;
        if (!reopen(path, state->run, &file, error) || (file && !warc_file_remove(file, error)))
            return false;
    }
}

static bool cut_uncommitted_tail(Db *db, const WarcState *state, GError **error)
{
    if (state->number == WARC_NO_FILE)
        return true;
    g_autofree char *path = warc_file_name(state->first, state->number);
    g_autoptr(WarcFile) file = NULL;
    if (!reopen(path, state->warcinfo, &file, error))
        return false;
    if (!file || file->written < state->length)
        return true;
    return warc_file_cut(file, state->length, error) && write_index(db, file, error);
}

static int64_t size_of_index(const char *first, int64_t number)
{
    g_autofree char *path = warc_file_name(first, number);
    g_autofree char *index = warc_index_name(path);
    struct stat file;
    return stat(index, &file) == 0 ? file.st_size : 0;
}

/* A run of format 1 kept no marker. What shows that it went on is an index for a later file, or
 * more of an index than this database knows: only a commit's worth can lie between the two. */
static bool has_gone_on(Db *db, const WarcState *state)
{
    g_autofree char *after_next = warc_file_name(state->first, state->number + 2);
    return !warc_name_is_free(after_next) || size_of_index(state->first, state->number + 1) > 0 ||
           (state->number != WARC_NO_FILE &&
            size_of_index(state->first, state->number) > warc_index_size(db));
}

/* With an id that no file has, the current one is neither cut nor continued. */
static void disown(WarcState *state)
{
    log_warning("this database may be a copy, since it is not the one that last wrote %s; that "
                "archive's files are left as they are",
                state->first);
    const WarcId unused = warc_id_new();
    g_free(state->warcinfo);
    state->warcinfo = g_strdup(unused.text);
}

bool series_recover(Db *db, GError **error)
{
    g_auto(WarcState) state = {0};
    if (!warc_state_read(db, &state) || !state.running)
        return db_check(db, error);
    if (state.marked ? !marker_names(db, &state) : has_gone_on(db, &state)) {
        disown(&state);
    } else {
        if (!remove_uncommitted_files(&state, error) || !cut_uncommitted_tail(db, &state, error))
            return false;
        marker_remove(state.first, state.run);
    }
    state.running = false;
    warc_state_write(db, &state);
    return db_check(db, error);
}

/* False unless the database has a file of this series. */
static bool read_state_of(Db *db, const char *first, WarcState *state)
{
    return db && warc_state_read(db, state) && g_str_equal(state->first, first) &&
           state->number != WARC_NO_FILE;
}

bool series_check_name(Db *db, const char *first, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(first);
    if (access(folder, W_OK) != 0)
        return error_usage(error, "--warc: cannot write in %s: %s", folder, g_strerror(errno));
    g_auto(WarcState) state = {0};
    return read_state_of(db, first, &state) || warc_name_is_free(first) ||
           error_usage(error,
                       "--warc: %s or its index exists, and an archive is never overwritten: move "
                       "both away, or name another file",
                       first);
}

/* The marker gets the state of the commit before, since this one may never happen. */
static bool write_state(Series *series, bool running, GError **error)
{
    const WarcState state = {
        .first = series->first,
        .run = (char *)series->run.text,
        .running = running,
        .number = series->number,
        .warcinfo = (char *)series->warcinfo.text,
        .length = series->safe_length,
        .marked = true,
    };
    WarcState committed = state;
    committed.number = series->committed_number;
    committed.length = series->committed_length;
    if (!marker_write(series->db, &committed, error))
        return false;
    warc_state_write(series->db, &state);
    series->committed_number = state.number;
    series->committed_length = state.length;
    series->has_ended = !running;
    return true;
}

static char *next_free_name(Series *series)
{
    for (;;) {
        char *path = warc_file_name(series->first, ++series->number);
        if (warc_name_is_free(path))
            return path;
        g_free(path);
    }
}

/* The warcinfo record is synced at once: without it, recovery could not tell that the file is
 * ours. */
static bool begin_file(Series *series, GError **error)
{
    g_clear_pointer(&series->file, warc_file_close);
    g_autofree char *path = next_free_name(series);
    series->file = warc_file_create(path, error);
    if (!series->file)
        return false;
    series->warcinfo = warc_id_new();
    series->safe_length = 0;
    series->index_is_stale = true;
    warc_index_empty(series->db);
    warc_encode_info(series->encoder, &series->warcinfo, &series->run, g_get_real_time(),
                     series->file->pending);
    return warc_file_sync(series->file, error);
}

/* Reopens the file that the last run was writing. If that is gone or changed, the series is left
 * without a file. */
static bool continue_file(Series *series, const WarcState *state, GError **error)
{
    series->number = state->number;
    series->warcinfo = id_of(state->warcinfo);
    series->safe_length = state->length;
    g_autofree char *path = warc_file_name(state->first, state->number);
    g_autoptr(WarcFile) file = NULL;
    if (!reopen(path, state->warcinfo, &file, error))
        return false;
    if (file && file->written == state->length)
        series->file = g_steal_pointer(&file);
    else
        log_warning(
            "%s is gone or has changed since the last run; the archive goes on in a new file",
            path);
    return true;
}

static bool start(Series *series, GError **error)
{
    Db *db = series->db;
    g_auto(WarcState) state = {0};
    if (!read_state_of(db, series->first, &state))
        warc_copies_empty(db);
    else if (!continue_file(series, &state, error))
        return false;
    /* The old file is not continued. A new id makes sure that recovery never cuts it to our
     * length. */
    if (!series->file)
        series->warcinfo = warc_id_new();
    return write_state(series, true, error) && db_check(db, error) &&
           (series->file || begin_file(series, error));
}

Series *series_open(Db *db, const char *first, WarcEncoder *encoder, GError **error)
{
    g_autoptr(Series) series = g_new(Series, 1);
    *series = (Series){
        .db = db,
        .encoder = encoder,
        .first = g_strdup(first),
        .run = warc_id_new(),
        .number = WARC_NO_FILE,
        .committed_number = WARC_NO_FILE,
    };
    return series_check_name(db, first, error) && start(series, error) ? g_steal_pointer(&series)
                                                                       : NULL;
}

void series_close(Series *series)
{
    WarcFile *file = series->file;
    /* After a failed write this leaves whole records. If it fails too, the next run recovers. */
    if (file && series->safe_length == 0)
        warc_file_remove(file, NULL);
    else if (file && file->written > series->safe_length)
        warc_file_cut(file, series->safe_length, NULL);
    g_clear_pointer(&series->file, warc_file_close);
    if (series->has_ended && !db_has_failed(series->db))
        marker_remove(series->first, series->run.text);
    g_free(series->first);
    g_free(series);
}

bool series_rotate(Series *series, GError **error)
{
    return warc_file_sync(series->file, error) && write_index(series->db, series->file, error) &&
           begin_file(series, error);
}

bool series_save(Series *series, bool last, GError **error)
{
    if (!warc_file_sync(series->file, error))
        return false;
    series->index_is_stale |= series->safe_length != series->file->written;
    series->safe_length = series->file->written;
    if (last && series->index_is_stale && !write_index(series->db, series->file, error))
        return false;
    return write_state(series, !last, error);
}
