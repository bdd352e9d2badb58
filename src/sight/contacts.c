#include "sight/contacts.h"

#include "base/sort.h"

void pc_contacts_free(Contacts *contacts, Allocator *allocator) {
    ARRAY_FREE(allocator, contacts->list);
    ARRAY_FREE(allocator, contacts->starts);
    ARRAY_FREE(allocator, contacts->watcher_starts);
    ARRAY_FREE(allocator, contacts->watchers);
}

bool pc_contacts_have(const Contacts *contacts, uint32_t observer, uint32_t target) {
    const Contact wanted = {observer, target, 0, 0, 0}, *list = contacts->list.at;
    uint32_t low = first_contact(contacts, observer), span = 8;
    if (!is_contact_of(contacts, low, observer)) return false;
    while (is_contact_of(contacts, low + span, observer)) span *= 4;
    span = span < contacts->list.count - low ? span : contacts->list.count - low;
    for (; span > 1; span -= span / 2)
        low += contact_order(&list[low + span / 2]) <= contact_order(&wanted) ? span / 2 : 0;
    return contact_order(&list[low]) == contact_order(&wanted);
}

bool pc_contacts_reserve(Contacts *contacts, Allocator *allocator, const AgentTable *agents, uint32_t count) {
    if (!ARRAY_RESERVE(allocator, contacts->list, count) ||
        !ARRAY_RESERVE(allocator, contacts->starts, count > 0 ? agents->rows.count : 0))
        return false;
    while (count > 0 && contacts->starts.count < agents->rows.count) ARRAY_PUT(contacts->starts, 0);
    return true;
}

void pc_contacts_reindex(Contacts *contacts) {
    const Contact *list = contacts->list.at;
    uint32_t *starts = contacts->starts.at;
    for (uint32_t at = contacts->list.count; at-- > 0;) starts[list[at].observer] = at;
    contacts->has_watchers = false;
}

void pc_contacts_replace(Contacts *contacts, const ContactArray *next, bool is_same) {
    ARRAY_COPY(contacts->list, *next);
    if (!is_same) pc_contacts_reindex(contacts);
}

void pc_contacts_renumber(Contacts *contacts, const AgentTable *agents) {
    for (uint32_t i = 0; i < contacts->list.count; i++) {
        Contact *contact = &contacts->list.at[i];
        contact->observer = agent_row(agents, agents->rows.at[contact->observer].index);
        contact->target = agent_row(agents, agents->rows.at[contact->target].index);
    }
    pc_contacts_reindex(contacts);
}

bool pc_contacts_prepare_watchers(Contacts *contacts, Allocator *allocator, const AgentTable *agents) {
    const ContactArray *list = &contacts->list;
    if (contacts->has_watchers) return true;
    if (!counting_sort_begin(&contacts->watcher_starts, allocator, agents->rows.count) ||
        !ARRAY_RESERVE(allocator, contacts->watchers, (size_t)list->count + 1)) {
        return false;
    }
    uint32_t *starts = contacts->watcher_starts.at;
    for (uint32_t i = 0; i < list->count; i++) starts[list->at[i].target]++;
    counting_sort_accumulate(&contacts->watcher_starts);
    for (uint32_t i = list->count; i-- > 0;) contacts->watchers.at[--starts[list->at[i].target]] = list->at[i].observer;
    contacts->has_watchers = true;
    return true;
}

IndexArray pc_contacts_watchers(const Contacts *contacts, uint32_t target) {
    PC_ASSERT(contacts->has_watchers);
    IndexArray observers = {NULL, 0, 0};
    if (target >= contacts->watcher_starts.count - 1) return observers; /* it was added since */
    observers.at = contacts->watchers.at + contacts->watcher_starts.at[target];
    observers.count = contacts->watcher_starts.at[target + 1] - contacts->watcher_starts.at[target];
    return observers;
}

void pc_contacts_validate(const Contacts *contacts, const AgentTable *agents) {
    for (uint32_t i = 0; i < contacts->list.count; i++) {
        const Contact *contact = &contacts->list.at[i];
        PC_ASSERT(i == 0 || contact_order(contact - 1) < contact_order(contact));
        PC_ASSERT(contact->observer != contact->target && contact->strength > 0);
        PC_ASSERT(contact->observer < agents->rows.count && agents->rows.at[contact->observer].index != NO_INDEX);
        PC_ASSERT(contact->target < agents->rows.count && agents->rows.at[contact->target].index != NO_INDEX);
        PC_ASSERT(pc_contacts_have(contacts, contact->observer, contact->target));
    }
}
