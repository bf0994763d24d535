#include "web/content/model.h"

#include "web/content/features.h"
#include "web/content/terms.h"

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
    size_t at = term * 0x9E3779B97F4A7C15 >> (64 - TERM_SLOT_BITS);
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

static Features first_estimate(const Layout *layout, Span title)
{
    g_autofree float *of_box = g_new(float, layout->box_count);
    g_autofree float *of_block = g_new(float, layout->block_count);
    Terms terms;
    fill_term_slots();
    for (uint32_t i = 0; i < layout->box_count; i++) {
        terms_of_box(layout, i, &terms);
        of_box[i] = score_terms(&terms, true);
    }
    for (uint32_t i = 0; i < layout->block_count; i++) {
        terms_of_text(layout_text(layout, &layout->blocks[i]), &terms);
        of_block[i] = score_terms(&terms, false);
    }
    return features_of(layout, title, &(TermScores){of_box, of_block});
}

static int ask_tree(const Tree *tree, const uint8_t *row)
{
    size_t at = 1;
#pragma GCC unroll 8
    for (int level = 0; level < TREE_DEPTH; level++)
        at = 2 * at + (row[tree->features[at]] > tree->bounds[at]);
    return tree->leaves[at - TREE_LEAVES];
}

static float ask_trees(const Tree *trees, const uint8_t *row)
{
    int sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rounds[0]); i++)
        sum += ask_tree(&trees[i], row);
    return 1 / (1 + expf((float)-sum * UNIT));
}

float *model_judge(const Layout *layout, Span title)
{
    g_auto(Features) features = first_estimate(layout, title);
    for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++) {
        features_add_context(&features);
        for (uint32_t i = 0; i < layout->block_count; i++)
            features.chances[i] = ask_trees(rounds[round], features.rows[i]);
    }
    return g_steal_pointer(&features.chances);
}
