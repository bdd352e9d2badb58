/* Settles most sites of a placement map without asking pc_can_place about each. */
#ifndef PERCEPTION_PLACEMENT_PLACEMENT_MAP_H
#define PERCEPTION_PLACEMENT_PLACEMENT_MAP_H

#include "placement/scratch.h"
#include "scene/user_raycast.h"

/* Gives each byte what pc_can_place would, or leaves it SITE_UNSETTLED, as all must be at first. The centre of the
 * building's footprint is not used. False when memory runs out. */
bool pc_settle_sites(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                     PlacementScratch *scratch, const PlacementDef *def, const PlacementMap *map);

/* The sites within `among` at which a footprint may touch an area. It has a last before a first if there are none. */
CellRect pc_sites_touching(const PlacementMap *map, CellRect among, const Footprint *footprint, Box2 area);

static inline CellRect all_sites(const PlacementMap *map) {
    return cell_rect(0, 0, map->cells.columns - 1, map->cells.rows - 1);
}

/* Whether a collision would be the reason, if there were one. */
static inline bool site_may_collide(uint8_t byte) {
    return byte != SITE_UNSETTLED && byte != PLACEMENT_NO_GROUND && byte != PLACEMENT_COLLISION;
}

#endif
