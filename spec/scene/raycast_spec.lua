local expect = require "spec.support.expect"
local perception = require "perception"

describe("raycast", function()
  local world
  before_each(function()
    world = perception.world()
  end)

  it("gives the nearest hit, with a normal that faces the ray", function()
    world:add_wall { points = { 8, -1, 8, 1 } }
    local near = world:add_wall { points = { 5, -1, 5, 1 } }
    local hit = world:raycast({ 1, 0 }, { 20, 0 })
    assert.equal(near, hit.obstacle)
    assert.equal(4, hit.distance)
    expect.vector({ 5, 0 }, hit.point)
    expect.vector({ -1, 0 }, hit.normal)
    expect.vector({ 1, 0 }, world:raycast({ 6, 0 }, { -0.01, 0 }).normal)
    assert.is_nil(world:raycast({ 1, 0 }, { -1, 0 }))
  end)

  it("hits a corner head on", function()
    world:add_box { position = { 2, 2 }, size = { 2, 2 } }
    expect.vector({ 1, 1 }, world:raycast({ 0, 0 }, { 4, 4 }).point, 1e-12)
  end)

  it("gives a point that is seen from its origin", function()
    world:add_wall { points = { 10, 0, 13, 10 } }
    local hit = world:raycast({ 0, 1 }, { 1, 0 })
    expect.vector({ 10.3, 1 }, hit.point, 1e-12)
    assert.is_true(world:line_of_sight({ 0, 1 }, hit.point))
  end)

  it("gives a point that is seen even at a grazing angle", function()
    world:add_wall { points = { 0.1, 0.3, 1000.7, 300.9 } }
    for i = 1, 300 do
      local origin = perception.vec(0.1, 0.3 + 1e-4 * i)
      local hit = world:raycast(origin, perception.vec(0.1, 0.3):lerp({ 1000.7, 300.9 }, i / 301) - origin)
      assert.is_true(world:line_of_sight(origin, hit.point), i)
    end
  end)

  it("hits at distance 0 from inside a solid", function()
    local box = world:add_box { position = { 2, 2 }, size = { 4, 4 } }
    local hit = world:raycast({ 2, 2 }, { 1, 0 })
    assert.same({ 0, box }, { hit.distance, hit.obstacle })
    expect.vector({ 2, 2 }, hit.point)
  end)

  it("leaves a surface freely, but not into the solid or along the face", function()
    world:add_box { position = { 2, 2 }, size = { 4, 4 } }
    assert.is_nil(world:raycast({ 0, 2 }, { -1, 1 }))
    assert.equal(0, world:raycast({ 0, 2 }, { 1, 1 }).distance)
    assert.equal(0, world:raycast({ 0, 2 }, { 0, 1 }).distance)
  end)

  it("reaches exactly its range, and without one has no limit", function()
    world:add_wall { points = { 1e9, -1, 1e9, 1 } }
    assert.equal(5, world:raycast({ 1e9 - 5, 0 }, { 1, 0 }, 5).distance)
    assert.is_nil(world:raycast({ 1e9 - 5, 0 }, { 1, 0 }, 4.99))
    assert.equal(1e9, world:raycast({ 0, 0 }, { 1, 0 }).distance)
    assert.equal(1e9, world:raycast({ 0, 0 }, { 1, 0 }, math.huge).distance)
  end)

  it("gives a tie to the oldest obstacle, even in a reused slot", function()
    local first = world:add_wall { points = { 5, -1, 5, 1 } }
    local second = world:add_circle { position = { 6, 0 }, radius = 1 }
    assert.equal(first, world:raycast({ 0, 0 }, { 1, 0 }).obstacle)
    first:remove()
    local third = world:add_box { position = { 6, 0 }, size = { 2, 2 }, layer = "crate" }
    assert.equal(second, world:raycast({ 0, 0 }, { 1, 0 }).obstacle)
    assert.equal(third, world:raycast({ 0, 0 }, { 1, 0 }, nil, { ignore = second }).obstacle)
    assert.equal(third, world:raycast({ 0, 0 }, { 1, 0 }, 9, { blocked_by = "crate" }).obstacle)
  end)
end)
