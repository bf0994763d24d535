#include "web/content/model.h"

#include "web/content/features.h"

#include <math.h>

/* The numbers of model.def are log-odds in these units. */
#define UNIT 0.001F

#define TREE_DEPTH 5
#define TREE_LEAVES (1 << TREE_DEPTH)
#define TERM_SLOT_BITS 14

typedef struct {
    char word[sizeof(Term) + 1];
    int16_t weight;
} WeightedWord;

/* A full binary tree. The children of split i are 2i and 2i + 1, and split 1 is the root. A block
 * goes to the second child if its feature is above the bound. */
typedef struct {
    uint8_t features[TREE_LEAVES];
    uint8_t bounds[TREE_LEAVES];
    int16_t leaves[TREE_LEAVES];
} Tree;

#include "web/content/model.def"

G_STATIC_ASSERT(FITTED_FEATURES == FEATURE_COUNT);
G_STATIC_ASSERT(G_N_ELEMENTS(name_weights) + G_N_ELEMENTS(word_weights) <
                1 << (TERM_SLOT_BITS - 1));

/* A slot of a hash table with open addressing. Term 0 is a free slot, and weighs nothing. */
typedef struct {
    Term term;
    int16_t as_name;
    int16_t as_word;
} TermSlot;

static TermSlot term_slots[1 << TERM_SLOT_BITS];

static TermSlot *slot_of(Term term)
{
    size_t at = term_hash(term) >> (64 - TERM_SLOT_BITS);
    while (term_slots[at].term && term_slots[at].term != term)
        at = (at + 1) % G_N_ELEMENTS(term_slots);
    return &term_slots[at];
}

static TermSlot *add_slot(const WeightedWord *word)
{
    const Term term = term_of(span_of(word->word));
    TermSlot *slot = slot_of(term);
    slot->term = term;
    return slot;
}

static void fill_term_slots(void)
{
    static bool is_filled;
    if (is_filled)
        return;
    is_filled = true;
    for (size_t i = 0; i < G_N_ELEMENTS(name_weights); i++)
        add_slot(&name_weights[i])->as_name = name_weights[i].weight;
    for (size_t i = 0; i < G_N_ELEMENTS(word_weights); i++)
        add_slot(&word_weights[i])->as_word = word_weights[i].weight;
}

static float score_terms(const Terms *terms, bool as_names)
{
    int sum = 0;
    for (unsigned i = 0; i < terms->count; i++) {
        const TermSlot *slot = slot_of(terms->terms[i]);
        sum += as_names ? slot->as_name : slot->as_word;
    }
    return (float)sum * UNIT * terms->scale;
}

static int ask_tree(const Tree *tree, const uint8_t *row)
{
    size_t at = 1;
#pragma GCC unroll 8
    for (int level = 0; level < TREE_DEPTH; level++)
        at = 2 * at + (row[tree->features[at]] > tree->bounds[at]);
    return tree->leaves[at - TREE_LEAVES];
}

static float ask_trees(const uint8_t *row)
{
    int sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++)
        sum += ask_tree(&trees[i], row);
    return 1 / (1 + expf((float)-sum * UNIT));
}

float *model_judge(const Layout *layout, Span title)
{
    fill_term_slots();
    g_auto(Reading) reading = reading_of(layout, title, score_terms);
    g_auto(Features) features = features_of(layout, &reading);
    float *chances = g_new(float, layout->block_count);
    for (uint32_t i = 0; i < layout->block_count; i++)
        chances[i] = ask_trees(features.rows[i]);
    return chances;
}
