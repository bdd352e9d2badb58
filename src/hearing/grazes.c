#include "hearing/grazes.h"

#include "hearing/bends.h"
#include "hearing/legs.h"

#define DIRECTIONS 4096 /* that corners are sorted into */

/* Only points in just the same direction need share a number. The offset keeps simple slopes off the borders. */
static uint32_t direction_number(Vec2 offset, double distance) {
    const double rise = offset.y / (distance + 1e-100);
    return (uint32_t)((2 + copysign(1 + rise, offset.x)) * (DIRECTIONS / 4.0) + 0.3183) % DIRECTIONS;
}

bool pc_mark_grazing_legs(Sound *sound, Vec2 from, uint32_t first) {
    SoundScratch *scratch = sound->scratch;
    if (first == scratch->legs.count) return true;
    if (!ARRAY_RESERVE(sound_allocator(sound), scratch->nearest, DIRECTIONS)) return false;
    float *nearest = scratch->nearest.at;
    memset(nearest, 0, DIRECTIONS * sizeof *nearest);
    for (uint32_t i = 0; i < scratch->patches.count; i++) {
        const SoundPatch *patch = scratch->patches.at[i];
        sound->work += patch->corners.count / 2;
        for (uint32_t corner = 0; corner < patch->corners.count; corner++) {
            const Vec2 offset = v2_sub(patch->corners.at[corner], from);
            const double distance = fabs(offset.x) + fabs(offset.y);
            float *known = &nearest[direction_number(offset, distance)];
            if (distance > sound->widest_step) *known = (float)clamped(1 / distance, *known, 1e30);
        }
    }
    for (Leg *leg = scratch->legs.at + first; leg < scratch->legs.at + scratch->legs.count; leg++) {
        const Vec2 offset = v2_sub(leg->is_to_ear ? v3_xy(*leg->end) : scratch->stops.at[leg->to].corner, from);
        const double distance = fabs(offset.x) + fabs(offset.y);
        leg->may_graze = nearest[direction_number(offset, distance)] * distance > 1 + 1e-6;
    }
    return true;
}

/* Lists where a leg may end at a bend: its own point, and then one to each side of the leg. Returns how many. */
static int list_leg_ends(const Stop *stop, Vec3 end, Vec3 other_end, Vec3 ends[3]) {
    ends[0] = end;
    if (!stop) return 1;
    const Bend *bend = stop->bend;
    const Vec2 along = v2_sub(v3_xy(other_end), stop->corner);
    /* The checks of check_way_from_bend need room, and a tolerance that is small beside the step. */
    if (bend->step == 0 || bend->clearance < bend->step / 4 || v2_max_abs(along) < 8 * bend->step ||
        PC_SURFACE_EPSILON * v3_max_abs(other_end) > bend->step / (BEND_STEP / 8.0))
        return 1;
    for (int side = 1; side <= 2; side++) {
        const Vec2 turned = v2_rotate(along, v2(1, side == 1 ? 0.125 : -0.125));
        ends[side] = v2_at_height(v2_mul_add(stop->corner, turned, bend->step / v2_length(along)), end.z);
    }
    return 3;
}

/* Clears `is_joined` if anything lies between a bend's own point and another. The line goes a little
 * beyond, so that it also meets a surface that the other point rests on. */
static bool check_way_from_bend(Sound *sound, const Vec3 *own, const Vec3 *other, bool *is_joined) {
    const Vec3 beyond = v3_mul_add(*other, v3_sub(*other, *own), 1.0 / 16);
    double here = 1, there = 1, between = 1;
    if (v3_equal(*own, *other)) return true;
    if (!pc_leg_share(sound, own, own, &here) || !pc_leg_share(sound, other, other, &there) ||
        !pc_leg_share(sound, own, &beyond, &between))
        return false;
    *is_joined &= here == between && there == between;
    return true;
}

bool pc_sidestep_leg(Sound *sound, const Leg *leg, const Stop *from, const Stop *to, double *share) {
    Vec3 starts[3], ends[3];
    const int start_count = list_leg_ends(from, *leg->start, *leg->end, starts);
    const int end_count = list_leg_ends(to, *leg->end, *leg->start, ends);
    for (int pair = 1; pair < start_count * end_count && *share < 1; pair++) {
        const Vec3 *start = &starts[pair / end_count], *end = &ends[pair % end_count];
        double stepped = 1;
        if (!pc_leg_share(sound, start, end, &stepped)) return false;
        bool is_better = stepped > *share;
        if (is_better && (!check_way_from_bend(sound, leg->start, start, &is_better) ||
                          !check_way_from_bend(sound, leg->end, end, &is_better)))
            return false;
        if (is_better) *share = stepped;
    }
    return true;
}
