local Random = require "spec.support.random"
local perception = require "perception"
local space = require "spec.support.space"
local vec, in_sector, in_front = perception.vec, perception.in_sector, perception.in_front

local ORIGIN, EAST = vec(0, 0), vec(1, 0)

describe("in_sector", function()
  it("does not see straight behind", function()
    assert.is_false(in_sector(ORIGIN, vec(1, 0, 1):normalized(), vec(-1, 0, -1), 10, 90))
  end)

  it("includes the edge of the cone", function()
    assert.is_true(in_sector(ORIGIN, EAST, vec(1, 1), 10, 90))
    assert.is_true(in_sector(ORIGIN, EAST, vec(-1, 0), 10, 360))
    assert.is_true(in_sector(ORIGIN, EAST, vec(3, 0), 10, 0))
  end)

  it("forgives rounding at the edge of every cone, and no more", function()
    for fov = 1, 359 do
      local edge, beyond = space.forward("z-up", 17 + fov / 2), space.forward("z-up", 17 - fov / 2 - 1e-7)
      assert.is_true(in_sector(ORIGIN, space.forward("z-up", 17), edge, 1, fov), fov)
      assert.is_false(in_sector(ORIGIN, space.forward("z-up", 17), beyond, 2, fov), fov)
    end
    assert.is_false(in_sector(ORIGIN, EAST, { 1, 1e-9 }, 2, 0))
  end)

  it("includes the range, which may be infinite", function()
    assert.is_true(in_sector(ORIGIN, EAST, { 0.1 + 0.2, 0 }, 0.3, 90))
    assert.is_false(in_sector(ORIGIN, EAST, { 0.3 + 1e-11, 0 }, 0.3, 90))
    assert.is_true(in_sector(ORIGIN, EAST, { 1e11, 0 }, math.huge, 90))
  end)

  it("sees across the heading of 180", function()
    assert.is_true(in_sector(ORIGIN, vec(-10, 1), vec(-10, -1), 20, 60))
    assert.near(11.421, vec(-10, 1):angle(vec(-10, -1)), 5e-4)
  end)

  it("does not fold a cone wider than 180", function()
    assert.is_true(in_sector(ORIGIN, EAST, vec(-3, 4), 10, 270))
    assert.is_false(in_sector(ORIGIN, EAST, vec(-4, 3), 10, 270))
  end)

  it("includes the origin", function()
    assert.is_true(in_sector({ 3, 4 }, EAST, { 3, 4 }, 0, 0))
  end)

  it("agrees with the distance and the 3D angle, as in_front does", function()
    local random = Random.new(2)
    local function place()
      return { random:real(-5, 5), random:real(-5, 5), random:real(-5, 5) }
    end
    for _ = 1, 500 do
      local origin, forward, target = place(), place(), place()
      local range, fov, offset = random:real(0, 15), random:real(0, 360), space.subtract(target, origin)
      local angle = space.angle(forward, offset)
      assert.equal(space.length(offset) <= range and angle <= fov / 2, in_sector(origin, forward, target, range, fov))
      assert.equal(angle < 90, in_front(origin, forward, target))
    end
  end)
end)

describe("in_front", function()
  it("leaves out exactly 90 degrees", function()
    assert.is_true(in_front({ 1, 1 }, EAST, { 1.001, 50 }))
    assert.is_false(in_front({ 1, 1 }, EAST, { 1, 50 }))
  end)
end)
