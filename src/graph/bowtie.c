#include "graph/bowtie.h"

#include "base/log.h"
#include "graph/array.h"

/* What is known of a node. */
enum {
    FROM_CORE = 1 << 0,
    TO_CORE = 1 << 1,
    FROM_IN = 1 << 2,
    TO_OUT = 1 << 3,
};

const char *bowtie_name(BowtiePart part)
{
    static const char *const names[BOWTIE_PARTS] = {"core",    "in",    "out",         "tube",
                                                    "tendril", "other", "disconnected"};
    return names[part];
}

/* Gives `mark` to every node outside the core, IN and OUT that can be reached along `onward` from a
 * node marked `from`. The first step looks back from the unmarked nodes, so the core's many edges
 * are never read. */
static void spread(uint32_t node_count, const Adjacency *onward, const Adjacency *back,
                   uint8_t *marks, uint8_t from, uint8_t mark)
{
    g_autofree Node *queue = ARRAY_NEW(Node, node_count);
    uint32_t length = 0;
    const unsigned done = FROM_CORE | TO_CORE | mark;
    for (Node node = 0; node < node_count; node++) {
        log_count(node, node_count);
        if (marks[node] & done)
            continue;
        ADJACENCY_EACH (other, back, node)
            if (marks[*other] & from) {
                marks[node] |= mark;
                queue[length++] = node;
                break;
            }
    }
    for (uint32_t next = 0; next < length; next++)
        ADJACENCY_EACH (other, onward, queue[next])
            if (!(marks[*other] & done)) {
                marks[*other] |= mark;
                queue[length++] = *other;
            }
}

static BowtiePart part_of(uint8_t marks, bool connected)
{
    switch (marks) {
    case FROM_CORE | TO_CORE:
        return BOWTIE_CORE;
    case TO_CORE:
        return BOWTIE_IN;
    case FROM_CORE:
        return BOWTIE_OUT;
    case FROM_IN | TO_OUT:
        return BOWTIE_TUBE;
    case FROM_IN:
    case TO_OUT:
        return BOWTIE_TENDRIL;
    default:
        return connected ? BOWTIE_OTHER : BOWTIE_DISCONNECTED;
    }
}

uint8_t *bowtie_find(const Graph *graph, const Components *strong, const Components *weak,
                     uint32_t sizes[BOWTIE_PARTS])
{
    const uint32_t count = graph->node_count;
    log_step("finding the bow-tie");
    uint8_t *marks = ARRAY_NEW(uint8_t, count);
    uint32_t core_weak = 0;
    for (Node node = 0; node < count; node++)
        if (strong->of[node] == strong->largest) {
            marks[node] = FROM_CORE | TO_CORE;
            core_weak = weak->of[node];
        }
    spread(count, &graph->out, &graph->in, marks, FROM_CORE, FROM_CORE);
    spread(count, &graph->in, &graph->out, marks, TO_CORE, TO_CORE);
    spread(count, &graph->out, &graph->in, marks, TO_CORE, FROM_IN);
    spread(count, &graph->in, &graph->out, marks, FROM_CORE, TO_OUT);

    for (Node node = 0; node < count; node++) {
        marks[node] = (uint8_t)part_of(marks[node], weak->of[node] == core_weak);
        sizes[marks[node]]++;
    }
    return marks;
}
