#include "format/edges/node_names.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/hash.h"
#include "graph/array.h"
#include "store/schema.h"

/* Names that are plain numbers below this index an array, which is several times faster than a hash
 * table. It is made a block at a time. */
#define SMALL_NUMBERS (1 << 25)
#define SMALL_DIGITS 8
#define BLOCK_LENGTH (1 << 14)

/* Both maps give a node's number plus one. */
struct NodeNames {
    uint32_t *by_number[SMALL_NUMBERS / BLOCK_LENGTH];
    GHashTable *by_text;
    GPtrArray *texts; /* by node */
    GStringChunk *storage;
    GString *scratch;
};

NodeNames *node_names_new(void)
{
    NodeNames *names = g_new0(NodeNames, 1);
    names->by_text = g_hash_table_new(hash_string, g_str_equal);
    names->texts = g_ptr_array_new();
    names->storage = g_string_chunk_new(1 << 20);
    names->scratch = g_string_new(NULL);
    return names;
}

static void drop_maps(NodeNames *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names->by_number); i++)
        g_clear_pointer(&names->by_number[i], g_free);
    g_clear_pointer(&names->by_text, g_hash_table_unref);
}

void node_names_free(NodeNames *names)
{
    drop_maps(names);
    g_ptr_array_unref(names->texts);
    g_string_chunk_free(names->storage);
    g_string_free(names->scratch, TRUE);
    g_free(names);
}

/* SMALL_NUMBERS or more unless `name` is the usual spelling of a small number. */
static uint32_t small_number(Span name)
{
    if (name.length > SMALL_DIGITS || (name.length > 1 && name.data[0] == '0'))
        return SMALL_NUMBERS;
    const int64_t number = decimal_value(name);
    return number < 0 ? SMALL_NUMBERS : (uint32_t)number;
}

static bool check_new_name(const NodeNames *names, Span name, GError **error)
{
    if (names->texts->len == SCHEMA_MAX_ID)
        return error_usage(error, "a database holds at most %u nodes", SCHEMA_MAX_ID);
    if (name.length == 0)
        return error_usage(error, "an edge needs both a source and a target");
    if (name.length > NODE_NAME_MAX_LENGTH)
        return error_usage(error, "a name is longer than %d bytes", NODE_NAME_MAX_LENGTH);
    for (size_t i = 0; i < name.length; i++)
        if (g_ascii_iscntrl(name.data[i]))
            return error_usage(error, "a name has the control character 0x%02x", name.data[i]);
    if (!g_utf8_validate_len(name.data, name.length, NULL))
        return error_usage(error, "a name is not UTF-8; save the file as UTF-8");
    return true;
}

/* Returns the new number plus one, or 0. */
static uint32_t append(NodeNames *names, Span name, GError **error)
{
    if (!check_new_name(names, name, error))
        return 0;
    g_ptr_array_add(names->texts,
                    g_string_chunk_insert_len(names->storage, name.data, (gssize)name.length));
    return names->texts->len;
}

static uint32_t find_or_append_text(NodeNames *names, Span name, GError **error)
{
    g_string_append_len(g_string_truncate(names->scratch, 0), name.data, (gssize)name.length);
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(names->by_text, names->scratch->str));
    if (found)
        return found;
    found = append(names, name, error);
    if (found)
        g_hash_table_insert(names->by_text, names->texts->pdata[found - 1],
                            GUINT_TO_POINTER(found));
    return found;
}

Node node_names_add(NodeNames *names, Span name, GError **error)
{
    const uint32_t number = small_number(name);
    if (number >= SMALL_NUMBERS)
        return find_or_append_text(names, name, error) - 1;
    uint32_t **block = &names->by_number[number / BLOCK_LENGTH];
    if (!*block)
        *block = g_new0(uint32_t, BLOCK_LENGTH);
    uint32_t *known = &(*block)[number % BLOCK_LENGTH];
    if (*known == 0)
        *known = append(names, name, error);
    return *known - 1;
}

uint32_t node_names_count(const NodeNames *names)
{
    return names->texts->len;
}

/* Most comparisons of short names need only their first bytes, kept here as a number. */
typedef struct {
    uint32_t first_bytes[2];
    Node node;
} SortKey;

static int compare_keys(const void *first, const void *second, void *texts)
{
    const SortKey *a = first;
    const SortKey *b = second;
    for (size_t i = 0; i < G_N_ELEMENTS(a->first_bytes); i++)
        if (a->first_bytes[i] != b->first_bytes[i])
            return a->first_bytes[i] < b->first_bytes[i] ? -1 : 1;
    return strcmp(((char **)texts)[a->node], ((char **)texts)[b->node]);
}

const char **node_names_sort(NodeNames *names, Node **numbers)
{
    drop_maps(names);
    const uint32_t count = names->texts->len;
    g_autofree SortKey *keys = ARRAY_NEW(SortKey, count);
    for (Node node = 0; node < count; node++) {
        const char *text = names->texts->pdata[node];
        uint32_t bytes[2] = {0};
        memcpy(bytes, text, strnlen(text, sizeof bytes));
        keys[node] = (SortKey){{GUINT32_FROM_BE(bytes[0]), GUINT32_FROM_BE(bytes[1])}, node};
    }
    g_qsort_with_data(keys, (int)count, sizeof *keys, compare_keys, names->texts->pdata);

    const char **sorted = ARRAY_NEW(const char *, count);
    *numbers = ARRAY_NEW(Node, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = names->texts->pdata[keys[i].node];
        (*numbers)[i] = keys[i].node;
    }
    return sorted;
}
