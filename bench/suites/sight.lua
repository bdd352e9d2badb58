-- Line of sight between every two monsters that are near each other.
local box2d = require "perception.bench.box2d"
local core = require "perception.bench.core"
local embree = require "perception.bench.embree"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local perception = require "perception"
local wall_orders = require "bench.lib.wall_orders"

local MAX_DISTANCE = 1024
local STEPS = 4
local BATCHES = { "stream", "coherent stream", "packet of 8", "packet of 16" }

local function lines_between(monsters)
  local lines = {}
  for index, a in ipairs(monsters) do
    for other = index + 1, #monsters do
      local b = monsters[other]
      if (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 <= MAX_DISTANCE ^ 2 then
        lines[#lines + 1] = { a[1], a[2], b[1], b[2] }
      end
    end
  end
  return lines
end

local function set_of(booleans)
  local set = {}
  for index, value in ipairs(booleans) do
    set[index] = value or nil
  end
  return set
end

-- For a side whose loop and timing are native: sight(scene, lines, option) returns nanoseconds.
local function native_start(lines, sight, scene, option)
  local packed = geometry.pack(lines)
  local function step()
    return sight(scene, packed, option)
  end
  return function()
    return step, function()
      return set_of(harness.clear(packed))
    end
  end
end

local function lua_start(lines, world)
  local from, to, clear = {}, {}, {}
  for index, line in ipairs(lines) do
    from[index], to[index], clear[index] = perception.vec(line[1], line[2]), perception.vec(line[3], line[4]), false
  end
  local function step()
    local start = harness.now()
    for index = 1, #from do
      clear[index] = world:line_of_sight(from[index], to[index])
    end
    return harness.now() - start
  end
  return function()
    return step, function()
      return set_of(clear)
    end
  end
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local lines = lines_between(level.monsters)
  local world = geometry.world(level)
  local triangles = embree.level(geometry.pack(level.walls))

  local sides = {
    { name = "core", start = native_start(lines, core.sight, world) },
    { name = "core in batches", exact = true, start = native_start(lines, core.sight_in_batches, world) },
    { name = "call from Lua", exact = true, start = lua_start(lines, world) },
    { name = "Embree's single rays", start = native_start(lines, embree.sight, triangles, "single") },
  }
  for _, batch in ipairs(BATCHES) do
    local start = native_start(lines, embree.sight, triangles, batch)
    sides[#sides + 1] = { name = "Embree's batches", form = batch, start = start }
  end
  for _, order in ipairs(wall_orders(level.walls)) do
    local edges = box2d.level(geometry.pack(order.walls))
    for _, entry in ipairs { "world", "tree" } do
      local start = native_start(lines, box2d.sight, edges, entry)
      sides[#sides + 1] = { name = "Box2D's " .. entry, form = order.name, start = start }
    end
  end

  return {
    work = "line of sight",
    title = ("%d pairs of monsters within %d units"):format(#lines, MAX_DISTANCE),
    unit = "nanoseconds a line",
    nanoseconds_per_unit = #lines,
    rounds = 15,
    steps = STEPS,
    check_every = STEPS,
    sides = sides,
    is_borderline = function(index)
      return geometry.grazes(level, lines[index])
    end,
    ratios = {
      { ours = "core", peer = "Embree's single rays", at_least = 1.5 },
      { ours = "core in batches", peer = "Embree's batches", at_least = 1, aim = 1.4 },
      -- Games call Box2D's world, but its tree alone is faster.
      { ours = "call from Lua", peer = "Box2D's tree", at_least = 3, aim = 5 },
      { ours = "call from Lua", peer = "Box2D's world" },
    },
  }
end
