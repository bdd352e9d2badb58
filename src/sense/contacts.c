#include "sense/contacts.h"

void pc_contacts_free(Contacts *contacts, Allocator *allocator) {
    ARRAY_FREE(allocator, contacts->current);
    ARRAY_FREE(allocator, contacts->next);
    ARRAY_FREE(allocator, contacts->watcher_starts);
    ARRAY_FREE(allocator, contacts->watchers);
    contacts->has_watchers = false;
}

uint32_t pc_contacts_seek(const Contacts *contacts, uint32_t observer, uint32_t target) {
    Contact wanted = {observer, target, 0, 0, 0};
    uint32_t low = 0, high = contacts->current.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (contact_order(&contacts->current.at[middle]) < contact_order(&wanted)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool pc_contacts_have(const Contacts *contacts, uint32_t observer, uint32_t target) {
    uint32_t at = pc_contacts_seek(contacts, observer, target);
    return at < contacts->current.count && contacts->current.at[at].observer == observer &&
           contacts->current.at[at].target == target;
}

static bool sort_by_target(Contacts *contacts, Allocator *allocator, uint32_t agent_count) {
    const ContactArray *current = &contacts->current;
    if (!pc_counting_sort_begin(&contacts->watcher_starts, allocator, agent_count) ||
        !ARRAY_RESERVE(allocator, contacts->watchers, (size_t)current->count + 1)) {
        return false;
    }
    uint32_t *starts = contacts->watcher_starts.at;
    for (uint32_t i = 0; i < current->count; i++) starts[current->at[i].target]++;
    pc_counting_sort_accumulate(&contacts->watcher_starts);
    for (uint32_t i = current->count; i-- > 0;) {
        contacts->watchers.at[--starts[current->at[i].target]] = current->at[i].observer;
    }
    contacts->has_watchers = true;
    return true;
}

bool pc_contacts_watchers(Contacts *contacts, Allocator *allocator, const Roster *roster, uint32_t target,
                          IndexArray *observers) {
    if (!contacts->has_watchers && !sort_by_target(contacts, allocator, roster->agents.count)) return false;
    PC_ZERO(*observers);
    if (target >= contacts->watcher_starts.count - 1) return true; /* added since */
    observers->at = contacts->watchers.at + contacts->watcher_starts.at[target];
    observers->count = contacts->watcher_starts.at[target + 1] - contacts->watcher_starts.at[target];
    return true;
}

void pc_contacts_renumber(Contacts *contacts, const Roster *roster) {
    for (uint32_t i = 0; i < contacts->current.count; i++) {
        Contact *contact = &contacts->current.at[i];
        contact->observer = roster->agents.at[contact->observer]->rank;
        contact->target = roster->agents.at[contact->target]->rank;
    }
    contacts->has_watchers = false;
}
