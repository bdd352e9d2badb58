#include "sight/carry_over.h"

static void append_contacts(ContactArray *merged, const ContactArray *from, uint32_t first, uint32_t end) {
    PC_ASSERT(merged->count + (end - first) <= merged->capacity);
    if (first < end) memcpy(merged->at + merged->count, from->at + first, (end - first) * sizeof(Contact));
    merged->count += end - first;
}

/* The first contact from `at` on whose observer is not before this row. It is usually near, so the search starts with
 * small steps and doubles them. */
static uint32_t seek_observer(const ContactArray *contacts, uint32_t at, uint32_t row) {
    uint32_t step = 1;
    for (; at + step <= contacts->count && contacts->at[at + step - 1].observer < row; step *= 2) at += step;
    for (step /= 2; step > 0; step /= 2) {
        if (at + step <= contacts->count && contacts->at[at + step - 1].observer < row) at += step;
    }
    return at;
}

/* No agent has changed, so all that lies between the due observers' contacts is copied as it is. */
static void splice(const SightPass *pass, const ContactArray *old, const ContactArray *fresh, ContactArray *merged) {
    SightScratch *scratch = pass->scratch;
    uint32_t old_end = 0, fresh_end = 0;
    for (uint32_t i = 0; i < scratch->due.rows.count; i++) {
        const uint32_t row = scratch->due.rows.at[i], old_first = seek_observer(old, old_end, row),
                       fresh_first = fresh_end;
        append_contacts(merged, old, old_end, old_first);
        old_end = seek_observer(old, old_first, row + 1);
        fresh_end = seek_observer(fresh, fresh_first, row + 1);
        ContactRange range = {old_first, old_end, merged->count, merged->count + (fresh_end - fresh_first)};
        append_contacts(merged, fresh, fresh_first, fresh_end);
        ARRAY_PUT(scratch->differences, range);
    }
    append_contacts(merged, old, old_end, old->count);
}

static void merge_one_by_one(const SightPass *pass, const ContactArray *old, const ContactArray *fresh,
                             ContactArray *merged) {
    const Agent *rows = pass->query.agents->rows.at;
    uint32_t taken = 0, cursor = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        Contact contact = old->at[i];
        if (is_due(&pass->scratch->due, contact.observer, &cursor) || !agent_is_observer(&rows[contact.observer]) ||
            !agent_is_active(&rows[contact.target]))
            continue;
        for (; taken < fresh->count && fresh->at[taken].observer < contact.observer; taken++)
            ARRAY_PUT(*merged, fresh->at[taken]);
        contact.team = rows[contact.observer].team;
        ARRAY_PUT(*merged, contact);
    }
    append_contacts(merged, fresh, taken, fresh->count);
}

bool pc_carry_over(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    const ContactArray *old = &pass->query.seen.contacts->list, fresh = scratch->next;
    const size_t most = (size_t)old->count + fresh.count;
    const bool can_splice = PC_FAST_PATHS && !scratch->due.all_due &&
                            pass->query.seen.contacts->agents_version == pass->query.agents->version;
    scratch->differences.count = 0;
    if (!ARRAY_RESERVE(pass->allocator, scratch->differences, can_splice ? scratch->due.rows.count : 1)) return false;
    if (!scratch->due.all_due) {
        if (!ARRAY_RESERVE(pass->allocator, scratch->spare, most)) return false;
        scratch->spare.count = 0;
        (can_splice ? splice : merge_one_by_one)(pass, old, &fresh, &scratch->spare);
        scratch->next = scratch->spare;
        scratch->spare = fresh;
        /* The two arrays take turns, so both grow now, and the next update need not allocate. */
        if (!ARRAY_RESERVE(pass->allocator, scratch->spare, most)) return false;
    }
    ContactRange everything = {0, old->count, 0, scratch->next.count};
    if (!can_splice) ARRAY_PUT(scratch->differences, everything);
    return true;
}
