/* The second float test of whether terrain blocks a line. It measures the line's clearance wherever it crosses an edge
 * of a triangle. */
#ifndef PERCEPTION_SHAPE_TERRAIN_EDGE_TEST_H
#define PERCEPTION_SHAPE_TERRAIN_EDGE_TEST_H

#include "shape/terrain/segment.h"

/* Tests a segment within the given ranges of its t, outside which it is known to be clear. Each range spans at most
 * INTERVAL_MAX_CELLS along either axis. */
Occlusion pc_terrain_test_edges(const Terrain *terrain, const TerrainSegment *segment, const Interval *intervals,
                                int count);

#define TERRAIN_FAN 64 /* most lines per call; each has a bit in a uint64_t */

/* Tests short lines from one eye to many targets, all in world space, with a line per SIMD lane. Writes a result per
 * target. */
void pc_terrain_test_fan(const Terrain *terrain, Vec3 eye, const Vec3 *targets, int count, Occlusion *results);

#endif
