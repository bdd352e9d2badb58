/* Cuts a settled scene with the level plane through an eye, from near to far. */
#ifndef PERCEPTION_QUERY_CUT_H
#define PERCEPTION_QUERY_CUT_H

#include "scene/scene.h"

/* Walls may go straight to the section, edge by edge. Each other shape that reaches the level goes to `take_shape`. */
void pc_cut_scene(Scene *scene, const Filter *filter, Section *section,
                  void (*take_shape)(Section *section, const Shape *shape));

#endif
