local expect = require "spec.support.expect"
local perception = require "perception"

describe("a circle", function()
  it("blocks a tangent, and not a line that ends on it", function()
    local world = perception.world()
    world:add_circle { radius = 5 }
    assert.is_false((world:line_of_sight({ -1, 7 }, { 7, 1 })))
    assert.is_true(world:line_of_sight({ -1, 7 }, { 3, 4 }))
    assert.is_false((world:line_of_sight({ -3, 4 }, { 3, 4 })))
  end)

  it("is an upright cylinder that can be resized", function()
    local world = perception.world()
    local pillar = world:add_circle { position = { 10, 0 }, radius = 1, height = 2 }
    assert.is_nil(world:raycast({ 0, 3, 3 }, { 1, 0 }))
    pillar.radius, pillar.height = 5, 4
    assert.same({ 5, 4 }, { pillar.radius, pillar.height })
    local hit = world:raycast({ 0, 3, 3 }, { 1, 0 })
    expect.vector({ 6, 3, 3 }, hit.point, 1e-12)
    expect.vector({ -0.8, 0.6, 0 }, hit.normal, 1e-12)
    expect.vector({ 0, 0, 1 }, world:raycast({ 10, 0, 9 }, { 0, 0, -1 }).normal)
  end)
end)

describe("a sphere", function()
  it("is a solid centred on its position", function()
    local world = perception.world()
    local ball = world:add_sphere { position = { 0, 0, 10 }, radius = 7 }
    assert.is_true(ball:contains { 2, 3, 4 })
    assert.is_false(ball:contains { 2, 3.01, 4 })
    assert.is_true(world:line_of_sight({ -20, 0, 2.9 }, { 20, 0, 2.9 }))
    assert.is_false((world:line_of_sight({ -20, 0, 3 }, { 20, 0, 3 })))
    local hit = world:raycast({ 2, 3, 0 }, { 0, 0, 1 })
    assert.near(4, hit.distance, 1e-12)
    expect.vector({ 2 / 7, 3 / 7, -6 / 7 }, hit.normal, 1e-12)
  end)
end)

describe("a long tangent on whole numbers", function()
  for _, method in ipairs { "add_circle", "add_sphere" } do
    it("is decided exactly after " .. method, function()
      local world = perception.world()
      world[method](world, { radius = 5 * 4099 })
      local x, y = 3 * 4099, 4 * 4099
      assert.is_false((world:line_of_sight({ x - 4 * 12007, y + 3 * 12007 }, { x + 4 * 11003, y - 3 * 11003 })))
      assert.is_true(world:line_of_sight({ x - 4, y + 3 }, { x + 4 * 11003 - 1, y - 3 * 11003 + 1 }))
    end)
  end
end)
