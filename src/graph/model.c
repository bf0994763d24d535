#include "graph/model.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/log.h"
#include "base/units.h"

/* A page that the crawl knows. */
typedef struct {
    HeapNode place;
    double rank;
    uint32_t out_degree;
    uint32_t depth; /* by the best path known when it was last linked to */
    Node last_source;
    uint32_t position;
    uint32_t first_link;
    uint32_t link_count;
} Known;

typedef struct {
    const Model *model;
    GRand *web_random;   /* makes the web */
    GRand *order_random; /* for the strategy; separate, so that the strategy cannot change the
                          * web */
    uint32_t *out_degrees;

    /* The discovery list. Entries before `taken` are used up, so that space is reused for the
     * `kept` links. */
    uint32_t *list;
    uint32_t list_length;
    uint32_t taken;
    uint32_t kept;

    Node *node_of; /* by page; NODE_NONE until it is found */
    Known *known;  /* by node */
    uint32_t known_count;
    uint32_t crawled;
    Heap frontier;
} Simulation;

static void simulation_clear(Simulation *simulation)
{
    g_rand_free(simulation->web_random);
    g_rand_free(simulation->order_random);
    g_free(simulation->out_degrees);
    g_free(simulation->list);
    g_free(simulation->node_of);
    g_free(simulation->known);
    heap_clear(&simulation->frontier);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

static bool make_list(Simulation *simulation, GError **error)
{
    const Model *model = simulation->model;
    g_autofree uint32_t *degrees =
        degree_law_draw(&model->in, model->pages, simulation->web_random);
    int64_t length = 0;
    for (uint32_t page = 0; page < model->pages; page++)
        length += degrees[page];
    if (length > MODEL_MAX_LIST)
        return error_usage(error,
                           "the in-degrees add up to %s, and the limit is %s; lower --pages or "
                           "--max-in-degree, or raise --in-exponent",
                           units_count(length).text, units_count(MODEL_MAX_LIST).text);

    simulation->list = g_new(uint32_t, length);
    for (uint32_t page = 0; page < model->pages; page++)
        for (uint32_t i = 0; i < degrees[page]; i++)
            simulation->list[simulation->list_length++] = page;
    return true;
}

static void draw_out_degrees(Simulation *simulation)
{
    const Model *model = simulation->model;
    simulation->out_degrees = degree_law_draw(&model->out, model->pages, simulation->web_random);
    for (uint32_t page = 0; page < model->pages; page++)
        if (g_rand_double(simulation->web_random) < model->linkless)
            simulation->out_degrees[page] = 0;
}

static uint32_t draw_below(Simulation *simulation, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(simulation->web_random, 0, (gint32)limit);
}

/* One step of a Fisher-Yates shuffle, since most of the list is never reached. */
static uint32_t take_entry(Simulation *simulation)
{
    uint32_t *rest = simulation->list + simulation->taken;
    uint32_t *chosen = rest + draw_below(simulation, simulation->list_length - simulation->taken);
    simulation->taken++;
    const uint32_t page = *chosen;
    *chosen = rest[0];
    return page;
}

/* Maps a double to an integer key with the same order. The bits of a positive IEEE 754 number sort
 * as the number does. */
static int64_t key_of(double rank)
{
    int64_t bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    return bits < 0 ? -(bits & INT64_MAX) : bits;
}

static void set_rank(Simulation *simulation, Node node, double rank)
{
    /* Among equal ranks the page found first goes first, however lately its rank changed. */
    simulation->frontier.arrivals = node;
    simulation->known[node].rank = rank;
    heap_set(&simulation->frontier, &simulation->known[node].place, key_of(rank));
}

static Node node_for(Simulation *simulation, uint32_t page)
{
    if (simulation->node_of[page] == NODE_NONE) {
        simulation->node_of[page] = simulation->known_count;
        simulation->known[simulation->known_count++] = (Known){
            .out_degree = simulation->out_degrees[page],
            .depth = UINT32_MAX,
            .last_source = NODE_NONE,
            .position = MODEL_NOT_CRAWLED,
        };
    }
    return simulation->node_of[page];
}

static void follow(Simulation *simulation, Node node, FoundLink link)
{
    const Strategy strategy = simulation->model->strategy;
    Known *target = &simulation->known[node];
    if (target->position != MODEL_NOT_CRAWLED)
        return;
    target->depth = MIN(target->depth, (uint32_t)link.depth);
    link.depth = target->depth;
    link.sequence = node;
    set_rank(simulation, node,
             heap_holds(&target->place)
                 ? strategy_next_rank(strategy, target->rank, &link)
                 : strategy_first_rank(strategy, &link, simulation->order_random));
}

static void take_links(Simulation *simulation, Node source)
{
    Known *page = &simulation->known[source];
    page->first_link = simulation->kept;
    for (uint32_t i = 0; i < page->out_degree && simulation->taken < simulation->list_length; i++) {
        const Node target = node_for(simulation, take_entry(simulation));
        if (target == source || simulation->known[target].last_source == source)
            continue;
        simulation->known[target].last_source = source;
        simulation->list[simulation->kept++] = target;
    }
    page->link_count = simulation->kept - page->first_link;
}

static void crawl_page(Simulation *simulation, Known *page)
{
    heap_remove(&simulation->frontier, &page->place);
    page->position = simulation->crawled++;
    take_links(simulation, (Node)(page - simulation->known));

    const FoundLink link = {
        .depth = page->depth + 1,
        .cash = strategy_cash(simulation->model->strategy, page->rank) / MAX(page->link_count, 1),
        .clock = page->rank,
    };
    for (uint32_t i = 0; i < page->link_count; i++)
        follow(simulation, simulation->list[page->first_link + i], link);
}

static ModelEnd crawl_to_the_end(Simulation *simulation)
{
    const uint32_t start = draw_below(simulation, simulation->model->pages);
    follow(simulation, node_for(simulation, start), (FoundLink){.cash = 1});
    for (HeapNode *first; (first = heap_first(&simulation->frontier));) {
        if (simulation->taken == simulation->list_length)
            return MODEL_LIST_EMPTY;
        if (simulation->crawled == simulation->model->max_crawled)
            return MODEL_LIMIT_REACHED;
        log_count(simulation->crawled, 0);
        crawl_page(simulation, HEAP_OWNER(first, Known, place));
    }
    return MODEL_FRONTIER_EMPTY;
}

static void collect_links(const Simulation *simulation, ModelCrawl *crawl)
{
    crawl->links = adjacency_new(crawl->known, simulation->kept);
    for (Node node = 0; node < crawl->known; node++) {
        const Known *page = &simulation->known[node];
        const uint32_t start = crawl->links.start[node];
        for (uint32_t i = 0; i < page->link_count; i++)
            crawl->links.nodes[start + i] = simulation->list[page->first_link + i];
        crawl->links.start[node + 1] = start + page->link_count;
        crawl->positions[node] = page->position;
    }
}

/* Recomputes the depths by breadth-first search. Those noted during the crawl are too great
 * wherever a shorter path turned up later. */
static void find_shortest_paths(ModelCrawl *crawl)
{
    g_autofree Node *queue = g_new0(Node, crawl->known);
    for (Node node = 0; node < crawl->known; node++)
        crawl->parents[node] = NODE_NONE;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        log_count(head, crawl->known);
        const Node source = queue[head];
        ADJACENCY_EACH (target, &crawl->links, source) {
            if (*target == 0 || crawl->parents[*target] != NODE_NONE)
                continue;
            crawl->parents[*target] = source;
            crawl->depths[*target] = crawl->depths[source] + 1;
            queue[tail++] = *target;
        }
    }
}

ModelCrawl *model_crawl(const Model *model, GError **error)
{
    g_auto(Simulation) simulation = {
        .model = model,
        .web_random = g_rand_new_with_seed(model->seed),
        .order_random = g_rand_new_with_seed_array((const guint32[]){model->seed, 1}, 2),
    };
    log_step("drawing degrees");
    if (!make_list(&simulation, error))
        return NULL;
    draw_out_degrees(&simulation);
    simulation.known = g_new0(Known, model->pages);
    simulation.node_of = g_new(Node, model->pages);
    for (uint32_t page = 0; page < model->pages; page++)
        simulation.node_of[page] = NODE_NONE;

    ModelCrawl *crawl = g_new0(ModelCrawl, 1);
    log_step("crawling pages");
    crawl->end = crawl_to_the_end(&simulation);
    crawl->known = simulation.known_count;
    crawl->crawled = simulation.crawled;
    crawl->positions = g_new(uint32_t, crawl->known);
    crawl->depths = g_new0(uint32_t, crawl->known);
    crawl->parents = g_new(Node, crawl->known);
    log_step("finding depths");
    collect_links(&simulation, crawl);
    find_shortest_paths(crawl);
    return crawl;
}

void model_crawl_free(ModelCrawl *crawl)
{
    adjacency_clear(&crawl->links);
    g_free(crawl->positions);
    g_free(crawl->depths);
    g_free(crawl->parents);
    g_free(crawl);
}
