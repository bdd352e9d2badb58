// perception.bench.crowd: the loop that a C++ game would write in place of world:update.
// Each frame it finds the pairs that pass the cone test, eight at a time, and hands them to Embree in one batch.
// It only lists who sees whom: it keeps no history and sends no events.
#include "crowd.hpp"

#include <array>
#include <memory>

namespace {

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
    Sighting sighting(size_t i) const { return {pairs[i].observer, pairs[i].target, 1}; }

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
            targets.for_each_run(cone.bounds(eye), [&](uint32_t begin, uint32_t end) {
                for_each_inside(
                    begin, end,
                    [&](uint32_t i) {
                        return cone.test(load(targets.xs[i]) - eye.x, load(targets.ys[i]) - eye.y, eye.forward_x,
                                         eye.forward_y);
                    },
                    [&](uint32_t i) { add_candidate(observer, targets.members[i]); });
            });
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
    Cone cone = Cone::of(luaL_checknumber(L, 4), fov);
    push_object<Crowd>(L, static_cast<uint32_t>(first), static_cast<uint32_t>(second), lua_toboolean(L, 3) != 0, cone,
                       static_cast<float>(luaL_checknumber(L, 6)));
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_crowd(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", l_new},
                                         {"move", l_move<Crowd>},
                                         {"update", l_update<Crowd, EmbreeLevel>},
                                         {"each_sighting", l_each_sighting<Crowd>},
                                         {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
