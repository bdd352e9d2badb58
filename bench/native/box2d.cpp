// perception.bench.box2d: line of sight by Box2D's ray casts, stopping at the first hit.
#include "object.hpp"

#include <box2d/box2d.h>

#include <vector>

namespace {

// One unit is one metre: Box2D pads its boxes by 0.1 m, so the usual smaller scale culls worse.
class Box2dLevel {
  public:
    explicit Box2dLevel(const Lines &walls) : edges(walls.count) {
        b2BodyDef still;
        b2Body *body = world.CreateBody(&still);
        for (size_t i = 0; i < walls.count; i++) {
            const float *wall = walls.floats + 4 * i;
            edges[i].SetTwoSided({wall[0], wall[1]}, {wall[2], wall[3]});
            tree.CreateProxy(body->CreateFixture(&edges[i], 0)->GetAABB(0), &edges[i]);
        }
    }

    // As a game asks.
    bool world_blocks(b2Vec2 a, b2Vec2 b) const {
        AnyFixture callback;
        world.RayCast(&callback, a, b);
        return callback.hit;
    }

    // The same tree and edge test without the world, so that the walk is compiled here, with no virtual calls.
    bool tree_blocks(b2Vec2 a, b2Vec2 b) const {
        AnyEdge callback = {tree};
        tree.RayCast(&callback, {a, b, 1});
        return callback.hit;
    }

  private:
    // To both callbacks' callers, 0 means stop and -1 means go on.
    struct AnyFixture final : b2RayCastCallback {
        bool hit = false;

        float ReportFixture(b2Fixture * /*fixture*/, const b2Vec2 & /*point*/, const b2Vec2 & /*normal*/,
                            float /*fraction*/) override {
            hit = true;
            return 0;
        }
    };

    struct AnyEdge {
        const b2DynamicTree &tree;
        bool hit = false;

        float RayCastCallback(const b2RayCastInput &input, int32 proxy) {
            b2Transform identity;
            identity.SetIdentity();
            b2RayCastOutput output;
            const auto *edge = static_cast<const b2EdgeShape *>(tree.GetUserData(proxy));
            hit = edge->b2EdgeShape::RayCast(&output, input, identity, 0);
            return hit ? 0 : -1;
        }
    };

    std::vector<b2EdgeShape> edges;
    b2World world{b2Vec2(0, 0)};
    b2DynamicTree tree;
};

// level(walls) -> level
int l_level(lua_State *L) {
    push_object<Box2dLevel>(L, *bench_check_lines(L, 1));
    return 1;
}

// sight(level, lines, "world" | "tree") -> nanoseconds
int l_sight(lua_State *L) {
    static const char *const entries[] = {"world", "tree", nullptr};
    const auto &level = check_object<Box2dLevel>(L, 1);
    const Lines *lines = bench_check_lines(L, 2);
    bool by_tree = luaL_checkoption(L, 3, nullptr, entries) == 1;
    double start = bench_now();
    for (size_t i = 0; i < lines->count; i++) {
        const float *ends = lines->floats + 4 * i;
        b2Vec2 a(ends[0], ends[1]);
        b2Vec2 b(ends[2], ends[3]);
        // Box2D asserts that a ray has a length.
        lines->clear[i] = a == b || !(by_tree ? level.tree_blocks(a, b) : level.world_blocks(a, b));
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_box2d(lua_State *L) {
    static const luaL_Reg functions[] = {{"level", l_level}, {"sight", l_sight}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
