#include "scene/scratch.h"

#include "scene/grid_ray_stream.h"

void pc_scene_scratch_free(SceneScratch *scratch) {
    ARRAY_FREE(scratch->allocator, scratch->last_visits);
    ARRAY_FREE(scratch->allocator, scratch->intersections);
    ARRAY_FREE(scratch->allocator, scratch->crossings);
    deallocate(scratch->allocator, scratch->part, sizeof *scratch->part);
    deallocate(scratch->allocator, scratch->stream, sizeof *scratch->stream);
}
