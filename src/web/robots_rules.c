/* Patterns and targets are normalised to one spelling and compared as bytes.
 *
 * Rules are sorted by their stem, the text before any wildcard. Each points to the nearest earlier
 * rule whose stem is a prefix of its own: "/shop/cart" to "/shop", and that to "/". So one binary
 * search, followed by that chain, visits every rule that can match. */
#include "web/robots_rules.h"

#include <stdlib.h>

#define NO_RULE UINT32_MAX

/* Up to this many searches of a target are cheaper than listing its trigrams. */
#define SEARCHES_WITHOUT_FILTER 8
#define TRIGRAM_BITS 14

typedef struct {
    uint32_t offset; /* of the pattern in the text */
    uint32_t stem_length;
    uint32_t parent;
    unsigned length : 30;
    unsigned allow : 1;
    unsigned has_query : 1;
} Entry;

struct RobotsRulesBuilder {
    GArray *entries;
    GString *text;
};

struct RobotsRules {
    uint32_t count;
    Entry entries[]; /* followed by the text */
};

typedef struct {
    const RobotsRules *rules;
    const Entry *best;
    size_t searched; /* bytes, towards ROBOTS_MAX_SEARCH */
    Span target;
    size_t searches;
    uint8_t *trigrams; /* a bit for the hash of each in the target, or NULL */
} Search;

/* Spelling */

/* An escape of one of these means the character itself: "%7E" is "~". The apostrophe is reserved,
 * but counts here because the URL parser escapes it in a query, while the author of a rule will not
 * have. */
static bool is_unreserved(unsigned char c)
{
    return g_ascii_isalnum(c) || c == '-' || c == '.' || c == '_' || c == '~' || c == '\'';
}

/* These differ from their escapes: "/" is not "%2F". '*' and '$' are left out, because an escape is
 * a rule's only way to name them literally. */
static bool is_reserved(unsigned char c)
{
    return c != '\0' && strchr("/?=&:@[]!()+,;", c);
}

static int escape_at(Span text, size_t at)
{
    if (text.data[at] != '%' || at + 2 >= text.length || !g_ascii_isxdigit(text.data[at + 1]) ||
        !g_ascii_isxdigit(text.data[at + 2]))
        return -1;
    return g_ascii_xdigit_value(text.data[at + 1]) * 16 + g_ascii_xdigit_value(text.data[at + 2]);
}

static void append_escape(GString *out, unsigned char c)
{
    static const char digits[] = "0123456789ABCDEF";
    const char escape[] = {'%', digits[c / 16], digits[c % 16]};
    g_string_append_len(out, escape, sizeof escape);
}

typedef enum {
    SPELL_PATTERN,
    SPELL_TARGET,
    /* By the RFC, "?u=https://a" equals "?u=https%3A%2F%2Fa". Rules that contain a '?' are compared
     * in this spelling, which makes them equal. For other rules it is unknown whether they match in
     * the path or in the query. */
    SPELL_TARGET_FOR_QUERY_RULES,
} Spelling;

static void append_canonical(GString *out, Span text, Spelling spelling)
{
    bool folding = false;
    for (size_t i = 0; i < text.length; i++) {
        const int escaped = escape_at(text, i);
        const unsigned char c = (unsigned char)(escaped < 0 ? text.data[i] : escaped);
        bool literal = is_unreserved(c);
        if (escaped >= 0) {
            literal = literal || (folding && (c == '/' || c == ':'));
            i += 2;
        } else if (!literal) {
            const bool wildcard = c == '*' || (c == '$' && i + 1 == text.length);
            literal = is_reserved(c) || (wildcard && spelling == SPELL_PATTERN);
            folding = folding || (c == '?' && spelling != SPELL_TARGET);
        }
        if (literal)
            g_string_append_c(out, (char)c);
        else
            append_escape(out, c);
    }
}

/* Building */

RobotsRulesBuilder *robots_rules_draft(void)
{
    RobotsRulesBuilder *builder = g_new(RobotsRulesBuilder, 1);
    builder->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    builder->text = g_string_new(NULL);
    return builder;
}

void robots_rules_discard(RobotsRulesBuilder *builder)
{
    g_array_unref(builder->entries);
    g_string_free(builder->text, TRUE);
    g_free(builder);
}

void robots_rules_add(RobotsRulesBuilder *builder, Span pattern, bool allow)
{
    /* Every target starts with a slash, and an empty rule says nothing. */
    if (pattern.length == 0 || (pattern.data[0] != '/' && pattern.data[0] != '*'))
        return;
    const size_t offset = builder->text->len;
    append_canonical(builder->text, pattern, SPELL_PATTERN);
    const char *text = builder->text->str + offset;
    const Entry entry = {
        .offset = (uint32_t)offset,
        .stem_length = (uint32_t)strcspn(text, "*$"),
        .length = (unsigned)(builder->text->len - offset),
        .allow = allow,
        .has_query = strchr(text, '?') != NULL,
    };
    g_array_append_val(builder->entries, entry);
}

static Span stem_of(const Entry *entry, const char *text)
{
    return (Span){text + entry->offset, entry->stem_length};
}

static Span pattern_of(const Entry *entry, const char *text)
{
    return (Span){text + entry->offset, entry->length};
}

static int compare_spans(Span a, Span b)
{
    const int order = memcmp(a.data, b.data, MIN(a.length, b.length));
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_entries(const void *first, const void *second, void *text)
{
    const Entry *a = first;
    const Entry *b = second;
    int order = compare_spans(stem_of(a, text), stem_of(b, text));
    if (order == 0)
        order = compare_spans(pattern_of(a, text), pattern_of(b, text));
    return order != 0 ? order : (int)b->allow - (int)a->allow;
}

/* After sorting, only the first of several rules with the same pattern can ever decide, so the
 * others are dropped. Returns the bytes of text kept. */
static size_t drop_repeats(RobotsRulesBuilder *builder)
{
    Entry *entries = &g_array_index(builder->entries, Entry, 0);
    const char *text = builder->text->str;
    guint kept = 0;
    size_t bytes = 0;
    for (guint i = 0; i < builder->entries->len; i++) {
        if (kept > 0 &&
            span_equal(pattern_of(&entries[kept - 1], text), pattern_of(&entries[i], text)))
            continue;
        bytes += entries[i].length;
        entries[kept++] = entries[i];
    }
    g_array_set_size(builder->entries, kept);
    return bytes;
}

static const char *text_of(const RobotsRules *rules)
{
    return (const char *)(rules->entries + rules->count);
}

/* The first rule in the chain from `index` whose stem begins `text`. */
static uint32_t first_stem_of(const RobotsRules *rules, uint32_t index, Span text)
{
    while (index != NO_RULE &&
           !span_has_prefix(text, stem_of(&rules->entries[index], text_of(rules))))
        index = rules->entries[index].parent;
    return index;
}

RobotsRules *robots_rules_finish(RobotsRulesBuilder *builder)
{
    size_t text_size = 0;
    if (builder->entries->len > 0) {
        g_array_sort_with_data(builder->entries, compare_entries, builder->text->str);
        text_size = drop_repeats(builder);
    }
    const uint32_t count = builder->entries->len;
    RobotsRules *rules = g_malloc(sizeof *rules + count * sizeof(Entry) + text_size);
    rules->count = count;
    char *text = (char *)(rules->entries + count);
    uint32_t offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        Entry *entry = &rules->entries[i];
        *entry = g_array_index(builder->entries, Entry, i);
        memcpy(text + offset, builder->text->str + entry->offset, entry->length);
        entry->offset = offset;
        offset += entry->length;
        entry->parent = first_stem_of(rules, i > 0 ? i - 1 : NO_RULE, stem_of(entry, text));
    }
    robots_rules_discard(builder);
    return rules;
}

uint32_t robots_rules_count(const RobotsRules *rules)
{
    return rules->count;
}

RobotsRule robots_rules_at(const RobotsRules *rules, uint32_t index)
{
    const Entry *entry = &rules->entries[index];
    return (RobotsRule){pattern_of(entry, text_of(rules)), entry->allow};
}

/* Matching */

static uint32_t trigram_hash(const char *at)
{
    const uint32_t bytes = (uint32_t)at[0] << 16 | (uint32_t)at[1] << 8 | (uint32_t)at[2];
    return bytes * 2654435761U >> (32 - TRIGRAM_BITS);
}

static uint8_t *list_trigrams(Span target)
{
    uint8_t *bits = g_malloc0((1U << TRIGRAM_BITS) / 8);
    for (size_t i = 0; i + 3 <= target.length; i++) {
        const uint32_t hash = trigram_hash(target.data + i);
        bits[hash / 8] |= (uint8_t)(1U << hash % 8);
    }
    return bits;
}

/* False only if the pattern has three literal bytes in a row that the target lacks. */
static bool may_match(const uint8_t *trigrams, Span pattern)
{
    size_t run = 0;
    for (size_t i = 0; i < pattern.length; i++) {
        run = pattern.data[i] == '*' || pattern.data[i] == '$' ? 0 : run + 1;
        if (run < 3)
            continue;
        const uint32_t hash = trigram_hash(pattern.data + i - 2);
        if (!(trigrams[hash / 8] & 1U << hash % 8))
            return false;
    }
    return true;
}

/* `pattern` starts with '*'. Matching each literal piece at its first occurrence leaves the most
 * text for the later pieces, so there is no backtracking. */
static bool wildcards_match(Span pattern, Span text)
{
    const bool anchored = pattern.data[pattern.length - 1] == '$';
    pattern.length -= anchored ? 1 : 0;
    while (pattern.data) {
        const Span piece = span_cut(&pattern, '*');
        if (anchored && !pattern.data)
            return text.length >= piece.length &&
                   span_equal(span_slice(text, text.length - piece.length, text.length), piece);
        const char *found = memmem(text.data, text.length, piece.data, piece.length);
        if (!found)
            return false;
        text = span_slice(text, (size_t)(found - text.data) + piece.length, text.length);
    }
    return true;
}

/* The stem is known to match. */
static bool tail_matches(Search *search, const Entry *entry)
{
    const Span pattern = pattern_of(entry, text_of(search->rules));
    const Span tail = span_slice(pattern, entry->stem_length, pattern.length);
    const Span rest = span_slice(search->target, entry->stem_length, search->target.length);
    if (tail.length == 0 || tail.data[0] == '$')
        return tail.length == 0 || rest.length == 0;
    if (++search->searches > SEARCHES_WITHOUT_FILTER && !search->trigrams)
        search->trigrams = list_trigrams(search->target);
    if (search->trigrams && !may_match(search->trigrams, tail))
        return false;
    search->searched += rest.length;
    return wildcards_match(tail, rest);
}

static bool outranks(const Entry *entry, const Entry *best)
{
    return !best || entry->length > best->length ||
           (entry->length == best->length && entry->allow && !best->allow);
}

static uint32_t last_stem_up_to(const RobotsRules *rules, Span target)
{
    uint32_t low = 0;
    for (uint32_t high = rules->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_spans(stem_of(&rules->entries[middle], text_of(rules)), target) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? low - 1 : NO_RULE;
}

/* Tries either the rules that have a '?' or the others. */
static void search_rules(Search *search, Span target, bool with_query)
{
    g_autoptr(GString) canonical = g_string_sized_new(target.length);
    append_canonical(canonical, target, with_query ? SPELL_TARGET_FOR_QUERY_RULES : SPELL_TARGET);
    search->target = span_of_string(canonical);
    const RobotsRules *rules = search->rules;
    uint32_t index = first_stem_of(rules, last_stem_up_to(rules, search->target), search->target);
    while (index != NO_RULE && search->searched <= ROBOTS_MAX_SEARCH) {
        const Entry *entry = &rules->entries[index];
        if (entry->has_query == with_query && outranks(entry, search->best) &&
            tail_matches(search, entry))
            search->best = entry;
        index = entry->parent;
    }
    g_clear_pointer(&search->trigrams, g_free);
}

RobotsRule robots_rules_match(const RobotsRules *rules, Span target)
{
    if (rules->count == 0)
        return (RobotsRule){.allow = true};
    Search search = {.rules = rules};
    search_rules(&search, target, false);
    if (memchr(target.data, '?', target.length))
        search_rules(&search, target, true);
    if (search.searched > ROBOTS_MAX_SEARCH)
        return (RobotsRule){SPAN("* (too many wildcard rules to try on this URL)"), false};
    if (!search.best)
        return (RobotsRule){.allow = true};
    return robots_rules_at(rules, (uint32_t)(search.best - rules->entries));
}
