#include "sight/contact_sort.h"

#include "base/bits.h"
#include "base/sort.h"

#define FEWEST_FOR_RADIX_SORT 96
#define MAX_DIGIT_BITS 11

static bool contact_precedes(const Contact *a, const Contact *b) { return contact_order(a) < contact_order(b); }

DEFINE_SORT(sort_few_contacts, Contact, contact_precedes)

/* One pass of a radix sort, by `bits` bits of the observer's row or the target's. */
PC_INLINE void sort_by_digit(const Contact *from, Contact *to, size_t count, bool by_observer, unsigned shift,
                             unsigned bits) {
    uint32_t starts[1 << MAX_DIGIT_BITS], mask = (1u << bits) - 1;
    memset(starts, 0, sizeof(uint32_t) << bits);
    for (size_t i = 0; i < count; i++) starts[(by_observer ? from[i].observer : from[i].target) >> shift & mask]++;
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) starts[digit] = sum += starts[digit];
    for (size_t i = count; i-- > 0;)
        to[--starts[(by_observer ? from[i].observer : from[i].target) >> shift & mask]] = from[i];
}

bool pc_sort_contacts(ContactArray *contacts, uint32_t first, ContactArray *spare, Allocator *allocator,
                      const AgentTable *agents) {
    size_t count = contacts->count - first;
    if (count < FEWEST_FOR_RADIX_SORT) {
        if (count > 1) sort_few_contacts(contacts->at + first, count);
        return true;
    }
    if (!ARRAY_RESERVE(allocator, *spare, count)) return false;
    unsigned row_bits = highest_bit(agents->rows.count) + 1;
    unsigned digits = (row_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS, bits = (row_bits + digits - 1) / digits;
    /* There is an even number of passes, so the result ends where it began. */
    Contact *arrays[] = {contacts->at + first, spare->at};
    for (unsigned pass = 0; pass < digits; pass++)
        sort_by_digit(arrays[pass % 2], arrays[(pass + 1) % 2], count, false, pass * bits, bits);
    for (unsigned pass = digits; pass < 2 * digits; pass++)
        sort_by_digit(arrays[pass % 2], arrays[(pass + 1) % 2], count, true, (pass - digits) * bits, bits);
    return true;
}
