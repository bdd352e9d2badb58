/* Uses the core through api/api.h alone, to show that it needs no Lua. Link it with CORE_SOURCES and libm.
 *
 * A guard at the origin faces +x. A thief stands in the open ahead of it, and a lurker stands behind a wall. */
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define EXPECT_OK(call) EXPECT((call) == PC_OK)

#define NOISE_DATA 7
#define SIGHT_RANGE 20

static PC_NORETURN void fail(int line, const char *condition) {
    (void)fprintf(stderr, "%s:%d: expected %s\n", __FILE__, line, condition);
    exit(EXIT_FAILURE);
}

/* `user` points to the number of bytes held. */
static void *counting_resize(void *user, void *block, size_t old_size, size_t new_size) {
    size_t *held = user;
    if (!block) old_size = 0;
    if (new_size == 0) {
        free(block);
        *held -= old_size;
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (resized) *held += new_size - old_size;
    return resized;
}

/* The host owns the library and the profiles, and keeps them in place for as long as the world. */
typedef struct Game {
    Library library;
    Zone cone;
    Vision vision;
    Hearing hearing;
    AlertState states[2];
    Awareness awareness;

    World *world;
    Context *context;
    ObstacleId wall, box;
    AgentId guard, thief, lurker;

    AgentId released_agent; /* the last of each that pc_world_release reported */
    uint32_t released_data;
} Game;

static const Callbacks no_callbacks = {{NULL, NULL, {NO_INDEX, 0}, {NO_INDEX, 0}}, NULL, NULL};

static void define_profiles(Game *game) {
    game->cone = pc_default_zone(SIGHT_RANGE, 90);
    game->vision = pc_default_vision();
    game->vision.zones = &game->cone;
    game->vision.zone_count = 1;
    pc_vision_prepare(&game->vision);

    game->hearing = pc_default_hearing();

    game->states[0] = (AlertState){0, STATE_UNAWARE};
    game->states[1].threshold = 1;
    EXPECT_OK(pc_library_intern(&game->library, "alerted", strlen("alerted"), &game->states[1].name));
    game->awareness = default_awareness();
    game->awareness.fill_time = 0.5;
    game->awareness.states = game->states;
    game->awareness.state_count = PC_COUNT(game->states);
}

static ObstacleId add_wall(World *world, Vec2 from, Vec2 to) {
    const Vec2 points[] = {from, to};
    ObstacleDef def = pc_default_obstacle(SHAPE_WALL);
    def.points = points;
    def.point_count = PC_COUNT(points);
    ObstacleId wall;
    EXPECT_OK(pc_obstacle_add(world, &def, &wall));
    return wall;
}

static AgentId add_agent(World *world, AgentDef def, double x, double y) {
    def.position = v3(x, y, 0);
    uint32_t index = pc_next_agent_index(world);
    AgentId agent;
    EXPECT_OK(pc_agent_add(world, &def, &agent));
    EXPECT(agent.index == index);
    return agent;
}

static void build_level(Game *game) {
    game->wall = add_wall(game->world, v2(5, 1), v2(5, 4));
    add_wall(game->world, v2(-5, -5), v2(-5, 5));
    ObstacleDef box = pc_default_obstacle(SHAPE_BOX);
    box.position = v3(8, -4, 0);
    box.size = v2(2, 2);
    EXPECT_OK(pc_obstacle_add(game->world, &box, &game->box));

    AgentDef guard = pc_default_agent();
    guard.vision = &game->vision;
    guard.hearing = &game->hearing;
    guard.awareness = &game->awareness;
    game->guard = add_agent(game->world, guard, 0, 0);
    game->thief = add_agent(game->world, pc_default_agent(), 10, 0);
    game->lurker = add_agent(game->world, pc_default_agent(), 10, 5);
    pc_world_enable_events(game->world);
}

static void update(Game *game, double dt) {
    EXPECT_OK(pc_world_update(game->world, game->context, &no_callbacks, NULL, dt, PC_NONE));
}

/* The first waiting event of this kind whose subject is the guard. There must be one. */
static Event guard_event(const Game *game, EventKind kind) {
    EventList events = pc_world_events(game->world);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.at[i].kind == kind && id_equal(events.at[i].subject, game->guard)) return events.at[i];
    }
    (void)fprintf(stderr, "%s: expected the guard to have an event of kind %d\n", __FILE__, (int)kind);
    exit(EXIT_FAILURE);
}

static void note_released_agent(void *game, AgentId agent) { ((Game *)game)->released_agent = agent; }
static void note_released_data(void *game, uint32_t data) { ((Game *)game)->released_data = data; }

static void release(Game *game) {
    ReleaseCallbacks callbacks = {note_released_agent, note_released_data, game};
    pc_world_release(game->world, &callbacks);
    EXPECT(pc_world_events(game->world).count == 0);
}

static void check_sight(Game *game) {
    update(game, 1);
    EXPECT(id_equal(guard_event(game, EVENT_ENTER).target, game->thief));
    Event state = guard_event(game, EVENT_STATE);
    EXPECT(state.as.state.old_name == STATE_UNAWARE && state.as.state.new_name == game->states[1].name);
    release(game);

    EXPECT(pc_agent_sees(game->world, game->guard, game->thief));
    EXPECT(!pc_agent_sees(game->world, game->guard, game->lurker));
    IdList targets;
    EXPECT_OK(pc_agent_visible_targets(game->world, game->context, game->guard, &targets));
    EXPECT(targets.count == 1 && id_equal(targets.at[0], game->thief));

    MemoryCopy memory;
    EXPECT(pc_agent_memory(game->world, game->guard, game->thief, &memory));
    EXPECT(memory.level == 1 && memory.sense == SENSE_SIGHT && v3_equal(memory.position, v3(10, 0, 0)));

    Explanation why;
    EXPECT_OK(pc_world_prepare(game->world, INDEX_OBSTACLES));
    EXPECT_OK(pc_agent_explain(game->world, game->context, &no_callbacks, game->guard, game->lurker, &why));
    EXPECT(why.reason == REASON_BLOCKED && id_equal(why.obstacle, game->wall));
}

static void check_hearing(Game *game) {
    Noise noise = default_noise();
    noise.position = v3(10, 5, 0);
    noise.range = 15;
    noise.source = game->lurker;
    noise.data = NOISE_DATA;
    EXPECT_OK(pc_world_add_noise(game->world, &noise));
    update(game, 0.1);
    Event heard = guard_event(game, EVENT_HEAR);
    EXPECT(id_equal(pc_event_noise(game->world, &heard).source, game->lurker));
    release(game);
    EXPECT(game->released_data == NOISE_DATA);

    MemoryCopy memory;
    EXPECT(pc_agent_memory(game->world, game->guard, game->lurker, &memory) && memory.sense == SENSE_HEARING);
}

static void check_guard_view(Game *game) {
    ViewDef def;
    CornerList corners;
    EXPECT_OK(pc_world_prepare(game->world, INDEX_OBSTACLES));
    EXPECT_OK(pc_view_from_agent(&def, game->world, game->guard, PC_NONE, 0, false));
    EXPECT_OK(pc_check_view(&def));
    EXPECT_OK(pc_world_view(game->world, game->context, &no_callbacks, &def, &corners));
    EXPECT(pc_polygon_contains(corners.at, corners.count, v2(10, 0), 0));
    EXPECT(!pc_polygon_contains(corners.at, corners.count, v2(10, 5), 0));  /* behind the wall */
    EXPECT(!pc_polygon_contains(corners.at, corners.count, v2(14, -7), 0)); /* behind the box */
    EXPECT(!pc_polygon_contains(corners.at, corners.count, v2(SIGHT_RANGE + 1, 0), 0));
}

static void check_removal(Game *game) {
    World *world = game->world;
    bool is_released = true;
    EXPECT_OK(pc_agent_remove(world, game->thief, &is_released));
    EXPECT(!is_released);
    pc_obstacle_remove(world, game->wall);

    /* The thief is still to be named by an event, and the wall is marked, so this sweep frees neither. */
    pc_obstacle_mark(world, game->wall.index);
    pc_world_sweep(world);
    EXPECT(pc_agent_exists(world, game->thief));
    EXPECT(pc_obstacle_exists(world, game->wall));
    ObstacleDef wall;
    pc_obstacle_read(world, game->wall, &wall);
    EXPECT(wall.point_count == 2 && wall.points[1].y == 4);

    EXPECT_OK(pc_agent_forget(world, game->guard, game->thief));
    update(game, 0.1);
    EXPECT(id_equal(guard_event(game, EVENT_LEAVE).target, game->thief));
    EXPECT(id_equal(guard_event(game, EVENT_ENTER).target, game->lurker));
    release(game);
    EXPECT(id_equal(game->released_agent, game->thief));

    pc_world_sweep(world);
    EXPECT(!pc_agent_exists(world, game->thief) && !pc_obstacle_exists(world, game->wall));
    EXPECT(pc_obstacle_exists(world, game->box));
    AgentId newcomer = add_agent(world, pc_default_agent(), 0, 9);
    EXPECT(newcomer.index == game->thief.index && !pc_agent_exists(world, game->thief));
    pc_world_validate(world);
}

int main(void) {
    size_t held = 0;
    Allocator allocator = {counting_resize, &held, 0};
    Game game;
    PC_ZERO(game);
    EXPECT_OK(pc_library_init(&game.library, allocator));
    define_profiles(&game);
    game.world = pc_world_new(allocator, &game.library, AXES_Z_UP);
    game.context = pc_context_new(allocator);
    EXPECT(game.world && game.context);

    build_level(&game);
    check_sight(&game);
    check_hearing(&game);
    check_guard_view(&game);
    check_removal(&game);

    pc_context_free(game.context);
    pc_world_free(game.world);
    pc_library_free(&game.library);
    EXPECT(held == 0);
    (void)puts("The core works without Lua.");
    return EXIT_SUCCESS;
}
