-- A strategy game's whole tick, with and without what the module has for armies.
local harness = require "perception.bench.harness"
local strategy = require "bench.lib.strategy"

local FOR_ARMIES, EVERY_PAIR = "team_sees_all", "every pair"
local TICKS_PER_STEP = 3 -- so that each step has the same share of fog

-- Each unit's place in the list if it is revealed, and a number for each unit and its nearest enemy.
local function answers_of(game)
  local place, answers = {}, {}
  for index, unit in ipairs(game.units) do
    place[unit], answers[index] = index, game.revealed[unit]
  end
  for index, enemy in ipairs(game.nearest) do
    if enemy then
      answers[index * strategy.UNITS + place[enemy]] = true
    end
  end
  return answers
end

local function side(name, battle, options)
  local function start()
    local game = strategy.new(battle, options)
    local function step(number)
      local started = harness.now()
      for tick = TICKS_PER_STEP * (number - 1) + 1, TICKS_PER_STEP * number do
        strategy.play(game, tick)
      end
      return (harness.now() - started) / TICKS_PER_STEP
    end
    return step, function()
      return answers_of(game)
    end
  end
  return { name = name, exact = true, start = start }
end

local function contest(battle, steps)
  local ticks = steps * TICKS_PER_STEP
  return {
    work = ("a strategy game's %s"):format(battle.name),
    title = ("4,000 units on hills, in a %s"):format(battle.name),
    unit = "milliseconds a tick",
    nanoseconds_per_unit = 1e6,
    rounds = 2,
    steps = steps,
    check_every = 1,
    peerless = true,
    sides = {
      side(EVERY_PAIR, battle, { ticks = ticks, every_pair = true }),
      side(FOR_ARMIES, battle, { ticks = ticks }),
    },
    ratios = { { ours = FOR_ARMIES, peer = EVERY_PAIR } },
  }
end

---@type bench.Suite
return {
  contests = function()
    return { contest(strategy.FRONT, 8), contest(strategy.MELEE, 4) }
  end,
}
