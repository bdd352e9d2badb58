#include "hearing/profile.h"

Hearing pc_default_hearing(void) {
    Hearing hearing;
    PC_ZERO(hearing);
    hearing.sensitivity = hearing.far_gain = 1;
    hearing.allies = true;
    hearing.around.limited = hearing.stopping.limited = hearing.weakening.limited = true;
    return hearing;
}

void pc_hearing_prepare(Hearing *hearing, uint32_t *ids) {
    PC_ASSERT(hearing->around.limited);
    uint32_t count = 0;
    for (uint32_t i = 0; i < hearing->around.count; i++) {
        if (muffle_of(hearing, hearing->around.ids[i]) == 0) ids[count++] = hearing->around.ids[i];
    }
    for (uint32_t i = 0; i < hearing->muffle_count; i++) {
        if (hearing->muffles[i].share == 0) ids[count++] = hearing->muffles[i].layer;
    }
    hearing->stopping.ids = ids;
    hearing->stopping.count = count;
    for (uint32_t i = 0; i < hearing->muffle_count; i++) {
        if (hearing->muffles[i].share > 0 && hearing->muffles[i].share < 1) ids[count++] = hearing->muffles[i].layer;
    }
    hearing->weakening.ids = ids + hearing->stopping.count;
    hearing->weakening.count = count - hearing->stopping.count;

    hearing->largest_share = 0;
    hearing->layer_bits = 0;
    for (uint32_t i = 0; i < hearing->around.count; i++) hearing->layer_bits |= layer_bit(hearing->around.ids[i]);
    for (uint32_t i = 0; i < hearing->muffle_count; i++) {
        const Muffle *muffle = &hearing->muffles[i];
        if (muffle->share == 1) continue;
        hearing->largest_share = maximum(hearing->largest_share, muffle->share);
        hearing->layer_bits |= layer_bit(muffle->layer);
    }
}

bool pc_hearings_share_paths(const Hearing *a, const Hearing *b) {
    if (a == b) return true;
    if (a->sensitivity != b->sensitivity || a->min_gap != b->min_gap || a->muffle_count != b->muffle_count ||
        !layers_are_alike(&a->around, &b->around))
        return false;
    for (uint32_t i = 0; i < a->muffle_count; i++) {
        if (muffle_of(b, a->muffles[i].layer) != a->muffles[i].share ||
            muffle_of(a, b->muffles[i].layer) != b->muffles[i].share)
            return false;
    }
    return true;
}
