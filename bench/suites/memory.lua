-- What obstacles and agents hold: Lua's count and the core's together.
local core = require "perception.bench.core"
local field = require "bench.lib.field"
local ground = require "bench.lib.ground"
local perception = require "perception"
local race = require "bench.lib.race"

local SAMPLES = 4097
-- Arrays grow by leaps, so the figure is the worst of several counts, one of them just past a power of two.
local COUNTS = { 10000, 16385, 25000 }
local MOST_BYTES = 512
-- Sightings and memories take room too. With this many times the field's area, an agent sees next to nobody, or as
-- many as on a Freedoom level.
local SPARSE, BUSY = 10000, 2
-- Enough for every buffer of an update to be used.
local UPDATES = 3

local function lua_bytes()
  race.collect_garbage()
  return 1024 * collectgarbage("count")
end

-- The fields are made after the first count, so whatever the module keeps of them is counted too.
-- `fill` ends with queries, so that the indexes are built.
local function bytes_each(fill)
  local before = lua_bytes()
  local world = perception.world { axes = "z-up" }
  local count = fill(world)
  return (lua_bytes() - before + core.bytes(world)) / count
end

local function drop_ray(world)
  assert(world:raycast({ 60, 1, 1000 }, { 0, 0, -1 }), "a ray missed the shape that is being measured")
end

local function add_terrain(world)
  world:add_terrain {
    columns = SAMPLES,
    rows = SAMPLES,
    heights = function(column, row)
      return 20 * math.sin(column / 31 + row / 47)
    end,
  }
  drop_ray(world)
  return SAMPLES ^ 2
end

local function add_mesh(world)
  local ring = ground.ring()
  world:add_mesh(ring)
  drop_ray(world)
  return #ring.triangles / 3
end

local function most_bytes_each(add, room, use)
  local most = 0
  for _, count in ipairs(COUNTS) do
    local bytes = bytes_each(function(world)
      local next_spot = field.scatter(room * count)
      for _ = 1, count do
        add(world, next_spot())
      end
      use(world)
      return count
    end)
    most = math.max(most, bytes)
  end
  return most
end

local function obstacle_row(name, add)
  local bytes = most_bytes_each(add, 1, function(world)
    assert(world:raycast({ 0, 0 }, { 1, 1 }), "a ray missed every obstacle that is being measured")
    world:update(1 / 60)
  end)
  return { ours = "bytes " .. name, value = bytes, at_most = MOST_BYTES }
end

local function agent_row(name, remembers, room, at_most)
  local sightings
  local bytes = most_bytes_each(field.agent_factory(remembers), room, function(world)
    for _ = 1, UPDATES do
      world:update(1 / 60)
    end
    assert(#world:agents_within(world:agents()[1], 1) > 0, "an agent is not where it was put")
    sightings = field.mean_sightings(world)
  end)
  return { ours = ("bytes %s %.1f others"):format(name, sightings), value = bytes, at_most = at_most }
end

---@type bench.Suite
return {
  limits = function()
    return {
      obstacle_row("a box", field.add_box),
      obstacle_row("a two-point wall", field.add_wall),
      agent_row("an agent with all three profiles, seeing", true, SPARSE, MOST_BYTES),
      agent_row("an agent with vision alone, seeing", false, BUSY),
      agent_row("an agent with all three profiles, seeing", true, BUSY),
      {
        ours = ("bytes a sample of %d x %d terrain"):format(SAMPLES, SAMPLES),
        value = bytes_each(add_terrain),
        at_most = 12,
      },
      { ours = "bytes a triangle of a mesh of 100000", value = bytes_each(add_mesh), at_most = 128 },
    }
  end,
}
