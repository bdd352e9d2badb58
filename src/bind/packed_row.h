/* A row of heights that is still in the bytes of a RAW or PGM, where it takes an eighth of the room of Lua's numbers.
 * lua/perception/internal/files/packed_rows.lua describes one in a list, which is the metatable of an empty row. */
#ifndef PERCEPTION_BIND_PACKED_ROW_H
#define PERCEPTION_BIND_PACKED_ROW_H

#include "bind/args.h"

/* `bytes` points into a Lua string, so it is valid only until Lua runs again. */
typedef struct PackedRow {
    const unsigned char *bytes;
    int columns;
    int sample_bytes; /* 1 or 2 */
    bool big_endian;
    double scale;
} PackedRow;

/* Whether the value at `index` is a packed row. Runs no Lua, and raises no error. */
bool pc_test_packed_row(lua_State *L, int index, PackedRow *row);

/* A sample before it is scaled. Columns count from 0. */
static inline int packed_sample(const PackedRow *row, int column) {
    PC_ASSERT(column >= 0 && column < row->columns);
    const unsigned char *sample = row->bytes + (size_t)column * (size_t)row->sample_bytes;
    if (row->sample_bytes == 1) return sample[0];
    return row->big_endian ? 256 * sample[0] + sample[1] : sample[0] + 256 * sample[1];
}

#endif
