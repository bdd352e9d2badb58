// perception.bench.ray_tables: fog of war in the manner of the Recoil engine, written from the idea and not its source.
// Each radius has one table of rays, which serves all four quarters. A unit keeps its cells as runs until it changes
// cell, units that look from the same place share them, and the map counts how many see each cell. Up is +z.
#include "batch.h"
#include "object.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <unordered_map>

namespace {

constexpr size_t unit_width = 4; // x, y, the height of its eye above the ground, and its range; all in cells

struct Offset {
    int x, y;
};

// The rays of one quarter, from the centre to each cell of the rim, and to any cell that those miss.
class RayTable {
  public:
    explicit RayTable(int sight_radius) : radius(sight_radius), side(2 * radius + 1) {
        std::vector<bool> is_reached(static_cast<size_t>(side) * static_cast<size_t>(side));
        std::vector<Offset> cells;
        for (int y = -radius; y <= radius; y++) {
            half_widths.push_back(static_cast<int>(std::sqrt(radius * radius - y * y)));
            for (int x = 1; y >= 0 && x <= half_widths.back(); x++) cells.push_back({x, y});
            for (int x = -radius; x <= radius; x++)
                inverse_distances.push_back(1 /
                                            std::max(std::hypot(static_cast<float>(x), static_cast<float>(y)), 1.0F));
        }
        std::stable_sort(cells.begin(), cells.end(),
                         [](Offset a, Offset b) { return a.x * a.x + a.y * a.y > b.x * b.x + b.y * b.y; });
        for (Offset end : cells) {
            if (!is_reached[index(end)]) add_ray(end, is_reached);
        }
    }

    size_t index(Offset at) const { return static_cast<size_t>(at.y + radius) * side + at.x + radius; }

    int radius, side;
    std::vector<int> half_widths;               // of each row
    std::vector<float> inverse_distances;       // of each cell of the square
    std::vector<std::array<uint32_t, 4>> steps; // the index of a cell in each quarter
    std::vector<size_t> ray_ends;               // among the steps

  private:
    void add_ray(Offset end, std::vector<bool> &is_reached) {
        int length = std::max(end.x, end.y);
        for (int step = 1; step <= length; step++) {
            int x = (2 * end.x * step + length) / (2 * length), y = (2 * end.y * step + length) / (2 * length);
            is_reached[index({x, y})] = true;
            steps.push_back({static_cast<uint32_t>(index({x, y})), static_cast<uint32_t>(index({-y, x})),
                             static_cast<uint32_t>(index({-x, -y})), static_cast<uint32_t>(index({y, -x}))});
        }
        ray_ends.push_back(steps.size());
    }
};

struct Run {
    uint32_t first, length;
};

struct Sight {
    std::vector<Run> runs;
    int users = 0;
};

class RayFog {
  public:
    RayFog(std::vector<float> cell_heights, float target_height)
        : heights(std::move(cell_heights)), side(static_cast<int>(std::sqrt(heights.size()))), height(target_height),
          counts(heights.size()) {}

    void update(const Batch &units) {
        keys.resize(units.count, no_key);
        for (size_t i = 0; i < units.count; i++) {
            const float *unit = units.floats + unit_width * i;
            int x = static_cast<int>(unit[0]), y = static_cast<int>(unit[1]), radius = static_cast<int>(unit[3]);
            uint64_t key = static_cast<uint64_t>(y * side + x) << 32 | static_cast<uint64_t>(radius) << 20 |
                           static_cast<uint64_t>(unit[2] * 256);
            if (key == keys[i]) continue;
            Sight &sight = sights[key];
            if (sight.users++ == 0) {
                look({x, y}, unit[2], tables.try_emplace(radius, radius).first->second, sight);
                count(sight, 1);
            }
            if (keys[i] != no_key) release(keys[i]);
            keys[i] = key;
        }
    }

    size_t cell_count() const { return counts.size(); }
    bool is_visible(size_t cell) const { return counts[cell] > 0; }

  private:
    static constexpr uint64_t no_key = UINT64_MAX;

    void count(const Sight &sight, int change) {
        for (Run run : sight.runs) {
            uint16_t *cells = counts.data() + run.first;
            for (uint32_t i = 0; i < run.length; i++) cells[i] = static_cast<uint16_t>(cells[i] + change);
        }
    }

    void release(uint64_t key) {
        auto found = sights.find(key);
        if (--found->second.users > 0) return;
        count(found->second, -1);
        sights.erase(found);
    }

    // Calls `visit` with the first cell of each row of the disc, in the map and in the table, and the row's length.
    template <typename Visit> void for_each_row(Offset eye, const RayTable &table, Visit visit) const {
        for (int y = std::max(-table.radius, -eye.y); y <= std::min(table.radius, side - 1 - eye.y); y++) {
            int half = table.half_widths[static_cast<size_t>(y) + static_cast<size_t>(table.radius)];
            int first = std::max(-half, -eye.x), last = std::min(half, side - 1 - eye.x);
            visit(static_cast<uint32_t>((eye.y + y) * side + eye.x + first), table.index({first, y}),
                  static_cast<uint32_t>(last - first + 1));
        }
    }

    void look(Offset eye, float lift, const RayTable &table, Sight &sight) {
        float eye_height =
            heights[static_cast<size_t>(eye.y) * static_cast<size_t>(side) + static_cast<size_t>(eye.x)] + lift;
        slopes.resize(table.inverse_distances.size());
        is_seen.assign(slopes.size(), 0);
        for_each_row(eye, table, [&](uint32_t cell, size_t at, uint32_t length) {
            for (uint32_t i = 0; i < length; i++)
                slopes[at + i] = (heights[cell + i] - eye_height) * table.inverse_distances[at + i];
        });
        cast_rays(table);
        sight.runs.reserve(2 * static_cast<size_t>(table.side));
        for_each_row(eye, table, [&](uint32_t cell, size_t at, uint32_t length) {
            for (uint32_t i = 0; i < length; i++) {
                uint32_t first = i;
                while (i < length && is_seen[at + i] != 0) i++;
                if (i > first) sight.runs.push_back({cell + first, i - first});
            }
        });
    }

    // A ray that has left the map reads old slopes, but never comes back to a cell that counts.
    void cast_rays(const RayTable &table) {
        const float *slope_at = slopes.data(), *inverse_distances = table.inverse_distances.data();
        const std::array<uint32_t, 4> *steps = table.steps.data();
        uint8_t *seen = is_seen.data();
        const float target_height = height;
        seen[table.index({0, 0})] = 1;
        size_t step = 0;
        for (size_t end : table.ray_ends) {
            std::array<float, 4> horizons = {-1e30F, -1e30F, -1e30F, -1e30F};
            for (; step < end; step++) {
                const std::array<uint32_t, 4> cells = steps[step];
                float bonus = target_height * inverse_distances[cells[0]];
                for (size_t quarter = 0; quarter < 4; quarter++) {
                    float slope = slope_at[cells[quarter]];
                    seen[cells[quarter]] |= static_cast<uint8_t>(slope + bonus >= horizons[quarter]);
                    horizons[quarter] = std::max(horizons[quarter], slope);
                }
            }
        }
    }

    std::vector<float> heights;
    int side;
    float height;
    std::vector<uint16_t> counts;
    std::map<int, RayTable> tables;
    std::unordered_map<uint64_t, Sight> sights;
    std::vector<uint64_t> keys; // of each unit's sight
    std::vector<float> slopes;
    std::vector<uint8_t> is_seen;
};

// new(heights, target_height) -> fog. The heights are those of the cells of a square map, measured in cells.
int l_new(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    auto height = static_cast<float>(luaL_checknumber(L, 2));
    push_object<RayFog>(L, read_list<float>(L, 1, 0), height);
    return 1;
}

// update(fog, units) -> nanoseconds. Every unit is on the map.
int l_update(lua_State *L) {
    auto &fog = check_object<RayFog>(L, 1);
    const Batch *units = bench_check_batch(L, 2, unit_width, 0);
    double start = bench_now();
    fog.update(*units);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// visible(fog) -> the set of visible cells, counted from 1
int l_visible(lua_State *L) {
    const auto &fog = check_object<RayFog>(L, 1);
    lua_newtable(L);
    for (size_t cell = 0; cell < fog.cell_count(); cell++) {
        if (!fog.is_visible(cell)) continue;
        lua_pushboolean(L, 1);
        lua_rawseti(L, -2, static_cast<lua_Integer>(cell) + 1);
    }
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_ray_tables(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new", l_new}, {"update", l_update}, {"visible", l_visible}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
