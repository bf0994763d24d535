#include "store/db/sql_names.h"

#include "graph/bowtie.h"
#include "store/audit/rule.h"
#include "store/readers/page_trait.h"
#include "store/schema.h"
#include "web/judgement.h"
#include "web/link.h"
#include "web/on_page/facts.h"
#include "web/unusable_link.h"

#define NAMED(constant)                                                                            \
    {                                                                                              \
#constant, constant                                                                        \
    }

/* clang-format off */
static const struct {
    const char *name;
    int number;
} constants[] = {
    NAMED(STATE_QUEUED),
    NAMED(STATE_FETCHED),
    NAMED(STATE_FAILED),
    NAMED(STATE_SKIPPED),
    NAMED(URL_SITEMAP),
    NAMED(URL_SEED),
    NAMED(URL_FOLLOWED),
    NAMED(URL_IN_SITEMAP),
    NAMED(URL_LISTED),
    NAMED(URL_ASSET),
    NAMED(URL_VOUCHED),
    NAMED(URL_BARE),
    NAMED(URL_PARKED),
    NAMED(URL_PROBED),
    NAMED(URL_REVISITED),
    NAMED(URL_NO_HEAD),
    NAMED(URL_UNSAFE),
    NAMED(URL_DUE),
    NAMED(URL_SETTLED_ELSEWHERE),
    NAMED(URL_GROWN),
    NAMED(URL_STRAY),
    NAMED(URL_GUESSED),
    NAMED(JUDGEMENT_WHOLE),
    NAMED(JUDGEMENT_CUT),
    NAMED(JUDGEMENT_GONE),
    NAMED(JUDGEMENT_FAILED),
    NAMED(JUDGEMENT_REFUSED),
    NAMED(JUDGEMENT_CHALLENGE),
    NAMED(JUDGEMENT_OURS),
    NAMED(JUDGEMENT_DOUBTED),
    NAMED(LINK_A),
    NAMED(LINK_FRAME),
    NAMED(LINK_REFRESH),
    NAMED(LINK_REDIRECT),
    NAMED(LINK_CANONICAL),
    NAMED(LINK_ALTERNATE),
    NAMED(LINK_ASSET),
    NAMED(REGION_CONTENT),
    NAMED(REGION_NAV),
    NAMED(REGION_HEADER),
    NAMED(REGION_FOOTER),
    NAMED(REGION_ASIDE),
    NAMED(BOWTIE_CORE),
    NAMED(BOWTIE_IN),
    NAMED(BOWTIE_OUT),
    NAMED(BOWTIE_TUBE),
    NAMED(BOWTIE_TENDRIL),
    NAMED(BOWTIE_OTHER),
    NAMED(BOWTIE_DISCONNECTED),
    NAMED(PAGE_SHELL),
    NAMED(PAGE_NOFOLLOW),
    NAMED(PAGE_FORWARDS),
    NAMED(HREF_MALFORMED),
    NAMED(HREF_LOCAL),
    NAMED(NEEDS_HREFS),
    NAMED(NEEDS_ABSENT),
    NAMED(NEEDS_PAGES),
    NAMED(NEEDS_TARGETS),
    NAMED(NEEDS_ENTRIES),
    NAMED(NEEDS_ASSETS),
    NAMED(NEEDS_SITEMAP),
    NAMED(NEEDS_LISTING),
    NAMED(NEEDS_FRAGMENTS),
    NAMED(NEEDS_SEO),
    NAMED(NEEDS_SERVER),
    NAMED(NEEDS_RENDERING),
    NAMED(FLAW_NO_ALT),
    NAMED(FLAW_EMPTY_LINK),
    NAMED(FLAW_EMPTY_HEADING),
    NAMED(FLAW_MIXED_CONTENT),
    NAMED(FLAW_INSECURE_FORM),
    NAMED(FLAW_INSECURE_PASSWORD),
    NAMED(FLAW_NOFOLLOW_LINK),
    NAMED(FLAW_CANONICAL_IN_BODY),
    NAMED(FLAW_OTHER_CANONICAL),
    NAMED(FLAW_BAD_LANGUAGE),
    NAMED(FLAW_BAD_HREFLANG),
};
/* clang-format on */

static void append_number(GString *out, Span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (span_equal(name, span_of(constants[i].name))) {
            g_string_append_printf(out, "%d /* %s */", constants[i].number, constants[i].name);
            return;
        }
    g_string_append_len(out, name.data, (gssize)name.length);
}

/* The length of what starts at `at` and holds no name: a comment, quoted text such as the JSON path
 * '$.Title', or a run of other characters. */
static size_t plain_length(const char *at)
{
    if (at[0] == '-' && at[1] == '-')
        return strcspn(at, "\n");
    const char *closing = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
    return closing ? (size_t)(closing - at) + 1 : 1 + strcspn(at + 1, "$'\"-");
}

char *sql_names_expand(const char *sql)
{
    GString *out = g_string_sized_new(strlen(sql));
    for (const char *at = sql; *at;) {
        if (*at == '$') {
            const Span name = {at + 1, strspn(at + 1, G_CSET_A_2_Z G_CSET_DIGITS "_")};
            append_number(out, name);
            at = name.data + name.length;
        } else {
            const size_t length = plain_length(at);
            g_string_append_len(out, at, (gssize)length);
            at += length;
        }
    }
    return g_string_free(out, FALSE);
}
