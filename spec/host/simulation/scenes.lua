-- What the simulation plays. Places lie within `spread` of `centre`, and shapes are up to `size` across.
--   whole    whole coordinates and headings at multiples of 45, so that ties and grazing lines are common
--   flat     nothing has a height
--   plain    opaque walls of one layer, and agents with one point and one cone: what floats alone can decide
--   samples  rows and columns of a terrain under everything
--   teams    how many; with `targets`, that many agents are of a team of their own, and blind
--   doors    how many obstacles turn in every update
--   growth   obstacles added in each update, ever farther out, so that the level outgrows its index
--   stray    how far away one more wall stands
--   raises   a handler raises an error now and then
--   lights   how many lights a plot in the dark has
--   plot     a function that is played on the stage in place of the usual updates
-- stylua: ignore
return {
  { name = "flat ties", axes = "screen", whole = true, flat = true, spread = 12, size = 4,
    obstacles = 16, agents = 20, teams = 2, updates = 30, raises = true },
  { name = "solid ties", axes = "z-up", whole = true, spread = 12, size = 5,
    obstacles = 24, agents = 20, teams = 3, updates = 24 },
  { name = "cramped ties", axes = "y-up", whole = true, spread = 3, size = 2,
    obstacles = 8, agents = 10, teams = 2, updates = 24 },
  { name = "ties far out", axes = "unity", whole = true, centre = 65000, spread = 14, size = 5, samples = 8,
    obstacles = 20, agents = 16, teams = 2, updates = 16 },
  { name = "terraces", axes = "z-up", whole = true, spread = 16, size = 4, samples = 17,
    obstacles = 16, agents = 16, teams = 2, updates = 16 },
  { name = "hills", axes = "y-up", centre = -3e6, spread = 100, size = 20, samples = 40,
    obstacles = 40, agents = 24, teams = 3, updates = 24, raises = true },
  { name = "fractions", axes = "unity", spread = 1.3, size = 0.37,
    obstacles = 30, agents = 20, teams = 0, updates = 20 },
  { name = "fractions far out", axes = "screen", centre = 1000000000.1, spread = 50, size = 14, stray = -1e10,
    obstacles = 30, agents = 16, teams = 2, updates = 12 },
  { name = "a game's raycast", axes = "y-up", raycast = true, spread = 40, size = 10,
    obstacles = 10, agents = 10, teams = 2, updates = 12 },
  { name = "town", axes = "z-up", spread = 300, size = 24, stray = 1e7, doors = 20, growth = 40,
    obstacles = 400, agents = 150, teams = 40, updates = 12, raises = true },
  { name = "guards in a maze", axes = "screen", plain = true, flat = true, spread = 1000, size = 90, stray = 1e7,
    obstacles = 700, agents = 600, teams = 1, targets = 16, updates = 12 },
  { name = "armies among doors", axes = "y-up", plain = true, flat = true, spread = 1000, size = 90, doors = 60,
    obstacles = 600, agents = 400, teams = 2, updates = 12 },
  { name = "armies on a lattice", axes = "screen", plain = true, whole = true, flat = true, spread = 40, size = 4,
    obstacles = 400, agents = 300, teams = 2, updates = 10 },
  { name = "a dense crowd", axes = "z-up", plain = true, whole = true, flat = true, spread = 8, size = 3,
    obstacles = 6, agents = 200, teams = 0, max_targets = 4, updates = 5 },
  { name = "groups", plot = require "spec.host.simulation.groups", axes = "y-up", spread = 30, size = 9, samples = 9,
    obstacles = 24, agents = 70, teams = 2, updates = 8 },
  { name = "lights", plot = require "spec.host.simulation.lights", axes = "unity", spread = 30, size = 7, lights = 40,
    obstacles = 30, agents = 90, teams = 2, updates = 10 },
  { name = "lights and the game's raycast", plot = require "spec.host.simulation.lights", axes = "y-up", whole = true,
    raycast = true, spread = 14, size = 4, lights = 6, obstacles = 8, agents = 16, teams = 2, updates = 6 },
  { name = "pitch", plot = require "spec.host.simulation.stances", axes = "y-up", spread = 20, size = 6,
    obstacles = 12, agents = 40, teams = 2, updates = 8 },
  { name = "a side view", plot = require "spec.host.simulation.stances", axes = "screen", side_view = true, spread = 20,
    size = 6, obstacles = 12, agents = 40, teams = 2, updates = 8 },
  { name = "smoke and mirrors", plot = require "spec.host.simulation.cover", axes = "y-up", spread = 30, size = 9,
    samples = 9, obstacles = 40, agents = 50, teams = 2, updates = 8 },
  { name = "smoke and mirrors, with ties", plot = require "spec.host.simulation.cover", axes = "z-up", whole = true,
    spread = 10, size = 4, obstacles = 24, agents = 30, teams = 2, updates = 8 },
  { name = "danger", plot = require "spec.host.simulation.danger", axes = "z-up", spread = 24, size = 7, samples = 9,
    obstacles = 24, agents = 50, teams = 2, updates = 6 },
  { name = "danger and the game's raycast", plot = require "spec.host.simulation.danger", axes = "y-up", whole = true,
    raycast = true, spread = 12, size = 4, obstacles = 8, agents = 12, teams = 2, updates = 2 },
  { name = "sounds", plot = require "spec.host.simulation.sounds", axes = "y-up", spread = 14, size = 5,
    obstacles = 14, agents = 30, teams = 2, updates = 6 },
  { name = "sounds and ties", plot = require "spec.host.simulation.sounds", axes = "screen", whole = true, flat = true,
    spread = 14, size = 4, obstacles = 14, agents = 30, teams = 2, updates = 6 },
  { name = "armies", plot = require "spec.host.simulation.armies", axes = "z-up", spread = 60, size = 9, samples = 24,
    obstacles = 60, agents = 220, teams = 2, updates = 7 },
  { name = "small armies", plot = require "spec.host.simulation.armies", axes = "y-up", whole = true, spread = 20,
    size = 5, obstacles = 20, agents = 120, teams = 40, updates = 4 },
  { name = "armies and the game's raycast", plot = require "spec.host.simulation.armies", axes = "y-up", raycast = true,
    spread = 14, size = 4, obstacles = 6, agents = 14, teams = 2, updates = 6 },
  { name = "saved games", plot = require "spec.host.simulation.saves", axes = "z-up", spread = 14, size = 5,
    obstacles = 8, agents = 24, teams = 3, updates = 8 },
}
