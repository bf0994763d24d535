#include "base/memo.h"

enum {
    FIRST_SLOTS = 1024,
    /* Up to here a memo grows fourfold. Beyond, fresh memory costs more than another rehash. */
    SMALL_SLOTS = 1 << 16,
};

void memo_init(Memo *memo, size_t max_slots)
{
    const size_t slots = MIN(FIRST_SLOTS, max_slots);
    *memo = (Memo){.slots = g_new0(MemoSlot, slots), .mask = slots - 1, .max_slots = max_slots};
}

void memo_clear(Memo *memo)
{
    g_clear_pointer(&memo->slots, g_free);
}

static bool is_crowded(const Memo *memo)
{
    return memo->count > memo->mask / 2;
}

bool memo_is_full(const Memo *memo)
{
    return is_crowded(memo) && memo->mask + 1 == memo->max_slots;
}

static void grow(Memo *memo)
{
    g_autofree MemoSlot *old = memo->slots;
    const size_t old_slots = memo->mask + 1;
    memo->mask = MIN(old_slots * (old_slots < SMALL_SLOTS ? 4 : 2), memo->max_slots) - 1;
    memo->slots = g_new0(MemoSlot, memo->mask + 1);
    for (const MemoSlot *slot = old; slot < old + old_slots; slot++)
        if (slot->key != 0)
            *memo_slot(memo, slot->key) = *slot;
}

static void grow_or_forget(Memo *memo)
{
    if (memo_is_full(memo)) {
        memset(memo->slots, 0, memo->max_slots * sizeof *memo->slots);
        memo->count = 0;
    } else {
        grow(memo);
    }
}

void memo_put(Memo *memo, uint64_t key, uint64_t value)
{
    MemoSlot *slot = memo_slot(memo, key);
    if (slot->key == 0 && is_crowded(memo)) {
        grow_or_forget(memo);
        slot = memo_slot(memo, key);
    }
    memo->count += slot->key == 0;
    *slot = (MemoSlot){key, value};
}
