/* The files of an archive on disk: FILE, then the same name with -00001 and so on. Each begins with
 * a warcinfo record, by whose ids it is known; no other file is ever written to. */
#pragma once

#include "format/warc/record.h"

/* `first` is the name that the user gave, which is that of number 0. */
char *warc_file_name(const char *first, int64_t number);
char *warc_index_name(const char *path);
bool warc_name_is_gzip(const char *path);

/* Whether a file and its index can be made there without losing anything: each is absent or
 * empty. */
bool warc_name_is_free(const char *path);

/* Whether it begins with a warcinfo record that evcrawl wrote. */
bool warc_file_is_ours(const char *path);

typedef struct {
    char *path;
    int fd;
    int64_t written;
    int64_t synced;
    GString *pending; /* records that are still to be written; append to it */
} WarcFile;

/* Both lock the file against other crawls. */
WarcFile *warc_file_create(const char *path, GError **error);

/* NULL without an error if the file is absent, or if its warcinfo record does not hold `id`. */
WarcFile *warc_file_reopen(const char *path, const WarcId *id, GError **error);

/* What is pending is lost. */
void warc_file_close(WarcFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WarcFile, warc_file_close)

static inline int64_t warc_file_length(const WarcFile *file)
{
    return file->written + (int64_t)file->pending->len;
}

/* Writes the pending records once they are large enough to be worth a system call. */
bool warc_file_drain(WarcFile *file, GError **error);

/* Writes the pending records and syncs them, so that they survive a power cut. */
bool warc_file_sync(WarcFile *file, GError **error);

bool warc_file_cut(WarcFile *file, int64_t length, GError **error);

/* Its index goes too. */
bool warc_file_remove(const WarcFile *file, GError **error);
