/* A team is a string or a number. As a Name, a number is eight little-endian bytes: those of an int64 if it is whole,
 * and otherwise those of a double. So 1 and 1.0 are one team, with the same name on every host. */
#ifndef PERCEPTION_WORLD_TEAM_NAME_H
#define PERCEPTION_WORLD_TEAM_NAME_H

#include "base/name_table.h"

enum { TEAM_IS_STRING = 's', TEAM_IS_WHOLE = 'i', TEAM_IS_REAL = 'f' };

#define TEAM_NUMBER_BYTES 8

/* The name's bytes go in `room`. */
static inline Name team_name_of_bits(char kind, uint64_t bits, char room[TEAM_NUMBER_BYTES]) {
    const Name name = {room, TEAM_NUMBER_BYTES, kind};
    for (int i = 0; i < TEAM_NUMBER_BYTES; i++) room[i] = (char)(bits >> 8 * i & 0xff);
    return name;
}

static inline uint64_t team_name_bits(Name name) {
    PC_ASSERT(name.length == TEAM_NUMBER_BYTES);
    uint64_t bits = 0;
    for (int i = 0; i < TEAM_NUMBER_BYTES; i++) bits |= (uint64_t)(uint8_t)name.bytes[i] << 8 * i;
    return bits;
}

static inline double team_name_real(Name name) {
    const uint64_t bits = team_name_bits(name);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline bool is_team_name(Name name) {
    if (name.kind == TEAM_IS_STRING) return true;
    return name.length == TEAM_NUMBER_BYTES &&
           (name.kind == TEAM_IS_WHOLE || (name.kind == TEAM_IS_REAL && isfinite(team_name_real(name))));
}

#endif
