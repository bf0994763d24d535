/* What the user gave a crawl, kept so that it can resume: settings, typed seeds and lists. */
#pragma once

#include "store/db/db.h"

typedef void SettingFn(const char *name, const char *value, void *user);

void inputs_each_setting(Db *db, SettingFn *each, void *user);
void inputs_clear_settings(Db *db);
void inputs_add_setting(Db *db, const char *name, const char *value);

/* `addresses` is NULL until the seed has resolved. */
typedef void TypedSeedFn(const char *url, bool bare, const char *addresses, void *user);

void inputs_each_typed_seed(Db *db, TypedSeedFn *each, void *user);
bool inputs_has_typed_seed(Db *db, const char *url);
void inputs_write_typed_seed(Db *db, const char *url, bool bare, const char *addresses);

typedef struct {
    char *path;      /* absolute, or "-" for any stream */
    bool known_urls; /* from --known-urls, not from -i */
    char *signature; /* NULL for a stream */
    int64_t entries; /* read so far */
    bool finished;
} ListRow;

/* Of ListRow. */
GPtrArray *inputs_read_lists(Db *db);
void inputs_write_list(Db *db, const ListRow *row);
