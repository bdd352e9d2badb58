#include "sense/sift.h"

#include <float.h>

#include "simd/float.h"

#define RANK_WINDOW 16 /* targets that are compared at once */
#define LONGEST_COUNTED_RUN 64

#define DROPPED PC_NONE /* as a target */

static PC_NOINLINE bool needs_line(const World *world, Candidate *candidate) {
    const Pose *observer = &world->roster.poses.at[candidate->observer],
               *target = &world->roster.poses.at[candidate->target];
    if (observer != target && !one_line_decides(observer, target)) return false;
    if (observer != target && plain_sighting(world, *candidate).zone != PC_NONE) return true;
    candidate->target = DROPPED;
    return false;
}

/* Takes at most LINES_AT_ONCE. */
static void drop_unseen(const World *world, Candidate *candidates, uint32_t count) {
    const Pose *poses = world->roster.poses.at;
    const Filter filter = {poses[candidates->observer].vision->blocked_by, NULL, 0, OPAQUE_ONLY};
    SightLine lines[LINES_AT_ONCE];
    Candidate *owners[LINES_AT_ONCE];
    uint8_t blocked[LINES_AT_ONCE];
    size_t line_count = 0;
    for (Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        if (!candidate->is_faced && !needs_line(world, candidate)) continue;
        lines[line_count].a = &poses[candidate->observer].eye;
        lines[line_count].b = &poses[candidate->target].eye;
        owners[line_count++] = candidate;
    }
    if (line_count == 0) return;
    pc_scene_block_lines(&world->scene, lines, (uint32_t)line_count, &filter, blocked);
    for (size_t i = 0; i < line_count; i++) owners[i]->target |= DROPPED * (blocked[i] != 0);
}

static bool candidate_precedes(const Candidate *a, const Candidate *b) { return a->target < b->target; }

DEFINE_SORT(sort_candidates, Candidate, candidate_precedes)

#define KERNELS "sense/sift.inc"
#include "simd/instantiate.inc"

bool pc_sift_candidates(World *world, bool by_lines) {
    CandidateArray *candidates = &world->candidates;
    for (uint32_t first = 0; by_lines && first < candidates->count; first += LINES_AT_ONCE) {
        uint32_t left = candidates->count - first;
        drop_unseen(world, candidates->at + first, left < LINES_AT_ONCE ? left : LINES_AT_ONCE);
    }
    Candidate *out = candidates->at;
    for (const Candidate *candidate = out, *end = out + candidates->count; candidate < end; candidate++) {
        uint32_t observer = out->observer = candidate->observer, target = out->target = candidate->target;
        out += (target != DROPPED) & (target != observer);
    }
    candidates->count = (uint32_t)(out - candidates->at);
    if (candidates->count < 2) return true;
    if (!ARRAY_RESERVE(&world->allocator, world->sort_keys, 2 * ((size_t)candidates->count + RANK_WINDOW)))
        return false;
    BEST_KERNEL(order_runs)(candidates, world->sort_keys.at);
    return true;
}
