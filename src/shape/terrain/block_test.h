/* The first float test of whether terrain blocks a line. It compares the line with the height ranges of blocks of 2 x 2
 * cells, and passes the parts that may touch the ground to the edge test. */
#ifndef PERCEPTION_SHAPE_TERRAIN_BLOCK_TEST_H
#define PERCEPTION_SHAPE_TERRAIN_BLOCK_TEST_H

#include "shape/terrain/edge_test.h"

/* Tests a segment that spans at most FLOAT_TEST_MAX_CELLS along either axis. */
Occlusion pc_terrain_test_blocks(const Terrain *terrain, const TerrainSegment *segment);

/* Tests a line in world space, without the cost of starting a trace. The result is OCCLUSION_UNKNOWN unless the line is
 * over the terrain from end to end. */
Occlusion pc_terrain_test_fast(const Terrain *terrain, const Vec3 *a, const Vec3 *b);

#endif
