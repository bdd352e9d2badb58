#include "bind/filter.h"

#include "bind/handle.h"
#include "bind/names.h"

int pc_count_layers(Arg arg) {
    if (!is_given(arg)) return 0;
    return arg_type(arg) == LUA_TSTRING ? 1 : pc_check_list(arg, "a layer (a string) or a list of them", MAX_IN_FILTER);
}

Layers pc_read_layers(const Arg *arg, uint32_t *ids, int count, bool add_names) {
    Layers layers = {ids, (uint32_t)count, is_given(*arg)};
    bool is_list = arg_type(*arg) == LUA_TTABLE;
    for (int i = 0; i < count; i++) {
        Arg name = is_list ? arg_item(arg, i + 1) : *arg;
        ids[i] = add_names ? pc_check_layer(name) : pc_find_layer(name);
        if (is_list) arg_pop(name);
    }
    return layers;
}

void pc_fill_with_layers(lua_State *L, const Layers *layers) {
    for (uint32_t i = 0; i < layers->count; i++) {
        pc_push_layer(L, layers->ids[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    if (layers->limited) return;
    lua_pop(L, 1);
    lua_pushnil(L);
}

Layers pc_opt_layers(Arg arg, LayersRoom *room) {
    int count = pc_count_layers(arg);
    uint32_t *ids = room->ids;
    if ((size_t)count > PC_COUNT(room->ids)) ids = (uint32_t *)new_userdata(arg.call.L, (size_t)count * sizeof *ids, 0);
    return pc_read_layers(&arg, ids, count, false);
}

/* The core only compares these ids with others, so one that is removed, or swept before the query, does no harm. */
void pc_read_ignored(const Arg *arg, const WorldObject *owner, FilterRoom *room, Filter *filter) {
    if (!is_given(*arg)) return;
    bool is_list = !test_object(arg->call.L, arg->index, &pc_obstacle_class);
    size_t count = is_list ? (size_t)pc_check_list(*arg, "an obstacle or a list of them", MAX_IN_FILTER) : 1;
    ObstacleId *ignored = room->ignored;
    if (count > PC_COUNT(room->ignored)) ignored = (ObstacleId *)new_userdata(arg->call.L, count * sizeof *ignored, 0);
    for (size_t i = 0; i < count; i++) {
        Arg item = is_list ? arg_item(arg, (int)i + 1) : *arg;
        ignored[i] = pc_check_handle(&item, &pc_obstacle_class, owner)->id;
        if (is_list) arg_pop(item);
    }
    filter->ignored = ignored;
    filter->ignored_count = (uint32_t)count;
}

Filter pc_read_filter(const Arg *table, const WorldObject *owner, FilterRoom *room) {
    Filter filter = {pc_opt_layers(arg_field(table, "blocked_by"), &room->layers), NULL, 0, OPAQUE_ONLY, NULL};
    Arg ignore = arg_field(table, "ignore");
    pc_read_ignored(&ignore, owner, room, &filter);
    return filter;
}
