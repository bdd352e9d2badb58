-- The sides of contests in which each of a level's monsters looks once a step, and the answers are numbers.
local core = require "perception.bench.core"
local embree = require "perception.bench.embree"
local fans = require "perception.bench.fans"
local geometry = require "bench.lib.geometry"
local harness = require "perception.bench.harness"
local perception = require "perception"

local looks = {}

local STEPS = 4
-- The default, as a share of the range.
local ARC_TOLERANCE = 1 / 1000
local BATCHES = { "single rays", "stream", "packets of 4", "packets of 8", "packets of 16", "packet stream" }

---@param run fun(answers?: number[]): number returns nanoseconds; given a list, it also adds its answers to that
---@return fun(): bench.Step, bench.Answers start
function looks.start(run)
  local function step()
    return run()
  end
  local function answers()
    local list = {}
    run(list)
    return list
  end
  return function()
    return step, answers
  end
end

---Calls `method` of the world once for each monster, refilling one result.
---@param level bench.Level
---@param world table
---@param method "view"|"scan"
---@param options table all but `origin`, `heading` and `into`
---@param add_answers fun(answers: number[], result: any)
---@return fun(): bench.Step, bench.Answers start
function looks.from_lua(level, world, method, options, add_answers)
  local origins, monsters, look = {}, level.monsters, world[method]
  for index, monster in ipairs(monsters) do
    origins[index] = perception.vec(monster[1], monster[2])
  end
  return looks.start(function(answers)
    local start = harness.now()
    for index = 1, #origins do
      options.origin, options.heading = origins[index], monsters[index][3]
      options.into = look(world, options)
      if answers then
        add_answers(answers, options.into)
      end
    end
    return harness.now() - start
  end)
end

---@param level bench.Level
---@param world table
---@param options table
---@return fun(): bench.Step, bench.Answers start whose answers are areas
function looks.views_from_lua(level, world, options)
  return looks.from_lua(level, world, "view", options, function(areas, view)
    areas[#areas + 1] = view:area()
  end)
end

---Our two sides of a contest of exact all-round views, whose answers are areas.
---@param level bench.Level
---@param range number
---@return bench.Side[]
function looks.exact_view_sides(level, range)
  local world, eyes = geometry.world(level), harness.eyes(level.monsters)
  local in_core = looks.start(function(areas)
    return core.views(world, eyes, range, range * ARC_TOLERANCE, areas)
  end)
  return {
    { name = "core", start = in_core },
    {
      name = "call from Lua",
      exact = true,
      start = looks.views_from_lua(level, world, { range = range, fov = 360 }),
    },
  }
end

---Every way of casting rays at the level in Embree.
---@param level bench.Level
---@return { form: string, caster: userdata, coherent: boolean }[]
function looks.castings(level)
  local walls, castings = embree.level(geometry.pack(level.walls)), {}
  for _, coherent in ipairs { false, true } do
    for _, batch in ipairs(BATCHES) do
      local form = (coherent and "coherent " or "") .. batch
      castings[#castings + 1] = { form = form, caster = fans.caster(walls, batch, coherent), coherent = coherent }
    end
  end
  return castings
end

---@class bench.LookSetup
---@field work string
---@field title string
---@field noun string what one look is called
---@field sides bench.Side[]
---@field peer string
---@field at_least number how many times as fast as the peer the core should be
---@field is_borderline? function

---@param level bench.Level
---@param setup bench.LookSetup
---@return bench.Contest
function looks.contest(level, setup)
  return {
    work = setup.work,
    title = ("%d monsters, %s"):format(#level.monsters, setup.title),
    unit = "microseconds a " .. setup.noun,
    nanoseconds_per_unit = 1000 * #level.monsters,
    rounds = 10,
    steps = STEPS,
    check_every = STEPS,
    numeric = true,
    sides = setup.sides,
    is_borderline = setup.is_borderline,
    ratios = { { ours = "core", peer = setup.peer, at_least = setup.at_least } },
  }
end

return looks
