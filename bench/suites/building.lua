-- Building a level: adding its walls from Lua, and the first query, which indexes them.
local crowd = require "bench.lib.crowd"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local new_random = require "bench.lib.random"
local race = require "bench.lib.race"

local STEPS, LINES, REACH = 6, 200, 256

local function lines_near(places)
  local random, lines = new_random(), {}
  for index = 1, LINES do
    local place, line = places[math.ceil(random(0, #places))], {}
    for part = 1, 4 do
      line[part] = place[2 - part % 2] + random(-REACH, REACH)
    end
    lines[index] = line
  end
  return lines
end

local function clear_among(lines, is_clear)
  local clear = {}
  for index, line in ipairs(lines) do
    clear[index] = is_clear(line) or nil
  end
  return clear
end

---@param level bench.Level
---@return bench.Contest
return function(level)
  local lines = lines_near(crowd.places(level))
  local expected = clear_among(lines, function(line)
    return not geometry.crosses_any(line, level.walls)
  end)

  local function side(name, times_adding)
    local world
    local function is_clear(line)
      return world:line_of_sight({ line[1], line[2] }, { line[3], line[4] })
    end
    local function step()
      -- Freeing the last step's world is no part of building this one.
      world = nil
      race.collect_garbage()
      local before_adding = harness.now()
      world = geometry.world(level)
      local before_query = harness.now()
      is_clear(lines[1])
      return harness.now() - (times_adding and before_adding or before_query)
    end
    local function start()
      return step, function()
        return clear_among(lines, is_clear)
      end
    end
    return { name = name, exact = true, expected = expected, start = start }
  end

  return {
    title = "a new world, every wall added from Lua, and one line of sight",
    unit = "microseconds a level",
    nanoseconds_per_unit = 1000,
    rounds = 5,
    steps = STEPS,
    check_every = STEPS,
    sides = { side("adding and the first query", true), side("the first query alone", false) },
    ratios = {},
  }
end
