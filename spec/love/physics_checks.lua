local check = require "check"
local perception = require "perception"
local perception_love = require "perception.love"

local function add_block(physics, x, y)
  local body = love.physics.newBody(physics, x, y)
  return love.physics.newFixture(body, love.physics.newRectangleShape(20, 20)), body
end

local function stage(options)
  local physics = love.physics.newWorld()
  local world = perception.world { raycast = perception_love.raycast(physics, options) }
  return physics, world, world:add_agent { vision = { range = 500 } }, world:add_agent { position = { 300, 0 } }
end

check.that("a ray finds the nearest fixture, whatever its range", function()
  local physics, world = stage()
  for _, x in ipairs { 200, 100, 150 } do
    add_block(physics, x, 0)
  end
  for _, range in ipairs { 400, math.huge } do
    local hit = world:raycast({ 0, 0 }, { 1, 0 }, range)
    check.near(90, hit.distance, 1e-3)
    assert(hit.normal == perception.vec(-1, 0))
  end
  check.near(90 * math.sqrt(2), world:raycast({ 0, 0 }, { 1, 0, 1 }).distance, 1e-3)
  assert(not world:raycast({ 0, 0 }, { 1, 0 }, 80))
  check.near(90, world:scan({ origin = { 0, 0 }, range = 400, fov = 1, rays = 1 })[1], 1e-3)
end)

check.that("rays of no length on the ground do not reach Box2D", function()
  local physics, world = stage()
  add_block(physics, 100, 0)
  assert(not world:raycast({ 50, 0 }, { 0, 0, -1 }))
  assert(world:line_of_sight({ 5000, 0 }, { 5000.00001, 0 }))
end)

for way, give in pairs {
  ["fixture's user data"] = function(agent, fixture)
    fixture:setUserData(agent)
  end,
  ["body's user data"] = function(agent, _, body)
    body:setUserData(agent)
  end,
  ["data.body"] = function(agent, _, body)
    agent.data.body = body
  end,
} do
  check.that("only the observer's and the target's fixtures are skipped, by " .. way, function()
    local physics, world, guard, thief = stage()
    local shield, shield_body = add_block(physics, 30, 0)
    give(thief, add_block(physics, 300, 0))
    assert(not guard:can_see(thief))
    give(guard, shield, shield_body)
    world:update(0)
    assert(guard:sees(thief))
    give(world:add_agent { position = { 150, 0 } }, add_block(physics, 150, 0))
    world:update(0)
    assert(not guard:sees(thief))
  end)
end

check.that("sensors, and fixtures that `blocks` refuses, are seen through", function()
  local physics, _, guard, thief = stage {
    blocks = function(fixture)
      return fixture:getUserData() ~= "glass"
    end,
  }
  add_block(physics, 100, 0):setSensor(true)
  add_block(physics, 150, 0):setUserData "glass"
  assert(guard:can_see(thief))
  add_block(physics, 200, 0)
  assert(not guard:can_see(thief))
  check.raises("must be a LÖVE World", perception_love.raycast, perception.world())
end)
