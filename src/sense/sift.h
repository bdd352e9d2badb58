/* Rules out in bulk the candidates for which one line decides. Each stage goes through them all with no branch on an
 * answer, and none calls the game. */
#ifndef PERCEPTION_SENSE_SIFT_H
#define PERCEPTION_SENSE_SIFT_H

#include "sense/look.h"

/* pc_look_at's answer for a candidate that one line decides, if that line is clear. */
static inline Sighting plain_sighting(const World *world, Candidate candidate) {
    const Pose *from = &world->roster.poses.at[candidate.observer], *to = &world->roster.poses.at[candidate.target];
    bool tracked = is_tracking(world, from->vision, candidate.observer, candidate.target);
    Sighting sighting = {0, 1, NULL, PC_NONE};
    sighting.zone = vision_best_zone(from->vision, world->roster.agents.at[candidate.observer]->forward,
                                     v3_sub(to->eye, from->eye), tracked, &sighting.strength);
    return sighting;
}

/* Drops those that are the observer itself and, if `by_lines`, those that one line shows to be unseen. Puts each
 * observer's others in order of age. False when memory runs out. */
bool pc_sift_candidates(World *world, bool by_lines);

#endif
