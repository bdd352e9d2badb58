/* world:add_tiles, and the rule for which cells are solid.
 *
 * `solid` is a value or a list of values. It decides for the types of cell that it mentions, and the others keep their
 * default: "#", any number but 0, and true. A string stands for each of its characters. */
#include "bind/grid_access.h"
#include "bind/module.h"

#define A_TILE "a character, a number or a boolean"
#define MAX_SOLID_VALUES 100000

/* The bytes in the UTF-8 character at `text`, or 1 if there is none. The text ends with a zero byte. */
static size_t character_size(const char *text) {
    unsigned char lead = (unsigned char)text[0];
    size_t size = lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < size; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80) return 1;
    }
    return size;
}

static bool text_has_character(lua_State *L, int text_index, const char *character, size_t size) {
    size_t length = 0;
    const char *text = lua_tolstring(L, text_index, &length);
    for (const char *end = text + length; text < end; text += character_size(text)) {
        if (character_size(text) == size && memcmp(text, character, size) == 0) return true;
    }
    return false;
}

/* A cell is the value at `index`, or if that is a string, the `size` bytes of it at `character`. */
static bool is_solid(lua_State *L, int solid, int index, const char *character, size_t size) {
    int type = lua_type(L, index), rules = lua_istable(L, solid) ? (int)raw_length(L, solid) : 1;
    bool mentioned = false, matched = false;
    for (int i = 1; i <= rules && !matched; i++) {
        if (lua_istable(L, solid)) {
            lua_rawgeti(L, solid, i);
        } else {
            lua_pushvalue(L, solid);
        }
        if (lua_type(L, -1) == type) {
            mentioned = true;
            matched = type == LUA_TSTRING ? text_has_character(L, -1, character, size) : lua_rawequal(L, -1, index);
        }
        lua_pop(L, 1);
    }
    if (mentioned) return matched;
    if (type == LUA_TSTRING) return *character == '#';
    return type == LUA_TNUMBER ? lua_tonumber(L, index) != 0 : lua_toboolean(L, index);
}

static void check_tile_type(Arg value) {
    if (arg_type(value) == LUA_TNUMBER) {
        check_number(value, &pc_any_number);
    } else if (arg_type(value) != LUA_TSTRING && arg_type(value) != LUA_TBOOLEAN) {
        pc_fail_expected(&value, A_TILE);
    }
}

bool pc_check_tile(Arg value, int solid) {
    lua_State *L = value.call.L;
    size_t size = 0;
    check_tile_type(value);
    const char *character = arg_type(value) == LUA_TSTRING ? lua_tolstring(L, value.index, &size) : "";
    if (arg_type(value) == LUA_TSTRING && character_size(character) != size) pc_fail_expected(&value, A_TILE);
    return is_solid(L, solid, value.index, character, size);
}

/* Pushes a checked copy of `solid`, and returns its index. */
static int push_solid_rule(const Arg *fields) {
    Arg given = arg_field(fields, "solid");
    pc_push_copy(given.call.L, given.index);
    Arg solid = arg_on_top(fields, "solid", 0);
    if (arg_type(solid) == LUA_TTABLE) {
        for (int i = pc_check_list(solid, "a list of the solid values", MAX_SOLID_VALUES); i > 0; i--) {
            check_tile_type(arg_item(&solid, i));
            lua_pop(solid.call.L, 1);
        }
    } else if (is_given(solid)) {
        check_tile_type(solid);
    }
    return solid.index;
}

static int row_length(Arg row) {
    if (arg_type(row) != LUA_TSTRING) return pc_check_list(row, "a string or a list", PC_MAX_GRID_SIDE);
    size_t bytes = 0;
    int length = 0;
    const char *text = lua_tolstring(row.call.L, row.index, &bytes);
    for (const char *end = text + bytes; text < end && length <= PC_MAX_GRID_SIDE; text += character_size(text))
        length++;
    return length;
}

static void read_tile_row(const Arg *row, int solid, uint8_t *tiles, int columns) {
    lua_State *L = row->call.L;
    if (row_length(*row) != columns) pc_fail_ragged(row, row_length(*row), columns);
    if (arg_type(*row) != LUA_TSTRING) {
        for (int column = 0; column < columns; column++) {
            tiles[column] = pc_check_tile(arg_item(row, column + 1), solid);
            lua_pop(L, 1);
        }
        return;
    }
    const char *text = lua_tostring(L, row->index);
    for (int column = 0; column < columns; column++, text += character_size(text)) {
        tiles[column] = is_solid(L, solid, row->index, text, character_size(text));
    }
}

static int l_add_tiles(lua_State *L) {
    static const char *const known[] = {"cells", "cell_size", "solid", "height", SOLID_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_tiles", SHAPE_TILES, known);
    ObstacleDef *def = &builder.def;
    def->cell_size = opt_number(arg_field(&builder.fields, "cell_size"), &pc_cell_size, def->cell_size);
    builder.solid = push_solid_rule(&builder.fields);
    Arg cells = arg_field(&builder.fields, "cells");
    def->rows = pc_check_list(cells, "a list of rows", PC_MAX_GRID_SIDE);
    def->columns = def->rows > 0 ? row_length(arg_item(&cells, 1)) : 0;
    if (def->columns == 0) pc_fail_arg(&cells, "must hold at least one cell");
    pc_check_grid_limits(cells.call, def->columns, def->rows, def->cell_size);

    uint8_t *tiles = (uint8_t *)obstacle_array_room(&builder, (size_t)def->columns * (size_t)def->rows);
    for (int i = 0; i < def->rows; i++) {
        Arg row = arg_item(&cells, i + 1);
        read_tile_row(&row, builder.solid, tiles + (size_t)i * (size_t)def->columns, def->columns);
        arg_pop(row);
    }
    def->tiles = tiles;
    return pc_finish_obstacle(&builder);
}

void pc_open_add_tiles(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_tiles", l_add_tiles}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
