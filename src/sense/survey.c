#include "sense/survey.h"

/* The strength of a plain target to a plain observer, with nothing but opaque obstacles between: pc_look_at's answer,
 * from the packed poses alone. */
PC_INLINE double plain_strength(const World *world, uint32_t observer, uint32_t target, const Filter *filter) {
    const Pose *from = &world->roster.poses.at[observer], *to = &world->roster.poses.at[target];
    bool tracked = is_tracking(world, from->vision, observer, target);
    double gain = 0;
    if (vision_best_zone(from->vision, from->forward, v3_sub(to->eye, from->eye), tracked, &gain) == PC_NONE) return 0;
    return pc_scene_blocked(&world->scene, &from->eye, &to->eye, filter) ? 0 : gain;
}

static bool full_strength(World *world, const Host *host, uint32_t observer_rank, uint32_t target_rank,
                          double *strength) {
    const Agent *observer = world->roster.agents.at[observer_rank], *target = world->roster.agents.at[target_rank];
    Sighting sighting;
    *strength = 0;
    if (target->visibility == 0) return true;
    if (!pc_look_at(world, host, observer, target, &sighting)) return false;
    *strength = sighting.strength;
    if (sighting.zone != PC_NONE && observer->vision->has_rule) {
        *strength *= host->rule(host->rays.context, observer, target, &sighting);
    }
    return true;
}

static bool look_at_candidates(World *world, const Host *host, uint32_t observer) {
    const Pose *poses = world->roster.poses.at;
    const Vision *vision = poses[observer].vision;
    ContactArray *next = &world->contacts.next;
    if (!ARRAY_RESERVE_MORE(&world->allocator, *next, world->candidates.count)) return false;

    Filter filter = {vision->blocked_by, NULL, 0, COVER_OPAQUE};
    bool plain = poses[observer].plain && !vision->has_rule && !host->rays.cast && world->scene.see_through_count == 0;
    for (uint32_t i = 0; i < world->candidates.count; i++) {
        Contact contact = {observer, world->candidates.at[i], poses[observer].team, 0};
        if (contact.target == observer) continue;
        if (plain && poses[contact.target].plain) {
            contact.strength = plain_strength(world, observer, contact.target, &filter);
        } else if (!full_strength(world, host, observer, contact.target, &contact.strength)) {
            return false;
        }
        next->at[next->count] = contact;
        next->count += contact.strength > vision->min_strength;
    }
    return true;
}

/* Keeps the contacts from `*at` on whose observers come before `observer`, and so do not look, then skips its own. */
PC_INLINE bool carry_over(World *world, uint32_t *at, uint32_t observer) {
    const ContactArray *current = &world->contacts.current;
    const Pose *poses = world->roster.poses.at;
    for (; *at < current->count && current->at[*at].observer <= observer; ++*at) {
        Contact contact = current->at[*at];
        if (contact.observer == observer || !poses[contact.observer].vision || !poses[contact.target].active) continue;
        contact.team = poses[contact.observer].team;
        if (!ARRAY_PUSH(&world->allocator, world->contacts.next, contact)) return false;
    }
    return true;
}

bool pc_survey(World *world, const Host *host) {
    const Roster *roster = &world->roster;
    uint32_t carried = 0;
    if (!ARRAY_RESERVE(&world->allocator, world->candidates, roster->agents.count)) return false;
    pc_census_begin(&world->census, roster, &world->due);
    world->contacts.next.count = 0;

    for (uint32_t i = 0; i < world->due.count; i++) {
        uint32_t observer = world->due.at[i];
        if (!carry_over(world, &carried, observer) ||
            !pc_census_find(&world->census, &world->allocator, roster, &roster->poses.at[observer],
                            &world->candidates) ||
            (world->candidates.count > 0 && !look_at_candidates(world, host, observer))) {
            return false;
        }
    }
    return carry_over(world, &carried, PC_NONE);
}
