/* Sorts contacts by observer, and then by target. */
#ifndef PERCEPTION_SIGHT_CONTACT_SORT_H
#define PERCEPTION_SIGHT_CONTACT_SORT_H

#include "sight/contacts.h"

/* Sorts the contacts from `first` on. `spare` is scratch memory. False when memory runs out. */
bool pc_sort_contacts(ContactArray *contacts, uint32_t first, ContactArray *spare, Allocator *allocator,
                      const AgentTable *agents);

#endif
