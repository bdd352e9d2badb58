-- Two bases on either side of a ridge, and the units that march out from them.

local Game = require "examples.rts.game"
local vec = require("perception").vec

local level = {}

local CELLS, MAX_UNITS = 96, 64
local HILLS = {
  { top = vec(52, 12), height = 9, radius = 13 },
  { top = vec(52, 28), height = 8, radius = 12 },
  { top = vec(50, 88), height = 8, radius = 12 },
  { top = vec(22, 70), height = 4, radius = 4.5 },
  { top = vec(24, 26), height = 4, radius = 4.5 },
  { top = vec(78, 30), height = 4, radius = 4.5 },
  { top = vec(84, 56), height = 2.5, radius = 14 },
}
local BUILDINGS = {
  { "barracks", "West", vec(10, 10) },
  { "farm", "West", vec(13, 12) },
  { "depot", "West", vec(28, 6) },
  { "tower", "West", vec(45, 14) },
  { "factory", "East", vec(82, 84) },
  { "dock", "East", vec(95, 70) },
}
local UNITS = {
  { alliance = "West", kind = "radar", name = "radar", at = vec(41, 40) },
  { alliance = "West", kind = "detector", name = "detector", at = vec(8, 40), goal = vec(29, 65) },
  { alliance = "East", kind = "spy", name = "found spy", at = vec(68, 72), goal = vec(32, 72.5) },
  { alliance = "East", kind = "spy", name = "unseen spy", at = vec(74, 64), goal = vec(38, 54) },
}
local SQUADS = {
  { alliance = "West", name = "guards", at = vec(32, 14), goal = vec(18, 20) },
  { alliance = "East", name = "raiders", at = vec(88, 52), goal = vec(72, 23) },
  { alliance = "East", name = "reserves", at = vec(72, 84), goal = vec(86, 74) },
}
local FORMATION = { vec(0, 0), vec(-1.25, -2), vec(1.25, -2) }

local function height_at(x, y)
  local height = 0
  for _, hill in ipairs(HILLS) do
    local share = math.min(hill.top:distance { x, y } / hill.radius, 1)
    height = height + hill.height * (1 - share * share) * (1 - share * share)
  end
  return height
end

---@param on_site fun(name: string, is_built: boolean, report: perception.PlaceReport) called for each building
---@return table game
function level.load(on_site)
  local game = Game.new(CELLS, height_at, { "West", "East" }, MAX_UNITS)
  for _, building in ipairs(BUILDINGS) do
    on_site(building[1], game:build(building[1], building[2], building[3]))
  end
  for _, unit in ipairs(UNITS) do
    game:add_unit(unit)
  end
  for _, squad in ipairs(SQUADS) do
    for place, offset in ipairs(FORMATION) do
      game:add_unit {
        name = place == 1 and squad.name or nil,
        alliance = squad.alliance,
        kind = "soldier",
        at = squad.at + offset,
        goal = squad.goal + offset,
      }
    end
  end
  return game
end

return level
