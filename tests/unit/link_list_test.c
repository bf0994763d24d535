#include "unit.h"

#include "store/link_list.h"

static uint32_t random_id(GRand *random)
{
    return g_rand_int(random) & SCHEMA_MAX_ID >> g_rand_int_range(random, 0, 28);
}

static void assert_same(const StoredLink *a, const StoredLink *b)
{
    g_assert_cmpuint(a->target, ==, b->target);
    g_assert_cmpuint(a->anchor_id, ==, b->anchor_id);
    g_assert_cmpuint(a->kind, ==, b->kind);
    g_assert_cmpuint(a->region, ==, b->region);
    g_assert_cmpuint(a->nofollow, ==, b->nofollow);
}

TEST(link_list, links_of_any_size_come_back_as_they_went_in)
{
    g_autoptr(Db) db = db_open(":memory:", DB_CREATE, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    for (UrlId source = 1; source < 3000; source++) {
        StoredLink links[5];
        const size_t count = source % G_N_ELEMENTS(links) + 1;
        for (size_t i = 0; i < count; i++)
            links[i] = (StoredLink){random_id(random), random_id(random),
                                    (uint8_t)g_rand_int_range(random, 0, LINK_ASSET + 1),
                                    (uint8_t)g_rand_int_range(random, 0, REGION_ASIDE + 1),
                                    g_rand_boolean(random)};
        link_list_write(db, source, links, count, scratch);
        link_list_read(db, source, read);
        g_assert_cmpuint(read->len, ==, count);
        for (size_t i = 0; i < count; i++)
            assert_same(&g_array_index(read, StoredLink, i), &links[i]);
    }
}
