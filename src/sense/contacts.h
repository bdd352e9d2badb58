/* Who sees whom, as of each observer's last look. */
#ifndef PERCEPTION_SENSE_CONTACTS_H
#define PERCEPTION_SENSE_CONTACTS_H

#include "sense/roster.h"

typedef struct Contact {
    uint32_t observer, target; /* ranks */
    uint32_t team;             /* the observer's, as it was counted */
    uint32_t memory;           /* the observer's of the target, or 0 if not yet known */
    double strength;
} Contact;

/* Sorted by observer, then target. A removed agent's contacts stay until the next update, which reports their end. */
typedef ARRAY(Contact) ContactArray;

typedef struct Contacts {
    ContactArray current;
    ContactArray next; /* being made by an update */

    /* The observers of each target, oldest first. Made when first asked for after an update. */
    bool has_watchers;
    IndexArray watcher_starts, watchers;
} Contacts;

static inline uint64_t contact_order(const Contact *contact) {
    return (uint64_t)contact->observer << 32 | contact->target;
}

void pc_contacts_free(Contacts *contacts, Allocator *allocator);

/* The index of the first current contact that is not before this pair. */
uint32_t pc_contacts_seek(const Contacts *contacts, uint32_t observer, uint32_t target);

bool pc_contacts_have(const Contacts *contacts, uint32_t observer, uint32_t target);

/* Gives the ranks of a target's observers, removed ones among them. False when memory runs out. */
bool pc_contacts_watchers(Contacts *contacts, Allocator *allocator, const Roster *roster, uint32_t target,
                          IndexArray *observers);

/* Call between the two steps of closing the roster's holes. */
void pc_contacts_renumber(Contacts *contacts, const Roster *roster);

#endif
