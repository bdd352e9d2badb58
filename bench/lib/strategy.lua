-- A strategy game: 4,000 units of two alliances on hills, among forests and buildings. A tick moves them all, updates,
-- and finds each unit's nearest visible enemy. Each alliance's approximate fog is redone in every third tick.
local ground = require "bench.lib.ground"
local new_random = require "bench.lib.random"
local perception = require "perception"

local strategy = { UNITS = 4000, CELLS = 343, CELL = 90, TEAMS = { -1, 1 } }

local UNITS, CELLS, CELL = strategy.UNITS, strategy.CELLS, strategy.CELL
local SIZE, SQUAD, FORESTS, BUILDINGS = CELLS * CELL, 25, 300, 200
local RANGES = { 10, 13, 20 } -- in cells; the last is that of aircraft

---@class bench.Battle
---@field name string
---@field depth number[] how far from the middle a squad may start, as a share of the map
---@field width number[] where it may start along the front

---@type bench.Battle
strategy.FRONT = { name = "front", depth = { -0.02, 0.37 }, width = { 0.1, 0.9 } }
---@type bench.Battle
strategy.MELEE = { name = "melee", depth = { -0.01, 0.1 }, width = { 0.4, 0.6 } }

---@class bench.StrategyOptions
---@field ticks integer how many to prepare
---@field every_pair? boolean whether units see with no limit, in place of `max_targets` and `team_sees_all`

---@class bench.StrategyGame
---@field world table
---@field units table[]
---@field army table a group of the units
---@field frames number[][] the poses of each tick
---@field fogs table[] of each of strategy.TEAMS
---@field nearest (table|false)[] each unit's nearest visible enemy
---@field revealed table<table, true> the units that the other alliance sees

local function add_level(world, random)
  local waves = ground.waves()
  world:add_terrain {
    columns = CELLS + 1,
    rows = CELLS + 1,
    cell_size = CELL,
    heights = function(column, row)
      return CELL * waves(column - 1, row - 1)
    end,
  }
  for index = 1, FORESTS + BUILDINGS do
    local x, y = random(0.05, 0.95) * SIZE, random(0.05, 0.95) * SIZE
    local position = { x, y, world:height_at(x, y) - 150 }
    if index <= FORESTS then
      local radius = random(1.5, 4.5) * CELL
      world:add_circle { layer = "forest", position = position, radius = radius, height = 180, opacity = 0.6 }
    else
      world:add_box { layer = "building", position = position, size = { 2 * CELL, 2 * CELL, 190 } }
    end
  end
end

local function make_visions(every_pair)
  local visions = {}
  for index, cells in ipairs(RANGES) do
    local max_targets = not every_pair and 1
    visions[index] = perception.vision {
      range = cells * CELL,
      min_strength = 0.3,
      max_targets = max_targets,
      team_sees_all = not every_pair,
    }
  end
  return visions
end

-- Squads march toward the other side. Every tenth unit flies.
local function add_units(game, battle, visions, random)
  local squad_x, squad_y, way
  for index = 1, UNITS do
    local side, flies = strategy.TEAMS[index <= UNITS / 2 and 1 or 2], index % 10 == 0
    if index % SQUAD == 1 then
      squad_x = (0.5 + side * random(battle.depth[1], battle.depth[2])) * SIZE
      squad_y = random(battle.width[1], battle.width[2]) * SIZE
      way = perception.direction((side < 0 and 0 or 180) + random(-45, 45), "z-up")
    end
    local x, y = squad_x + random(-4, 4) * CELL, squad_y + random(-4, 4) * CELL
    local step, vision = (flies and 5 or 1 + index % 2) * CELL / 30, visions[flies and 3 or 1 + index % 2]
    game.units[index] = game.world:add_agent { team = side, eye_height = 20, radius = CELL / 6, vision = vision }
    for _, poses in ipairs(game.frames) do
      x, y = x + way.x * step, y + way.y * step
      poses[4 * index - 3], poses[4 * index - 2] = x, y
      poses[4 * index - 1], poses[4 * index] = game.world:height_at(x, y) + (flies and 300 or 0), 0
    end
  end
end

---@param battle bench.Battle
---@param options bench.StrategyOptions
---@return bench.StrategyGame game before its first tick
function strategy.new(battle, options)
  local world, random = perception.world { axes = "z-up" }, new_random()
  local game = { world = world, units = {}, frames = {}, fogs = {}, nearest = {}, revealed = {} }
  for tick = 1, options.ticks do
    game.frames[tick] = {}
  end
  add_level(world, random)
  add_units(game, battle, make_visions(options.every_pair), random)
  game.army = world:group(game.units)
  for index, team in ipairs(strategy.TEAMS) do
    game.fogs[index] = world:fog {
      columns = CELLS,
      rows = CELLS,
      cell_size = CELL,
      team = team,
      height = 10,
      method = "approximate",
    }
  end
  world:on("reveal", function(unit)
    game.revealed[unit] = true
  end)
  world:on("hide", function(unit)
    game.revealed[unit] = nil
  end)
  return game
end

---@param game bench.StrategyGame
---@param tick integer
function strategy.play(game, tick)
  game.army:set_poses(game.frames[tick])
  game.world:update(1 / 30)
  game.army:nearest_targets(game.nearest)
  if game.fogs[tick % 3] then
    game.fogs[tick % 3]:update()
  end
end

return strategy
