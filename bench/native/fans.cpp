// perception.bench.fans: the ray fan and the cone scan, over Embree.
#include "caster.hpp"
#include "object.hpp"

#include <cmath>

namespace {

constexpr double radians_per_degree = M_PI / 180;

struct Point {
    float x, y;
};

struct Ray {
    Point direction;
    float distance;
};

// Rays at even angles, whose directions are worked out once and only turned for each eye.
struct Spread {
    Rays rays;
    std::vector<float> cosines, sines;

    Spread(size_t count, double first_degrees, double step_degrees, float range) : rays(count, range) {
        rays.count = count;
        for (size_t i = 0; i < count; i++) {
            double angle = (first_degrees + static_cast<double>(i) * step_degrees) * radians_per_degree;
            cosines.push_back(static_cast<float>(std::cos(angle)));
            sines.push_back(static_cast<float>(std::sin(angle)));
        }
    }

    void aim(const BenchEye &eye) {
        auto cosine = static_cast<float>(std::cos(eye.heading * radians_per_degree));
        auto sine = static_cast<float>(std::sin(eye.heading * radians_per_degree));
        rays.eye_x = static_cast<float>(eye.x);
        rays.eye_y = static_cast<float>(eye.y);
        for (size_t i = 0; i < rays.count; i++) rays.x[i] = cosines[i] * cosine - sines[i] * sine;
        for (size_t i = 0; i < rays.count; i++) rays.y[i] = cosines[i] * sine + sines[i] * cosine;
    }
};

Ray ray_at(const Rays &rays, size_t index) { return {{rays.x[index], rays.y[index]}, rays.distance[index]}; }

// An all-round fan. Its edges are bisected side by side, so that each round of them is one batch.
class Fan {
  public:
    Fan(size_t count, float range, int rounds, float edge_threshold)
        : spread(count, 180, -360 / static_cast<double>(count), range), middles(count, range), bisections(rounds),
          threshold(edge_threshold), half_step(M_PI / static_cast<double>(count)) {
        for (int round = 0; round < bisections; round++) {
            sum_to_unit.push_back(static_cast<float>(0.5 / std::cos(std::ldexp(half_step, -round))));
        }
    }

    void look(const BenchEye &eye, Caster &spread_caster, Caster &edge_caster) {
        spread.aim(eye);
        spread_caster.cast(spread.rays);
        find_edges();
        for (int round = 0; round < bisections && !edges.empty(); round++) bisect(edge_caster, sum_to_unit[round]);
        make_outline();
    }

    double area() const {
        double twice = 0;
        Point last = outline.back();
        for (Point point : outline) {
            twice += (static_cast<double>(last.x) - point.x) * (static_cast<double>(last.y) + point.y);
            last = point;
        }
        return std::abs(twice) / 2;
    }

  private:
    struct Edge {
        size_t after; // the ray of the spread that comes before it
        float reference;
        Ray before, beyond;
    };

    bool differ(float a, float b) const {
        return std::abs(a - b) > threshold || (a < middles.range) != (b < middles.range);
    }

    void find_edges() {
        const Rays &rays = spread.rays;
        edges.clear();
        for (size_t i = 0; i < rays.count; i++) {
            size_t next = i + 1 < rays.count ? i + 1 : 0;
            if (differ(rays.distance[i], rays.distance[next])) {
                edges.push_back({i, rays.distance[i], ray_at(rays, i), ray_at(rays, next)});
            }
        }
        middles.eye_x = rays.eye_x;
        middles.eye_y = rays.eye_y;
        middles.count = edges.size();
    }

    void bisect(Caster &caster, float scale) {
        for (size_t i = 0; i < edges.size(); i++) {
            middles.x[i] = (edges[i].before.direction.x + edges[i].beyond.direction.x) * scale;
            middles.y[i] = (edges[i].before.direction.y + edges[i].beyond.direction.y) * scale;
        }
        caster.cast(middles);
        for (size_t i = 0; i < edges.size(); i++) {
            Edge &edge = edges[i];
            (differ(edge.reference, middles.distance[i]) ? edge.beyond : edge.before) = ray_at(middles, i);
        }
    }

    void make_outline() {
        const Rays &rays = spread.rays;
        outline.resize(rays.count + 2 * edges.size());
        Point *point = outline.data();
        auto add = [&](Ray ray) {
            *point++ = {rays.eye_x + ray.direction.x * ray.distance, rays.eye_y + ray.direction.y * ray.distance};
        };
        size_t next = 0;
        for (const Edge &edge : edges) {
            for (; next <= edge.after; next++) add(ray_at(rays, next));
            add(edge.before);
            add(edge.beyond);
        }
        for (; next < rays.count; next++) add(ray_at(rays, next));
    }

    Spread spread;
    Rays middles;
    int bisections;
    float threshold;
    double half_step;
    std::vector<float> sum_to_unit; // for each round, what scales the sum of an edge's two directions to length 1
    std::vector<Edge> edges;
    std::vector<Point> outline;
};

constexpr size_t max_rays = 1024;

size_t check_ray_count(lua_State *L, int index) {
    lua_Integer count = luaL_checkinteger(L, index);
    luaL_argcheck(L, count >= 3 && static_cast<size_t>(count) <= max_rays, index, "too few or too many rays");
    return static_cast<size_t>(count);
}

float check_float(lua_State *L, int index) { return static_cast<float>(luaL_checknumber(L, index)); }

// caster(level, batch, coherent) -> caster, which keeps the level alive
int l_caster(lua_State *L) {
    static const char *const names[] = {"single rays",   "stream",        "packets of 4", "packets of 8",
                                        "packets of 16", "packet stream", nullptr};
    const auto &level = check_object<EmbreeLevel>(L, 1);
    auto batch = static_cast<Batch>(luaL_checkoption(L, 2, nullptr, names));
    push_object<Caster>(L, level, batch, lua_toboolean(L, 3) != 0, max_rays);
    lua_pushvalue(L, 1);
    lua_setuservalue(L, -2);
    return 1;
}

// views(caster, edge_caster, eyes, range, rays, bisections, threshold[, areas]) -> nanoseconds
int l_views(lua_State *L) {
    auto &spread_caster = check_object<Caster>(L, 1);
    auto &edge_caster = check_object<Caster>(L, 2);
    const Eyes *eyes = bench_check_eyes(L, 3);
    bool wants_areas = lua_istable(L, 8);
    auto &fan = push_object<Fan>(L, check_ray_count(L, 5), check_float(L, 4), static_cast<int>(luaL_checkinteger(L, 6)),
                                 check_float(L, 7));
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        fan.look(eyes->items[i], spread_caster, edge_caster);
        if (wants_areas) bench_append(L, 8, fan.area());
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// scans(caster, eyes, range, fov, rays[, distances]) -> nanoseconds
int l_scans(lua_State *L) {
    auto &caster = check_object<Caster>(L, 1);
    const Eyes *eyes = bench_check_eyes(L, 2);
    float range = check_float(L, 3);
    double fov = luaL_checknumber(L, 4);
    size_t count = check_ray_count(L, 5);
    bool wants_distances = lua_istable(L, 6);
    double slice = fov / static_cast<double>(count);
    auto &spread = push_object<Spread>(L, count, (fov - slice) / 2, -slice, range);
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        spread.aim(eyes->items[i]);
        caster.cast(spread.rays);
        for (float &distance : spread.rays.distance) distance = distance < range ? distance : -1;
        if (wants_distances) {
            for (float distance : spread.rays.distance) bench_append(L, 6, distance);
        }
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_fans(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"caster", l_caster}, {"views", l_views}, {"scans", l_scans}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
