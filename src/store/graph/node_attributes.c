#include "store/graph/node_attributes.h"

#include "store/graph/scores.h"
#include "store/views/view_rows.h"

#include <math.h>

/* A page's size is "bytes", because Gephi takes an attribute named "size" for that of the dot. */
static const struct {
    const char *sql; /* takes the node's row and its number of pages */
    Attribute attributes[7];
} levels[] = {
    [LEVEL_PAGE] = {"SELECT (SELECT name FROM host WHERE id = u.host), t.title, a.status, u.depth,"
                    " a.content_type, a.size FROM url u LEFT JOIN response a ON a.id = u.id"
                    " LEFT JOIN page_title t ON t.id = u.id"
                    " WHERE u.id = ?1",
                    {{"host", ATTRIBUTE_TEXT},
                     {"title", ATTRIBUTE_TEXT},
                     {"status", ATTRIBUTE_INT},
                     {"depth", ATTRIBUTE_INT},
                     {"content_type", ATTRIBUTE_TEXT},
                     {"bytes", ATTRIBUTE_LONG}}},
    [LEVEL_HOST] = {"SELECT domain, ?2 FROM host WHERE id = ?1",
                    {{"domain", ATTRIBUTE_TEXT}, {"pages", ATTRIBUTE_INT}}},
    [LEVEL_DOMAIN] = {"SELECT ?2 FROM host WHERE id = ?1", {{"pages", ATTRIBUTE_INT}}},
};

static const Attribute score_attributes[] = {
    {"pagerank", ATTRIBUTE_REAL},  {"block_rank", ATTRIBUTE_REAL}, {"hub", ATTRIBUTE_REAL},
    {"authority", ATTRIBUTE_REAL}, {"harmonic", ATTRIBUTE_REAL},   {"indegree", ATTRIBUTE_INT},
    {"outdegree", ATTRIBUTE_INT},  {"bowtie", ATTRIBUTE_TEXT},     {0},
};

struct NodeAttributes {
    Db *db;
    const GraphSource *source;
    GraphLevel level;
    DbRows *row; /* holds the text that the values point to */
    int column_count;
    int count; /* the columns, and then any scores */
    Attribute list[MAX_ATTRIBUTES];
    DbValue values[MAX_ATTRIBUTES];
};

static void add_to_list(NodeAttributes *attributes, const Attribute *more)
{
    for (; more->name; more++)
        attributes->list[attributes->count++] = *more;
}

NodeAttributes *node_attributes_open(Db *db, const GraphSource *source, GraphLevel level,
                                     bool with_scores)
{
    NodeAttributes *attributes = g_new0(NodeAttributes, 1);
    attributes->db = db;
    attributes->source = source;
    attributes->level = level;
    add_to_list(attributes, levels[level].attributes);
    attributes->column_count = attributes->count;
    if (with_scores)
        add_to_list(attributes, score_attributes);
    return attributes;
}

void node_attributes_free(NodeAttributes *attributes)
{
    db_rows_end(attributes->row);
    g_free(attributes);
}

const Attribute *node_attributes_list(const NodeAttributes *attributes)
{
    return attributes->list;
}

/* HITS can give subnormal numbers, on which readers that use strtod() fail as out of range. */
static DbValue readable_real(double real)
{
    return DB_REAL(fpclassify(real) == FP_SUBNORMAL ? 0 : real);
}

static void read_scores(Db *db, uint32_t row, DbValue *values)
{
    Score score;
    if (!scores_read(db, row, &score))
        return;
    const DbValue scores[] = {
        readable_real(score.pagerank), readable_real(score.block_rank),
        readable_real(score.hub),      readable_real(score.authority),
        readable_real(score.harmonic), DB_INT(score.indegree),
        DB_INT(score.outdegree),       DB_TEXT(bowtie_name(score.bowtie)),
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(scores) + 1 == G_N_ELEMENTS(score_attributes));
    memcpy(values, scores, sizeof scores);
}

const DbValue *node_attributes_read(NodeAttributes *attributes, uint32_t node)
{
    const uint32_t row = graph_source_row(attributes->source, node);
    const DbValue arguments[] = {DB_INT(row), DB_INT(graph_source_pages(attributes->source, node))};
    db_rows_end(attributes->row);
    attributes->row = db_query(attributes->db, levels[attributes->level].sql, arguments,
                               attributes->level == LEVEL_PAGE ? 1 : 2);
    const bool found = db_next(attributes->db, attributes->row);
    for (int i = 0; i < attributes->count; i++)
        attributes->values[i] =
            found && i < attributes->column_count ? view_cell(attributes->row, i) : DB_NULL;
    if (attributes->count > attributes->column_count)
        read_scores(attributes->db, row, attributes->values + attributes->column_count);
    return attributes->values;
}
