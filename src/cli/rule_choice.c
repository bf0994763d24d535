#include "cli/rule_choice.h"

#include "base/error.h"
#include "cli/suggest.h"

typedef struct {
    const char *word;
    const char *rules[5];
} Group;

static const Group groups[] = {
    {"broken", {"broken-link", "broken-asset", "broken-url", "broken-sitemap"}},
    {"loops", {"redirect-loop"}},
    {"none", {NULL}},
};

static const Group *group_named(Span word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (span_equal_nocase(word, span_of(groups[i].word)))
            return &groups[i];
    return NULL;
}

/* "warning" or "warnings". SEVERITY_COUNT for any other word. */
static Severity severity_named(Span word)
{
    word.length -= word.length > 0 && g_ascii_tolower(word.data[word.length - 1]) == 's';
    Severity severity = 0;
    while (severity < SEVERITY_COUNT && !span_equal_nocase(word, span_of(severity_name(severity))))
        severity++;
    return severity;
}

static bool stands_for(Span word, const AuditRule *rule)
{
    const Group *group = group_named(word);
    if (group)
        return g_strv_contains(group->rules, rule->name);
    const Severity least = severity_named(word);
    return least < SEVERITY_COUNT ? rule->severity <= least
                                  : span_equal_nocase(word, span_of(rule->name));
}

char *rule_choice_hint(Span word)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++)
        g_ptr_array_add(names, (gpointer)(*rule)->name);
    g_autofree char *lower = g_ascii_strdown(word.data, (gssize)word.length);
    char *hint = suggest(lower, names, "");
    return hint ? hint : g_strdup("; evcrawl-audit(1) lists the rules");
}

static bool read_word(RuleChoice *choice, Span word, GError **error)
{
    const AuditRule *rule = audit_rule_named(word);
    if (rule) {
        g_ptr_array_add(choice->named, (gpointer)rule);
    } else if (span_equal_nocase(word, SPAN("partial"))) {
        choice->wants_partial = true;
    } else if (!group_named(word) && severity_named(word) == SEVERITY_COUNT) {
        g_autofree char *hint = rule_choice_hint(word);
        return error_usage(error,
                           "expected error, warning, note, broken, loops or a rule, not '%.*s'%s",
                           SPAN_ARGS(word), hint);
    }
    return true;
}

static bool any_stands_for(Span words, const AuditRule *rule)
{
    while (words.data)
        if (stands_for(span_trim(span_cut(&words, ',')), rule))
            return true;
    return false;
}

static char *joined_values(const Args *args, const char *option, const char *fallback)
{
    if (!args_has(args, option))
        return g_strdup(fallback);
    g_autoptr(GPtrArray) values = args_values(args, option);
    g_ptr_array_add(values, NULL);
    return g_strjoinv(",", (char **)values->pdata);
}

bool rule_choice_read(RuleChoice *choice, const Args *args, const char *option,
                      const char *fallback, GError **error)
{
    *choice = (RuleChoice){.rules = g_ptr_array_new(), .named = g_ptr_array_new()};
    g_autofree char *words = joined_values(args, option, fallback);
    for (Span rest = span_of(words); rest.data;)
        if (!read_word(choice, span_trim(span_cut(&rest, ',')), error))
            return args_blame(option, error);
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++)
        if (any_stands_for(span_of(words), *rule))
            g_ptr_array_add(choice->rules, (gpointer)*rule);
    return choice->rules->len > 0 || !choice->wants_partial ||
           error_usage(error, "--%s: say which checks must not be partial, as in error,partial",
                       option);
}

void rule_choice_clear(RuleChoice *choice)
{
    g_clear_pointer(&choice->rules, g_ptr_array_unref);
    g_clear_pointer(&choice->named, g_ptr_array_unref);
}
