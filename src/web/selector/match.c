/* Matches a selector against all elements at once. Each step turns one set of elements into
 * another, so nothing is ever tried twice. A set is a bool for each element, in document order. */
#include "base/hash.h"
#include "base/memo.h"
#include "web/selector/element.h"

/* Element 0 stands for "none", and is in no set. */
typedef struct {
    const Node *node;
    uint32_t parent;
    uint32_t previous; /* the element before it with the same parent */
} Element;

typedef struct {
    Element *elements;
    uint32_t count; /* element 0 included */
    bool quirks;
    uint32_t *previous_of_type; /* for each element; made when it is first needed */
} Matcher;

static bool *match_list(Matcher *matcher, const Selector *selector, bool relative);

static void list_elements(Matcher *matcher, const Document *document)
{
    g_autofree uint32_t *numbers = g_new(uint32_t, document->node_count);
    for (const Node *node = document->root; node; node = node_following(node, document->root)) {
        if (node->is_text)
            continue;
        const Node *previous = node->previous;
        while (previous && previous->is_text)
            previous = previous->previous;
        numbers[node->index] = matcher->count;
        matcher->elements[matcher->count++] =
            (Element){node, node->parent ? numbers[node->parent->index] : 0,
                      previous ? numbers[previous->index] : 0};
    }
}

static guint hash_type(gconstpointer key)
{
    const Element *element = key;
    return (guint)memo_key(element->node->name, hash_secret() + element->parent);
}

static gboolean are_siblings_of_one_type(gconstpointer a, gconstpointer b)
{
    const Element *first = a, *second = b;
    return first->parent == second->parent && span_equal(first->node->name, second->node->name);
}

static void link_types(Matcher *matcher)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(hash_type, are_siblings_of_one_type);
    matcher->previous_of_type = g_new0(uint32_t, matcher->count);
    for (uint32_t i = 1; i < matcher->count; i++) {
        const Element *previous = g_hash_table_lookup(latest, &matcher->elements[i]);
        matcher->previous_of_type[i] = previous ? (uint32_t)(previous - matcher->elements) : 0;
        g_hash_table_add(latest, &matcher->elements[i]);
    }
}

static bool *all_elements(const Matcher *matcher)
{
    bool *set = g_new(bool, matcher->count);
    for (uint32_t i = 0; i < matcher->count; i++)
        set[i] = i > 0;
    return set;
}

/* Each element's place among those of its siblings that are in `counted`, from 1. */
static uint32_t *find_places(Matcher *matcher, const Nth *nth, const bool *counted)
{
    if (nth->of_type && !matcher->previous_of_type)
        link_types(matcher);
    uint32_t *places = g_new0(uint32_t, matcher->count);
    for (uint32_t step = 1; step < matcher->count; step++) {
        const uint32_t i = nth->from_end ? matcher->count - step : step;
        const uint32_t previous =
            nth->of_type ? matcher->previous_of_type[i] : matcher->elements[i].previous;
        places[i] += counted[i];
        if (nth->from_end)
            places[previous] = places[i];
        else
            places[i] += places[previous];
    }
    return places;
}

static bool is_nth(const Nth *nth, int64_t place)
{
    const int64_t distance = place - nth->offset;
    if (nth->step == 0)
        return distance == 0;
    return distance % nth->step == 0 && distance / nth->step >= 0;
}

static void narrow_by_place(Matcher *matcher, const Simple *simple, bool *set)
{
    g_autofree bool *counted =
        simple->argument ? match_list(matcher, simple->argument, false) : all_elements(matcher);
    g_autofree uint32_t *places = find_places(matcher, &simple->nth, counted);
    for (uint32_t i = 1; i < matcher->count; i++)
        set[i] = set[i] && counted[i] && is_nth(&simple->nth, places[i]);
}

static void narrow_by_list(Matcher *matcher, const Simple *simple, bool *set)
{
    g_autofree bool *matches = match_list(matcher, simple->argument, simple->kind == SIMPLE_HAS);
    for (uint32_t i = 1; i < matcher->count; i++)
        set[i] = set[i] && matches[i] != (simple->kind == SIMPLE_NOT);
}

/* Removes from `set` the elements that do not match. */
static void narrow(Matcher *matcher, const Compound *compound, bool *set)
{
    for (guint s = 0; s < compound->simples->len; s++) {
        const Simple *simple = &g_array_index(compound->simples, Simple, s);
        if (simple->kind == SIMPLE_NTH)
            narrow_by_place(matcher, simple, set);
        else if (simple->argument)
            narrow_by_list(matcher, simple, set);
        else
            for (uint32_t i = 1; i < matcher->count; i++)
                set[i] =
                    set[i] && element_matches(matcher->elements[i].node, simple, matcher->quirks);
    }
}

/* The element that a combinator joins this one to. It comes earlier in the document. */
static uint32_t left_of(const Element *element, char combinator)
{
    return combinator == ' ' || combinator == '>' ? element->parent : element->previous;
}

static bool reaches_far(char combinator)
{
    return combinator == ' ' || combinator == '~';
}

/* From the matches of "A" to those of "A > *", or the like. Takes over `set`. */
static bool *step_right(const Matcher *matcher, char combinator, bool *set)
{
    bool *next = g_new0(bool, matcher->count);
    for (uint32_t i = 1; i < matcher->count; i++) {
        const uint32_t left = left_of(&matcher->elements[i], combinator);
        next[i] = set[left] || (reaches_far(combinator) && next[left]);
    }
    g_free(set);
    return next;
}

/* From the matches of "A" to those of ":has(> A)", or the like. Takes over `set`. */
static bool *step_left(const Matcher *matcher, char combinator, bool *set)
{
    bool *next = g_new0(bool, matcher->count);
    for (uint32_t i = matcher->count - 1; i > 0; i--)
        if (set[i] || (reaches_far(combinator) && next[i]))
            next[left_of(&matcher->elements[i], combinator)] = true;
    next[0] = false;
    g_free(set);
    return next;
}

static bool *match_complex(Matcher *matcher, const GArray *compounds)
{
    bool *set = all_elements(matcher);
    for (guint i = 0; i < compounds->len; i++) {
        const Compound *compound = &g_array_index(compounds, Compound, i);
        if (i > 0)
            set = step_right(matcher, compound->combinator, set);
        narrow(matcher, compound, set);
    }
    return set;
}

/* The elements from which a relative selector finds something. */
static bool *match_relative(Matcher *matcher, const GArray *compounds)
{
    bool *set = all_elements(matcher);
    for (guint i = compounds->len; i-- > 0;) {
        const Compound *compound = &g_array_index(compounds, Compound, i);
        narrow(matcher, compound, set);
        set = step_left(matcher, compound->combinator, set);
    }
    return set;
}

static bool *match_list(Matcher *matcher, const Selector *selector, bool relative)
{
    bool *any = g_new0(bool, matcher->count);
    for (guint a = 0; a < selector->alternatives->len; a++) {
        const GArray *compounds = selector->alternatives->pdata[a];
        g_autofree bool *set =
            relative ? match_relative(matcher, compounds) : match_complex(matcher, compounds);
        for (uint32_t i = 1; i < matcher->count; i++)
            any[i] |= set[i];
    }
    return any;
}

GPtrArray *selector_match(const Selector *selector, const Document *document)
{
    g_autofree Element *elements = g_new(Element, document->node_count + 1);
    Matcher matcher = {.elements = elements, .count = 1, .quirks = document->quirks};
    list_elements(&matcher, document);
    g_autofree bool *set = match_list(&matcher, selector, false);
    g_free(matcher.previous_of_type);

    GPtrArray *matches = g_ptr_array_new();
    for (uint32_t i = 1; i < matcher.count; i++)
        if (set[i])
            g_ptr_array_add(matches, (gpointer)elements[i].node);
    return matches;
}
