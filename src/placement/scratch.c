#include "placement/scratch.h"

void pc_placement_scratch_free(PlacementScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->obstacles);
    ARRAY_FREE(allocator, scratch->grounds);
    ARRAY_FREE(allocator, scratch->split_edges);
    ARRAY_FREE(allocator, scratch->faces);
    ARRAY_FREE(allocator, scratch->patch_faces);
    ARRAY_FREE(allocator, scratch->pending);
    ARRAY_FREE(allocator, scratch->steep_sums);
    ARRAY_FREE(allocator, scratch->strip);
}
