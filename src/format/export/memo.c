#include "format/export/memo.h"

enum {
    SLOT_COUNT = 1 << 18,
    MAX_BYTES = 15 << 20
};

typedef struct {
    uint32_t key;
    uint32_t start;
    uint32_t length; /* 0 in an empty slot */
} Slot;

struct Memo {
    MemoMaker make;
    void *context;
    GString *bytes;
    Slot slots[SLOT_COUNT];
};

Memo *memo_new(MemoMaker make, void *context)
{
    Memo *memo = g_new0(Memo, 1);
    memo->make = make;
    memo->context = context;
    memo->bytes = g_string_new(NULL);
    return memo;
}

void memo_free(Memo *memo)
{
    g_string_free(memo->bytes, TRUE);
    g_free(memo);
}

/* When memory is used up all is forgotten; what is in use comes back at one miss each. */
static void fill(Memo *memo, Slot *slot, uint32_t key)
{
    if (memo->bytes->len > MAX_BYTES) {
        memset(memo->slots, 0, sizeof memo->slots);
        g_string_truncate(memo->bytes, 0);
    }
    const size_t start = memo->bytes->len;
    memo->make(memo->context, key, memo->bytes);
    *slot = (Slot){key, (uint32_t)start, (uint32_t)(memo->bytes->len - start)};
}

Span memo_get(Memo *memo, uint32_t key)
{
    Slot *slot = &memo->slots[key % SLOT_COUNT];
    if (slot->key != key || slot->length == 0)
        fill(memo, slot, key);
    return (Span){memo->bytes->str + slot->start, slot->length};
}
