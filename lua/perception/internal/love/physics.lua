-- Rays through a love.physics world.
local expect = require "perception.internal.love.expect"
local fields = require "perception.internal.fields"
local perception = require "perception"

local physics = {}

local LONGEST_RAY = 1e6
-- Box2D aborts on a ray whose ends are the same in single precision. This is a share of the coordinates' size.
local SHORTEST_RAY = 2 ^ -20
local SKIP_FIXTURE = -1

---@param agent perception.Agent?
---@param fixture love.Fixture
---@return boolean
local function owns(agent, fixture)
  if not agent then
    return false
  end
  local body, data = fixture:getBody(), agent.data
  return fixture:getUserData() == agent or body:getUserData() == agent or (type(data) == "table" and data.body == body)
end

---@param world love.World
---@param options? perception.PhysicsOptions
---@return perception.Raycast
function physics.raycast(world, options)
  expect.love(world, "physics_world", "World")
  fields.check("options", options or {}, { blocks = fields.callback })
  local blocks = options and options.blocks

  return function(origin, direction, range, observer, target)
    local length = math.min(range, LONGEST_RAY)
    local x, y, dx, dy = origin.x, origin.y, direction.x * length, direction.y * length
    if math.max(math.abs(dx), math.abs(dy)) < SHORTEST_RAY * math.max(math.abs(x), math.abs(y), 1) then
      return nil
    end
    local nearest, normal_x, normal_y
    world:rayCast(x, y, x + dx, y + dy, function(fixture, _, _, nx, ny, fraction)
      if fixture:isSensor() or owns(observer, fixture) or owns(target, fixture) then
        return SKIP_FIXTURE
      elseif blocks and not blocks(fixture, observer, target) then
        return SKIP_FIXTURE
      end
      nearest, normal_x, normal_y = fraction, nx, ny
      return fraction -- Box2D reports only nearer fixtures from here on
    end)
    if nearest then
      return nearest * length, perception.vec(normal_x, normal_y)
    end
  end
end

return physics
