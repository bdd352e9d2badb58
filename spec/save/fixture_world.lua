-- The world that spec/save/version_1.lua was saved from, as a game would set it up again. Never change it.
local perception = require "perception"

return function()
  local world = perception.world { axes = "z-up" }
  local guard = world:add_agent {
    name = "guard",
    team = "watch",
    vision = { range = 10, lose_range = 20, interval = 0.5 },
    hearing = { allies = false },
    awareness = { fill_time = 4, hold_time = 10 },
  }
  local thief = world:add_agent { name = "thief", team = 7, position = { 15, 0 } }
  local tower = world:add_agent {
    name = "tower",
    team = 0.5,
    position = { 0, 5 },
    vision = { range = 30, fov = 360, max_targets = 1, team_sees_all = true },
  }
  return world, guard, thief, tower
end
