-- A small world for specs about sight: "guard" stands at the origin and looks along +x at "thief", 5 away.
local perception = require "perception"

local sight_fixture = {}

-- Returns the world, the guard and the thief.
function sight_fixture.new(vision)
  local world = perception.world()
  local guard = world:add_agent { name = "guard", position = { 0, 0 }, vision = vision or { range = 10, fov = 90 } }
  return world, guard, world:add_agent { name = "thief", position = { 5, 0 } }
end

-- Moves the target, updates, and tells whether the observer sees it there.
function sight_fixture.sees_at(world, observer, target, position)
  target.position = position
  world:update(0.1)
  return observer:sees(target)
end

-- A world with a closed wall round [-10, 10] x [-10, 10].
function sight_fixture.room()
  local world = perception.world()
  world:add_wall { points = { -10, -10, 10, -10, 10, 10, -10, 10 }, closed = true }
  return world
end

return sight_fixture
