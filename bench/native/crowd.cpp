// perception.bench.crowd: the loop that a C++ game would write in place of world:update.
// Each frame it finds the pairs that pass the cone test, eight at a time, and hands them to Embree in one batch.
// It only lists who sees whom: it keeps no history and sends no events.
#include "embree.hpp"
#include "object.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace {

constexpr unsigned lane_count = 8;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));
using LaneMask = int __attribute__((vector_size(lane_count * sizeof(int))));

constexpr double radians_per_degree = M_PI / 180;

unsigned mask_bits(const LaneMask &mask) {
#ifdef __AVX__
    return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(mask)));
#else
    unsigned bits = 0;
    for (unsigned i = 0; i < lane_count; i++) bits |= (mask[i] & 1U) << i;
    return bits;
#endif
}

Lanes load(const float &first) {
    Lanes lanes;
    std::memcpy(&lanes, &first, sizeof lanes);
    return lanes;
}

struct Agent {
    float x, y, forward_x, forward_y;
};

// A column for each field, padded so that eight values can be loaded from any agent on.
struct Agents {
    size_t count;
    std::vector<float> x, y, forward_x, forward_y;

    explicit Agents(size_t size) : count(size), x(size + lane_count), y(x), forward_x(x), forward_y(x) {}

    Agent operator[](size_t i) const { return {x[i], y[i], forward_x[i], forward_y[i]}; }
};

struct Box {
    float left, bottom, right, top;

    void add(float x, float y) {
        *this = {std::min(left, x), std::min(bottom, y), std::max(right, x), std::max(top, y)};
    }
};

// A view cone under 180 degrees wide.
struct Cone {
    float range, cos_half, sin_half;

    Box bounds(const Agent &eye) const {
        // How far the cone reaches along an axis that its forward has these parts along and across.
        auto reach = [this](float along, float across) {
            float edge = along * cos_half + std::abs(across) * sin_half;
            return range * (along >= cos_half ? 1 : std::max(edge, 0.0F));
        };
        return {eye.x - reach(-eye.forward_x, eye.forward_y), eye.y - reach(-eye.forward_y, eye.forward_x),
                eye.x + reach(eye.forward_x, eye.forward_y), eye.y + reach(eye.forward_y, eye.forward_x)};
    }

    // A bit for each of eight offsets from an eye that is inside. Forward is one for all, or one each.
    template <typename Forward> unsigned test(Lanes x, Lanes y, Forward forward_x, Forward forward_y) const {
        Lanes squared = x * x + y * y;
        Lanes ahead = x * forward_x + y * forward_y;
        return mask_bits((squared <= range * range) & (ahead >= 0) &
                         (ahead * ahead >= squared * (cos_half * cos_half)));
    }
};

// A run of agents. Sorting leaves them in order of cell, so a span of a row is one run of memory.
struct Team {
    uint32_t first = 0, count = 0;
    std::vector<uint32_t> members, cell_starts, cells;
    std::vector<float> xs, ys;
    Box extent = {};
    float cells_per_unit = 0;
    int columns = 0, rows = 0;

    Team(uint32_t first_agent, uint32_t agent_count)
        : first(first_agent), count(agent_count), members(count), cells(count), xs(count + lane_count),
          ys(count + lane_count) {
        std::iota(members.begin(), members.end(), first);
    }

    int column_of(float x) const {
        return std::clamp(static_cast<int>((x - extent.left) * cells_per_unit), 0, columns - 1);
    }

    int row_of(float y) const {
        return std::clamp(static_cast<int>((y - extent.bottom) * cells_per_unit), 0, rows - 1);
    }

    void sort(const Agents &agents, float cell_size) {
        const float *x = &agents.x[first];
        const float *y = &agents.y[first];
        extent = {*x, *y, *x, *y};
        for (uint32_t i = 0; i < count; i++) extent.add(x[i], y[i]);
        cells_per_unit = 1 / cell_size;
        columns = static_cast<int>((extent.right - extent.left) * cells_per_unit) + 1;
        rows = static_cast<int>((extent.top - extent.bottom) * cells_per_unit) + 1;

        cell_starts.assign(static_cast<size_t>(columns) * rows + 1, 0);
        for (uint32_t i = 0; i < count; i++) {
            cells[i] = row_of(y[i]) * columns + column_of(x[i]);
            cell_starts[cells[i]]++;
        }
        std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = --cell_starts[cells[i]];
            members[place] = first + i;
            xs[place] = x[i];
            ys[place] = y[i];
        }
    }
};

// Visits each index in [begin, end) whose bit is set by `test`, which judges eight from a given index on.
template <typename Test, typename Visit> void for_each_inside(uint32_t begin, uint32_t end, Test test, Visit visit) {
    for (uint32_t group = begin; group < end; group += lane_count) {
        unsigned inside = test(group) & ((1U << std::min(end - group, lane_count)) - 1);
        for (; inside != 0; inside &= inside - 1) visit(group + __builtin_ctz(inside));
    }
}

struct Pair {
    uint32_t observer, target;
};

class Crowd {
  public:
    Crowd(uint32_t first_count, uint32_t second_count, bool both_look, Cone view, float cell)
        : agents(first_count + second_count), teams{Team(0, first_count), Team(first_count, second_count)},
          mutual(both_look), cone(view), cell_size(cell) {}

    Agents &poses() { return agents; }
    size_t sighting_count() const { return seen; }
    Pair sighting(size_t i) const { return pairs[i]; }

    void update(const EmbreeLevel &level, Casting casting) {
        candidates = 0;
        if (cell_size > 0) {
            teams[1].sort(agents, cell_size);
            if (mutual) teams[0].sort(agents, cell_size);
        }
        auto gather = cell_size > 0 ? &Crowd::gather_from_grid : &Crowd::gather_from_all;
        (this->*gather)(teams[0], teams[1]);
        if (mutual) (this->*gather)(teams[1], teams[0]);

        level.sight(casting, ends.data(), candidates, clear.get());
        seen = 0;
        for (size_t i = 0; i < candidates; i++) {
            pairs[seen] = pairs[i];
            seen += clear[i] ? 1 : 0;
        }
    }

  private:
    Agents agents;
    std::vector<Pair> pairs; // the candidates; after update, the first `seen` are the sightings
    size_t seen = 0;
    std::array<Team, 2> teams;
    bool mutual;
    Cone cone;
    float cell_size;
    size_t candidates = 0;
    std::vector<float> ends;
    std::unique_ptr<bool[]> clear;

    void reserve(size_t count) {
        if (count <= pairs.size()) return;
        pairs.resize(2 * count);
        ends.resize(4 * pairs.size());
        clear = std::make_unique<bool[]>(pairs.size());
    }

    void add_candidate(uint32_t observer, uint32_t target) {
        const float line[] = {agents.x[observer], agents.y[observer], agents.x[target], agents.y[target]};
        std::memcpy(&ends[4 * candidates], line, sizeof line);
        pairs[candidates++] = {observer, target};
    }

    // With few targets no grid pays, and rays to one target, coming together, suit Embree's streams.
    void gather_from_all(const Team &observers, const Team &targets) {
        for (uint32_t target : targets.members) {
            reserve(candidates + observers.count);
            const Agent aim = agents[target];
            for_each_inside(
                observers.first, observers.first + observers.count,
                [&](uint32_t i) {
                    return cone.test(aim.x - load(agents.x[i]), aim.y - load(agents.y[i]), load(agents.forward_x[i]),
                                     load(agents.forward_y[i]));
                },
                [&](uint32_t i) { add_candidate(i, target); });
        }
    }

    void gather_from_grid(const Team &observers, const Team &targets) {
        for (uint32_t observer : observers.members) {
            reserve(candidates + targets.count);
            const Agent eye = agents[observer];
            Box box = cone.bounds(eye);
            int left = targets.column_of(box.left);
            int right = targets.column_of(box.right);
            int top = targets.row_of(box.top);
            for (int row = targets.row_of(box.bottom); row <= top; row++) {
                const uint32_t *starts = &targets.cell_starts[static_cast<size_t>(row) * targets.columns];
                for_each_inside(
                    starts[left], starts[right + 1],
                    [&](uint32_t i) {
                        return cone.test(load(targets.xs[i]) - eye.x, load(targets.ys[i]) - eye.y, eye.forward_x,
                                         eye.forward_y);
                    },
                    [&](uint32_t i) { add_candidate(observer, targets.members[i]); });
            }
        }
    }
};

// new(first team's size, second team's size, mutual, range, fov, cell size) -> crowd
// The first team looks at the second; if mutual, the second looks back. A cell size of 0 means no grid.
int l_new(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 1);
    lua_Integer second = luaL_checkinteger(L, 2);
    double fov = luaL_checknumber(L, 5);
    luaL_argcheck(L, first > 0, 1, "a team needs an agent");
    luaL_argcheck(L, second > 0, 2, "a team needs an agent");
    luaL_argcheck(L, fov < 180, 5, "the cone test needs a fov under 180");
    Cone cone = {static_cast<float>(luaL_checknumber(L, 4)), static_cast<float>(std::cos(fov / 2 * radians_per_degree)),
                 static_cast<float>(std::sin(fov / 2 * radians_per_degree))};
    push_object<Crowd>(L, static_cast<uint32_t>(first), static_cast<uint32_t>(second), lua_toboolean(L, 3) != 0, cone,
                       static_cast<float>(luaL_checknumber(L, 6)));
    return 1;
}

// set_poses(crowd, {x, y, z, heading, ...})
int l_set_poses(lua_State *L) {
    Agents &agents = check_object<Crowd>(L, 1).poses();
    luaL_checktype(L, 2, LUA_TTABLE);
    for (size_t i = 0; i < agents.count; i++) {
        auto heading = static_cast<float>(bench_number_at(L, 2, 4 * i + 4) * radians_per_degree);
        agents.x[i] = static_cast<float>(bench_number_at(L, 2, 4 * i + 1));
        agents.y[i] = static_cast<float>(bench_number_at(L, 2, 4 * i + 2));
        agents.forward_x[i] = std::cos(heading);
        agents.forward_y[i] = std::sin(heading);
    }
    return 0;
}

// update(crowd, level, casting) -> nanoseconds
int l_update(lua_State *L) {
    auto &crowd = check_object<Crowd>(L, 1);
    const auto &level = check_object<EmbreeLevel>(L, 2);
    Casting casting = check_casting(L, 3);
    double start = bench_now();
    crowd.update(level, casting);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// each_sighting(crowd, function(observer, target)), with agents numbered from 1
int l_each_sighting(lua_State *L) {
    const auto &crowd = check_object<Crowd>(L, 1);
    for (size_t i = 0; i < crowd.sighting_count(); i++) {
        lua_pushvalue(L, 2);
        lua_pushinteger(L, crowd.sighting(i).observer + 1);
        lua_pushinteger(L, crowd.sighting(i).target + 1);
        lua_call(L, 2, 0);
    }
    return 0;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_crowd(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", l_new},
                                         {"set_poses", l_set_poses},
                                         {"update", l_update},
                                         {"each_sighting", l_each_sighting},
                                         {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
