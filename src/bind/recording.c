#include "bind/recording.h"

#include "bind/agent.h"
#include "bind/collector.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

typedef struct RecordingObject {
    const Class *type;
    WorldObject *owner;
    Recording *core; /* NULL once it has been finalized. It dangles once the world is closed */
} RecordingObject;

static void push_label(lua_State *L, int world, LabelKind kind, Id id, uint32_t number) {
    if (kind == LABEL_LAYER) {
        pc_push_layer(L, number);
    } else if (kind == LABEL_TEAM) {
        pc_push_team(L, world, number);
    } else {
        push_handle(L, world,
                    kind == LABEL_OBSTACLE ? WORLD_OBSTACLES
                    : kind == LABEL_LIGHT  ? WORLD_LIGHTS
                                           : WORLD_AGENTS,
                    id);
        if (lua_isnil(L, -1)) return;
        if (kind != LABEL_ZONE) {
            pc_push_name(L, lua_gettop(L));
            return;
        }
        push_ref(L, lua_gettop(L), AGENT_REF_VISION);
        pc_push_zone_name(L, lua_gettop(L), number);
    }
}

Name pc_find_label(void *user, LabelKind kind, Id id, uint32_t number) {
    LabelFinder *finder = (LabelFinder *)user;
    lua_State *L = finder->scope->call.L;
    const int top = lua_gettop(L);
    Name name = {NULL, 0, 0};
    push_label(L, finder->scope->world, kind, id, number);
    const int type = lua_type(L, -1);
    if (type == LUA_TSTRING) name.bytes = lua_tolstring(L, -1, &name.length);
    if (type == LUA_TNUMBER) {
        finder->team = pc_number_text((double)lua_tonumber(L, -1), 14);
        name.bytes = finder->team.text;
        name.length = strlen(name.bytes);
    }
    lua_settop(L, top);
    return name;
}

/* Call it again after anything that can run Lua. */
static const RecordingObject *check_recording(Call call) {
    const RecordingObject *recording = (const RecordingObject *)check_self(call, &pc_recording_class);
    check_open(call, recording->owner);
    if (!recording->core) pc_fail(call, "the recording has been garbage-collected");
    return recording;
}

/* Gives ids that lie in a userdata, which it pushes. */
static const AgentId *read_watch(const Arg *watch, const WorldObject *owner, uint32_t *count) {
    lua_State *L = watch->call.L;
    const bool is_one = test_object(L, watch->index, &pc_agent_class) != NULL;
    *count = is_one ? 1 : (uint32_t)pc_check_list(*watch, "an agent or a list of agents", PC_MAX_AGENTS);
    AgentId *ids = (AgentId *)new_userdata(L, ((size_t)*count + 1) * sizeof(AgentId), 0);
    for (int i = 0; i < (int)*count; i++) {
        const Arg item = is_one ? *watch : arg_item(watch, i + 1);
        const Handle *agent = check_agent(item, owner);
        if (agent->removed) pc_fail_removed_arg(&item);
        ids[i] = agent->id;
        if (!is_one) arg_pop(item);
    }
    return ids;
}

/* world:record { seconds, watch } */
static int l_record(lua_State *L) {
    static const char *const known[] = {"seconds", "watch", NULL};
    static const NumberRange above_zero = {DBL_MIN, DBL_MAX, "a finite number of seconds above 0"};
    Call call = call_of(L, "record");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    const double seconds = opt_number(arg_field(&fields, "seconds"), &above_zero, 30);
    Arg watch = arg_field(&fields, "watch");
    uint32_t watch_count = 0;
    const AgentId *watched = is_given(watch) ? read_watch(&watch, owner, &watch_count) : NULL;

    RecordingObject *recording = (RecordingObject *)pc_new_object(L, &pc_recording_class, sizeof(RecordingObject),
                                                                  sizeof(RecordingObject), HANDLE_WORLD);
    copy_into_ref(L, lua_gettop(L), HANDLE_WORLD, 1);
    recording->owner = owner;
    recording->core = pc_recording_new(check_changeable(call, owner), seconds, watched, watch_count);
    check_memory(call, recording->core != NULL);
    pc_after_add(L, owner, 1);
    return 1;
}

static int l_recording_collect(lua_State *L) {
    RecordingObject *recording = (RecordingObject *)check_self(call_of(L, "__gc"), &pc_recording_class);
    if (recording->core && recording->owner->core) pc_recording_free(recording->owner->core, recording->core);
    recording->core = NULL;
    return 0;
}

static int l_recording_stop(lua_State *L) {
    const RecordingObject *recording = check_recording(call_of(L, "stop"));
    pc_recording_stop(recording->owner->core, recording->core);
    return 0;
}

static Name check_text(Arg arg) {
    Name text = {NULL, 0, 0};
    if (arg_type(arg) != LUA_TNUMBER) pc_check_type(arg, LUA_TSTRING);
    text.bytes = lua_tolstring(arg.call.L, arg.index, &text.length);
    return text;
}

/* recording:log(text) */
static int l_recording_log(lua_State *L) {
    Call call = call_of(L, "log");
    check_recording(call);
    const Name text = check_text(arg_at(call, 2, "text"));
    const RecordingObject *recording = check_recording(call);
    const WorldObject *owner = recording->owner;
    const bool is_in_handler = owner->updating && !owner->frozen;
    check_status(call,
                 pc_recording_log(owner->core, recording->core, text, is_in_handler ? owner->delivery.event : PC_NONE));
    return 0;
}

static int l_free_page_text(lua_State *L) {
    if (lua_rawequal(L, 1, lua_upvalueindex(1))) pc_page_free((PageText *)lua_touserdata(L, 1));
    return 0;
}

/* The text belongs to a userdata and not to the world, since making the string can fail, or run a finalizer that closes
 * the world. */
static int return_page(Call call, Name title, Name routes) {
    lua_State *L = call.L;
    PageText *page = (PageText *)new_userdata(L, sizeof(PageText), 0);
    PC_ZERO(*page);
    page->allocator = allocator_of(L);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, l_free_page_text, 1);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);

    const RecordingObject *recording = check_recording(call);
    const PageDef def = {pc_page_lines(), title, routes};
    const Status status = pc_recording_page(recording->owner->core, recording->core, &def, page);
    if (status == PC_OK) lua_pushlstring(L, page->bytes, page->length);
    pc_page_free(page);
    check_status(call, status);
    return 1;
}

static int l_recording_html(lua_State *L) {
    const Name title = {"Recording", 9, 0}, routes = {"[]", 2, 0};
    return return_page(call_of(L, "html"), title, routes);
}

/* For the command: scene_page(recording, title, routes). See PageDef. */
static int l_scene_page(lua_State *L) {
    Call call = call_of(L, "scene_page");
    const Name title = check_text(arg_at(call, 2, "title"));
    return return_page(call, title, check_text(arg_at(call, 3, "routes")));
}

static const luaL_Reg recording_methods[] = {
    {"log", l_recording_log}, {"html", l_recording_html}, {"stop", l_recording_stop}, {NULL, NULL}};
static const luaL_Reg recording_metamethods[] = {{"__gc", l_recording_collect}, {NULL, NULL}};

const Class pc_recording_class = {"recording", MODULE_RECORDING, recording_methods, recording_metamethods, NULL, NULL,
                                  NULL};

void pc_open_recording(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"record", l_record}, {NULL, NULL}};
    static const luaL_Reg private_functions[] = {{"scene_page", l_scene_page}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
    pc_add_private_functions(L, private_functions);
}
