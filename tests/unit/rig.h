/* Drives the real crawl core and a real database on a virtual clock, against a web that is a
 * function. Every request is logged. */
#pragma once

#include "crawl/features.h"

#define RIG_START DAYS(20000)

typedef struct {
    int status;
    Reason failure;
    const char *body; /* served as HTML */
    const char *location;
    const char *retry_after;
    Usec wait;    /* until the answer */
    Usec connect; /* until the request leaves */
} Reply;

typedef struct {
    char *url;
    char *host;
    Address address;
    Usec sent_at;
    Usec answered_at; /* USEC_NEVER if a kill came first */
    int status;
    Usec retry_after;
} Logged;

typedef struct Rig Rig;

/* The reply's strings need last only until the next call; rig_text() makes such. */
typedef Reply RigWebFn(Rig *rig, const Url *url);

struct Rig {
    Usec now;
    RigWebFn *web;
    void *user;
    GPtrArray *log; /* of Logged, in the order that requests left */
    Db *db;
    unsigned recrawl;       /* for the next rig_start() */
    const char *websub;     /* likewise */
    const Request *request; /* the one that `web` is answering */

    /* Private. */
    char *folder;
    GPtrArray *seeds;
    Settings *settings;
    CookieJar *cookies;
    Features features;
    Crawl *crawl;
    GPtrArray *flights;
    GStringChunk *texts;
};

/* `seeds` are separated by spaces. A host whose name starts with "shared" has the same address as
 * the others that do; "nowhere.test" has none. */
Rig *rig_new(RigWebFn *web, const char *seeds);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Starts or resumes the crawl, with options such as "delay=2s max-depth=3". */
void rig_start(Rig *rig, const char *options);

/* Runs until the crawl is done (true) or the clock reaches `until`. */
bool rig_run_until(Rig *rig, Usec until);

/* rig_start(), to the end, and rig_stop(). */
void rig_crawl(Rig *rig, const char *options);

/* Ctrl-C, and kill -9. */
void rig_stop(Rig *rig);
void rig_kill(Rig *rig);

const char *rig_text(Rig *rig, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* All rows of a query, as "a|b;c|d". */
const char *rig_query(Rig *rig, const char *sql);

const Logged *rig_logged(const Rig *rig, guint index);

/* How many requests had `part` in their URL. */
guint rig_count(const Rig *rig, const char *part);

/* A different word, of letters only, for each number. */
const char *rig_word(Rig *rig, int64_t number);
