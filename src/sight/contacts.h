/* Who sees whom, as of each observer's last look. */
#ifndef PERCEPTION_SIGHT_CONTACTS_H
#define PERCEPTION_SIGHT_CONTACTS_H

#include "agent/agent_table.h"
#include "base/pair_map.h"

typedef struct Contact {
    uint32_t observer, target; /* rows */
    uint32_t team;             /* the observer's, as it was when the contact was counted for a team */
    uint32_t memory;           /* the number of the observer's memory of the target, or 0 if that is not yet known */
    double strength;
} Contact;

typedef ARRAY(Contact) ContactArray;

/* All zeros is no contacts. */
typedef struct Contacts {
    /* Sorted by observer, then target. A removed agent's contacts stay until the next update, which reports their end.
     */
    ContactArray list;
    IndexArray starts;       /* by row, where each observer's contacts start; meaningless for a row that has none */
    uint64_t agents_version; /* of the table, at the update that made the list */

    /* The observers of each target, oldest first. They are listed only when they are needed. */
    bool has_watchers;
    IndexArray watcher_starts, watchers;
} Contacts;

static inline uint64_t contact_order(const Contact *contact) {
    return (uint64_t)contact->observer << 32 | contact->target;
}

/* Where an observer's contacts start. If it has none, the contact there is another's, or is past the end. */
static inline uint32_t first_contact(const Contacts *contacts, uint32_t observer) {
    return observer < contacts->starts.count ? contacts->starts.at[observer] : contacts->list.count;
}

static inline bool is_contact_of(const Contacts *contacts, uint32_t at, uint32_t observer) {
    return at < contacts->list.count && contacts->list.at[at].observer == observer;
}

void pc_contacts_free(Contacts *contacts, Allocator *allocator);

bool pc_contacts_have(const Contacts *contacts, uint32_t observer, uint32_t target);

/* Says which targets count as already seen, for lose_range and lose_strength. */
typedef struct AlreadySeen {
    const Contacts *contacts;
    const PairMap *team_counts; /* if not NULL, what the observer's team saw counts instead: see world/world.h */
} AlreadySeen;

static inline bool is_already_seen(const AlreadySeen *seen, const AgentTable *agents, uint32_t observer,
                                   uint32_t target) {
    if (!seen->team_counts) return pc_contacts_have(seen->contacts, observer, target);
    return pc_pair_map_get(seen->team_counts, agents->rows.at[target].index, agents->rows.at[observer].team) > 0;
}

/* Makes room for pc_contacts_replace. False when memory runs out. */
bool pc_contacts_reserve(Contacts *contacts, Allocator *allocator, const AgentTable *agents, uint32_t count);

/* Takes a sorted list in place of its own. `is_same` says that the two hold the same pairs. */
void pc_contacts_replace(Contacts *contacts, const ContactArray *next, bool is_same);

/* Call after overwriting the list with an earlier one, as a restore does. */
void pc_contacts_reindex(Contacts *contacts);

/* Call between the two steps of closing the table's holes. */
void pc_contacts_renumber(Contacts *contacts, const AgentTable *agents);

/* Lists the watchers if they are not listed. False when memory runs out. */
bool pc_contacts_prepare_watchers(Contacts *contacts, Allocator *allocator, const AgentTable *agents);

/* The rows of a target's observers, removed ones among them. */
IndexArray pc_contacts_watchers(const Contacts *contacts, uint32_t target);

/* Asserts that the contacts are in order, and agree with their starts. */
void pc_contacts_validate(const Contacts *contacts, const AgentTable *agents);

#endif
