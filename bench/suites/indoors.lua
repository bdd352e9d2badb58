-- How much longer the slowest building site takes than the median one, on the floors of Recast's dungeon.
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local obj = require "perception.obj"
local perception = require "perception"
local real_data = require "bench.lib.real_data"

local SITES, ROUNDS, MOST_OVER_MEDIAN = 20000, 7, 20
local UP, DOWN = { 0, 1, 0 }, { 0, -1, 0 }

-- Points of floors that have something above them.
local function find_floors(world)
  local random, floors = new_random(), {}
  while #floors < SITES do
    local hit = world:raycast({ random(-25, 50), random(0, 30), random(-90, 10) }, DOWN)
    floors[#floors + 1] = hit and hit.normal.y > 0.7 and world:raycast(hit.point, UP) and hit.point or nil
  end
  return floors
end

-- Every other site is turned. Each keeps its best time.
local function sorted_times(world, floors, max_rise)
  local times, fields = {}, { size = perception.vec(1, 2, 1), max_rise = max_rise }
  for _ = 1, ROUNDS do
    for index, floor in ipairs(floors) do
      fields.position, fields.heading = floor, index % 2 * index
      local start = harness.now()
      world:can_place(fields)
      times[index] = math.min(times[index] or math.huge, harness.now() - start)
    end
  end
  table.sort(times)
  return times
end

---@type bench.Suite
return {
  limits = function()
    local path, rows = real_data "recast-dungeon.obj", {}
    if not path then
      return rows
    end
    local world, mesh = perception.world { axes = "y-up" }, assert(obj.load(path))
    mesh.layer = "ground"
    world:add_mesh(mesh)
    local floors = find_floors(world)
    for _, storey in ipairs { { name = "on its floor", max_rise = 0.5 }, { name = "on the roof" } } do
      local times = sorted_times(world, floors, storey.max_rise)
      local median = times[SITES / 2]
      for _, rank in ipairs { { "one in 1,000", SITES - SITES / 1000 }, { "the slowest", SITES } } do
        local time = times[rank[2]]
        local name = ("%s, %s: %.0f us against a median of %.1f"):format(storey.name, rank[1], time / 1e3, median / 1e3)
        rows[#rows + 1] = { ours = name, value = time / median, at_most = MOST_OVER_MEDIAN }
      end
    end
    return rows
  end,
}
