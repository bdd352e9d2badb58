/* Finds which triangle of the meshes is on top in each part of a footprint. Each patch keeps a run of the faces that
 * may be on top in it, so a face that is hidden or elsewhere costs nothing in the patch's parts. */
#ifndef PERCEPTION_PLACEMENT_TOP_FACES_H
#define PERCEPTION_PLACEMENT_TOP_FACES_H

#include "placement/ground_stats.h"

/* Adds a mesh's faces under the footprint to `faces` and `patch_faces`. False when memory runs out. */
bool pc_collect_ground_faces(const GroundQuery *query, const Obstacle *mesh, PlacementScratch *scratch,
                             Allocator *allocator);

/* What the faces in one patch call for. */
typedef struct TopFaces {
    const GroundFace *top; /* the highest at the patch's middle, or NULL */
    bool needs_split;      /* if false, `top` is on top in all of the patch, or no face is in it */
    HalfPlane split;       /* a line across the patch at which the face on top may change */
} TopFaces;

/* The sides of a patch that the patch it was cut from did not have. */
typedef struct NewBorders {
    const HalfPlane *at;
    int count;
} NewBorders;

/* Pushes a new run of `patch_faces`: those from `first` on that may be on top in a patch. False when memory runs
 * out. */
bool pc_narrow_ground_faces(PlacementScratch *scratch, Allocator *allocator, uint32_t first, const Patch *patch,
                            NewBorders borders, TopFaces *found);

#endif
