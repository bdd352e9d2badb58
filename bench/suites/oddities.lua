-- Adds one odd thing at a time to an ordinary town, and reports how much slower a frame gets. None adds much real work.
-- SEED in the environment picks another town, and other sizes and distances for the odd things.
local harness = require "perception.bench.harness"
local odd_things = require "bench.lib.odd_things"
local perception = require "perception"
local race = require "bench.lib.race"

local FRAMES, ROUNDS = 3, 5
local MOST_SLOWDOWN, MOST_GROWTH, MOST_IDLE_SHARE = 1.5, 20, 0.05
local SMALL_FOG, LARGE_FOG, MOST_FOR_LARGE_FOG, SCOUT_STEPS = 128, 2048, 2, 50
local SEED = tonumber(os.getenv "SEED") or 1

-- The sides take turns, and each keeps its best time.
---@param ... fun() the frames to time
---@return number[] nanoseconds
local function best_times(...)
  local best = {}
  race.collect_garbage()
  for _ = 1, ROUNDS do
    for side, frame in ipairs { ... } do
      for _ = 1, FRAMES do
        local start = harness.now()
        frame()
        best[side] = math.min(best[side] or math.huge, harness.now() - start)
      end
    end
  end
  return best
end

local function ratio_row(name, frame, baseline, at_most)
  local best = best_times(frame, baseline)
  local text = ("%s: %.3f ms against %.3f"):format(name, best[1] / 1e6, best[2] / 1e6)
  return { ours = text, value = best[1] / best[2], at_most = at_most }
end

local function town_rows()
  local rows, plain = {}, odd_things.frame_of(odd_things.town(SEED))
  for index, oddity in ipairs(odd_things.list) do
    rows[index] = ratio_row(oddity.name, odd_things.frame_of(odd_things.town(SEED, oddity)), plain, MOST_SLOWDOWN)
  end
  table.sort(rows, function(a, b)
    return a.value > b.value
  end)
  return rows
end

local function updater(world, budget)
  world:update(1 / 60)
  return function()
    world:update(1 / 60, budget)
  end
end

local function scout_walk(side, method)
  local world = perception.world()
  local scout = world:add_agent { vision = { range = 10 } }
  local fog = world:fog { columns = side, rows = side, method = method }
  return function()
    for step = 1, SCOUT_STEPS do
      scout.position = { 50 + step, 50 }
      fog:update()
    end
  end
end

---@type bench.Suite
return {
  limits = function()
    local rows = town_rows()
    for _, layout in ipairs { "mixed", "apart" } do
      local large, small = odd_things.snipers(SEED, 10000, layout), odd_things.snipers(SEED, 1000, layout)
      local name = ("ten times the snipers, teams %s"):format(layout)
      rows[#rows + 1] = ratio_row(name, updater(large), updater(small), MOST_GROWTH)
    end
    for _, method in ipairs { "exact", "approximate" } do
      local large, small = scout_walk(LARGE_FOG, method), scout_walk(SMALL_FOG, method)
      rows[#rows + 1] = ratio_row(("a scout in 256 times the %s fog"):format(method), large, small, MOST_FOR_LARGE_FOG)
    end
    local world = odd_things.town(SEED).world
    rows[#rows + 1] = ratio_row("a budget of 0", updater(world, 0), updater(world), MOST_IDLE_SHARE)
    world = odd_things.town(SEED, { name = "awareness", awareness = {} }).world
    rows[#rows + 1] = ratio_row("a budget of 0, with awareness", updater(world, 0), updater(world))
    return rows
  end,
}
