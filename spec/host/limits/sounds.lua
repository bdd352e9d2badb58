-- Noises of endless range, in levels that are large, crowded or sealed.
local perception = require "perception"

local function shout(world, hearing, from, ears)
  local heard = 0
  for _, ear in ipairs(ears) do
    world:add_agent({ position = ear, hearing = hearing }):on("hear", function()
      heard = heard + 1
    end)
  end
  world:noise { position = from, range = math.huge }
  world:update(0)
  return heard
end

return function(case)
  case("an endless noise among 40,000 pillars, with a listener sealed in", function()
    local world = perception.world()
    for index = 0, 39999 do
      world:add_circle { position = { 3 * (index % 200), 3 * math.floor(index / 200) }, radius = 1 }
    end
    assert(shout(world, { around = "default" }, { 301.5, 300 }, { { 304.5, 300 }, { 30, 30 } }) == 1)
  end)

  case("an endless noise through 3,000 crossing walls that hardly muffle", function()
    local world = perception.world()
    for index = 1, 3000 do
      world:add_wall { position = { index % 7, index % 11 }, points = { -100, 0, 100, 0 }, heading = index * 0.37 }
    end
    local hearing = { around = "default", muffle = { default = 0.999 }, min_gap = 0.5 }
    assert(shout(world, hearing, { -200, 0.1 }, { { 200, 0.2 } }) == 1)
  end)

  case("an endless noise around a wall, in a checkerboard of 4,000,000 tiles", function()
    local world, rows = perception.world(), {}
    for row = 1, 2000 do
      rows[row] = (row % 2 == 0 and "#." or ".."):rep(1000)
    end
    world:add_tiles { cells = rows }
    assert(shout(world, { around = "default" }, { 1000.5, 1000.5 }, { { 1000.5, 1002.5 }, { 0.5, 1.5 } }) == 1)
  end)

  case("a min_gap that spans 5,000 walls on one spot", function()
    local world = perception.world()
    for index = 1, 5000 do
      world:add_wall { points = { index / 5000, -1, index / 5000, 1 } }
    end
    assert(shout(world, { around = "default", min_gap = 1e12 }, { -5, 0 }, { { -6, 0 }, { 0.5001, 0 } }) == 1)
  end)
end
