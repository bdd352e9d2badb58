/* One observer looking at one point or agent. Nothing here changes the world, whose scene must be settled. */
#ifndef PERCEPTION_SENSE_LOOK_H
#define PERCEPTION_SENSE_LOOK_H

#include "scene/user_raycast.h"
#include "sense/world.h"

typedef struct Sighting {
    double strength;
    double exposure;       /* the share of sight points that count */
    const Obstacle *cover; /* the first found that dims it, if any */
    uint32_t zone;         /* the best one that a counting point is in, or PC_NONE if none counts */
} Sighting;

/* What a look asks of the game. The rule is called under the same terms as the raycast. */
typedef struct Host {
    UserRaycast rays;
    double (*rule)(void *context, const Agent *observer, const Agent *target, const Sighting *sighting);
} Host;

/* Where an agent can be seen from an eye: its own sight points first, then the two that its radius adds. */
uint32_t pc_sight_point_count(const Agent *target);
Vec3 pc_sight_point(const World *world, Vec3 from, const Agent *target, uint32_t index);

/* What stops an observer's sight. `bodies` is room for the two obstacles that never do. `target` may be NULL. */
Filter pc_sight_filter(const Agent *observer, const Agent *target, const Obstacle *bodies[2]);

/* Whether a point, or any sight point of an agent, is in a zone with a clear line to it. */
bool pc_can_see_point(const World *world, const Host *host, const Agent *observer, Vec3 point);
bool pc_can_see_agent(const World *world, const Host *host, const Agent *observer, const Agent *target);

/* The sighting before the rule has its say. The observer is active and has vision. False when memory runs out. */
bool pc_look_at(World *world, const Host *host, const Agent *observer, const Agent *target, Sighting *sighting);

/* Whether the observer's main cone keeps this target out to lose_range. */
static inline bool is_tracking(const World *world, const Vision *vision, uint32_t observer, uint32_t target) {
    return vision->lose_range > vision->zones[MAIN_ZONE].range && pc_contacts_have(&world->contacts, observer, target);
}

#endif
