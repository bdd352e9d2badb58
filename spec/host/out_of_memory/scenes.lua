-- Scenes as in spec/host/simulation/scenes.lua. A `large` one reaches what only large worlds do: a new grid, sorted
-- groups of agents, and a tour of over 4,096 observers. One with a `script` plays that instead. One with `rollbacks`
-- goes back to snapshots.
-- stylua: ignore
return {
  { name = "hills", axes = "z-up", spread = 16, size = 6, samples = 9, obstacles = 14, agents = 12, teams = 2,
    updates = 8 },
  { name = "a game's raycast", axes = "y-up", raycast = true, spread = 20, size = 10, obstacles = 4, agents = 5,
    teams = 2, updates = 4 },
  { name = "rollbacks", rollbacks = true, axes = "z-up", spread = 8, size = 5, samples = 5, obstacles = 5, agents = 6,
    teams = 2, updates = 5 },
  { name = "rarities", script = require "spec.host.out_of_memory.rarities" },
  { name = "a growing maze", large = true, axes = "screen", plain = true, flat = true, spread = 200, size = 40,
    stray = 1e7, doors = 5, growth = 50, obstacles = 100, agents = 150, teams = 2, max_targets = 3, updates = 4 },
  { name = "armies", large = true, axes = "screen", plain = true, flat = true, spread = 2000, size = 20,
    obstacles = 50, agents = 4200, teams = 2, updates = 1 },
  { name = "groups", plot = require "spec.host.simulation.groups", axes = "y-up", spread = 16, size = 6, samples = 5,
    obstacles = 4, agents = 36, teams = 2, updates = 3, rollbacks = true },
  { name = "lights", plot = require "spec.host.simulation.lights", axes = "z-up", spread = 14, size = 5, lights = 10,
    obstacles = 6, agents = 20, teams = 2, updates = 3, rollbacks = true },
  { name = "a side view", plot = require "spec.host.simulation.stances", axes = "z-up", side_view = true, spread = 10,
    size = 5, obstacles = 4, agents = 8, teams = 2, updates = 3 },
  { name = "cover", plot = require "spec.host.simulation.cover", axes = "z-up", spread = 12, size = 5, samples = 5,
    obstacles = 8, agents = 8, teams = 2, updates = 2 },
  { name = "danger", plot = require "spec.host.simulation.danger", axes = "z-up", spread = 12, size = 5, samples = 4,
    obstacles = 6, agents = 12, teams = 2, updates = 2 },
  { name = "sounds", plot = require "spec.host.simulation.sounds", axes = "z-up", flat = true, spread = 8, size = 4,
    obstacles = 5, agents = 10, teams = 2, updates = 2 },
  { name = "team_sees_all", plot = require "spec.host.simulation.armies", axes = "z-up", spread = 14, size = 5,
    obstacles = 6, agents = 20, teams = 2, updates = 3 },
  { name = "saved games", plot = require "spec.host.simulation.saves", axes = "z-up", spread = 8, size = 5,
    obstacles = 2, agents = 8, teams = 2, updates = 3 },
}
