#include "crawl/parts/scope.h"

#include "base/log.h"
#include "store/hosts.h"
#include "store/scope_rules.h"

#define WWW "www."

ScopeRule scope_rule_for(const char *name, const char *domain, const Url *url)
{
    const bool has_www = g_str_has_prefix(name, WWW) && domain != name;
    return (ScopeRule){
        .domain = domain,
        .site = name + (has_www ? strlen(WWW) : 0),
        .port = url->port == (url->https ? 443 : 80) ? 0 : url->port,
    };
}

/* With --scope domain, a rule for any host of the domain will do. */
static ScopeRule widened(ScopeMode mode, ScopeRule question)
{
    if (mode == SCOPE_DOMAIN)
        question.site = NULL;
    return question;
}

/* A prefix matches if it ends with a slash or at the end of a segment: "/docs" matches "/docs/a",
 * but not "/docsets". A host may have thousands, so they are searched in sorted order. If the last
 * one before "/docs/b" is "/docs/a/", only what the two share, "/docs/", can still match. */
static bool has_matching_prefix(Db *db, ScopeRule question, Span path)
{
    for (question.prefix = path; question.prefix.length > 0;) {
        g_autofree char *rule = scope_rules_last_prefix(db, &question);
        if (!rule)
            return false;
        size_t shared = 0;
        while (shared < question.prefix.length && rule[shared] == path.data[shared])
            shared++;
        const bool starts_path = shared > 0 && rule[shared] == '\0';
        if (starts_path &&
            (shared == path.length || path.data[shared - 1] == '/' || path.data[shared] == '/'))
            return true;
        question.prefix.length = shared - starts_path;
    }
    return false;
}

bool scope_contains(Db *db, ScopeMode mode, ScopeMemo *memo, ScopeRule rule, Span path)
{
    if (mode == SCOPE_ANY || (memo->is_known && !memo->has_rules))
        return mode == SCOPE_ANY;
    if (memo->has_whole_port && memo->whole_port == rule.port)
        return true;

    const ScopeRule wide = widened(mode, rule);
    if (!memo->is_known)
        *memo = (ScopeMemo){.is_known = true, .has_rules = scope_rules_any(db, &wide)};
    if (!memo->has_rules)
        return false;
    if (!scope_covers(db, mode, &rule))
        return has_matching_prefix(db, rule, path);
    memo->has_whole_port = true;
    memo->whole_port = rule.port;
    return true;
}

bool scope_covers(Db *db, ScopeMode mode, const ScopeRule *rule)
{
    const ScopeRule wide = widened(mode, *rule);
    return mode == SCOPE_ANY || (mode != SCOPE_PREFIX && scope_rules_any_whole(db, &wide));
}

static Span folder_of(Span path)
{
    while (path.length > 1 && path.data[path.length - 1] != '/')
        path.length--;
    return path;
}

static bool has_any(Span name, const char *const *parts,
                    gboolean (*test)(const char *, const char *))
{
    g_autofree char *lower = g_ascii_strdown(name.data, (gssize)name.length);
    for (; *parts; parts++)
        if (test(lower, *parts))
            return true;
    return false;
}

Span scope_prefix_of_page(Span path)
{
    static const char *const indexes[] = {"index.", "default.", "home.", NULL};
    static const char *const documents[] = {".html", ".htm", ".xhtml", ".shtml", NULL};
    const Span folder = folder_of(path);
    const Span name = span_slice(path, folder.length, path.length);
    const bool is_in_folder = has_any(name, indexes, g_str_has_prefix) ||
                              (folder.length > 1 && has_any(name, documents, g_str_has_suffix));
    return is_in_folder ? folder : path;
}

Span scope_prefix_of_seed(Span path)
{
    const Span folder = folder_of(path);
    return folder.length > 1 || memchr(path.data, '.', path.length) ? folder : path;
}
