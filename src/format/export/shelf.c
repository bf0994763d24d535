#include "format/export/shelf.h"

#include "format/value.h"
#include "store/schema.h"

#include <errno.h>
#include <unistd.h>

/* The pieces of neighbouring keys make a box, which is found, read and cached as one. */
enum {
    KEYS_PER_BOX = 4,
    MAX_BYTES_IN_MEMORY = 7 << 20,
    BYTES_A_WRITE = 200 << 10, /* once there is a file anyway */
    CACHED_BOXES = 4096,
    MAX_CACHED_BOX_SIZE = 1024
};

/* Comes before each piece. */
typedef struct {
    uint32_t key;
    uint32_t length;
} Tag;

typedef struct {
    uint32_t box;
    uint32_t size; /* 0 while the slot is empty */
    char bytes[MAX_CACHED_BOX_SIZE];
} CachedBox;

struct Shelf {
    Db *db;
    GArray *starts; /* of uint64_t: where each box begins */
    int fd;         /* holds the first `filed` bytes, which are whole boxes; or -1 */
    uint64_t filed;
    GString *rest; /* the bytes after them */
    CachedBox *cache;
    GString *large_box;
    GString *row; /* working space */
};

Shelf *shelf_new(Db *db)
{
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){
        .db = db,
        .starts = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .fd = -1,
        .rest = g_string_new(NULL),
        .cache = g_new0(CachedBox, CACHED_BOXES),
        .large_box = g_string_new(NULL),
        .row = g_string_new(NULL),
    };
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    if (shelf->fd >= 0)
        close(shelf->fd);
    g_array_unref(shelf->starts);
    g_string_free(shelf->rest, TRUE);
    g_free(shelf->cache);
    g_string_free(shelf->large_box, TRUE);
    g_string_free(shelf->row, TRUE);
    g_free(shelf);
}

static void fail(Shelf *shelf, int cause)
{
    g_autofree char *message =
        g_strdup_printf("cannot use a temporary file in %s (set TMPDIR for another folder): %s",
                        g_get_tmp_dir(), g_strerror(cause));
    db_fail(shelf->db, message);
}

static int open_nameless_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "evcrawl-XXXXXX", NULL);
    const int fd = g_mkstemp(path);
    if (fd >= 0)
        unlink(path);
    return fd;
}

static void file_away(Shelf *shelf)
{
    if (shelf->fd < 0)
        shelf->fd = open_nameless_file();
    for (Span left = span_of_string(shelf->rest); left.length > 0;) {
        const ssize_t written = shelf->fd < 0 ? -1 : write(shelf->fd, left.data, left.length);
        if (written < 0) {
            fail(shelf, errno);
            break;
        }
        left = span_slice(left, (size_t)written, left.length);
    }
    shelf->filed += shelf->rest->len;
    g_string_free(shelf->rest, TRUE);
    shelf->rest = g_string_sized_new(BYTES_A_WRITE);
}

void shelf_put(Shelf *shelf, int64_t key, Span bytes)
{
    if (key < 0 || key > SCHEMA_MAX_ID) {
        db_fail_as_damaged(shelf->db, "an id is out of range");
        return;
    }
    while (shelf->starts->len <= key / KEYS_PER_BOX) {
        if (shelf->rest->len > (shelf->filed > 0 ? BYTES_A_WRITE : MAX_BYTES_IN_MEMORY))
            file_away(shelf);
        const uint64_t start = shelf->filed + shelf->rest->len;
        g_array_append_val(shelf->starts, start);
    }
    const Tag tag = {(uint32_t)key, (uint32_t)bytes.length};
    append_span(shelf->rest, (Span){(const char *)&tag, sizeof tag});
    append_span(shelf->rest, bytes);
}

static Span read_box(Shelf *shelf, char *into, uint64_t start, size_t size)
{
    const ssize_t got = pread(shelf->fd, into, size, (off_t)start);
    if (got == (ssize_t)size)
        return (Span){into, size};
    fail(shelf, got < 0 ? errno : EIO);
    return (Span){0};
}

static Span find_box(Shelf *shelf, uint32_t box)
{
    if (box >= shelf->starts->len)
        return (Span){0};
    const uint64_t *starts = &g_array_index(shelf->starts, uint64_t, box);
    const uint64_t end = box + 1 < shelf->starts->len ? starts[1] : shelf->filed + shelf->rest->len;
    const size_t size = end - starts[0];
    if (starts[0] >= shelf->filed)
        return (Span){shelf->rest->str + (starts[0] - shelf->filed), size};
    if (size > MAX_CACHED_BOX_SIZE)
        return read_box(shelf, g_string_set_size(shelf->large_box, size)->str, starts[0], size);

    CachedBox *slot = &shelf->cache[box % CACHED_BOXES];
    if (slot->box != box || slot->size != size) {
        slot->box = box;
        slot->size = (uint32_t)read_box(shelf, slot->bytes, starts[0], size).length;
    }
    return (Span){slot->bytes, slot->size};
}

Span shelf_get(Shelf *shelf, uint32_t key)
{
    const Span box = find_box(shelf, key / KEYS_PER_BOX);
    for (size_t at = 0; at < box.length;) {
        Tag tag;
        memcpy(&tag, box.data + at, sizeof tag);
        at += sizeof tag;
        if (tag.key == key)
            return span_slice(box, at, at + tag.length);
        at += tag.length;
    }
    return (Span){0};
}

/* A value is a byte for its type and, unless that is NULL, eight more: a number, or the length of
 * the text that follows. */
void shelf_put_values(Shelf *shelf, int64_t key, const DbValue *values, size_t count)
{
    GString *row = g_string_truncate(shelf->row, 0);
    for (const DbValue *value = values; value < values + count; value++) {
        const int type = value_is_missing(value) ? SQLITE_NULL : value->type;
        g_string_append_c(row, (char)type);
        if (type == SQLITE_NULL)
            continue;
        const int64_t word = type == SQLITE_TEXT ? (int64_t)value->bytes.length : value->integer;
        append_span(row, (Span){(const char *)&word, sizeof word});
        if (type == SQLITE_TEXT)
            append_span(row, value->bytes);
    }
    shelf_put(shelf, key, span_of_string(row));
}

void shelf_get_values(Shelf *shelf, uint32_t key, DbValue *values, size_t count)
{
    const char *at = shelf_get(shelf, key).data;
    for (DbValue *value = values; value < values + count; value++) {
        value->type = at ? *at++ : SQLITE_NULL;
        if (value->type == SQLITE_NULL)
            continue;
        memcpy(&value->integer, at, sizeof value->integer);
        at += sizeof value->integer;
        if (value->type == SQLITE_TEXT) {
            value->bytes = (Span){at, (size_t)value->integer};
            at += value->bytes.length;
        }
    }
}
