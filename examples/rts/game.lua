-- What a strategy game needs to know in each tick: whom each unit attacks, what each alliance may see, and where a
-- building fits. level.lua fills it, and main.lua plays it.

local perception = require "perception"

local Game = {}
Game.__index = Game

-- A unit keeps only its nearest enemy, while its team sees all that the unit could.
local eyes = perception.vision { range = 18, targets = { "unit", "radar" }, max_targets = 1, team_sees_all = true }

Game.KINDS = {
  soldier = { layer = "unit", vision = eyes },
  -- No vision looks for this layer but a detector's.
  spy = { layer = "cloaked", vision = eyes },
  detector = {
    layer = "unit",
    vision = perception.vision { extends = eyes, zones = { { range = 9, targets = "cloaked" } } },
  },
  -- It looks through hills, and its layer is not among those that clear the fog.
  radar = {
    layer = "radar",
    vision = perception.vision { extends = eyes, range = 44, blocked_by = {}, ignore_height = true },
  },
}

local BUILDING_SIZE = perception.vec(6, 4, 3)

-- The rules for a building, added to the fields of `can_place` or `placement_map`.
local function with_building_rules(fields)
  fields.size, fields.max_slope, fields.max_step = BUILDING_SIZE, 25, 1.2
  return fields
end

---@param cells integer the side of the map, in cells that are one unit wide
---@param height_at fun(x: number, y: number): number
---@param alliances string[] each is one team, so that allies never take each other for targets
---@param max_units integer
function Game.new(cells, height_at, alliances, max_units)
  local world = perception.world { axes = "z-up" }
  world:add_terrain {
    columns = cells + 1,
    rows = cells + 1,
    heights = function(column, row)
      return height_at(column - 1, row - 1)
    end,
  }
  local fogs = {}
  for _, alliance in ipairs(alliances) do
    fogs[alliance] = world:fog {
      team = alliance,
      observers = { "unit", "cloaked" },
      columns = cells,
      rows = cells,
      height = 1,
      method = "approximate",
    }
  end
  local game = { world = world, cells = cells, alliances = alliances, fogs = fogs }
  game.army, game.units, game.poses, game.nearest_enemies = world:group(max_units), {}, {}, {}
  for index = 1, 4 * max_units do
    game.poses[index] = 0
  end
  return setmetatable(game, Game)
end

---@param fields { name?: string, alliance: string, kind: string, at: perception.Vec, goal?: perception.Vec }
---@return perception.Agent
function Game:add_unit(fields)
  local kind = Game.KINDS[fields.kind]
  local unit = self.world:add_agent {
    name = fields.name,
    team = fields.alliance,
    layer = kind.layer,
    vision = kind.vision,
    position = self.world:ground_at(fields.at).point,
    eye_height = 1.5,
    data = { kind = fields.kind, x = fields.at.x, y = fields.at.y, goal = fields.goal or fields.at },
  }
  self.units[#self.units + 1] = unit
  self.army:set(#self.units, unit)
  return unit
end

---Builds if the site allows it.
---@param name string
---@param alliance string
---@param at perception.Vec
---@return boolean is_built
---@return perception.PlaceReport report
function Game:build(name, alliance, at)
  local ok, report = self.world:can_place(with_building_rules { position = at })
  if ok then
    self.world:add_box {
      name = name,
      layer = "building",
      position = { at.x, at.y, report.lowest },
      size = BUILDING_SIZE,
      data = { alliance = alliance },
    }
  end
  return ok, report
end

---@return string bytes for each cell, row by row: 0 if a building may be centred there, or else why not
function Game:building_sites()
  return self.world:placement_map(with_building_rules { columns = self.cells, rows = self.cells })
end

local SPEED = 2

-- Stands in for a real game's pathfinding.
local function walk(state, dt)
  local dx, dy = state.goal.x - state.x, state.goal.y - state.y
  local distance = math.sqrt(dx * dx + dy * dy)
  local share = distance > SPEED * dt and SPEED * dt / distance or 1
  state.x, state.y = state.x + share * dx, state.y + share * dy
end

---Afterwards `nearest_enemies` holds, for each of `units`, the one to attack or false.
---@param dt number
function Game:tick(dt)
  local poses = self.poses
  for slot, unit in ipairs(self.units) do
    local state = unit.data
    walk(state, dt)
    poses[4 * slot - 3], poses[4 * slot - 2] = state.x, state.y
    poses[4 * slot - 1] = self.world:height_at(state.x, state.y)
  end
  self.army:set_poses(poses)
  self.world:update(dt)
  self.army:nearest_targets(self.nearest_enemies)
  for _, alliance in ipairs(self.alliances) do
    self.fogs[alliance]:update()
  end
end

---How to draw a unit on an alliance's screen.
---@param alliance string
---@param unit perception.Agent
---@return "shown"|"blip"|"hidden"
function Game:appearance(alliance, unit)
  if not self.world:team_sees(alliance, unit) then
    return "hidden"
  end
  local is_in_the_clear = unit.team == alliance or self.fogs[alliance]:at(unit) == "visible"
  return is_in_the_clear and "shown" or "blip"
end

return Game
