local expect = require "spec.support.expect"
local sight_fixture = require "spec.support.sight_fixture"

describe("a point whose fields run Lua", function()
  local world, guard, thief
  before_each(function()
    world, guard, thief = sight_fixture.new()
  end)

  -- The point (x, y), which calls `action` when first read.
  local function lazy_point(x, y, action)
    return setmetatable({}, {
      __index = function(_, key)
        local pending = action
        action = nil
        if pending then
          pending()
        end
        return ({ x = x, y = y })[key]
      end,
    })
  end

  local function crowd_the_world()
    for i = 1, 300 do
      world:add_agent { position = { i, 50 } }
      world:add_wall { points = { 3, -i, 3, i } }
    end
  end

  it("may raise an error, which changes nothing", function()
    expect.error_with({ "no such entity" }, function()
      thief.position = lazy_point(1, 2, function()
        error("no such entity")
      end)
    end)
    expect.vector({ 5, 0 }, thief.position)
  end)

  it("may grow the world that is being changed", function()
    thief.position = lazy_point(1, 2, crowd_the_world)
    expect.vector({ 1, 2 }, thief.position)
  end)

  it("may grow the world that is being queried", function()
    assert.is_false((world:line_of_sight(guard, lazy_point(5, 0, crowd_the_world))))
  end)

  it("may add a wall while another's points are read", function()
    local wall = world:add_wall { points = { { 1, 2 }, lazy_point(3, 4, crowd_the_world), { 5, 7 } } }
    assert.same({ 1, 2, 3, 4, 5, 7 }, wall.points)
  end)

  it("may remove the handle that is being changed", function()
    expect.error_with({ "removed" }, function()
      thief.position = lazy_point(1, 2, function()
        thief:remove()
      end)
    end)
    expect.vector({ 5, 0 }, thief.position)
  end)
end)
