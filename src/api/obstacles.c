#include "api/api.h"

#include "scene/obstacle_state.h"
#include "shape/circle_sphere.h"
#include "shape/mesh/mesh.h"
#include "shape/prism.h"
#include "shape/terrain/terrain.h"
#include "shape/tiles.h"
#include "world/edits.h"

ObstacleDef pc_default_obstacle(ShapeKind kind) {
    ObstacleDef def;
    PC_ZERO(def);
    def.kind = kind;
    def.opacity = def.cell_size = 1;
    def.layer = kind == SHAPE_TERRAIN ? LAYER_GROUND : LAYER_DEFAULT;
    def.enabled = true;
    return def;
}

Status pc_check_grid_size(int columns, int rows, double cell_size) {
    if (columns > PC_MAX_GRID_SIDE || rows > PC_MAX_GRID_SIDE || (double)columns * rows > PC_MAX_GRID_CELLS)
        return PC_GRID_TOO_LARGE;
    return cell_size * (columns > rows ? columns : rows) > PC_MAX_COORDINATE ? PC_GRID_TOO_WIDE : PC_OK;
}

static size_t bytes_for_shape(const ObstacleDef *def) {
    switch (def->kind) {
    case SHAPE_WALL:
    case SHAPE_POLYGON: return pc_prism_bytes(def->kind, def->point_count);
    case SHAPE_BOX: return pc_prism_bytes(def->kind, 4);
    case SHAPE_TILES: return pc_tiles_bytes(def->columns, def->rows);
    case SHAPE_TERRAIN: return pc_terrain_bytes(def->columns, def->rows);
    case SHAPE_MESH: return pc_mesh_bytes(def->vertex_count, def->triangle_count);
    default: return sizeof(Round);
    }
}

static void init_shape(Shape *shape, const ObstacleDef *def, void *mesh_scratch) {
    size_t cells = (size_t)def->columns * (size_t)def->rows;
    switch (def->kind) {
    case SHAPE_WALL:
    case SHAPE_POLYGON:
        pc_prism_init((Prism *)shape, def->kind, def->point_count, def->closed || def->kind == SHAPE_POLYGON);
        memcpy(prism_points((Prism *)shape), def->points, def->point_count * sizeof(Vec2));
        break;
    case SHAPE_BOX:
        pc_prism_init((Prism *)shape, def->kind, 4, true);
        prism_points((Prism *)shape)[0] = def->size;
        break;
    case SHAPE_TILES: pc_tiles_init((Tiles *)shape, def->columns, def->rows, def->cell_size, def->tiles); break;
    case SHAPE_TERRAIN:
        pc_terrain_init((Terrain *)shape, def->columns, def->rows, def->cell_size);
        if (def->write_heights) {
            def->write_heights(def, terrain_sample((Terrain *)shape, 0, 0));
        } else {
            memcpy(terrain_sample((Terrain *)shape, 0, 0), def->heights, cells * sizeof(double));
        }
        pc_terrain_update_pyramid((Terrain *)shape, cell_rect(0, 0, def->columns - 2, def->rows - 2));
        break;
    case SHAPE_MESH:
        pc_mesh_init((Mesh *)shape, def->vertex_count, def->triangle_count);
        memcpy(mesh_vertices((Mesh *)shape), def->vertices, def->vertex_count * sizeof(Vec3));
        memcpy(mesh_indices((Mesh *)shape), def->indices, 3 * (size_t)def->triangle_count * sizeof(uint32_t));
        pc_mesh_build((Mesh *)shape, mesh_scratch);
        break;
    default: pc_round_init((Round *)shape, def->kind, def->radius); break;
    }
    shape->position = def->position;
    shape->height = def->kind == SHAPE_SPHERE || shape->type->faces ? 0 : def->height;
}

/* From a WallSide to an obstacle's blocking_side, or back. Which way is right depends on the axes. */
static int8_t side_in_axes(const Scene *scene, int side) { return (int8_t)(side * (int)axes_rightward(scene->axes)); }

Status pc_obstacle_add(World *world, const ObstacleDef *def, ObstacleId *obstacle) {
    Scene *scene = &world->scene;
    Status status = kind_is_grid(def->kind) ? pc_check_grid_size(def->columns, def->rows, def->cell_size) : PC_OK;
    if (status != PC_OK) return status;
    if (scene->pool.count >= PC_MAX_OBSTACLES) return PC_TOO_MANY_OBSTACLES;
    if (!pc_scene_reserve_layer(scene, def->layer) || !pc_before_obstacle_add(world)) return PC_NO_MEMORY;
    size_t scratch_bytes = def->kind == SHAPE_MESH ? pc_mesh_scratch_bytes(def->triangle_count) : 0;
    void *scratch = scratch_bytes > 0 ? allocate(&world->allocator, scratch_bytes) : NULL;
    if (scratch_bytes > 0 && !scratch) return PC_NO_MEMORY;

    Obstacle *added = pc_obstacle_pool_add(&scene->pool, &world->allocator, bytes_for_shape(def));
    if (added) {
        added->heading = def->heading;
        added->opacity = def->opacity;
        added->opacity_depth = kind_is_solid(def->kind) ? def->opacity_depth : 0;
        added->blocking_side = side_in_axes(scene, def->kind == SHAPE_WALL ? def->blocks_from : WALL_BOTH_SIDES);
        added->layer = def->layer;
        added->enabled = def->enabled;
        init_shape(obstacle_shape(added), def, scratch);
        pc_scene_add(scene, added);
        *obstacle = added->id;
    }
    deallocate(&world->allocator, scratch, scratch_bytes);
    return memory_status(added != NULL);
}

Status pc_obstacle_remove(World *world, ObstacleId obstacle) {
    Obstacle *removed = obstacle_by_id(&world->scene.pool, obstacle);
    if (!pc_before_obstacle_edit(world, removed)) return PC_NO_MEMORY;
    if (removed->owner != NO_INDEX) pc_world_set_body(world, agent_at(&world->agents, removed->owner), NULL);
    pc_scene_remove(&world->scene, removed);
    return PC_OK;
}

Status pc_obstacle_set(World *world, ObstacleId obstacle, ObstacleField field, const ObstacleDef *def) {
    Scene *scene = &world->scene;
    Obstacle *changed = obstacle_by_id(&scene->pool, obstacle);
    Shape *shape = obstacle_shape(changed);
    if (field == OBSTACLE_LAYER && !pc_scene_reserve_layer(scene, def->layer)) return PC_NO_MEMORY;
    if (!pc_before_obstacle_edit(world, changed)) return PC_NO_MEMORY;
    pc_scene_mark_dirty(scene, changed);
    switch (field) {
    case OBSTACLE_LAYER: pc_scene_set_layer(scene, changed, def->layer); return PC_OK;
    case OBSTACLE_ENABLED: pc_scene_set_enabled(scene, changed, def->enabled); return PC_OK;
    case OBSTACLE_OPACITY: changed->opacity = def->opacity; return PC_OK;
    case OBSTACLE_OPACITY_DEPTH:
        PC_ASSERT(kind_is_solid(shape->type->kind));
        changed->opacity_depth = def->opacity_depth;
        return PC_OK;
    case OBSTACLE_BLOCKS_FROM:
        PC_ASSERT(shape->type->kind == SHAPE_WALL);
        changed->blocking_side = side_in_axes(scene, def->blocks_from);
        return PC_OK;
    case OBSTACLE_POSITION: shape->position = def->position; break;
    case OBSTACLE_HEADING: changed->heading = def->heading; break;
    case OBSTACLE_HEIGHT: shape->height = def->height; break;
    case OBSTACLE_SIZE:
        PC_ASSERT(shape->type->kind == SHAPE_BOX);
        prism_points((Prism *)shape)[0] = def->size;
        shape->height = def->height;
        break;
    case OBSTACLE_RADIUS:
        PC_ASSERT(shape->type->kind == SHAPE_CIRCLE || shape->type->kind == SHAPE_SPHERE);
        ((Round *)shape)->radius = def->radius;
        break;
    }
    pc_scene_update_transform(scene, changed);
    return PC_OK;
}

Status pc_obstacle_set_cell(World *world, ObstacleId obstacle, int column, int row, double value) {
    Obstacle *grid = obstacle_by_id(&world->scene.pool, obstacle);
    const uint32_t cell = pc_cell_number(grid, column, row);
    if (!pc_before_cell_edit(world, grid, cell)) return PC_NO_MEMORY;
    pc_edit_cell(world, grid, cell, value);
    return PC_OK;
}

static void read_shape(const Shape *shape, ObstacleDef *def) {
    const Prism *prism = (const Prism *)shape;
    const Mesh *mesh = (const Mesh *)shape;
    switch (def->kind) {
    case SHAPE_WALL:
    case SHAPE_POLYGON:
        def->closed = prism->closed;
        def->points = prism_points(prism);
        def->point_count = prism->corner_count;
        break;
    case SHAPE_BOX: def->size = prism_points(prism)[0]; break;
    case SHAPE_TILES: def->tiles = tile_at((const Tiles *)shape, 0, 0); break;
    case SHAPE_TERRAIN: def->heights = terrain_sample((const Terrain *)shape, 0, 0); break;
    case SHAPE_MESH:
        def->vertices = mesh_vertices(mesh);
        def->indices = mesh_indices(mesh);
        def->vertex_count = mesh->vertex_count;
        def->triangle_count = mesh->triangle_count;
        break;
    default: def->radius = ((const Round *)shape)->radius; break;
    }
    if (!kind_is_grid(def->kind)) return;
    def->columns = shape_cells(shape)->columns + (def->kind == SHAPE_TERRAIN);
    def->rows = shape_cells(shape)->rows + (def->kind == SHAPE_TERRAIN);
    def->cell_size = shape_cells(shape)->size;
}

void pc_obstacle_read(const World *world, ObstacleId obstacle, ObstacleDef *def) {
    const Obstacle *read = obstacle_by_id(&world->scene.pool, obstacle);
    const Shape *shape = obstacle_shape(read);
    *def = pc_default_obstacle(shape->type->kind);
    def->position = shape->position;
    def->height = shape->height;
    def->heading = read->heading;
    def->opacity = read->opacity;
    def->opacity_depth = read->opacity_depth;
    def->blocks_from = (WallSide)side_in_axes(&world->scene, read->blocking_side);
    def->layer = read->layer;
    def->enabled = read->enabled;
    read_shape(shape, def);
}

uint64_t pc_obstacle_number(const World *world, ObstacleId obstacle) {
    return obstacle_by_id(&world->scene.pool, obstacle)->serial + 1;
}

AgentId pc_obstacle_owner(const World *world, ObstacleId obstacle) {
    return id_pool_at(&world->agents.ids, obstacle_by_id(&world->scene.pool, obstacle)->owner);
}

bool pc_obstacle_contains(const World *world, ObstacleId obstacle, Vec3 point) {
    return shape_locate(obstacle_shape(obstacle_by_id(&world->scene.pool, obstacle)), point) != LOCATION_OUTSIDE;
}

bool pc_obstacle_cell_at(const World *world, ObstacleId obstacle, Vec2 point, int *column, int *row) {
    return pc_cell_at(shape_cells(obstacle_shape(obstacle_by_id(&world->scene.pool, obstacle))), point, column, row);
}
