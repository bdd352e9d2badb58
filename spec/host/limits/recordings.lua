-- Recordings of long games, large levels and extreme numbers.
local perception = require "perception"

local function add_pair(world)
  return world:add_agent { vision = { range = math.huge }, awareness = {} }, world:add_agent { position = { 1, 0 } }
end

return function(case)
  case("a recording of 500,000 updates that take no time", function()
    local world = perception.world()
    local _, thief = add_pair(world)
    local recording = world:record { seconds = 1 }
    for update = 1, 500000 do
      thief.position = { 1 + update * update % 97, 0 }
      world:update(0)
    end
    assert(#recording:html() < 200000)
  end)

  case("a recording of 16,000,000 tiles and 100,000 walls, with an edit in each update", function()
    local world, rows = perception.world(), {}
    for row = 1, 4000 do
      rows[row] = ("."):rep(3999) .. "#"
    end
    local tiles = world:add_tiles { cells = rows }
    for index = 1, 100000 do
      world:add_wall { points = { index % 300, -2 - index / 300, index % 300, -1 - index / 300 } }
    end
    add_pair(world)
    local recording, snapshot = world:record(), world:snapshot()
    for update = 1, 20000 do
      world:restore(snapshot)
      tiles:set(1 + update % 3000, 9, true)
      world:update(0.01)
    end
    assert(#recording:html() < 10000000)
  end)

  case("a recording of the largest and smallest numbers", function()
    local world = perception.world()
    local guard, thief = add_pair(world)
    local recording = world:record { seconds = 1e300 }
    guard.hearing = {}
    for _, size in ipairs { 1e12, 5e-324, -1e12, 1e-200, 0 } do
      thief.position = { size, size, size }
      world:noise { source = thief, range = math.huge }
      world:update(math.abs(size))
    end
    assert(recording:html():find "<p>visible</p>")
  end)
end
