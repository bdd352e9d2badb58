#include "fog/fog_grid.h"

#define CELL_SETS 4

static const uint8_t byte_of_fog_state[] = {0, 128, 255};

static int chunks_along(int cells) { return chunk_of(cells - 1) + 1; }

size_t pc_fog_bytes(const GridLayout *cells) {
    const size_t chunks = (size_t)chunks_along(cells->columns) * (size_t)chunks_along(cells->rows);
    return chunks * ((CELL_SETS * CHUNK_SIDE + 1) * sizeof(uint32_t) + 1);
}

void pc_fog_init(Fog *fog, const FogDef *def, void *memory) {
    PC_ZERO(*fog);
    fog->def = *def;
    fog->chunk_columns = chunks_along(def->cells.columns);
    fog->chunk_rows = chunks_along(def->cells.rows);
    const size_t chunks = fog_chunk_count(fog), words = chunks * CHUNK_SIDE;
    fog->explored = (uint32_t *)memory;
    fog->visible = fog->explored + words;
    fog->seen = fog->visible + words;
    fog->walls = fog->seen + words;
    fog->active = fog->walls + words;
    fog->is_active = (uint8_t *)(fog->active + chunks);
}

static void forget_seen_in_chunk(Fog *fog, uint32_t chunk) {
    memset(fog->seen + (size_t)chunk * CHUNK_SIDE, 0, CHUNK_SIDE * sizeof *fog->seen);
    memset(fog->walls + (size_t)chunk * CHUNK_SIDE, 0, CHUNK_SIDE * sizeof *fog->walls);
}

void pc_fog_begin_update(Fog *fog) {
    for (uint32_t i = 0; fog->is_unfinished && i < fog->active_count; i++) forget_seen_in_chunk(fog, fog->active[i]);
    fog->is_unfinished = true;
}

void pc_fog_end_update(Fog *fog) {
    PC_ASSERT(fog->is_unfinished);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fog->active_count; i++) {
        const uint32_t chunk = fog->active[i];
        uint32_t any = 0;
        for (size_t word = (size_t)chunk * CHUNK_SIDE, end = word + CHUNK_SIDE; word < end; word++) {
            const uint32_t bits = fog->seen[word] | fog->walls[word];
            fog->visible[word] = bits;
            fog->explored[word] |= bits;
            any |= bits;
        }
        forget_seen_in_chunk(fog, chunk);
        fog->is_active[chunk] = any != 0;
        fog->active[kept] = chunk;
        kept += any != 0;
    }
    fog->active_count = kept;
    fog->is_unfinished = false;
}

/* Byte i of the result, counting from the lowest, is bit i of the argument. */
static uint64_t bits_as_bytes(uint32_t bits) {
    const uint64_t one_in_each = (bits & 0xffu) * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return (one_in_each + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101);
}

/* Writes CHUNK_SIDE bytes. */
static void save_fog_word(const Fog *fog, size_t word, uint8_t *bytes) {
    const uint32_t explored = fog->explored[word], visible = fog->visible[word];
    for (int first = 0; first < CHUNK_SIDE; first += 8) {
        const uint64_t eight = bits_as_bytes(explored >> first) * byte_of_fog_state[FOG_EXPLORED] |
                               bits_as_bytes(visible >> first) * byte_of_fog_state[FOG_VISIBLE];
        PC_UNROLL
        for (int i = 0; i < 8; i++) bytes[first + i] = (uint8_t)(eight >> 8 * i);
    }
}

void pc_fog_save(const Fog *fog, uint8_t *bytes) {
    const int last = fog->chunk_columns - 1;
    const size_t last_length = (size_t)(fog->def.cells.columns - last * CHUNK_SIDE);
    for (int row = 0; row < fog->def.cells.rows; row++, bytes += last_length) {
        for (int column = 0; column < last; column++, bytes += CHUNK_SIDE)
            save_fog_word(fog, fog_word(fog, column, row), bytes);
        uint8_t rest[CHUNK_SIDE];
        save_fog_word(fog, fog_word(fog, last, row), rest);
        memcpy(bytes, rest, last_length);
    }
}

bool pc_fog_load(Fog *fog, const uint8_t *bytes, size_t *wrong) {
    for (size_t i = 0, count = fog_cell_count(fog); i < count; i++) {
        if (bytes[i] == byte_of_fog_state[(bytes[i] >> 7) + (bytes[i] & 1)]) continue;
        *wrong = i;
        return false;
    }
    for (int row = 0; row < fog->def.cells.rows; row++) {
        for (int column = 0; column < fog->chunk_columns; column++) {
            uint32_t explored = 0, visible = 0;
            const int length = least_of(CHUNK_SIDE, fog->def.cells.columns - column * CHUNK_SIDE);
            for (int i = 0; i < length; i++, bytes++) {
                explored |= (uint32_t)(*bytes != byte_of_fog_state[FOG_HIDDEN]) << i;
                visible |= (uint32_t)(*bytes == byte_of_fog_state[FOG_VISIBLE]) << i;
            }
            fog->explored[fog_word(fog, column, row)] = explored;
            fog->visible[fog_word(fog, column, row)] = visible;
            if (visible) fog_activate(fog, fog_chunk(fog, column, chunk_of(row)));
        }
    }
    return true;
}
