/* The features that tell a block how its surroundings are judged by their terms. A short line
 * amid an article is likely to belong to it, and a long paragraph far from it is not.
 *
 * A block's mass is its size times its chance: how much content it is expected to add. */
#include "web/content/feature_row.h"
#include "web/content/features.h"

#define WIDER_BOXES 4
#define CORES 3

/* A core is the innermost box that holds this share of the page's mass. The trunk leads from the
 * root to the first core. */
static const float core_shares[CORES] = {0.55F, 0.75F, 0.9F};

typedef struct {
    float mass;
    float size;
} Total;

/* A running total in which a block counts less the further back it lies. */
typedef struct {
    Total near;
    Total far;
    float mass; /* with no fading */
    float blocks_since_content;
} Trail;

typedef struct {
    const Features *features;
    float *mass;      /* by box */
    uint32_t *joint;  /* by box: the nearest box of the trunk, going outwards */
    uint32_t *branch; /* by box: the last box on the way there */
    Total *families;  /* by Features.kin */
    Total *sections;  /* by Features.sections, without the heading */
    Trail *ahead;     /* by block: of those after it */
    uint32_t cores[CORES];
} Context;

static Total total_of(const Features *features, uint32_t block)
{
    const float size = (float)features->layout->blocks[block].size;
    return (Total){size * features->chances[block], size};
}

static Total add_totals(Total old, float fading, Total added)
{
    return (Total){old.mass * fading + added.mass, old.size * fading + added.size};
}

static Trail extend_trail(Trail trail, const Features *features, uint32_t block)
{
    const Total added = total_of(features, block);
    return (Trail){add_totals(trail.near, 0.6F, added), add_totals(trail.far, 0.92F, added),
                   trail.mass + added.mass,
                   features->chances[block] > 0.6F ? 0 : trail.blocks_since_content + 1};
}

static void add_up(Context *context)
{
    const Features *features = context->features;
    const Layout *layout = features->layout;
    Trail trail = {.blocks_since_content = 1000};
    for (uint32_t i = layout->block_count; i-- > 0;) {
        const Total total = total_of(features, i);
        Total *family = &context->families[features->kin[i]];
        Total *section = &context->sections[features->sections[i]];
        *family = add_totals(*family, 1, total);
        if (features->sections[i] != i)
            *section = add_totals(*section, 1, total);
        context->mass[layout->blocks[i].box] += total.mass;
        context->ahead[i] = trail;
        trail = extend_trail(trail, features, i);
    }
    layout_sum_outwards(layout, context->mass);
}

static void find_cores(Context *context)
{
    const Layout *layout = context->features->layout;
    const float *mass = context->mass;
    for (uint32_t i = 0; i < layout->box_count; i++) {
        for (int core = 0; core < CORES; core++)
            if (mass[i] >= core_shares[core] * mass[0])
                context->cores[core] = i;
        const bool in_trunk = i == 0 || mass[i] >= core_shares[0] * mass[0];
        context->joint[i] = in_trunk ? i : context->joint[layout->boxes[i].parent];
        const uint32_t parent = layout->boxes[i].parent;
        context->branch[i] =
            in_trunk || context->joint[parent] == parent ? i : context->branch[parent];
    }
}

static void put_total(Row *row, Total total)
{
    row_put_share(row, total.mass, total.size);
}

static void put_trail(Row *row, const Trail *trail)
{
    put_total(row, trail->near);
    put_total(row, trail->far);
    row_put_amount(row, trail->mass);
    row_put_amount(row, trail->blocks_since_content);
}

static void put_neighbours(Row *row, const Features *features, uint32_t i)
{
    for (uint32_t at = i - 1; at != i + 2; at++)
        row_put_share(row, at < features->layout->block_count ? features->chances[at] : 0, 1);
    row_put_share(row, features->chances[features->sections[i]], 1);
}

static void put_box(Row *row, const Context *context, uint32_t box)
{
    row_put_share(row, context->mass[box], (float)context->features->layout->boxes[box].size);
    row_put_share(row, context->mass[box], context->mass[0]);
}

static void put_boxes(Row *row, const Context *context, uint32_t box)
{
    put_box(row, context, context->branch[box]);
    put_box(row, context, context->joint[box]);
    for (int core = 0; core < CORES; core++)
        row_put(row, context->joint[box] >= context->cores[core]);
    for (int level = 0; level < WIDER_BOXES; level++) {
        box = context->features->wider[box];
        put_box(row, context, box);
    }
}

static void put_groups(Row *row, const Context *context, uint32_t i)
{
    const Total family = context->families[context->features->kin[i]];
    const Total section = context->sections[context->features->sections[i]];
    put_total(row, family);
    row_put_share(row, family.mass, context->mass[0]);
    put_total(row, section);
    row_put_amount(row, section.mass);
    row_put_amount(row, context->mass[0]);
    row_put_share(row, context->mass[0], (float)context->features->layout->boxes[0].size);
}

void features_add_context(Features *features)
{
    const Layout *layout = features->layout;
    g_autofree float *mass = g_new0(float, layout->box_count);
    g_autofree uint32_t *joint = g_new0(uint32_t, layout->box_count);
    g_autofree uint32_t *branch = g_new0(uint32_t, layout->box_count);
    g_autofree Total *families = g_new0(Total, layout->block_count);
    g_autofree Total *sections = g_new0(Total, layout->block_count);
    g_autofree Trail *ahead = g_new(Trail, layout->block_count);
    Context context = {features, mass, joint, branch, families, sections, ahead, .cores = {0}};
    add_up(&context);
    find_cores(&context);

    Trail behind = {.blocks_since_content = 1000};
    for (uint32_t i = 0; i < layout->block_count; i++) {
        Row row = {features->rows[i] + OWN_FEATURES};
        put_neighbours(&row, features, i);
        put_trail(&row, &behind);
        put_trail(&row, &ahead[i]);
        row_put_share(&row, behind.mass, mass[0]);
        put_boxes(&row, &context, layout->blocks[i].box);
        put_groups(&row, &context, i);
        g_assert(row.next == features->rows[i] + FEATURE_COUNT);
        behind = extend_trail(behind, features, i);
    }
}
