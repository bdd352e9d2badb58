-- What a large terrain and a large mesh hold: Lua's count and the core's together.
local core = require "perception.bench.core"
local ground = require "bench.lib.ground"
local perception = require "perception"

local SAMPLES = 4097

local function lua_bytes()
  -- What has a finalizer is freed only by the second collection.
  collectgarbage()
  collectgarbage()
  return 1024 * collectgarbage("count")
end

-- The fields are made after the first count, so whatever the module keeps of them is counted too.
local function bytes_each(add)
  local before = lua_bytes()
  local world = perception.world { axes = "z-up" }
  local count = add(world)
  -- Anything that the first query builds is counted.
  assert(world:raycast({ 60, 1, 1000 }, { 0, 0, -1 }), "a ray missed the shape that is being measured")
  return (lua_bytes() - before + core.bytes(world)) / count
end

local function add_terrain(world)
  world:add_terrain {
    columns = SAMPLES,
    rows = SAMPLES,
    heights = function(column, row)
      return 20 * math.sin(column / 31 + row / 47)
    end,
  }
  return SAMPLES ^ 2
end

local function add_mesh(world)
  local ring = ground.ring()
  world:add_mesh(ring)
  return #ring.triangles / 3
end

---@type bench.Suite
return {
  limits = function()
    return {
      {
        ours = ("bytes a sample of %d x %d terrain"):format(SAMPLES, SAMPLES),
        value = bytes_each(add_terrain),
        at_most = 12,
      },
      { ours = "bytes a triangle of a mesh of 100000", value = bytes_each(add_mesh), at_most = 128 },
    }
  end,
}
