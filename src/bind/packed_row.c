#include "bind/packed_row.h"

#include "bind/module.h"

enum { PACKED_BYTES = 1, PACKED_OFFSET, PACKED_COLUMNS, PACKED_SAMPLE_BYTES, PACKED_BIG_ENDIAN, PACKED_SCALE };

static double packed_field(lua_State *L, int description, int field) {
    lua_rawgeti(L, description, field);
    double value = number_or_nan(L, -1);
    lua_pop(L, 1);
    return value;
}

/* Any metatable can end up here, so nothing in it is trusted. */
static bool read_packed_row(lua_State *L, int description, PackedRow *row) {
    size_t size = 0;
    const char *bytes = push_item(L, description, PACKED_BYTES) == LUA_TSTRING ? lua_tolstring(L, -1, &size) : NULL;
    lua_rawgeti(L, description, PACKED_BIG_ENDIAN);
    row->big_endian = lua_toboolean(L, -1);
    lua_pop(L, 2);
    double offset = packed_field(L, description, PACKED_OFFSET), columns = packed_field(L, description, PACKED_COLUMNS);
    double sample_bytes = packed_field(L, description, PACKED_SAMPLE_BYTES);
    row->scale = packed_field(L, description, PACKED_SCALE);
    if (!(bytes && offset >= 0 && columns >= 1 && columns <= PC_MAX_GRID_SIDE &&
          (sample_bytes == 1 || sample_bytes == 2) && offset + columns * sample_bytes <= (double)size))
        return false;
    row->bytes = (const unsigned char *)bytes + (size_t)offset;
    row->columns = (int)columns;
    row->sample_bytes = (int)sample_bytes;
    return true;
}

bool pc_test_packed_row(lua_State *L, int index, PackedRow *row) {
    if (!lua_istable(L, index) || raw_length(L, index) > 0 || !lua_getmetatable(L, index)) return false;
    bool is_packed = read_packed_row(L, lua_gettop(L), row) && fabs(row->scale) * UINT16_MAX <= PC_MAX_COORDINATE;
    lua_pop(L, 1);
    return is_packed;
}

/* unpack_row(description[, list]) puts the row's heights in the list, or in a new one of just their size. */
static int l_unpack_row(lua_State *L) {
    Call call = call_of(L, "unpack_row");
    Arg description = arg_at(call, 1, "description");
    lua_settop(L, 2);
    pc_check_type(description, LUA_TTABLE);
    PackedRow row;
    if (!read_packed_row(L, 1, &row)) pc_fail_expected(&description, "the description of a packed row");
    lua_rawgeti(L, 1, PACKED_BYTES); /* keeps the bytes alive while the list is made */
    int list = pc_push_list(arg_at(call, 2, "list"), row.columns);
    for (int column = 0; column < row.columns; column++) {
        if (row.scale == 1) {
            lua_pushinteger(L, packed_sample(&row, column));
        } else {
            lua_pushnumber(L, packed_sample(&row, column) * row.scale);
        }
        lua_rawseti(L, list, column + 1);
    }
    return return_list(L, list, row.columns);
}

void pc_open_packed_row(lua_State *L) {
    static const luaL_Reg private_functions[] = {{"unpack_row", l_unpack_row}, {NULL, NULL}};
    pc_add_private_functions(L, private_functions);
}
