#include "base/sort.h"

#include <string.h>

enum {
    MOST_FOR_INSERTION = 48,
    DIGIT_BITS = 8,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

static void sort_by_insertion(uint32_t *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint32_t number = numbers[i];
        size_t place = i;
        for (; place > 0 && numbers[place - 1] > number; place--)
            numbers[place] = numbers[place - 1];
        numbers[place] = number;
    }
}

/* Stable, so that sorting by each digit from the lowest up sorts by the whole number. */
static void sort_by_digit(uint32_t *numbers, size_t count, uint32_t *scratch, unsigned shift)
{
    size_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(numbers[i] >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        scratch[starts[(numbers[i] >> shift) % DIGIT_VALUES]++] = numbers[i];
    memcpy(numbers, scratch, count * sizeof *numbers);
}

void sort_numbers(uint32_t *numbers, size_t count, uint32_t *scratch)
{
    if (count <= MOST_FOR_INSERTION) {
        sort_by_insertion(numbers, count);
        return;
    }
    uint32_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= numbers[i] ^ numbers[0];
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS)
        if ((differing >> shift) % DIGIT_VALUES != 0)
            sort_by_digit(numbers, count, scratch, shift);
}
