#include "hearing/stops.h"

#include "base/trig.h"
#include "hearing/bends.h"
#include "hearing/edge_grid.h"

#define FEW_EARS 8u

/* From between a disc and the polygon around it, the only corner in sight may be one that lies the wrong way. So such
 * an end gets two bends of its own, nearly along its tangents. `ear` is PC_NONE for the noise. */
static bool add_bends_beside_discs(Sound *sound, SoundPatch *patch, Vec2 end, uint32_t ear) {
    SoundOutline *outline = &patch->outline;
    if (!patch_holds(patch, end)) return true;
    pc_outline_find_near(outline, box2_around(end, 0));
    sort_indices(outline->nearby.at, outline->nearby.count);
    sound->work += outline->nearby.count;
    for (uint32_t i = 0; i < outline->nearby.count && sound->work < PC_MAX_SOUND_WORK / 2; i++) {
        const SoundEdge *disc = &outline->edges.at[outline->nearby.at[i]];
        Vec2 offset = v2_sub(end, disc->p);
        double away = v2_length(offset), outer = disc->radius * RIM_RADIUS;
        if (disc->kind != SOUND_EDGE_DISC || !disc->is_around || away >= outer || away <= disc->radius / RIM_RADIUS)
            continue;
        for (int way = -1; way <= 1; way += 2) {
            Vec2 at = v2_mul_add(disc->p, v2_rotate(offset, pc_cos_sin(way * 0.95 * 180 / RIM_SIDES)), outer / away);
            Bend bend = plain_bend(at, outer - disc->radius);
            bend.only_for_ear = ear;
            sound->work += 1000;
            if (!ARRAY_PUSH(sound_allocator(sound), sound->scratch->disc_bends, bend)) return false;
        }
    }
    return true;
}

static bool ear_has_earlier_row(const Ear *a, const Ear *b) { return a->row < b->row; }

DEFINE_SORT(sort_ears_by_row, Ear, ear_has_earlier_row)

/* The order of bends may show in a result, and the order that the ears come in must not. So they are sorted. */
static bool find_disc_bends(Sound *sound, Ear *ears, uint32_t ear_count) {
    SoundScratch *scratch = sound->scratch;
    bool is_sorted = false;
    scratch->disc_bends.count = 0;
    for (uint32_t i = 0; i < scratch->patches.count; i++) {
        SoundPatch *patch = scratch->patches.at[i];
        if (!patch->outline.has_discs) continue;
        if (!is_sorted) sort_ears_by_row(ears, ear_count);
        is_sorted = true;
        if (!add_bends_beside_discs(sound, patch, v3_xy(sound->origin), PC_NONE)) return false;
        for (uint32_t ear = 0; ear < ear_count; ear++) {
            if (!add_bends_beside_discs(sound, patch, v3_xy(ears[ear].point), ear)) return false;
        }
    }
    return true;
}

static bool add_stops(const Sound *sound, const BendArray *bends, double reach) {
    SoundScratch *scratch = sound->scratch;
    if (!ARRAY_RESERVE_MORE(sound_allocator(sound), scratch->stops, bends->count)) return false;
    uint32_t count = scratch->stops.count;
    for (uint32_t i = 0; i < bends->count; i++) {
        const Bend *bend = &bends->at[i];
        const Vec2 inward = v2_scale(v2_add(bend->sides[0], bend->sides[1]), bend->twin);
        const Stop stop = {
            v2_at_height(bend->point, sound->level), bend->corner, 0, {-inward.y, inward.x}, bend, PC_NONE};
        Vec2 offset = v2_sub(bend->corner, v3_xy(sound->origin));
        scratch->stops.at[count] = stop;
        count += v2_dot(offset, offset) <= reach * reach;
    }
    scratch->stops.count = count;
    return true;
}

/* With many ears one is nearly always close, so it is not worth finding out. */
static double least_way_to_ears(Vec2 corner, const Ear *ears, uint32_t count) {
    if (count > FEW_EARS) return 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) least = minimum(least, v2_length(v2_sub(v3_xy(ears[i].point), corner)));
    return least;
}

bool pc_list_stops(Sound *sound, Ear *ears, uint32_t ear_count, double reach, double longest) {
    SoundScratch *scratch = sound->scratch;
    LegSieve *sieve = &scratch->stop_sieve;
    scratch->stops.count = 0;
    if (!find_disc_bends(sound, ears, ear_count) || !add_stops(sound, &scratch->disc_bends, reach)) return false;
    for (uint32_t i = 0; i < scratch->patches.count; i++) {
        if (!add_stops(sound, &scratch->patches.at[i]->bends, reach)) return false;
    }
    /* Only a first leg that rises or falls can gain by the others. */
    sound->later_stops = scratch->stops.count;
    for (uint32_t i = 0; i < scratch->patches.count && sound->most_rise > 0; i++) {
        if (!add_stops(sound, &scratch->patches.at[i]->first_only_bends, reach)) return false;
    }

    if (!pc_sieve_begin(sieve, sound_allocator(sound), v3_xy(sound->origin), scratch->stops.count)) return false;
    sound->widest_step = 0;
    for (uint32_t i = 0; i < scratch->stops.count; i++) {
        Stop *stop = &scratch->stops.at[i];
        stop->to_ears = least_way_to_ears(stop->corner, ears, ear_count);
        sound->widest_step = maximum(sound->widest_step, stop->bend->step);
        sieve_add(sieve, stop->corner, longest - stop->to_ears);
        for (int side = 0; side < 2 && stop->bend->wraps; side++)
            sieve_set_side(sieve, i, side, stop->bend->sides[side]);
    }
    return true;
}
