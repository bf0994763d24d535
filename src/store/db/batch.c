#include "store/db/batch.h"

/* Statements exist for 1, 4, 16 and 64 rows. */
enum {
    STATEMENT_SIZES = 4,
    MAX_ROWS = 64
};

struct DbBatch {
    Db *db;
    const char *statements[STATEMENT_SIZES];
    size_t columns;
    size_t rows;
    DbValue *values;
    GString *text; /* the text of all values, in order; it may move, so they point into it only at
                    * the flush */
};

static size_t rows_of_size(size_t size)
{
    return (size_t)1 << (2 * size);
}

static const char *statement_for(const char *head, size_t columns, size_t rows)
{
    g_autoptr(GString) sql = g_string_new(head);
    for (size_t row = 0; row < rows; row++) {
        g_string_append(sql, row == 0 ? "(?" : ",(?");
        for (size_t column = 1; column < columns; column++)
            g_string_append(sql, ",?");
        g_string_append_c(sql, ')');
    }
    return g_intern_string(sql->str);
}

DbBatch *db_batch_new(Db *db, const char *head, size_t columns)
{
    DbBatch *batch = g_new0(DbBatch, 1);
    batch->db = db;
    batch->columns = columns;
    batch->values = g_new(DbValue, columns * MAX_ROWS);
    batch->text = g_string_new(NULL);
    for (size_t size = 0; size < STATEMENT_SIZES; size++)
        batch->statements[size] = statement_for(head, columns, rows_of_size(size));
    return batch;
}

void db_batch_free(DbBatch *batch)
{
    g_string_free(batch->text, TRUE);
    g_free(batch->values);
    g_free(batch);
}

static bool has_bytes(const DbValue *value)
{
    return (value->type == SQLITE_TEXT || value->type == SQLITE_BLOB) && value->bytes.data;
}

void db_batch_add(DbBatch *batch, const DbValue *values, size_t count)
{
    g_assert(count == batch->columns);
    memcpy(batch->values + batch->rows * count, values, count * sizeof *values);
    for (const DbValue *value = values; value < values + count; value++)
        if (has_bytes(value))
            g_string_append_len(batch->text, value->bytes.data, (gssize)value->bytes.length);
    if (++batch->rows == MAX_ROWS)
        db_batch_flush(batch);
}

static void point_values_at_text(DbBatch *batch)
{
    const char *text = batch->text->str;
    for (size_t i = 0; i < batch->rows * batch->columns; i++) {
        if (has_bytes(&batch->values[i])) {
            batch->values[i].bytes.data = text;
            text += batch->values[i].bytes.length;
        }
    }
}

void db_batch_flush(DbBatch *batch)
{
    if (batch->rows == 0)
        return;
    point_values_at_text(batch);
    const DbValue *values = batch->values;
    for (size_t size = STATEMENT_SIZES; size-- > 0;) {
        const size_t rows = rows_of_size(size);
        for (; batch->rows >= rows; batch->rows -= rows) {
            db_run(batch->db, batch->statements[size], values, rows * batch->columns);
            values += rows * batch->columns;
        }
    }
    g_string_truncate(batch->text, 0);
}
