#include "world/sight_events.h"

/* A contact whose observer has changed team is in both lists, so that the teams' counts follow it. One that goes on
 * keeps its memory. */
static void list_changes(const ContactArray *old, const ContactArray *next, ContactRange range, IndexArray *lost,
                         IndexArray *gained) {
    const Contact *before = old->at;
    Contact *after = next->at;
    const uint32_t before_count = range.old_end, after_count = range.new_end;
    uint32_t i = range.old_first, j = range.new_first, lost_count = lost->count, gained_count = gained->count;
    while (i < before_count && j < after_count) {
        uint64_t was = contact_order(&before[i]), is = contact_order(&after[j]);
        bool same = (was == is) & (before[i].team == after[j].team);
        after[j].memory |= before[i].memory * (was == is);
        lost->at[lost_count] = i;
        gained->at[gained_count] = j;
        lost_count += (was <= is) & !same;
        gained_count += (is <= was) & !same;
        i += was <= is;
        j += is <= was;
    }
    while (i < before_count) lost->at[lost_count++] = i++;
    while (j < after_count) gained->at[gained_count++] = j++;
    lost->count = lost_count;
    gained->count = gained_count;
}

bool pc_compare_contacts(World *world, Context *context, size_t *events) {
    const ContactArray *old = &world->contacts.list, *next = &context->sight.next;
    size_t most = (size_t)(old->count > next->count ? old->count : next->count) + 1;
    if (!ARRAY_RESERVE(&context->allocator, context->lost, most) ||
        !ARRAY_RESERVE(&context->allocator, context->gained, most))
        return false;
    context->lost.count = context->gained.count = 0;
    for (uint32_t i = 0; i < context->sight.differences.count; i++)
        list_changes(old, next, context->sight.differences.at[i], &context->lost, &context->gained);

    size_t changes = (size_t)context->lost.count + context->gained.count;
    uint64_t new_pairs = (uint64_t)world->agents.rows.count * (world->teams.ends.count + 1);
    if (context->gained.count < new_pairs) new_pairs = context->gained.count;
    *events = 2 * changes;
    return pc_contacts_reserve(&world->contacts, &world->allocator, &world->agents, next->count) &&
           pc_pair_map_reserve(&world->team_counts, &world->allocator, (size_t)new_pairs) &&
           (!world->wants_events || ARRAY_RESERVE(&context->allocator, context->sorted, changes));
}

/* Queues an event for each of `changed` that is not also among `others`, as one that only changed team is. */
static void queue_contact_events(World *world, EventKind kind, const IndexArray *changed, const Contact *contacts,
                                 const IndexArray *others, const Contact *other_contacts) {
    uint32_t other = 0;
    for (uint32_t i = 0; i < changed->count; i++) {
        const Contact *contact = &contacts[changed->at[i]];
        while (other < others->count && contact_order(&other_contacts[others->at[other]]) < contact_order(contact))
            other++;
        if (other < others->count && contact_order(&other_contacts[others->at[other]]) == contact_order(contact))
            continue;
        Event event = {
            kind, id_in_row(&world->agents, contact->observer), id_in_row(&world->agents, contact->target), {NO_TEAM}};
        ARRAY_PUT(world->events, event);
    }
}

/* Adds `change` to the team's count for each contact. Lists a "reveal" or a "hide" for a count that leaves or reaches
 * 0. */
static void count_for_teams(World *world, Context *context, const IndexArray *changed, const Contact *contacts,
                            int change) {
    for (uint32_t i = 0; i < changed->count; i++) {
        const Contact *contact = &contacts[changed->at[i]];
        uint32_t count =
            pc_pair_map_add(&world->team_counts, world->agents.rows.at[contact->target].index, contact->team, change);
        if (world->wants_events && count == (change > 0 ? 1u : 0u)) {
            uint32_t rank = contact->team != NO_TEAM ? world->team_ranks.at[contact->team] : 0;
            ARRAY_PUT(context->sorted, sort_item(change > 0 ? EVENT_REVEAL : EVENT_HIDE,
                                                 (uint64_t)contact->target << 32 | rank, (void *)contact));
        }
    }
}

void pc_commit_contacts(World *world, Context *context) {
    const Contact *old = world->contacts.list.at, *next = context->sight.next.at;
    if (world->wants_events) {
        queue_contact_events(world, EVENT_LEAVE, &context->lost, old, &context->gained, next);
        queue_contact_events(world, EVENT_ENTER, &context->gained, next, &context->lost, old);
    }
    /* Gains are counted first, so a target that one observer hands to another is neither hidden nor revealed. */
    context->sorted.count = 0;
    count_for_teams(world, context, &context->gained, next, 1);
    count_for_teams(world, context, &context->lost, old, -1);
    sort_items(context->sorted.at, context->sorted.count);
    for (uint32_t i = 0; i < context->sorted.count; i++) {
        SortItem item = context->sorted.at[i];
        const Contact *contact = (const Contact *)item.item;
        Event event = {(EventKind)(int)item.key, id_in_row(&world->agents, contact->target), no_id(), {contact->team}};
        ARRAY_PUT(world->events, event);
    }
    world->contacts.agents_version = world->agents.version;
    pc_contacts_replace(&world->contacts, &context->sight.next, context->lost.count + context->gained.count == 0);
}
