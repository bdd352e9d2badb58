// What the C++ loops over crowds share: agents in columns, view cones, a grid of targets, and their Lua functions.
#ifndef BENCH_CROWD_HPP
#define BENCH_CROWD_HPP

#include "embree.hpp"
#include "object.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#ifdef __AVX__
#include <immintrin.h>
#endif

constexpr unsigned lane_count = 8;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));
using LaneMask = int __attribute__((vector_size(lane_count * sizeof(int))));

constexpr double radians_per_degree = M_PI / 180;

inline unsigned mask_bits(const LaneMask &mask) {
#ifdef __AVX__
    return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(mask)));
#else
    unsigned bits = 0;
    for (unsigned i = 0; i < lane_count; i++) bits |= (mask[i] & 1U) << i;
    return bits;
#endif
}

inline Lanes load(const float &first) {
    Lanes lanes;
    std::memcpy(&lanes, &first, sizeof lanes);
    return lanes;
}

struct Direction {
    float x, y;
};

// The cosine and the sine by their series, as good as a float holds. Unlike the C library's, a loop over it vectorizes.
inline Direction direction_of(float degrees) {
    int half_turns = static_cast<int>(degrees * (1.0F / 180) + std::copysign(0.5F, degrees));
    float angle = (degrees - 180 * static_cast<float>(half_turns)) * static_cast<float>(radians_per_degree);
    float squared = angle * angle, cosine = 1, sine = 1;
    for (int power = 12; power > 0; power -= 2) {
        cosine = 1 - cosine * (squared * (1 / static_cast<float>(power * (power - 1))));
        sine = 1 - sine * (squared * (1 / static_cast<float>(power * (power + 1))));
    }
    auto sign = static_cast<float>(1 - 2 * (half_turns & 1));
    return {sign * cosine, sign * sine * angle};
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

    // `poses` holds x, y, z and heading for each agent. All stand on the ground, so z is not read.
    void move(const float *poses) {
        for (size_t i = 0; i < count; i++) {
            Direction forward = direction_of(poses[4 * i + 3]);
            x[i] = poses[4 * i];
            y[i] = poses[4 * i + 1];
            forward_x[i] = forward.x;
            forward_y[i] = forward.y;
        }
    }
};

struct Box {
    float left, bottom, right, top;

    void add(float x, float y) {
        *this = {std::min(left, x), std::min(bottom, y), std::max(right, x), std::max(top, y)};
    }
};

struct Cone {
    float range, cos_half, sin_half;

    static Cone of(double range, double fov) {
        double half = fov / 2 * radians_per_degree;
        return {static_cast<float>(range), static_cast<float>(std::cos(half)), static_cast<float>(std::sin(half))};
    }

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
    // The cone must be under 180 degrees wide.
    template <typename Forward> unsigned test(Lanes x, Lanes y, Forward forward_x, Forward forward_y) const {
        Lanes squared = x * x + y * y;
        Lanes ahead = x * forward_x + y * forward_y;
        return mask_bits((squared <= range * range) & (ahead >= 0) &
                         (ahead * ahead >= squared * (cos_half * cos_half)));
    }
};

// A bit for each of the first `count` lanes.
inline unsigned first_lanes(uint32_t count) { return (1U << std::min(count, lane_count)) - 1; }

// Visits each index in [begin, end) whose bit is set by `test`, which judges eight from a given index on.
template <typename Test, typename Visit> void for_each_inside(uint32_t begin, uint32_t end, Test test, Visit visit) {
    for (uint32_t group = begin; group < end; group += lane_count) {
        unsigned inside = test(group) & first_lanes(end - group);
        for (; inside != 0; inside &= inside - 1) visit(group + __builtin_ctz(inside));
    }
}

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

    // Visits the start and the end in `members` of each row of the cells under `box`.
    template <typename Visit> void for_each_run(const Box &box, Visit visit) const {
        int left = column_of(box.left), right = column_of(box.right), top = row_of(box.top);
        for (int row = row_of(box.bottom); row <= top; row++) {
            const uint32_t *starts = &cell_starts[static_cast<size_t>(row) * columns];
            visit(starts[left], starts[right + 1]);
        }
    }
};

// move(crowd, poses) -> nanoseconds. The poses are packed as lines are, four numbers to an agent.
template <typename Crowd> int l_move(lua_State *L) {
    Agents &agents = check_object<Crowd>(L, 1).poses();
    const Lines *poses = bench_check_lines(L, 2);
    luaL_argcheck(L, poses->count == agents.count, 2, "each agent needs one pose");
    double start = bench_now();
    agents.move(poses->floats);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// update(crowd, level, casting) -> nanoseconds
template <typename Crowd, typename Level> int l_update(lua_State *L) {
    auto &crowd = check_object<Crowd>(L, 1);
    const auto &level = check_object<Level>(L, 2);
    Casting casting = check_casting(L, 3);
    double start = bench_now();
    crowd.update(level, casting);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

struct Sighting {
    uint32_t observer, target;
    float strength;
};

// each_sighting(crowd, function(observer, target, strength)), with agents numbered from 1
template <typename Crowd> int l_each_sighting(lua_State *L) {
    const auto &crowd = check_object<Crowd>(L, 1);
    for (size_t i = 0; i < crowd.sighting_count(); i++) {
        Sighting sighting = crowd.sighting(i);
        lua_pushvalue(L, 2);
        lua_pushinteger(L, sighting.observer + 1);
        lua_pushinteger(L, sighting.target + 1);
        lua_pushnumber(L, sighting.strength);
        lua_call(L, 3, 0);
    }
    return 0;
}

#endif
