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

/* False when memory runs out. */
static bool compare_team_sightings(World *world, Context *context) {
    const TeamSightings *old = &world->team_sightings;
    const ContactArray *next = &context->sight.teams.witnesses;
    context->team_lost.count = context->team_gained.count = 0;
    if (!ARRAY_RESERVE(&context->allocator, context->team_lost, old->count) ||
        !ARRAY_RESERVE(&context->allocator, context->team_gained, next->count))
        return false;
    for (uint32_t i = 0, j = 0; i < old->count || j < next->count;) {
        const uint64_t was = i < old->count ? team_sighting_order(&old->at[i], &world->agents) : UINT64_MAX;
        const uint64_t is = j < next->count ? team_order(next->at[j].team, next->at[j].target) : UINT64_MAX;
        if (was < is) {
            const Contact lost = {PC_NONE, agent_row(&world->agents, old->at[i].target), old->at[i].team, 0, 0};
            ARRAY_PUT(context->team_lost, lost);
        }
        if (is < was) ARRAY_PUT(context->team_gained, next->at[j]);
        i += was <= is;
        j += is <= was;
    }
    return ARRAY_RESERVE(&world->allocator, world->team_sightings, next->count);
}

bool pc_compare_contacts(World *world, Context *context, size_t *events) {
    const ContactArray *old = &world->contacts.list, *next = &context->sight.next;
    size_t most = (size_t)(old->count > next->count ? old->count : next->count) + 1;
    if (!ARRAY_RESERVE(&context->allocator, context->lost, most) ||
        !ARRAY_RESERVE(&context->allocator, context->gained, most) || !compare_team_sightings(world, context))
        return false;
    context->lost.count = context->gained.count = 0;
    for (uint32_t i = 0; i < context->sight.differences.count; i++)
        list_changes(old, next, context->sight.differences.at[i], &context->lost, &context->gained);

    size_t changes = (size_t)context->lost.count + context->gained.count;
    uint64_t new_pairs = (uint64_t)world->agents.rows.count * (world->teams.ends.count + 1);
    const size_t gains = (size_t)context->gained.count + context->team_gained.count;
    const size_t team_changes = (size_t)context->team_lost.count + context->team_gained.count;
    if (gains < new_pairs) new_pairs = gains;
    *events = 2 * changes + team_changes;
    return pc_contacts_reserve(&world->contacts, &world->allocator, &world->agents, next->count) &&
           pc_pair_map_reserve(&world->team_counts, &world->allocator, (size_t)new_pairs) &&
           (!world->wants_events || ARRAY_RESERVE(&context->allocator, context->sorted, changes + team_changes));
}

/* Queues an event for each contact in `changed`. One that is also in `others` has only changed team, and gets none. */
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

/* Adds `change` to the team's count for a contact. Lists a "reveal" or a "hide" if the count leaves or reaches 0. */
PC_INLINE void count_for_team(World *world, Context *context, const Contact *contact, int change) {
    uint32_t count =
        pc_pair_map_add(&world->team_counts, world->agents.rows.at[contact->target].index, contact->team, change);
    if (!world->wants_events || count != (change > 0 ? 1u : 0u)) return;
    uint32_t rank = contact->team != NO_TEAM ? world->team_ranks.at[contact->team] : 0;
    ARRAY_PUT(context->sorted, sort_item(change > 0 ? EVENT_REVEAL : EVENT_HIDE, (uint64_t)contact->target << 32 | rank,
                                         (void *)contact));
}

static void replace_team_sightings(World *world, const ContactArray *witnesses) {
    world->team_sightings.count = 0;
    for (uint32_t i = 0; i < witnesses->count; i++) {
        const TeamSighting sighting = {witnesses->at[i].team, world->agents.rows.at[witnesses->at[i].target].index};
        ARRAY_PUT(world->team_sightings, sighting);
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
    for (uint32_t i = 0; i < context->gained.count; i++)
        count_for_team(world, context, &next[context->gained.at[i]], 1);
    for (uint32_t i = 0; i < context->team_gained.count; i++)
        count_for_team(world, context, &context->team_gained.at[i], 1);
    for (uint32_t i = 0; i < context->lost.count; i++) count_for_team(world, context, &old[context->lost.at[i]], -1);
    for (uint32_t i = 0; i < context->team_lost.count; i++)
        count_for_team(world, context, &context->team_lost.at[i], -1);
    sort_items(context->sorted.at, context->sorted.count);
    for (uint32_t i = 0; i < context->sorted.count; i++) {
        SortItem item = context->sorted.at[i];
        const Contact *contact = (const Contact *)item.item;
        Event event = {(EventKind)(int)item.key, id_in_row(&world->agents, contact->target), no_id(), {contact->team}};
        ARRAY_PUT(world->events, event);
    }
    replace_team_sightings(world, &context->sight.teams.witnesses);
    world->contacts.agents_version = world->agents.version;
    pc_contacts_replace(&world->contacts, &context->sight.next, context->lost.count + context->gained.count == 0);
}
