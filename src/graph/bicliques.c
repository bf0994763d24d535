/* A fan is a node that links to the four centres. There can be far too many bicliques to list, so
 * the search only looks for one that contains each node. It starts from a centre and its fans, and
 * adds one shared centre at a time, keeping only the fans that link to it. Nodes that it proves to
 * be members or non-members on the way need no search of their own. */
#include "graph/bicliques.h"

#include "base/log.h"
#include "graph/array.h"

#define SIDE 4
#define LEAST_SAMPLE 500
#define CALLS_BETWEEN_TICKS 64

/* The whole search gets 1/40 of the effort's steps and one node 1/100, because a step here costs
 * more than in other measures. */
#define SEARCH_PART 40
#define NODE_PART 100

enum {
    MAY_BE_FAN = 1 << 0,
    MAY_BE_CENTRE = 1 << 1,
    MEMBER = 1 << 2,
    WANTED = 1 << 3, /* a centre that the fan under examination may still use */
};

typedef struct {
    const Graph *graph;
    uint8_t *marks;
    uint8_t usable;   /* the mark of the centres that this search may add */
    uint32_t *counts; /* by centre; all 0 between uses */
    Node *centres;    /* working space, like `fans` */
    Node *fans;
    uint64_t steps;
    uint64_t deadline;
    uint32_t calls; /* of complete() */
} Search;

typedef struct {
    const Node *nodes;
    uint32_t count;
} Fans;

/* The centres that at least four of a set of fans link to, each with those fans. */
typedef struct {
    uint32_t count;
    Node *centres;
    Adjacency fans; /* by place in `centres` */
} Shared;

static void shared_clear(Shared *shared)
{
    g_free(shared->centres);
    adjacency_clear(&shared->fans);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shared, shared_clear)

/* Counts in `counts` how many of the fans link to each usable centre numbered `least` or higher,
 * and lists those centres in `centres`. Returns how many there are. */
static uint32_t count_centres(Search *search, Fans fans, Node least)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < fans.count; i++) {
        search->steps += adjacency_degree(&search->graph->out, fans.nodes[i]) + SIDE;
        ADJACENCY_EACH (centre, &search->graph->out, fans.nodes[i])
            if ((search->marks[*centre] & search->usable) && *centre >= least &&
                search->counts[*centre]++ == 0)
                search->centres[count++] = *centre;
    }
    return count;
}

static uint32_t drop_rare_centres(const Search *search, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (search->counts[search->centres[i]] >= SIDE)
            search->centres[kept++] = search->centres[i];
        else
            search->counts[search->centres[i]] = 0;
    return kept;
}

static Shared list_fans_by_centre(const Search *search, Fans fans, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += search->counts[search->centres[i]];
    Shared shared = {count, g_memdup2(search->centres, count * sizeof(Node)),
                     adjacency_new(count, total)};

    uint32_t *place_plus_one = search->counts;
    for (uint32_t i = 0; i < count; i++) {
        shared.fans.start[i + 1] = search->counts[shared.centres[i]];
        place_plus_one[shared.centres[i]] = i + 1;
    }
    adjacency_set_starts(&shared.fans, count);
    for (uint32_t i = 0; i < fans.count; i++)
        ADJACENCY_EACH (centre, &search->graph->out, fans.nodes[i])
            if ((search->marks[*centre] & search->usable) && place_plus_one[*centre] > 0)
                adjacency_append(&shared.fans, place_plus_one[*centre] - 1, fans.nodes[i]);
    return shared;
}

/* The result is empty if there are fewer than `needed` shared centres. */
static Shared find_shared(Search *search, Fans fans, Node least, uint32_t needed)
{
    const uint32_t count = drop_rare_centres(search, count_centres(search, fans, least));
    const Shared shared = count >= needed ? list_fans_by_centre(search, fans, count) : (Shared){0};
    for (uint32_t i = 0; i < count; i++)
        search->counts[search->centres[i]] = 0;
    return shared;
}

/* Whether four of the fans share `needed` more centres, numbered `least` or higher. If so, marks
 * those fans and centres as members. */
// NOLINTNEXTLINE(misc-no-recursion): at most SIDE deep
static bool complete(Search *search, Fans fans, Node least, uint32_t needed)
{
    if (needed == 0) {
        for (uint32_t i = 0; i < fans.count; i++)
            search->marks[fans.nodes[i]] |= MEMBER;
        return true;
    }
    if (search->steps > search->deadline)
        return false;
    if (++search->calls % CALLS_BETWEEN_TICKS == 0)
        log_tick();
    g_auto(Shared) shared = find_shared(search, fans, least, needed);
    bool found = false;
    /* Any last centre completes a biclique, so all of those are marked. */
    for (uint32_t i = 0; i < shared.count && (!found || needed == 1); i++) {
        const Fans fewer = {adjacency_begin(&shared.fans, i), adjacency_degree(&shared.fans, i)};
        if (complete(search, fewer, shared.centres[i] + 1, needed - 1)) {
            search->marks[shared.centres[i]] |= MEMBER;
            found = true;
        }
    }
    return found;
}

/* Whether `centre` and three other centres with the mark `usable` have four fans. If not, `centre`
 * loses that mark. */
static bool start_from(Search *search, Node centre, uint8_t usable)
{
    Fans fans = {search->fans, 0};
    search->steps += adjacency_degree(&search->graph->in, centre);
    ADJACENCY_EACH (fan, &search->graph->in, centre)
        if (search->marks[*fan] & MAY_BE_FAN)
            search->fans[fans.count++] = *fan;

    search->usable = usable;
    search->marks[centre] &= ~usable;
    const bool found = fans.count >= SIDE && complete(search, fans, 0, SIDE - 1);
    if (found || search->steps > search->deadline)
        search->marks[centre] |= usable;
    if (found)
        search->marks[centre] |= MEMBER;
    return found;
}

static int compare_indegrees(const void *first, const void *second, void *lists)
{
    const uint32_t a = adjacency_degree(lists, *(const Node *)first);
    const uint32_t b = adjacency_degree(lists, *(const Node *)second);
    return (a > b) - (a < b);
}

/* Tries the fan's centres from the least linked upwards. The three most linked are never a starting
 * point, so their long lists of fans are never read. */
static void examine_fan(Search *search, Node fan)
{
    g_autofree Node *wanted = ARRAY_NEW(Node, adjacency_degree(&search->graph->out, fan));
    uint32_t count = 0;
    ADJACENCY_EACH (centre, &search->graph->out, fan)
        if (search->marks[*centre] & MAY_BE_CENTRE) {
            search->marks[*centre] |= WANTED;
            wanted[count++] = *centre;
        }
    g_qsort_with_data(wanted, (int)count, sizeof *wanted, compare_indegrees,
                      (void *)&search->graph->in);

    bool found = false;
    for (uint32_t i = 0; i + SIDE <= count && !found && search->steps <= search->deadline; i++)
        found = start_from(search, wanted[i], WANTED);
    for (uint32_t i = 0; i < count; i++)
        search->marks[wanted[i]] &= ~WANTED;
    if (!found && search->steps <= search->deadline)
        search->marks[fan] &= ~MAY_BE_FAN;
}

static void examine(Search *search, Node node)
{
    if ((search->marks[node] & (MAY_BE_CENTRE | MEMBER)) == MAY_BE_CENTRE)
        start_from(search, node, MAY_BE_CENTRE);
    if ((search->marks[node] & (MAY_BE_FAN | MEMBER)) == MAY_BE_FAN)
        examine_fan(search, node);
}

/* Examines nodes until the effort is spent, and returns how many. The first LEAST_SAMPLE nodes may
 * use the whole effort, so only a very hard graph gets a smaller sample. */
static uint32_t examine_in_order(Search *search, const Node *order, Effort effort)
{
    const uint32_t count = search->graph->node_count;
    uint32_t done = 0;
    while (done < count &&
           search->steps <= (done < LEAST_SAMPLE ? effort.steps : effort.steps / SEARCH_PART)) {
        log_count(done, 0);
        search->deadline = search->steps + effort.steps / NODE_PART;
        examine(search, order[done++]);
    }
    return done;
}

Bicliques bicliques_of(const Graph *graph, Effort effort)
{
    const uint32_t count = graph->node_count;
    log_step("looking for bicliques");
    g_autofree uint8_t *marks = ARRAY_NEW(uint8_t, count);
    g_autofree uint32_t *counts = ARRAY_NEW(uint32_t, count);
    g_autofree Node *centres = ARRAY_NEW(Node, count);
    g_autofree Node *fans = ARRAY_NEW(Node, count);
    g_autofree Node *order = ARRAY_NEW(Node, count);
    for (Node node = 0; node < count; node++) {
        order[node] = node;
        marks[node] = (adjacency_degree(&graph->out, node) >= SIDE ? MAY_BE_FAN : 0) |
                      (adjacency_degree(&graph->in, node) >= SIDE ? MAY_BE_CENTRE : 0);
    }
    sample_shuffle(order, count);

    Search search = {
        .graph = graph, .marks = marks, .counts = counts, .centres = centres, .fans = fans};
    Bicliques bicliques = {.examined = examine_in_order(&search, order, effort)};
    uint32_t members = 0;
    for (uint32_t i = 0; i < bicliques.examined; i++) {
        const uint8_t known = marks[order[i]];
        members += (known & MEMBER) != 0;
        bicliques.undecided += known != 0 && !(known & MEMBER);
    }
    bicliques.share = sample_share(members, bicliques.undecided, bicliques.examined, count);
    return bicliques;
}
