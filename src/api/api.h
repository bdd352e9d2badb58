/* The core's interface, and the only header of the core that a binding includes. It is private to this project.
 *
 * - The host is the code that calls this interface: src/bind, or a test in C.
 * - Points are in the core's axes, where z is up. Numbers are finite and within base/limits.h, unless a comment allows
 *   infinity. The caller checks that.
 * - A call that returns anything but PC_OK has changed nothing.
 * - A query takes a const world, and a Context for its scratch memory. A list that it returns lies in that context, and
 *   is valid until the context is used again.
 * - While a callback runs, the world may be queried with another context, but not changed.
 * - An id that is passed in must exist. Unless a comment says otherwise, it may be that of a removed object in a query,
 *   but not in a change. */
#ifndef PERCEPTION_API_API_H
#define PERCEPTION_API_API_H

#include "agent/agent_def.h"
#include "awareness/profile.h"
#include "base/axes.h"
#include "base/history.h"
#include "base/sort.h"
#include "fog/fog_grid.h"
#include "hearing/noise_report.h"
#include "light/light_def.h"
#include "placement/placement_def.h"
#include "record/page_def.h"
#include "save/format.h"
#include "sight/explanation.h"
#include "sight/sighting.h"
#include "view/fan_settings.h"
#include "view/polygon.h"
#include "view/target_plane.h"
#include "world/diagnosis.h"
#include "world/event.h"
#include "world/library.h"
#include "world/team_name.h"

typedef struct World World;
typedef struct Context Context;

#define LIST(Type)                                                                                                     \
    struct {                                                                                                           \
        const Type *at;                                                                                                \
        uint32_t count;                                                                                                \
    }

typedef LIST(Id) IdList;

/* ---- Worlds and contexts: api/worlds.c ---- */

/* Each returns NULL when memory runs out. A context serves one world only. The world and the context each count the
 * bytes that they hold. */
World *pc_world_new(Allocator allocator, const Library *library, Axes axes);
Context *pc_context_new(Allocator allocator);
void pc_world_free(World *world);
void pc_context_free(Context *context);
size_t pc_world_bytes(const World *world);
size_t pc_context_bytes(const Context *context);

/* Makes its agents stand up the screen, as in a platformer. It has had no agent yet, and y is not its up axis. */
void pc_world_use_side_view(World *world);

/* Gives the number of a team, adding its name if that is new. Numbers count from 1. */
Status pc_world_intern_team(World *world, Name name, uint32_t *team);

/* Indexes are brought up to date only when they are needed. Each query says which it needs. */
enum { INDEX_OBSTACLES = 1, INDEX_POSITIONS = 2, INDEX_WATCHERS = 4, INDEX_LIGHTS = 8 };
Status pc_world_prepare(World *world, unsigned indexes);

/* Oldest first, without those that have been removed. */
Status pc_world_agents(const World *world, Context *context, IdList *agents);
Status pc_world_obstacles(const World *world, Context *context, IdList *obstacles);

/* A removed agent, obstacle or light can still be read, so its memory is kept until the host is done with it. To free
 * that, the host marks each removed object that it still holds, by the index of its id, and then sweeps. The sweep
 * frees the unmarked ones that the world itself no longer names (see pc_world_release), and clears the marks. Neither
 * may be called during a callback.
 */
void pc_agent_mark(World *world, uint32_t index);
void pc_obstacle_mark(World *world, uint32_t index);
void pc_world_sweep(World *world);

/* False once the object has been swept. Any id may be passed. */
bool pc_agent_exists(const World *world, AgentId agent);
bool pc_obstacle_exists(const World *world, ObstacleId obstacle);

/* The index that the id of the next one added will have. Indexes count from 1, and stay dense. */
uint32_t pc_next_agent_index(const World *world);
uint32_t pc_next_obstacle_index(const World *world);

/* ---- Obstacles: api/obstacles.c ---- */

/* A side of a wall, to one who walks along its points. */
typedef enum WallSide { WALL_LEFT = -1, WALL_BOTH_SIDES, WALL_RIGHT } WallSide;

/* Fields that the kind does not have are ignored. Arrays are copied when the obstacle is added. */
typedef struct ObstacleDef {
    ShapeKind kind;
    Vec3 position;
    double heading, opacity;
    double opacity_depth; /* a solid; 0 for none */
    double height;        /* 0 for no top and no bottom */
    uint32_t layer;
    bool enabled;

    bool closed;          /* wall */
    WallSide blocks_from; /* wall */
    const Vec2 *points;   /* wall, polygon */
    uint32_t point_count;
    Vec2 size;             /* box */
    double radius;         /* circle, sphere */
    int columns, rows;     /* tiles; the samples of terrain */
    double cell_size;      /* tiles, terrain */
    const uint8_t *tiles;  /* row by row; 1 for solid, else 0 */
    const double *heights; /* terrain, row by row */
    const Vec3 *vertices;  /* mesh */
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;

    /* In place of `heights`, to save a copy of a large terrain: writes them all. It must not fail, or use the world. */
    void (*write_heights)(const struct ObstacleDef *def, double *heights);
    const void *heights_source; /* for its own use */
} ObstacleDef;

typedef enum ObstacleField {
    OBSTACLE_POSITION,
    OBSTACLE_HEADING, /* 0 for tiles and terrain */
    OBSTACLE_LAYER,
    OBSTACLE_ENABLED,
    OBSTACLE_OPACITY,
    OBSTACLE_OPACITY_DEPTH,
    OBSTACLE_BLOCKS_FROM,
    OBSTACLE_HEIGHT,
    OBSTACLE_SIZE, /* `size` and `height` */
    OBSTACLE_RADIUS
} ObstacleField;

ObstacleDef pc_default_obstacle(ShapeKind kind);

/* Whether tiles, terrain or a fog may be this large: PC_OK, PC_GRID_TOO_LARGE or PC_GRID_TOO_WIDE. */
Status pc_check_grid_size(int columns, int rows, double cell_size);

Status pc_obstacle_add(World *world, const ObstacleDef *def, ObstacleId *obstacle);
Status pc_obstacle_remove(World *world, ObstacleId obstacle);

/* Takes one field from `def`. */
Status pc_obstacle_set(World *world, ObstacleId obstacle, ObstacleField field, const ObstacleDef *def);

/* Sets a tile to solid (not 0) or free, or the height of a terrain's sample. Columns and rows count from 0. */
Status pc_obstacle_set_cell(World *world, ObstacleId obstacle, int column, int row, double value);

/* The arrays in `def` are the obstacle's own, and stay in place for as long as it exists. */
void pc_obstacle_read(const World *world, ObstacleId obstacle, ObstacleDef *def);
uint64_t pc_obstacle_number(const World *world, ObstacleId obstacle); /* counts from 1, in order of age */
AgentId pc_obstacle_owner(const World *world, ObstacleId obstacle);   /* the agent whose body it is, or none */
bool pc_obstacle_contains(const World *world, ObstacleId obstacle, Vec3 point);

/* For tiles and terrain. False outside the grid. */
bool pc_obstacle_cell_at(const World *world, ObstacleId obstacle, Vec2 point, int *column, int *row);

/* ---- Agents: api/agents.c ---- */

AgentDef pc_default_agent(void);

/* These two can fail with a PC_BODY_ status. Giving an agent no awareness ends its memories. */
Status pc_agent_add(World *world, const AgentDef *def, AgentId *agent);
Status pc_agent_set(World *world, AgentId agent, AgentField field, const AgentDef *def);

/* `is_released` is set if the world no longer names the agent. Otherwise pc_world_release will say when. */
Status pc_agent_remove(World *world, AgentId agent, bool *is_released);

/* Turns by at most `max_degrees`, which may be infinite. Returns whether the agent now faces the point. */
bool pc_agent_turn_toward(World *world, AgentId agent, Vec2 point, double max_degrees);

/* `def->sight_points` is valid until they are next set, and `def->forward` is a unit vector. A removed agent has no
 * body and no profiles. */
void pc_agent_read(const World *world, AgentId agent, AgentDef *def);
AgentPose pc_agent_pose(const World *world, AgentId agent);
Vec3 pc_agent_eye(const World *world, AgentId agent);
uint64_t pc_agent_number(const World *world, AgentId agent); /* counts from 1, in order of age */
double pc_agent_bearing(const World *world, AgentId agent, Vec2 point);

/* Nearest first. `radius` may be infinite. Needs INDEX_POSITIONS. */
Status pc_world_agents_within(const World *world, Context *context, Vec3 centre, double radius, const Layers *layers,
                              IdList *agents);

/* ---- Crowds: api/crowds.c ---- */

/* Room in the context for `count` ids, and for as many poses in a flat list. Each is NULL when memory runs out. */
AgentId *pc_context_agents(Context *context, uint32_t count);
double *pc_context_poses(Context *context, uint32_t count);

/* In the next two, a list may hold any ids. Those that name nothing, or a removed agent, are skipped. */

/* `poses` is a flat list in the game's axes, whose numbers the caller need not check. Fails with PC_BAD_POSE, and then
 * `bad_number` is the place in it of the first that is out of range. */
Status pc_world_set_poses(World *world, IdList agents, const double *poses, uint32_t *bad_number);

/* For each observer, what pc_agent_nearest_target gives. `observers` does not lie in the context. */
Status pc_world_nearest_targets(const World *world, Context *context, IdList observers, IdList *targets);

/* The nearest of its visible targets, eye to eye as they stand now, or none. */
AgentId pc_agent_nearest_target(const World *world, AgentId observer, double *distance);

/* A group of empty slots, with room for `expected` agents, or NULL when memory runs out. It is freed with the world at
 * the latest, and may be freed during a callback. The host keeps `buffer` in place until then: it has a pose per slot,
 * and starts as zeros. */
typedef struct Group Group;
Group *pc_group_new(World *world, uint32_t size, uint32_t expected, double *buffer);
void pc_group_free(World *world, Group *group);

/* Slots count from 0. `agent` may be none; otherwise its pose is copied into the buffer. Can fail with
 * PC_ALREADY_IN_GROUP, and then `other_slot` is where it is. */
Status pc_group_set(World *world, Group *group, uint32_t slot, AgentId agent, uint32_t *other_slot);

/* None if the slot is empty, or its agent has been removed. */
AgentId pc_group_get(const World *world, const Group *group, uint32_t slot);

/* The ids as they were set, for the calls above that take any ids. */
IdList pc_group_slots(const Group *group);

/* ---- Lights: api/lights.c ---- */

LightDef pc_default_light(void); /* its range is 0 */
Status pc_light_add(World *world, const LightDef *def, LightId *id);
Status pc_light_remove(World *world, LightId id);

/* Takes one field from `def`. Can fail with PC_LIGHT_FOLLOWS. */
Status pc_light_set(World *world, LightId id, LightField field, const LightDef *def);

/* `def->blocked_by` is valid until it is next set, and `def->forward` is a unit vector. */
void pc_light_read(const World *world, LightId id, LightDef *def);

/* As the functions of the same names for agents and obstacles. */
uint64_t pc_light_number(const World *world, LightId id);
void pc_light_mark(World *world, uint32_t index);
bool pc_light_exists(const World *world, LightId id);
uint32_t pc_next_light_index(const World *world);
Status pc_world_lights(const World *world, Context *context, IdList *lights);

/* From 0 to 1. A new world has 1. */
void pc_world_set_ambient(World *world, double ambient);
double pc_world_ambient(const World *world);

/* The light on a target, or with no `target` at `point`. Needs INDEX_OBSTACLES and INDEX_LIGHTS. */
Status pc_world_light_at(const World *world, Context *context, const Callbacks *callbacks, AgentId target, Vec3 point,
                         double *level);

/* ---- Updates and events: api/updates.c ---- */

/* `budget` is PC_NONE for no limit. It prepares the indexes that it needs. If a callback does not return, nothing has
 * changed. Events are added to those still waiting. `labels` may be NULL unless the world is being recorded. */
Status pc_world_update(World *world, Context *context, const Callbacks *callbacks, const Labels *labels, double dt,
                       uint32_t budget);

/* Until this is called, updates queue no events. */
void pc_world_enable_events(World *world);

/* The list is valid until the next update. The world may be changed while it is being read. */
typedef LIST(Event) EventList;
EventList pc_world_events(const World *world);
Noise pc_event_noise(const World *world, const Event *event);
Arrival pc_event_arrival(const World *world, const Event *event);

typedef struct ReleaseCallbacks {
    void (*agent)(void *user, AgentId agent); /* a removed agent that no event, memory or noise names any more */
    void (*noise_data)(void *user, uint32_t data);
    void *user;
} ReleaseCallbacks;

/* Call once all events have been sent. Clears them, and reports what the world is done with. A callback must not use
 * the world. If one does not return, the next release reports that object again. */
void pc_world_release(World *world, const ReleaseCallbacks *callbacks);

/* It is heard in the next update. `range` may be infinite. */
Status pc_world_add_noise(World *world, const Noise *noise);

/* Listens now, and changes nothing. Needs INDEX_OBSTACLES. */
Status pc_agent_explain_noise(const World *world, Context *context, const Callbacks *callbacks, AgentId listener,
                              const Noise *noise, NoiseReport *report);

/* ---- What agents know: api/senses.c ---- */

/* As of the observers' last looks. The last two need INDEX_WATCHERS. `team` may be one that nobody has. */
bool pc_agent_sees(const World *world, AgentId observer, AgentId target);
Status pc_agent_visible_targets(const World *world, Context *context, AgentId observer, IdList *targets);
Status pc_agent_seen_by(const World *world, Context *context, AgentId target, IdList *observers);
bool pc_team_sees(const World *world, uint32_t team, AgentId target);

/* These look now, and need INDEX_OBSTACLES; the second needs INDEX_LIGHTS too. The observer has not been removed. With
 * no `target`, it looks at `point`. */
Status pc_agent_can_see(const World *world, Context *context, const Callbacks *callbacks, AgentId observer,
                        AgentId target, Vec3 point, bool *can_see);
Status pc_agent_explain(const World *world, Context *context, const Callbacks *callbacks, AgentId observer,
                        AgentId target, Explanation *explanation);

/* False if it has no memory of the target. */
bool pc_agent_memory(const World *world, AgentId observer, AgentId target, MemoryCopy *memory);

/* Highest level first. */
typedef LIST(MemoryCopy) MemoryList;
Status pc_agent_memories(const World *world, Context *context, AgentId observer, MemoryList *memories);

/* Raises a memory to at least `level`. With no `target` it starts a new one. Can fail with PC_NO_AWARENESS. */
Status pc_agent_alert(World *world, AgentId observer, AgentId target, Vec3 position, double level);

/* `target` may have been removed. With none, every memory ends. */
Status pc_agent_forget(World *world, AgentId observer, AgentId target);

/* ---- Saved games: api/saves.c. save/format.h turns Knowledge into text, and back ---- */

/* In both lists of agents, none comes twice, and one that is none or removed stands for an agent that is gone. The
 * events before `first_unsent_event` have reached a handler. */

/* Clears `knowledge`, and sets the capacities that saving a list of this length needs. */
void pc_world_size_knowledge(const World *world, uint32_t list_length, Knowledge *knowledge);

/* `knowledge` has those capacities, and a block. */
Status pc_world_save_knowledge(const World *world, Context *context, IdList agents, uint32_t first_unsent_event,
                               Knowledge *knowledge);

/* The list is as long as the saved one, and the saved names and teams have their numbers. Of the callbacks, only
 * `noise_data` is used. */
Status pc_world_load_knowledge(World *world, Context *context, IdList agents, uint32_t first_unsent_event,
                               Knowledge *knowledge, const ReleaseCallbacks *callbacks);

/* ---- Would an agent be seen elsewhere? api/trial_moves.c ---- */

/* What it takes to undo a trial move. All zeros is one that has not begun. */
typedef struct TrialMove {
    AgentId agent;
    Vec3 position;
    AgentPose body;
    Box2 scene_extent;
    uint32_t left_to_move; /* the scene's change of layout waits, since it may need memory */
} TrialMove;

/* Moves an agent, with its body and the lights that follow it, until the trial ends. A removed agent stays where it is.
 * Unlike any other change it is allowed during a callback, if it ends before that returns. Meanwhile the world may be
 * queried, but not changed. Beginning needs INDEX_OBSTACLES and INDEX_LIGHTS, and both calls keep those up to date.
 * Ending cannot fail, and does nothing for a trial that has not begun. */
Status pc_world_begin_trial_move(World *world, AgentId agent, Vec3 position, TrialMove *trial);
void pc_world_end_trial_move(World *world, const TrialMove *trial);

/* The greatest strength at which any observer would see the target now, if none saw it yet, and the oldest such
 * observer; or 0 and none. Needs INDEX_OBSTACLES and INDEX_LIGHTS. */
Status pc_world_danger(const World *world, Context *context, const Callbacks *callbacks, AgentId target,
                       double *strength, AgentId *observer);

/* ---- Rollback: api/rollback.c. Only pc_snapshot_free may be called during a callback ---- */

/* Overwrites `*snapshot`, or sets it to a new one if it is NULL. A snapshot is freed with the world at the latest.
 * Until then the host keeps marking each object that was in the world when it was taken, and each of the unreleased
 * agents below. It also keeps the profiles that those agents had in place. */
typedef struct Snapshot Snapshot;
Status pc_world_snapshot(World *world, Snapshot **snapshot);
void pc_snapshot_free(World *world, Snapshot *snapshot);

/* The first makes room for the second, and the world must not change between them. A restore calls no ReleaseCallbacks:
 * the unreleased agents simply become the snapshot's. Each noise that has `data` gets a new one, counting from 1. */
Status pc_world_prepare_restore(World *world, const Snapshot *snapshot);
void pc_world_restore(World *world, const Snapshot *snapshot);

/* The indexes of the removed agents that the world still names, and the noises that it holds, heard or not. */
typedef LIST(uint32_t) IndexList;
typedef LIST(Noise) NoiseList;
IndexList pc_world_unreleased_agents(const World *world);
NoiseList pc_world_noises(const World *world);

/* It changes only a cache. */
Status pc_world_checksum(World *world, uint64_t *checksum);

/* ---- Queries: api/queries.c. All need INDEX_OBSTACLES ---- */

/* The obstacle nearest to `a` that blocks the line, or none. The game's raycast is a separate question. */
ObstacleId pc_world_line_blocker(const World *world, const Vec3 *a, const Vec3 *b, const Filter *filter);
bool pc_callbacks_block_line(const Callbacks *callbacks, Vec3 a, Vec3 b);

/* `direction` is not zero, and `range` may be infinite. False for a miss. */
bool pc_world_raycast(const World *world, const Callbacks *callbacks, Vec3 origin, Vec3 direction, double range,
                      const Filter *filter, Hit *hit);

/* `max_rise` may be HUGE_VAL. `ground->obstacle` is none where there is no ground. */
Status pc_world_ground_at(const World *world, Context *context, Vec3 point, const Layers *layers, double max_rise,
                          Ground *ground);

/* The highest ground that is not above `max_height`, which may be infinite. `height` is -HUGE_VAL if there is none. */
Status pc_world_height_at(const World *world, Context *context, Vec2 at, const Layers *layers, double max_height,
                          double *height);

/* Room in the context for a query's list of layers, or NULL when memory runs out. */
uint32_t *pc_context_layers(Context *context, uint32_t count);

/* Likely mistakes, by the age of their agents. A problem with a layer is given once, however many agents share it.
 * Problems with fogs come last; the host owns the fogs, so it lists their teams, in any order. */
typedef LIST(Diagnosis) DiagnosisList;
Status pc_world_diagnose(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count,
                         DiagnosisList *diagnoses);

/* ---- Buildings: api/buildings.c. Both queries need INDEX_OBSTACLES ---- */

/* It has no footprint yet, and stands on the layer "ground". */
PlacementDef pc_default_placement(void);

/* Needs INDEX_POSITIONS too, if agents are in its way. */
Status pc_world_can_place(const World *world, Context *context, const Callbacks *callbacks, const PlacementDef *def,
                          PlacementResult *result);

/* Asks pc_world_can_place at the centre of each cell, in place of the footprint's own centre. Can fail with
 * PC_MAP_TOO_COSTLY, and does so sooner without fast paths, which leave every site to it. */
Status pc_world_placement_map(const World *world, Context *context, const Callbacks *callbacks, const PlacementDef *def,
                              const PlacementMap *map);

/* ---- Fog: api/fogs.c ---- */

/* If it fails, or a callback does not return, no cell has changed its state. It changes only the fog, and what the
 * world keeps for it. Needs INDEX_OBSTACLES, and INDEX_LIGHTS if the fog has a min_strength. Not for use inside a
 * callback. */
Status pc_fog_update(World *world, Context *context, const Callbacks *callbacks, Fog *fog);

/* Frees what the world keeps for a fog, or with `may_be_updating` leaves that to the next update of any fog. */
void pc_fog_release(World *world, Fog *fog, bool may_be_updating);

/* ---- Views and scans: api/views.c ---- */

/* It points into itself, so it must stay where it was filled in. */
typedef struct ViewDef {
    Viewpoint viewpoint; /* its filter may be replaced */
    AgentId observer;    /* or none */
    ObstacleId body;
    double range; /* of its longest zone, even if that one misses the level plane through the eye */

    /* These start at their defaults, which depend on the range. */
    bool by_rays;
    double arc_error; /* the manual's `tolerance` */
    FanSettings fan;
    int scan_rays;
    bool has_plane;
    TargetPlane plane;
} ViewDef;

void pc_view_from_point(ViewDef *def, Axes axes, Vec3 eye, double heading, double fov, double range,
                        double peripheral_range);

/* `zone` is PC_NONE for all of a view's zones, or a scan's main cone. `height` is that of the eye. The agent has
 * vision, and the filter points into that. Fails with PC_RANGE_TOO_LONG, and then `def->range` is that range. */
Status pc_view_from_agent(ViewDef *def, const World *world, AgentId agent, uint32_t zone, double height, bool is_scan);

/* `height` may be NULL for the light's own; otherwise it is measured from the position of the light, or of the agent
 * that it follows. The filter points into the light. It can fail as the one above does. */
Status pc_view_from_light(ViewDef *def, const World *world, LightId light, const double *height, bool is_scan);

/* How many rays its fan has, before any are bisected. */
double pc_view_ray_count(const ViewDef *def);

/* Lets the view through what its observer, if it has one, ignores. That lasts only until the world next changes. */
void pc_view_take_ignored(ViewDef *def, const World *world);

/* PC_OK, PC_ARC_ERROR_TOO_SMALL or PC_TOO_MANY_RAYS. */
Status pc_check_view(const ViewDef *def);

/* These need INDEX_OBSTACLES. Corners are relative to the eye, as in view/polygon.h. A ray that misses gives -1. */
typedef LIST(Vec2) CornerList;
typedef LIST(double) DistanceList;
Status pc_world_view(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                     CornerList *corners);
Status pc_world_scan(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                     DistanceList *distances);

/* ---- Views at a target's height: api/target_planes.c ---- */

/* Call straight after the matching pc_view_from_ function, to give the view a plane. `level` is the plane's z.
 * `target_height` is measured as that function's `height` is. */
void pc_view_plane_from_point(ViewDef *def, double level);
void pc_view_plane_from_agent(ViewDef *def, const World *world, AgentId agent, uint32_t zone, double target_height);
void pc_view_plane_from_light(ViewDef *def, const World *world, LightId light, double target_height);

/* As pc_world_view, but the corners are those of patches: see view/target_plane.h. The game's raycast is asked only
 * with `by_rays`. Can fail with PC_TOO_MANY_PATCHES or PC_VIEW_TOO_COSTLY. */
Status pc_world_plane_view(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                           CornerList *corners);

/* ---- Recordings: api/recordings.c ---- */

/* NULL when memory runs out. `watch` is NULL for the default. It is freed with the world at the latest, and may be
 * stopped or freed during a callback. If memory runs out in an update, it drops what it holds and goes on. */
typedef struct Recording Recording;
Recording *pc_recording_new(World *world, double seconds, const AgentId *watch, uint32_t watch_count);
void pc_recording_stop(World *world, Recording *recording);
void pc_recording_free(World *world, Recording *recording);

/* The line follows the event that is being sent, given by its place. With PC_NONE it belongs to the next update. */
Status pc_recording_log(const World *world, Recording *recording, Name text, uint32_t event);

/* The host sets the allocator, and frees the text even if writing it fails. It does not depend on the world. */
typedef struct PageText {
    Allocator allocator;
    char *bytes;
    size_t length, capacity;
} PageText;
Status pc_recording_page(const World *world, const Recording *recording, const PageDef *def, PageText *page);
void pc_page_free(PageText *page);

/* Has recordings ask again for an obstacle's name. They ask for those of agents and lights in every update. */
void pc_obstacle_renamed(World *world, ObstacleId obstacle);

/* ---- For tests: api/worlds.c ---- */

/* In a build with PERCEPTION_CHECKED, asserts every invariant of the world. Every update there ends with this. */
void pc_world_validate(const World *world);

/* How many updates have taken effect. */
uint64_t pc_world_update_count(const World *world);

#endif
