// perception.bench.stealth: the sight of a stealth game's frame, as a C++ game would write it over Embree.
// Each frame sorts both teams into grids. An observer gathers the targets near its zones, and works out the gain of
// their three sight points, bushes included, eight targets at a time. Embree gets the lines to the points that have any
// gain. It lists who sees whom and how strongly, and sends no events.
#include "crowd.hpp"

#include <array>
#include <memory>

namespace {

// The numbers that describe each kind of thing, in a flat list from Lua.
constexpr size_t wall_width = 5;  // x1, y1, x2, y2, height
constexpr size_t crate_width = 6; // x, y, heading, length, width, height
constexpr size_t bush_width = 4;  // x, y, radius, opacity
constexpr size_t zone_width = 5;  // range, lose_range, fov, gain, far_gain

Lanes max(Lanes a, Lanes b) { return a > b ? a : b; }
Lanes min(Lanes a, Lanes b) { return a < b ? a : b; }
Lanes all_lanes(float value) { return Lanes{} + value; }

Lanes square_root(Lanes squared) {
    Lanes root;
    for (unsigned i = 0; i < lane_count; i++) root[i] = std::sqrt(squared[i]);
    return root;
}

// For each set of bits, the lanes that have one, in order.
const auto lanes_of_bits = []() noexcept {
    std::array<LaneMask, 1U << lane_count> table{};
    for (unsigned bits = 0; bits < table.size(); bits++) {
        for (unsigned rest = bits, i = 0; rest != 0; rest &= rest - 1) table[bits][i++] = __builtin_ctz(rest);
    }
    return table;
}();

// Writes the lanes whose bits are set side by side, with no branch. There must be room for eight values.
template <typename Vector, typename Value> void store_packed(Vector lanes, unsigned bits, Value &first) {
#ifdef __AVX2__
    __m256i packed =
        _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(lanes), reinterpret_cast<__m256i>(lanes_of_bits[bits]));
#else
    Vector packed;
    for (unsigned i = 0; i < lane_count; i++) packed[i] = lanes[lanes_of_bits[bits][i]];
#endif
    std::memcpy(&first, &packed, sizeof packed);
}

constexpr LaneMask lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

// Eight points, or offsets from an eye.
struct Points {
    Lanes x, y, z;
};

// The squared distance on the ground from a point to the line that runs from the origin to an offset.
template <typename Number> Number squared_gap(Number x, Number y, Number line_x, Number line_y) {
    Number zero{}, share = (x * line_x + y * line_y) / (line_x * line_x + line_y * line_y + 1e-12F);
    share = share > zero ? share : zero;
    share = share < zero + 1 ? share : zero + 1;
    Number gap_x = x - share * line_x, gap_y = y - share * line_y;
    return gap_x * gap_x + gap_y * gap_y;
}

// An upright rectangle that stands on the ground.
struct Face {
    float x1, y1, x2, y2, height;
};

// A map, made once, of the tallest face near each spot. Above that, a target's side points need no line of their own.
class ClearanceMap {
  public:
    ClearanceMap(const std::vector<Face> &faces, float radius) : reach(radius + cell_size * 0.71F) {
        for (const Face &face : faces) {
            extent.add(face.x1, face.y1);
            extent.add(face.x2, face.y2);
        }
        columns = index_of(extent.right + reach, extent.left) + 1;
        rows = index_of(extent.top + reach, extent.bottom) + 1;
        heights.resize(static_cast<size_t>(columns) * rows);
        for (const Face &face : faces) add(face);
    }

    bool is_clear(float x, float y, float z) const {
        int column = std::clamp(index_of(x, extent.left), 0, columns - 1);
        int row = std::clamp(index_of(y, extent.bottom), 0, rows - 1);
        return z > static_cast<float>(heights[row * columns + column]);
    }

  private:
    static constexpr float cell_size = 8;

    int index_of(float coordinate, float low) const { return static_cast<int>((coordinate - low + reach) / cell_size); }
    float centre_of(int index, float low) const { return (static_cast<float>(index) + 0.5F) * cell_size + low - reach; }

    void add(const Face &face) {
        Box box = {face.x1, face.y1, face.x1, face.y1};
        box.add(face.x2, face.y2);
        int left = index_of(box.left - reach, extent.left), right = index_of(box.right + reach, extent.left);
        int top = index_of(box.top + reach, extent.bottom);
        for (int row = index_of(box.bottom - reach, extent.bottom); row <= top; row++) {
            for (int column = left; column <= right; column++) {
                float x = centre_of(column, extent.left) - face.x1, y = centre_of(row, extent.bottom) - face.y1;
                if (squared_gap(x, y, face.x2 - face.x1, face.y2 - face.y1) > reach * reach) continue;
                uint16_t &height = heights[row * columns + column];
                height = std::max(height, static_cast<uint16_t>(std::ceil(face.height)));
            }
        }
    }

    float reach; // from a cell's centre, so that it covers the radius from anywhere in the cell
    Box extent = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    int columns = 0, rows = 0;
    std::vector<uint16_t> heights;
};

// The opaque surfaces of a level.
struct Surfaces {
    std::vector<Face> faces;
    std::vector<float> corners; // x, y, z of the four corners of each face and each crate's lid

    Surfaces(const std::vector<float> &walls, const std::vector<float> &crates) {
        for (size_t i = 0; i + wall_width <= walls.size(); i += wall_width) {
            add_face({walls[i], walls[i + 1], walls[i + 2], walls[i + 3], walls[i + 4]});
        }
        for (size_t i = 0; i + crate_width <= crates.size(); i += crate_width) add_crate(&crates[i]);
    }

    void add_face(const Face &face) {
        faces.push_back(face);
        // Faces overlap by a few floats' worth, so that no ray slips through a joint.
        float x = face.x2 - face.x1, y = face.y2 - face.y1, overhang = 0.001F / std::max(std::hypot(x, y), 1.0F);
        float x1 = face.x1 - x * overhang, y1 = face.y1 - y * overhang;
        float x2 = face.x2 + x * overhang, y2 = face.y2 + y * overhang;
        corners.insert(corners.end(), {x1, y1, 0, x2, y2, 0, x2, y2, face.height, x1, y1, face.height});
    }

    void add_crate(const float *crate) {
        Direction forward = direction_of(crate[2]);
        std::array<float, 4> x{}, y{};
        for (size_t i = 0; i < 4; i++) {
            float ahead = crate[3] * (i < 2 ? 0.5F : -0.5F), aside = crate[4] * (i % 3 == 0 ? 0.5F : -0.5F);
            x[i] = crate[0] + ahead * forward.x - aside * forward.y;
            y[i] = crate[1] + ahead * forward.y + aside * forward.x;
            corners.insert(corners.end(), {x[i], y[i], crate[5]});
        }
        for (size_t i = 0; i < 4; i++) add_face({x[i], y[i], x[(i + 1) % 4], y[(i + 1) % 4], crate[5]});
    }
};

// See-through upright cylinders with no top, in columns padded for loading eight at a time.
struct Bushes {
    uint32_t count;
    std::vector<float> x, y, radius, lets_by;

    explicit Bushes(const std::vector<float> &list)
        : count(list.size() / bush_width), x(count + lane_count), y(x), radius(x), lets_by(x) {
        for (size_t i = 0; i < count; i++) {
            const float *bush = &list[bush_width * i];
            x[i] = bush[0];
            y[i] = bush[1];
            radius[i] = bush[2];
            lets_by[i] = 1 - bush[3];
        }
    }

    void find(const Box &box, std::vector<uint32_t> &found) const {
        found.clear();
        auto touches = [&](uint32_t i) {
            Lanes xs = load(x[i]), ys = load(y[i]), radii = load(radius[i]);
            return mask_bits((xs + radii >= box.left) & (xs - radii <= box.right) & (ys + radii >= box.bottom) &
                             (ys - radii <= box.top));
        };
        for_each_inside(0, count, touches, [&](uint32_t i) { found.push_back(i); });
    }

    Lanes dim(Lanes gain, uint32_t i, const Agent &eye, const Points &to) const {
        Lanes gap = squared_gap(all_lanes(x[i] - eye.x), all_lanes(y[i] - eye.y), to.x, to.y);
        return gap <= radius[i] * radius[i] ? gain * lets_by[i] : gain;
    }
};

class StealthLevel : public EmbreeScene {
  public:
    StealthLevel(const Surfaces &surfaces, const std::vector<float> &bush_list, float agent_radius, bool as_quads)
        : radius(agent_radius), clearance(surfaces.faces, radius), bushes(bush_list) {
        std::vector<unsigned> indices;
        for (unsigned i = 0; i < surfaces.corners.size() / 3; i += 4) {
            if (as_quads) {
                indices.insert(indices.end(), {i, i + 1, i + 2, i + 3});
            } else {
                indices.insert(indices.end(), {i, i + 1, i + 2, i, i + 2, i + 3});
            }
        }
        build(surfaces.corners, indices, as_quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE);
    }

    float agent_radius() const { return radius; }
    const ClearanceMap &clearance_map() const { return clearance; }
    const Bushes &cover() const { return bushes; }

  private:
    float radius;
    ClearanceMap clearance;
    Bushes bushes;
};

struct Zone {
    Cone cone; // out to the range at which a target that is already seen is lost
    float range, near_gain, gain_per_unit;

    static Zone of(const float *zone) {
        return {Cone::of(zone[1], zone[2]), zone[0], zone[3], zone[3] * (zone[4] - 1) / zone[0]};
    }

    // Whether any sight point of a target could be inside. A side point is never nearer than the target's eye.
    LaneMask may_hold(Lanes squared, Lanes ahead, Lanes aside, float radius) const {
        return (squared <= cone.range * cone.range) & (aside * cone.cos_half - ahead * cone.sin_half <= radius);
    }

    // The gain is 0 outside.
    Lanes gain(Lanes distance, Lanes ahead, LaneMask tracked) const {
        LaneMask inside = (distance <= (tracked ? all_lanes(cone.range) : all_lanes(range))) &
                          ((ahead >= distance * cone.cos_half) | (cone.cos_half <= -1 ? -1 : 0));
        return inside ? near_gain + gain_per_unit * min(distance, all_lanes(range)) : Lanes{};
    }
};

using Zones = std::array<Zone, 3>;

// Lines that wait for Embree, and what each adds to a candidate's strength if it is clear.
struct LineQueue {
    LineColumns lines;
    std::vector<float> gains;
    std::vector<uint32_t> tags; // twice the candidate's index, and one more if the point needs a line from its target
    std::unique_ptr<bool[]> clear;
    std::vector<uint32_t> passed;

    explicit LineQueue(size_t capacity)
        : lines(capacity), gains(capacity), tags(capacity), clear(std::make_unique<bool[]>(capacity)),
          passed(capacity) {}

    // Adds the lanes whose bits are set.
    void add(unsigned bits, const Points &from, const Points &to, Lanes gain, LaneMask tag) {
        size_t at = lines.count;
        store_packed(from.x, bits, lines.from_x[at]);
        store_packed(from.y, bits, lines.from_y[at]);
        store_packed(from.z, bits, lines.from_z[at]);
        store_packed(to.x, bits, lines.to_x[at]);
        store_packed(to.y, bits, lines.to_y[at]);
        store_packed(to.z, bits, lines.to_z[at]);
        store_packed(gain, bits, gains[at]);
        store_packed(tag, bits, tags[at]);
        lines.count = at + __builtin_popcount(bits);
    }

    // Visits the index of each line that is clear, and empties the queue.
    template <typename Visit> void cast(const StealthLevel &level, Casting casting, Visit visit) {
        level.sight_3d(casting, lines, 1, clear.get());
        size_t clear_count = 0;
        for (uint32_t i = 0; i < lines.count; i++) {
            passed[clear_count] = i;
            clear_count += clear[i] ? 1 : 0;
        }
        for (size_t i = 0; i < clear_count; i++) visit(passed[i]);
        lines.count = 0;
    }
};

class StealthCrowd {
  public:
    StealthCrowd(uint32_t first_count, const std::vector<float> &heights, const Zones &view, float cell)
        : agents(heights.size()),
          eye_heights(heights), teams{Team(0, first_count), Team(first_count, heights.size() - first_count)},
          zones(view), cell_size(cell), is_near_face(agents.count), tracked_in(agents.count),
          first_sighting(agents.count), nearby(agents.count + lane_count),
          candidates(batch_lines + agents.count + lane_count),
          sight_lines(batch_lines + point_count * agents.count + lane_count), side_lines(sight_lines.gains.size()) {}

    Agents &poses() { return agents; }
    size_t sighting_count() const { return sightings.size(); }
    Sighting sighting(size_t i) const { return sightings[i]; }

    void update(const StealthLevel &level, Casting casting) {
        std::swap(sightings, last_sightings);
        sightings.clear();
        for (size_t i = last_sightings.size(); i-- > 0;) first_sighting[last_sightings[i].observer] = i;
        for (size_t i = 0; i < agents.count; i++) {
            is_near_face[i] = level.clearance_map().is_clear(agents.x[i], agents.y[i], eye_heights[i]) ? 0 : 1;
        }
        for (Team &team : teams) team.sort(agents, cell_size);
        for (size_t team = 0; team < teams.size(); team++) {
            for (uint32_t observer : teams[team].members) {
                look(level, observer, teams[1 - team]);
                if (std::max(sight_lines.lines.count, candidate_count) >= batch_lines) cast(level, casting);
            }
        }
        cast(level, casting);
    }

  private:
    static constexpr unsigned point_count = 3;
    // Enough lines for several full streams, and few enough to stay in the cache.
    static constexpr size_t batch_lines = 8192;

    Agents agents;
    std::vector<float> eye_heights;
    std::array<Team, 2> teams;
    Zones zones;
    float cell_size;
    std::vector<uint8_t> is_near_face;
    uint32_t look_number = 0;
    std::vector<uint32_t> tracked_in;     // for each target, the latest look whose observer saw it a frame before
    std::vector<uint32_t> first_sighting; // for each observer, where its run in last_sightings starts, if it has one
    std::vector<uint32_t> nearby, nearby_bushes;
    std::vector<Sighting> candidates, sightings, last_sightings;
    size_t candidate_count = 0;
    LineQueue sight_lines, side_lines;

    void look(const StealthLevel &level, uint32_t observer, const Team &targets) {
        const Agent eye = agents[observer];
        Box box = bounds(eye, level.agent_radius());
        uint32_t count = gather(eye, box, targets, level.agent_radius());
        if (count == 0) return;
        mark_tracked(observer);
        level.cover().find(box, nearby_bushes);
        for (uint32_t first = 0; first < count; first += lane_count) {
            aim(level, observer, targets, &nearby[first], std::min(count - first, lane_count));
        }
    }

    Box bounds(const Agent &eye, float radius) const {
        Box all = {eye.x, eye.y, eye.x, eye.y};
        for (const Zone &zone : zones) {
            Box box = zone.cone.bounds(eye);
            all.add(box.left, box.bottom);
            all.add(box.right, box.top);
        }
        return {all.left - radius, all.bottom - radius, all.right + radius, all.top + radius};
    }

    uint32_t gather(const Agent &eye, const Box &box, const Team &targets, float radius) {
        auto may_be_seen = [&](uint32_t i) {
            Lanes x = load(targets.xs[i]) - eye.x, y = load(targets.ys[i]) - eye.y;
            Lanes ahead = x * eye.forward_x + y * eye.forward_y, left = y * eye.forward_x - x * eye.forward_y;
            LaneMask inside = {};
            for (const Zone &zone : zones) inside |= zone.may_hold(x * x + y * y, ahead, max(left, -left), radius);
            return mask_bits(inside);
        };
        uint32_t count = 0;
        targets.for_each_run(box, [&](uint32_t begin, uint32_t end) {
            for (uint32_t first = begin; first < end; first += lane_count) {
                unsigned bits = may_be_seen(first) & first_lanes(end - first);
                store_packed(lane_numbers + static_cast<int>(first), bits, nearby[count]);
                count += __builtin_popcount(bits);
            }
        });
        return count;
    }

    void mark_tracked(uint32_t observer) {
        look_number++;
        for (size_t i = first_sighting[observer]; i < last_sightings.size() && last_sightings[i].observer == observer;
             i++) {
            tracked_in[last_sightings[i].target] = look_number;
        }
    }

    Lanes gain_of(const Bushes &bushes, const Agent &eye, const Points &to, LaneMask tracked) const {
        Lanes distance = square_root(to.x * to.x + to.y * to.y + to.z * to.z);
        Lanes ahead = to.x * eye.forward_x + to.y * eye.forward_y, gain = {};
        for (const Zone &zone : zones) gain = max(gain, zone.gain(distance, ahead, tracked));
        for (uint32_t bush : nearby_bushes) gain = bushes.dim(gain, bush, eye, to);
        return gain;
    }

    // Queues the lines to the sight points of up to eight targets, given by their places in the team.
    void aim(const StealthLevel &level, uint32_t observer, const Team &team, const uint32_t *places, uint32_t count) {
        const Agent eye = agents[observer];
        const Points from = {all_lanes(eye.x), all_lanes(eye.y), all_lanes(eye_heights[observer])};
        Lanes x = {}, y = {}, z = {};
        LaneMask tracked = {}, near_face = {};
        for (unsigned i = 0; i < lane_count; i++) {
            uint32_t target = team.members[places[std::min(i, count - 1)]];
            x[i] = agents.x[target];
            y[i] = agents.y[target];
            z[i] = eye_heights[target];
            tracked[i] = tracked_in[target] == look_number ? -1 : 0;
            near_face[i] = is_near_face[target];
            candidates[candidate_count + i] = {observer, target, 0};
        }
        Points to = {x - from.x, y - from.y, z - from.z};
        Lanes scale = level.agent_radius() / square_root(to.x * to.x + to.y * to.y + 1e-12F);
        LaneMask tags = 2 * (lane_numbers + static_cast<int>(candidate_count));
        for (float side : {0.0F, 1.0F, -1.0F}) {
            Lanes shift_x = -side * scale * to.y, shift_y = side * scale * to.x;
            Lanes gain = gain_of(level.cover(), eye, {to.x + shift_x, to.y + shift_y, to.z}, tracked);
            sight_lines.add(mask_bits(gain > 0) & first_lanes(count), from, {x + shift_x, y + shift_y, z},
                            gain * (1.0F / point_count), side == 0 ? tags : tags + near_face);
        }
        candidate_count += count;
    }

    // A side point in sight must also be in sight of its target's own eye, or it has poked through a wall.
    void queue_side_line(uint32_t sight_line, uint32_t target) {
        const LineColumns &lines = sight_lines.lines;
        const float from[] = {agents.x[target], agents.y[target], eye_heights[target]};
        const float to[] = {lines.to_x[sight_line], lines.to_y[sight_line], lines.to_z[sight_line]};
        side_lines.gains[side_lines.lines.count] = sight_lines.gains[sight_line];
        side_lines.tags[side_lines.lines.count] = sight_lines.tags[sight_line];
        side_lines.lines.add(from, to);
    }

    void cast(const StealthLevel &level, Casting casting) {
        sight_lines.cast(level, casting, [&](uint32_t i) {
            Sighting &candidate = candidates[sight_lines.tags[i] / 2];
            if (sight_lines.tags[i] % 2 == 0) {
                candidate.strength += sight_lines.gains[i];
            } else {
                queue_side_line(i, candidate.target);
            }
        });
        side_lines.cast(level, casting,
                        [&](uint32_t i) { candidates[side_lines.tags[i] / 2].strength += side_lines.gains[i]; });

        size_t seen = 0;
        for (size_t i = 0; i < candidate_count; i++) {
            candidates[seen] = candidates[i];
            seen += candidates[i].strength > 0 ? 1 : 0;
        }
        sightings.insert(sightings.end(), candidates.data(), candidates.data() + seen);
        candidate_count = 0;
    }
};

// level(walls, crates, bushes, the agents' radius, as_quads) -> level
int l_level(lua_State *L) {
    for (int list = 1; list <= 3; list++) luaL_checktype(L, list, LUA_TTABLE);
    luaL_argcheck(L, lua_rawlen(L, 1) >= wall_width, 1, "a level needs a wall");
    auto radius = static_cast<float>(luaL_checknumber(L, 4));
    bool failed = push_object<StealthLevel>(L, Surfaces(read_list<float>(L, 1, 0), read_list<float>(L, 2, 0)),
                                            read_list<float>(L, 3, 0), radius, lua_toboolean(L, 5) != 0)
                      .failed();
    return failed ? luaL_error(L, "Embree could not build the level") : 1;
}

// new(first team's size, every agent's eye height, three zones, cell size) -> crowd
int l_new(lua_State *L) {
    lua_Integer first = luaL_checkinteger(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_checktype(L, 3, LUA_TTABLE);
    auto cell_size = static_cast<float>(luaL_checknumber(L, 4));
    Zones zones{};
    luaL_argcheck(L, first > 0 && static_cast<size_t>(first) < lua_rawlen(L, 2), 1, "a team needs an agent");
    luaL_argcheck(L, lua_rawlen(L, 3) == zone_width * zones.size(), 3, "there must be three zones");
    luaL_argcheck(L, cell_size > 0, 4, "cells need a size");
    std::vector<float> numbers = read_list<float>(L, 3, 0);
    for (size_t i = 0; i < zones.size(); i++) zones[i] = Zone::of(&numbers[zone_width * i]);
    push_object<StealthCrowd>(L, static_cast<uint32_t>(first), read_list<float>(L, 2, 0), zones, cell_size);
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_stealth(lua_State *L) {
    static const luaL_Reg functions[] = {{"level", l_level},
                                         {"new", l_new},
                                         {"move", l_move<StealthCrowd>},
                                         {"update", l_update<StealthCrowd, StealthLevel>},
                                         {"each_sighting", l_each_sighting<StealthCrowd>},
                                         {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
