#include "sense/update.h"

#include "sense/mind.h"
#include "sense/survey.h"

/* Lists the current contacts that end and the next ones that begin. One whose observer has changed team is in both
 * lists, so that the teams' counts follow it. */
static bool compare_contacts(World *world) {
    const ContactArray *current = &world->contacts.current, *next = &world->contacts.next;
    /* The two arrays of contacts take turns, so both grow now, and the next update need not allocate. */
    size_t most = (size_t)(current->count > next->count ? current->count : next->count) + 1;
    if (!ARRAY_RESERVE(&world->allocator, world->lost, most) ||
        !ARRAY_RESERVE(&world->allocator, world->gained, most) ||
        !ARRAY_RESERVE(&world->allocator, world->contacts.current, next->count + (size_t)next->count / 4)) {
        return false;
    }
    uint32_t old = 0, fresh = 0, lost = 0, gained = 0;
    while (old < current->count && fresh < next->count) {
        uint64_t was = contact_order(&current->at[old]), is = contact_order(&next->at[fresh]);
        bool same = (was == is) & (current->at[old].team == next->at[fresh].team);
        next->at[fresh].memory |= current->at[old].memory * (was == is);
        world->lost.at[lost] = old;
        world->gained.at[gained] = fresh;
        lost += (was <= is) & !same;
        gained += (is <= was) & !same;
        old += was <= is;
        fresh += is <= was;
    }
    while (old < current->count) world->lost.at[lost++] = old++;
    while (fresh < next->count) world->gained.at[gained++] = fresh++;
    world->lost.count = lost;
    world->gained.count = gained;
    return true;
}

/* Queues an event for each of `changed` that is not also among `others`, as one that only changed team is. */
static void queue_contact_events(World *world, EventKind kind, const IndexArray *changed, const Contact *contacts,
                                 const IndexArray *others, const Contact *other_contacts) {
    Agent *const *agents = world->roster.agents.at;
    uint32_t other = 0;
    for (uint32_t i = 0; i < changed->count; i++) {
        const Contact *contact = &contacts[changed->at[i]];
        while (other < others->count && contact_order(&other_contacts[others->at[other]]) < contact_order(contact))
            other++;
        if (other < others->count && contact_order(&other_contacts[others->at[other]]) == contact_order(contact))
            continue;
        ARRAY_PUT(world->events, event_of(kind, agents[contact->observer], agents[contact->target], NO_TEAM));
    }
}

static bool team_event_precedes(const Event *a, const Event *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    return a->subject != b->subject ? a->subject->rank < b->subject->rank : a->number < b->number;
}

DEFINE_SORT(sort_team_events, Event, team_event_precedes)

/* Gains are counted first, so a target that one observer hands to another is neither hidden nor revealed. */
static void count_for_teams(World *world) {
    Agent *const *agents = world->roster.agents.at;
    uint32_t first = world->events.count;
    for (uint32_t i = 0; i < world->gained.count; i++) {
        const Contact *contact = &world->contacts.next.at[world->gained.at[i]];
        if (pc_pair_map_add(&world->tally, agents[contact->target], contact->team, 1) == 1 && world->wants_events) {
            ARRAY_PUT(world->events, event_of(EVENT_REVEAL, agents[contact->target], NULL, contact->team));
        }
    }
    for (uint32_t i = 0; i < world->lost.count; i++) {
        const Contact *contact = &world->contacts.current.at[world->lost.at[i]];
        if (pc_pair_map_add(&world->tally, agents[contact->target], contact->team, -1) == 0 && world->wants_events) {
            ARRAY_PUT(world->events, event_of(EVENT_HIDE, agents[contact->target], NULL, contact->team));
        }
    }
    if (world->events.count > first) sort_team_events(world->events.at + first, world->events.count - first);
}

static bool reserve_for_commit(World *world) {
    size_t changes = (size_t)world->lost.count + world->gained.count;
    size_t new_pairs = (size_t)world->roster.agents.count * ((size_t)world->roster.highest_team + 1);
    if (world->gained.count < new_pairs) new_pairs = world->gained.count;
    size_t other_events = 0;
    return pc_minds_prepare(world, &other_events) && pc_pair_map_reserve(&world->tally, &world->allocator, new_pairs) &&
           (!world->wants_events || ARRAY_RESERVE_MORE(&world->allocator, world->events, 2 * changes + other_events));
}

static void commit_contacts(World *world) {
    Contacts *contacts = &world->contacts;
    if (world->wants_events) {
        queue_contact_events(world, EVENT_LEAVE, &world->lost, contacts->current.at, &world->gained, contacts->next.at);
        queue_contact_events(world, EVENT_ENTER, &world->gained, contacts->next.at, &world->lost, contacts->current.at);
    }
    count_for_teams(world);
    ContactArray spare = contacts->current;
    contacts->current = contacts->next;
    contacts->next = spare;
    if (world->lost.count + world->gained.count > 0) contacts->has_watchers = false;
}

bool pc_world_update(World *world, const Host *host, double dt, uint32_t budget) {
    double now = world->clock.now + dt;
    if (!pc_scene_flush(&world->scene) ||
        !pc_choose_observers(&world->roster, &world->allocator, &world->clock, now, budget, &world->shift))
        return false;
    if (!pc_survey(world, host) || !compare_contacts(world) || !reserve_for_commit(world)) return false;

    /* Nothing from here on can fail. */
    pc_note_looks(&world->roster, &world->clock, now, budget, &world->shift);
    commit_contacts(world);
    pc_minds_commit(world, dt);
    pc_world_finish_removals(world);
    return true;
}
