#include "frontier/traps/versions.h"

#include "base/decimal.h"
#include "base/hash.h"
#include "base/memo.h"
#include "frontier/traps/traits.h"

enum {
    COMMIT_HASH_LENGTH = 40
};

/* What counts as a revision after a word. A hash alone is none: /item/9f86d081 is an item. */
typedef enum {
    NOTHING,
    COMMIT_HASH, /* exactly 40 hexadecimal digits */
    ANY_HASH,
    HASH_OR_NUMBER,
} Expected;

static Expected expected_after(Span word)
{
    static const char *const of_history[] = {"commit",   "commits",   "commitdiff", "changeset",
                                             "diff",     "rev",       "oldid",      "revid",
                                             "revision", "revisions", NULL};
    static const char *const of_files[] = {"tree", "blob", "blame", "annotate", NULL};
    static const char *const ambiguous[] = {"log",  "plain",    "raw",     "src",      "patch",
                                            "refs", "snapshot", "history", "shortlog", NULL};
    if (traits_is_one_of(word, of_history))
        return HASH_OR_NUMBER;
    if (traits_is_one_of(word, of_files))
        return ANY_HASH;
    return traits_is_one_of(word, ambiguous) ? COMMIT_HASH : NOTHING;
}

static bool is_revision(Span text, Expected expected)
{
    if (expected == NOTHING || text.length == 0 ||
        strspn(text.data, "0123456789abcdef.") < text.length)
        return false;
    if (expected == COMMIT_HASH)
        return text.length == COMMIT_HASH_LENGTH;
    const bool is_long = text.length >= 7;
    return is_long || (expected == HASH_OR_NUMBER && decimal_value(text) >= 0);
}

/* In /diff/3/4 both numbers are revisions, but in /diff/3/notes/4 the last is part of a name. */
static Expected read_path(Span path, Version *version)
{
    Expected next = NOTHING;
    Expected in_query = NOTHING;
    while (path.data) {
        const Span segment = span_cut(&path, '/');
        if (is_revision(segment, next)) {
            version->is_version = true;
            continue;
        }
        version->page = memo_key(segment, version->page);
        next = expected_after(segment);
        in_query = MAX(in_query, MIN(next, ANY_HASH));
    }
    return in_query;
}

/* ?diff=prev and ?rev=r17 name revisions, and ?diff=easy does not. */
static bool names_a_revision(Span name, Span value)
{
    static const char *const relative[] = {"prev", "next", "cur", NULL};
    if (expected_after(name) != HASH_OR_NUMBER)
        return false;
    return strcspn(value.data ? value.data : "", G_CSET_DIGITS) < value.length ||
           traits_is_one_of(value, relative);
}

/* A script may take the word in its query, as in ?a=blob_plain;hb=HASH. */
static Expected expected_by_values(Span query)
{
    Expected expected = NOTHING;
    while (query.data) {
        Span value = traits_next_parameter(&query);
        span_cut(&value, '=');
        expected = MAX(expected, expected_after(span_cut(&value, '_')));
    }
    /* The value may be a mere subject, as in ?tag=tree&id=9f86d08, so only a whole hash counts. */
    return MIN(expected, COMMIT_HASH);
}

static void read_query(Span query, Expected by_path, Version *version)
{
    const Expected by_values = expected_by_values(query);
    const Expected expected = MAX(by_path, by_values);
    while (query.data) {
        const Span parameter = traits_next_parameter(&query);
        Span value = parameter;
        const Span name = span_cut(&value, '=');
        if (names_a_revision(name, value) || is_revision(value, expected))
            version->is_version = true;
        else
            version->page = memo_key(parameter, version->page);
    }
}

Version versions_read(const Url *url)
{
    Version version = {.page = memo_key(url->origin, hash_secret())};
    const Expected expected = read_path(url->path, &version);
    read_query(url->query, expected, &version);
    return version;
}
