/* What the spelling of a URL says about the kind of page behind it. */
#pragma once

#include "web/url.h"

typedef struct {
    unsigned values;     /* in its query, page numbers aside: "?a=1&b=2" and "?f=red,big" have 2 */
    int64_t number;      /* its page number, or else the number that it ends in, or else -1 */
    bool is_paged;       /* "?page=2", "/page/2/" */
    bool is_dated;       /* "/2027/01/", "?day=2027-01-02"; but not "/2027/01/a-post/" */
    bool has_token;      /* a hash or a session id */
    bool has_return_url; /* "/login?next=/shop" */
    const char *search;  /* the "q=" of "?q=otter" or the "search/" of "/search/otter", or NULL */
} UrlTraits;

UrlTraits traits_of(const Url *url);

/* Whether `target` is `source` with more on the end of its path, or more values in its query. */
bool traits_grows(const Url *source, const Url *target);

/* Whether `target` is an entry of the numbered list at `source`, as /item?id=17 is for
 * /list?page=5. The next page is none, and nor is /login?next=/list%3Fpage=5. */
bool traits_is_entry(const Url *source, const UrlTraits *traits, const Url *target);

/* Removes from `rest`, and returns, its next run of letters and digits. Escapes such as "%20"
 * separate words. The result is empty at the end. */
Span traits_next_word(Span *rest);

/* Removes the first parameter from `query`, as span_cut() does, and returns it. A semicolon ends a
 * parameter in "p=code;a=tree", but not in the list "colour=red;blue". */
Span traits_next_parameter(Span *query);

/* Whether one of those words is this number. */
bool traits_has_number(Span text, int64_t number);

/* Whether the word is long or hexadecimal enough to be made by a machine: "9f86d081". */
bool traits_is_token(Span word);

/* "Mar" or "march". */
bool traits_is_month(Span word);

/* Whether `word` is in `list`, which ends in NULL, in any letter case. */
bool traits_is_one_of(Span word, const char *const *list);
