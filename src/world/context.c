#include "world/context.h"

#include "fog/fog.h"
#include "view/scan.h"

void pc_context_init(Context *context, Allocator allocator) {
    PC_ZERO(*context);
    context->allocator = allocator;
    context->scene.allocator = &context->allocator;
}

void pc_context_destroy(Context *context) {
    Allocator *allocator = &context->allocator;
    pc_scene_scratch_free(&context->scene);
    pc_sight_scratch_free(&context->sight, allocator);
    pc_hearing_scratch_free(&context->hearing, allocator);
    ARRAY_FREE(allocator, context->lost);
    ARRAY_FREE(allocator, context->gained);
    ARRAY_FREE(allocator, context->team_lost);
    ARRAY_FREE(allocator, context->team_gained);
    pc_danger_scratch_free(&context->danger, allocator);
    pc_envelope_free(&context->envelope, allocator);
    ARRAY_FREE(allocator, context->polygon.corners);
    pc_plane_scratch_free(&context->plane, allocator);
    pc_scan_free(&context->scan, allocator);
    pc_placement_scratch_free(&context->placement, allocator);
    pc_fog_scratch_free(&context->fog, allocator);
    ARRAY_FREE(allocator, context->nearby);
    ARRAY_FREE(allocator, context->sorted);
    ARRAY_FREE(allocator, context->layer_flags);
    ARRAY_FREE(allocator, context->ids);
    ARRAY_FREE(allocator, context->memories);
    ARRAY_FREE(allocator, context->diagnoses);
    ARRAY_FREE(allocator, context->poses);
    ARRAY_FREE(allocator, context->layers);
    ARRAY_FREE(allocator, context->slots_by_row);
    ARRAY_FREE(allocator, context->saved_names);
}
